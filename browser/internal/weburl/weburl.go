// Package weburl turns what people type into URLs, and takes logins out of them.
package weburl

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// MaxShown is the most characters of an address that a result holds.
const MaxShown = 4000

var (
	schemePrefix = lazy.Regexp(`^([A-Za-z][A-Za-z0-9+.-]+):(\D|$)`)
	hostPrefix   = lazy.Regexp(`^([\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*|\[[0-9A-Fa-f:]+\])(:\d+)?([/?#]|$)`)
	pageFile     = lazy.Regexp(`(?i)^[^/]+\.(x?html?|svg|txt)$`)
)

// Resolve turns what a person types into a URL: an address, a bare domain, localhost:3000 or
// the path of a file, relative to the current folder.
func Resolve(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if scheme := schemePrefix().FindStringSubmatch(typed); scheme != nil {
		return checkURL(strings.ToLower(scheme[1]), typed)
	}
	path := typed
	if rest, ok := strings.CutPrefix(typed, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		absolute, err := filepath.Abs(path)
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}).String(), err
	}
	parts := hostPrefix().FindStringSubmatch(typed)
	if parts == nil || pageFile().MatchString(typed) {
		return "", fail.Invalid("%.200q is neither an address nor a file that exists", withoutLogin(typed))
	}
	host, port := strings.ToLower(parts[1]), parts[3]
	switch isLocal := host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(strings.Trim(host, "[]")) != nil; {
	case port != ":443" && (isLocal || port != ""):
		return checkURL("http", "http://"+typed)
	case isLocal || port != "" || strings.Contains(host, "."):
		return checkURL("https", "https://"+typed)
	}
	return "", fail.Invalid("%.200q is neither an address nor a file that exists; for a host of that name, write http://%.200s", typed, typed)
}

func checkURL(scheme, address string) (string, error) {
	if !slices.Contains([]string{"http", "https", "file", "about", "data"}, scheme) {
		return "", fail.Invalid("%s: addresses cannot be opened; use http, https, file, data or about", scheme)
	}
	if strings.ContainsRune(address, 0) || (strings.HasPrefix(scheme, "http") && Origin(address) == "") {
		return "", fail.Invalid("%.200q is not a valid address", withoutLogin(address))
	}
	return address, nil
}

var userInfo = lazy.Regexp(`^((?i:https?)://)([^/?#]*)@`)

var looseLogin = lazy.Regexp(`[^/?#:]*:[^/]*@`)

// withoutLogin is for quoting an address that could not be parsed.
func withoutLogin(typed string) string { return looseLogin().ReplaceAllString(typed, "") }

// CutCredentials takes user:password@ out of an address, so that no result or error repeats it.
func CutCredentials(address string) (string, *schema.Credentials) {
	parsed, err := url.Parse(authorityPrefix().FindString(address))
	if err != nil || !userInfo().MatchString(address) {
		return address, nil
	}
	password, _ := parsed.User.Password()
	return userInfo().ReplaceAllString(address, "$1"), &schema.Credentials{Username: parsed.User.Username(), Password: password}
}

var authorityPrefix = lazy.Regexp(`^[^/]*//[^/?#]*`)

// Origin returns the scheme, host and port of an address, or "". Only that part is parsed, as
// browsers take paths that Go's parser does not.
func Origin(address string) string {
	parsed, err := url.Parse(authorityPrefix().FindString(address))
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// IsWeb reports whether [Resolve] takes the text for something other than a local
// file or one of the engine's own pages.
func IsWeb(typed string) bool {
	address, err := Resolve(typed)
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	return err == nil && scheme != "file" && (scheme != "about" || rest == "blank")
}
