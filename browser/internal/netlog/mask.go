package netlog

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// secretName matches the end of a name that stands for a credential. "tokens" and "token_type" do not.
const secretName = `(?:authorization|password\d?|passwd|passphrase|secret|token|jwt|(?:api|access|private|secret|subscription)[-_]?key|[cx]srf|session[-_]?id|signature|credential|bypass)`

var (
	secretHeader = lazy.Regexp(`(?i)(?:` + secretName + `|cookie|auth|session|-key)$`)
	// Each has what comes before the value as its first group.
	secretFields = []func() *regexp.Regexp{
		lazy.Regexp(`(?i)(` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)+`),
		lazy.Regexp(`(?i)((?:^|[?&#])[\w.%\[\]-]*` + secretName + `(?:%5D|\])?=)[^&#\s"']+`),
		lazy.Regexp(`(?i)(name="[^"]*` + secretName + `\]?"\r?\n\r?\n)[^\r\n]+`),
		lazy.Regexp(`(://[^\s/:@]*:)[^\s/@]+(@)`),
	}
	cookieValue = lazy.Regexp(`((?:^|; *)[^=;]*=)([^;]+)`)
	// A Set-Cookie has one cookie a line, or between commas, and its attributes are no secret.
	setCookieValue = lazy.Regexp(`(?m)((?:^|, *)[^=;,\s]*=)([^;\n]+)`)
	schemeValue    = lazy.Regexp(`^((?:(?i:basic|bearer|digest|token) )?)(.+)`)
)

// minEchoed is the shortest credential that is also sought in bodies. A shorter one would match ordinary words.
const minEchoed = 8

// IsSecretHeader reports whether a header's value is a credential.
func IsSecretHeader(name string) bool { return secretHeader().MatchString(name) }

// MaskFields masks the values of credentials in an address, a form or JSON.
func MaskFields(text string) string {
	for _, field := range secretFields {
		text = field().ReplaceAllString(text, "${1}"+secret.Mask+"${2}")
	}
	return text
}

// maskHeaders keeps the names of cookies and of schemes, and returns the values that it took out.
func maskHeaders(headers map[string]string, hide func(string) string) (masked map[string]string, values []string) {
	masked = map[string]string{}
	for name, value := range headers {
		if IsSecretHeader(name) {
			pattern := schemeValue
			if special := map[string]func() *regexp.Regexp{"cookie": cookieValue, "set-cookie": setCookieValue}[name]; special != nil && strings.Contains(value, "=") {
				pattern = special
			}
			for _, found := range pattern().FindAllStringSubmatch(value, -1) {
				values = append(values, found[2])
			}
			value = pattern().ReplaceAllString(value, "${1}"+secret.Mask)
		}
		masked[name] = hide(MaskFields(value))
	}
	return masked, values
}

// Masker returns a function that also masks what a server echoes of the credentials in the entry's headers.
func (e *Entry) Masker(hide func(string) string) func(string) string {
	_, sent := maskHeaders(e.RequestHeaders, hide)
	_, received := maskHeaders(e.ResponseHeaders, hide)
	var pairs []string
	for _, value := range slices.Concat(sent, received) {
		if len(value) >= minEchoed {
			pairs = append(pairs, value, secret.Mask)
		}
	}
	echoes := strings.NewReplacer(pairs...)
	return func(text string) string { return MaskFields(hide(echoes.Replace(text))) }
}

// Masked returns the entry without credentials. hide masks the secrets that are known by their values.
func (e *Entry) Masked(hide func(string) string) Entry {
	masked, mask := *e, e.Masker(hide)
	masked.RequestHeaders, _ = maskHeaders(e.RequestHeaders, hide)
	masked.ResponseHeaders, _ = maskHeaders(e.ResponseHeaders, hide)
	masked.URL, masked.Error, masked.RequestBody, masked.Messages = MaskFields(hide(e.URL)), mask(e.Error), mask(e.RequestBody), nil
	if e.ResponseBody != nil {
		masked.ResponseBody = new(mask(*e.ResponseBody))
	}
	for _, each := range e.Messages {
		masked.Messages = append(masked.Messages, schema.SocketMessage{Sent: each.Sent, Ms: each.Ms, Data: mask(each.Data)})
	}
	return masked
}

const maxGist = 200

var markup = lazy.Regexp(`(?is)<(?:style|script)\b.*?(?:</(?:style|script)>|$)|<[^>]*(?:>|$)`)

// Gist returns the start of a body for one line: of an error page, its words.
func Gist(body string, hide func(string) string) string {
	if body = strings.TrimSpace(hide(body)); strings.HasPrefix(body, "<") {
		body = html.UnescapeString(markup().ReplaceAllString(body, " "))
	}
	return runes.Shorten(MaskFields(strings.Join(strings.Fields(body), " ")), maxGist)
}
