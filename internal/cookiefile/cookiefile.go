// Package cookiefile reads logins as people export them: Playwright's storage state, the JSON of a
// cookie extension or of Selenium, and Netscape's cookies.txt.
package cookiefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/webskiff/webskiff/internal/textfile"
	"github.com/webskiff/webskiff/schema"
)

// exported is a cookie in any of these files. Keys that are not here are ignored.
type exported struct {
	Name, Value, Domain, Path, URL, SameSite string
	HTTPOnly, Secure, Session                bool
	HostOnly                                 *bool
	Expires, ExpirationDate, Expiry          float64
}

// Read returns a file's logins, without the cookies that have expired. No error quotes a value.
func Read(path string) (schema.StorageState, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return schema.StorageState{}, err
	}
	text, err := textfile.DecodeChecked(content)
	if err != nil {
		return schema.StorageState{}, err
	}
	return parse(text, time.Now())
}

func parse(text string, now time.Time) (state schema.StorageState, err error) {
	var file struct {
		Cookies []exported
		Origins []schema.OriginStorage
		// Credentials are Playwright's passkeys.
		Credentials []json.RawMessage
	}
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		err = errors.New("the file is empty")
	case trimmed[0] == '[':
		err = json.Unmarshal([]byte(text), &file.Cookies)
	case trimmed[0] == '{':
		if err = json.Unmarshal([]byte(text), &file); err == nil && file.Cookies == nil && file.Origins == nil && strings.Contains(text, ":") {
			err = errors.New(`it has neither "cookies" nor "origins"`)
		}
	default:
		file.Cookies, err = parseNetscape(text)
	}
	if err != nil {
		return state, err
	}
	state.Credentials = file.Credentials
	for _, origin := range file.Origins {
		origin.LocalStorage = append([]schema.StorageItem{}, origin.LocalStorage...)
		state.Origins = append(state.Origins, origin)
	}
	for i, each := range file.Cookies {
		if each.Name+each.Value == "" {
			return state, fmt.Errorf(`cookie %d has no "name" and no "value"`, i+1)
		}
		if cookie := each.cookie(); cookie.Expires < 0 || cookie.Expires > float64(now.Unix()) {
			state.Cookies = append(state.Cookies, cookie)
		}
	}
	return state, nil
}

var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}

// maxSeconds is in the year 5138. A later time is in milliseconds, as Firefox keeps them.
const maxSeconds = 1e11

func (e exported) cookie() schema.Cookie {
	cookie := schema.Cookie{
		Name: e.Name, Value: e.Value, Domain: e.Domain, Path: e.Path, Expires: cmp.Or(e.Expires, e.ExpirationDate, e.Expiry),
		HTTPOnly: e.HTTPOnly, Secure: e.Secure, SameSite: sameSites[strings.ToLower(e.SameSite)],
	}
	if address, err := url.Parse(e.URL); err == nil && e.Domain == "" {
		cookie.Domain = address.Hostname()
	}
	if _, notAnIP := netip.ParseAddr(cookie.Domain); e.HostOnly != nil && !*e.HostOnly && notAnIP != nil && cookie.Domain != "" {
		cookie.Domain = "." + strings.TrimPrefix(cookie.Domain, ".")
	}
	if e.Session || cookie.Expires <= 0 {
		cookie.Expires = -1
	} else if cookie.Expires > maxSeconds {
		cookie.Expires /= 1000
	}
	return cookie
}

func parseNetscape(text string) (cookies []exported, err error) {
	for i, line := range textfile.Lines(text) {
		line, isHTTPOnly := strings.CutPrefix(strings.TrimLeft(line, " "), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		fields := strings.SplitN(line, "\t", 7)
		if len(fields) == 6 {
			// An editor trims the tab before an empty value.
			fields = append(fields, "")
		}
		if len(fields) != 7 {
			return nil, fmt.Errorf("it is not JSON, and line %d is not a cookie of a cookies.txt, which has seven fields with tabs between", i+1)
		}
		expires, err := strconv.ParseInt(cmp.Or(fields[4], "0"), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("line %d: the fifth field, the expiry, is not a number", i+1)
		}
		cookies = append(cookies, exported{
			Domain: fields[0], HostOnly: new(!strings.EqualFold(fields[1], "TRUE")), Path: fields[2], Secure: strings.EqualFold(fields[3], "TRUE"),
			Expires: float64(expires), Name: fields[5], Value: fields[6], HTTPOnly: isHTTPOnly,
		})
	}
	return cookies, nil
}
