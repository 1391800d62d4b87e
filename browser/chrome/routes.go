package chrome

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
)

func intercepts(emulation engine.Emulation) bool {
	return len(emulation.Routes)+len(emulation.Headers) > 0
}

func compileRoutes(routes []engine.Route) (patterns []*regexp.Regexp, err error) {
	for _, route := range routes {
		pattern, err := regexp.Compile(route.Pattern)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func lowerNames(headers map[string]string) map[string]string {
	lower := map[string]string{}
	for name, value := range headers {
		lower[strings.ToLower(name)] = value
	}
	return lower
}

func headerList(headers map[string]string) []cdp.Params {
	list := []cdp.Params{}
	for name, value := range headers {
		list = append(list, cdp.Params{"name": name, "value": value})
	}
	return list
}

func (v *view) routeFor(method, address string) engine.Route {
	for i, route := range v.emulation.Routes {
		if route.Takes(method) && v.routePatterns[i].MatchString(address) && v.storage.allows(address) {
			return route
		}
	}
	return engine.Route{}
}

// pass lets a request go on, or applies the routes and extra headers to it.
func (s *session) pass(event cdp.Event, id string, isPage bool) {
	if !intercepts(s.view.emulation) {
		s.start("Fetch.continueRequest", cdp.Params{"requestId": id})
		return
	}
	request := decoded[struct {
		Request struct {
			URL, Method string
			Headers     map[string]string
		}
	}](event).Request
	headers := lowerNames(request.Headers)
	// The server need not know an address that a route answers for, so its preflight is answered too.
	intended := map[bool]string{true: headers["access-control-request-method"]}[request.Method == http.MethodOptions]
	route := s.view.routeFor(cmp.Or(intended, request.Method), request.URL)
	if intended != "" {
		route = map[bool]engine.Route{true: {Status: http.StatusNoContent, Headers: map[string]string{
			"access-control-allow-methods": intended, "access-control-allow-headers": headers["access-control-request-headers"], "access-control-max-age": "0",
		}}}[route.Status != 0]
	}
	settle := func() {
		switch params := (cdp.Params{"requestId": id}); {
		case route.Abort && isPage:
			s.abort(id, request.URL, "a route failed it")
		case route.Abort:
			s.start("Fetch.failRequest", cdp.Params{"requestId": id, "errorReason": "ConnectionFailed"})
		case route.Status != 0:
			s.start("Fetch.fulfillRequest", fulfillment(id, route, headers["origin"]))
		default:
			// Each step of a redirect comes here by itself, without what was added to the last.
			if slices.ContainsFunc(s.view.emulation.HeaderOrigins, func(origin engine.Origin) bool { return origin.Covers(request.URL) }) {
				maps.Copy(headers, lowerNames(s.view.emulation.Headers))
				params["headers"] = headerList(headers)
			}
			s.start("Fetch.continueRequest", params)
		}
	}
	if route.DelayMs == 0 {
		settle()
		return
	}
	time.AfterFunc(time.Duration(route.DelayMs)*time.Millisecond, func() { s.view.engine.locked(settle) })
}

// fulfillment lets any origin read the answer, unless the route says otherwise.
func fulfillment(id string, route engine.Route, origin string) cdp.Params {
	headers := lowerNames(route.Headers)
	if origin != "" && headers["access-control-allow-origin"] == "" {
		headers["access-control-expose-headers"] = strings.Join(slices.Collect(maps.Keys(headers)), ", ")
		headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = origin, "true"
	}
	return cdp.Params{
		"requestId": id, "responseCode": route.Status, "responsePhrase": cmp.Or(http.StatusText(route.Status), "Unknown"),
		"responseHeaders": headerList(headers), "body": append([]byte{}, route.Body...),
	}
}
