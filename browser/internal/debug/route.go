package debug

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxRules   = 50
	maxBody    = 1 << 20
	maxPattern = 2000
)

// Route is page.route.
func Route(c tab.Call, params schema.RouteParams) (schema.Routes, error) {
	listing := schema.Routes{Routes: []string{}}
	next := c.Tab.Conditions()
	address, method := strings.TrimSpace(params.URL), strings.ToUpper(strings.TrimSpace(params.Method))
	others := slices.DeleteFunc(slices.Clone(next.Rules), func(rule tab.Rule) bool {
		return (rule.URL == address || (params.Remove && address == "")) && (rule.Method == method || (params.Remove && method == ""))
	})
	switch {
	case params.Remove && address != "" && len(others) == len(next.Rules):
		return listing, fail.Invalid("there is no rule for %.200q; page.route with no url lists them", address)
	case params.Remove:
		next.Rules = others
	case len(others) >= maxRules && address != "":
		return listing, schema.Errorf(schema.TooLarge, "a browser has at most %d rules; remove one first", maxRules)
	case address != "":
		rule, err := newRule(address, method, params)
		if err != nil {
			return listing, err
		}
		if origin := weburl.Origin(address); strings.HasPrefix(origin, "http") && !strings.Contains(origin, "*") && !c.Tab.Storage.Policy.AllowsRequest(origin) {
			return listing, fail.Invalid("%s is not among allowedOrigins, which a route cannot widen", origin)
		}
		next.Rules = append([]tab.Rule{rule}, others...)
	}
	var err error
	if address != "" || params.Remove {
		listing.Message, err = apply(c, next)
	}
	for _, rule := range next.Rules {
		listing.Routes = append(listing.Routes, describe(rule))
	}
	if len(next.Rules) > 0 && !c.Tab.Storage.Choice.Driver.Can(engine.Interception) {
		listing.Message = sentences("On this engine, routes cover only the page's own fetch and XHR.", listing.Message)
	}
	return listing, err
}

var (
	stars = lazy.Regexp(`\*+`)
	token = lazy.Regexp("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
)

// patternFor returns a regular expression for the addresses that end so, with or without their query.
func patternFor(address string) string {
	parts := stars().Split(address, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.TrimPrefix(strings.Join(parts, ".*"), ".*") + `([?&].*)?$`
}

func newRule(address, method string, params schema.RouteParams) (rule tab.Rule, err error) {
	if len(address) > maxPattern || (method != "" && !token().MatchString(method)) {
		return rule, fail.Invalid("url has at most %d characters, and method is one word, such as POST", maxPattern)
	}
	rule = tab.Rule{URL: address, Route: engine.Route{Pattern: patternFor(address), Method: method, DelayMs: params.DelayMs, Abort: params.Abort}}
	if rule.Matcher, err = regexp.Compile(rule.Pattern); err != nil || params.Fulfill == nil {
		return rule, err
	}
	answer := *params.Fulfill
	if len(answer.Body) > maxBody {
		return rule, schema.Errorf(schema.TooLarge, "fulfill.body holds at most 1 MiB")
	}
	given, err := checkHeaders(answer.Headers)
	rule.Status, rule.Body, rule.Headers = cmp.Or(answer.Status, http.StatusOK), answer.Body, map[string]string{"content-type": contentType(answer.Body)}
	maps.Copy(rule.Headers, given)
	return rule, err
}

func contentType(body string) string {
	switch {
	case json.Valid([]byte(body)):
		return "application/json"
	case strings.HasPrefix(strings.TrimSpace(body), "<"):
		return "text/html; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}

// checkHeaders returns them with names in lower case. It never quotes a value, which may be a token.
func checkHeaders(given map[string]string) (map[string]string, error) {
	headers := map[string]string{}
	for name, value := range given {
		if name = strings.TrimSpace(name); !token().MatchString(name) {
			return nil, fail.Invalid("%.60q is not a header's name", name)
		}
		if value = strings.TrimSpace(value); strings.ContainsFunc(value, func(char rune) bool { return char < ' ' || char > '~' }) {
			return nil, fail.Invalid("the header %s may hold only printable ASCII, on one line", name)
		}
		headers[strings.ToLower(name)] = value
	}
	return headers, nil
}

func describe(rule tab.Rule) string {
	effect := "to the server"
	if rule.Abort {
		effect = "abort"
	} else if rule.Status != 0 {
		effect = strconv.Itoa(rule.Status)
	}
	if rule.DelayMs > 0 {
		effect += fmt.Sprintf(" after %d ms", rule.DelayMs)
	}
	return strings.TrimSpace(rule.Method + " " + rule.URL + ": " + effect)
}
