package engine

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

// Origin is a pattern for the origins that a storage may reach.
type Origin struct {
	// Scheme is "http" or "https", which also covers ws or wss; empty covers them all.
	Scheme string `json:"scheme,omitempty"`
	// Host is lower-case ASCII. An IPv6 address keeps its brackets.
	Host string `json:"host"`
	// Subdomains makes the pattern cover the hosts below Host instead of Host itself.
	Subdomains bool `json:"subdomains,omitempty"`
	// Port is empty for the scheme's default, and "*" for any.
	Port string `json:"port,omitempty"`
}

var originPattern = lazy.Regexp(`^(?:(https?)://)?(\*\.)?([a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(?::(\d{1,5}|\*))?/?$`)

// ParseOrigin reads "https://example.com", "example.com", "*.example.com" or "localhost:*".
func ParseOrigin(text string) (Origin, error) {
	parts := originPattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Origin{}, fmt.Errorf("%q is not an origin: write https://example.com, example.com, *.example.com or localhost:3000, in ASCII and with no path", text)
	}
	origin := Origin{Scheme: parts[1], Subdomains: parts[2] != "", Host: parts[3], Port: parts[4]}
	switch {
	case origin.Port == "80" && origin.Scheme != "https":
		origin.Scheme, origin.Port = "http", ""
	case origin.Port == "443" && origin.Scheme != "http":
		origin.Scheme, origin.Port = "https", ""
	}
	return origin, nil
}

// URLPatterns returns regular expressions for the normalised URLs that the origin covers. They
// use no alternation, which WebKit's content rules cannot compile.
func (o Origin) URLPatterns() []string {
	schemes := map[string][]string{"": {"https?", "wss?"}, "http": {"http", "ws"}, "https": {"https", "wss"}}[o.Scheme]
	host := regexp.QuoteMeta(o.Host)
	if o.Subdomains {
		host = `[a-z0-9_.-]+\.` + host
	}
	switch o.Port {
	case "":
	case "*":
		host += "(:[0-9]+)?"
	default:
		host += ":" + o.Port
	}
	patterns := make([]string, len(schemes))
	for i, scheme := range schemes {
		patterns[i] = "^" + scheme + "://([^/@]*@)?" + host + "/"
	}
	return patterns
}

// Covers reports whether the origin covers an address.
func (o Origin) Covers(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	defaultPort := map[string]string{"http": ":80", "ws": ":80", "https": ":443", "wss": ":443"}[parsed.Scheme]
	root := parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort) + "/"
	return regexp.MustCompile(strings.Join(o.URLPatterns(), "|")).MatchString(root)
}
