package act

import (
	"cmp"
	"reflect"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// CheckOpen refuses parameters that do not go together, resolves the address, and moves its login out.
func CheckOpen(params *schema.OpenParams) (err error) {
	if params.Adopt != "" && (params.URL+params.UserAgent != "" || params.Width+params.Height > 0) {
		return fail.Invalid("an adopted tab stays as it is, so give no url, size or userAgent with adopt")
	}
	if params.URL == "" {
		params.URL = "about:blank"
	} else if params.URL, err = weburl.Resolve(params.URL); err != nil {
		return err
	}
	switch {
	case params.Profile != "" && params.ShareWith != "", params.Private && params.Profile+params.ShareWith != "":
		return fail.Invalid("give one of profile, shareWith and private")
	case params.Browser != "" && (params.Profile+params.ShareWith+params.UserAgent+params.Adopt != "" || params.Private || params.StorageState != nil || !reflect.ValueOf(params.StorageSettings).IsZero()):
		return fail.Invalid("with browser, give only url, width, height, waitResources, brief, credentials and timeoutMs; the rest is fixed when a browser is made")
	case params.UserAgent != "" && !isUserAgent(strings.TrimSpace(params.UserAgent)):
		return fail.Invalid("userAgent must be ASCII products and comments with spaces between, such as Name/1.0 (comment) Other/2")
	}
	var inAddress *schema.Credentials
	params.URL, inAddress = weburl.CutCredentials(params.URL)
	params.Credentials = cmp.Or(params.Credentials, inAddress)
	if login := params.Credentials; login != nil {
		login.Origin = cmp.Or(login.Origin, weburl.Origin(params.URL))
		if _, err := engine.ParseOrigin(login.Origin); err != nil {
			return fail.Invalid("credentials.origin: %v", err)
		}
	}
	return nil
}

const productPattern = "[\\w!#$%&'*+.^`|~-]+(/[\\w!#$%&'*+.^`|~-]+)?"

var (
	innermostComment = lazy.Regexp(`\(([^()\\]|\\.)*\)`)
	userAgentParts   = lazy.Regexp(`^` + productPattern + `( +(` + productPattern + `|\x00))*$`)
)

// isUserAgent applies HTTP's grammar of products and comments. WebKit silently keeps its own user
// agent in place of any other text.
func isUserAgent(text string) bool {
	if strings.ContainsFunc(text, func(char rune) bool { return char > unicode.MaxASCII || unicode.IsControl(char) }) {
		return false
	}
	for innermostComment().MatchString(text) {
		text = innermostComment().ReplaceAllString(text, "\x00")
	}
	return userAgentParts().MatchString(text)
}
