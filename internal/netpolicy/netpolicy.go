// Package netpolicy reads a storage's network settings, and says what they allow and what they explain.
package netpolicy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// Policy is what a storage's pages may reach, and how. The engines enforce it.
type Policy struct {
	// Proxy is a URL, or empty.
	Proxy             string
	IgnoreHTTPSErrors bool
	// Origins, unless empty, are the only ones that pages may reach.
	Origins []engine.Origin
	// Block lists kinds of resource, as engines name them.
	Block []string
}

// Parse checks a caller's settings.
func Parse(settings schema.StorageSettings) (Policy, error) {
	proxy, err := proxyURL(settings.Proxy)
	if err != nil {
		return Policy{}, err
	}
	policy := Policy{Proxy: proxy, IgnoreHTTPSErrors: settings.IgnoreHTTPSErrors}
	for _, text := range settings.AllowedOrigins {
		origin, err := engine.ParseOrigin(text)
		if err != nil {
			return Policy{}, schema.Errorf(schema.InvalidParams, "allowedOrigins: %v", err)
		}
		policy.Origins = append(policy.Origins, origin)
	}
	for _, kind := range settings.Block {
		policy.Block = append(policy.Block, strings.TrimSuffix(kind, "s"))
	}
	return policy, nil
}

// proxyURL never quotes its input, which may hold a password.
func proxyURL(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, parsed.Scheme) {
		return "", schema.Errorf(schema.InvalidParams, "proxy must be an http, https or socks5 URL, such as http://127.0.0.1:3128")
	}
	return parsed.String(), nil
}

// AllowsRequest reports whether a request may go to an address.
func (p Policy) AllowsRequest(address string) bool {
	return len(p.Origins) == 0 || slices.ContainsFunc(p.Origins, func(origin engine.Origin) bool { return origin.Covers(address) })
}

// AllowsPage reports whether a page may be loaded from an address. Some need no request.
func (p Policy) AllowsPage(address string) bool {
	return strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "data:") || p.AllowsRequest(address)
}

const outside = "it leads outside allowedOrigins"

// ExplainLoad adds to an engine's words for a failed load the setting that bears on them.
func (p Policy) ExplainLoad(address, cause string) string {
	switch words := strings.ToLower(cause); {
	case len(p.Origins) > 0 && (!p.AllowsPage(address) || strings.Contains(words, "block")):
		return outside
	case strings.Contains(words, "certificate") && !p.IgnoreHTTPSErrors:
		return cause + "; if you trust this server, open it with ignoreHttpsErrors"
	case p.Proxy != "":
		return cause + " (through the proxy)"
	}
	return cause
}

// ExplainRequest names the setting behind a failed request, which the page's own error does not.
func (p Policy) ExplainRequest(address, problem string) string {
	if p.AllowsRequest(address) {
		return problem
	}
	return problem + " (" + outside + ")"
}
