// Package route decides where a storage's connections go, in the terms that WebKitGTK takes: a proxy
// for each scheme, and the hosts that need none.
package route

import (
	"cmp"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
)

// Schemes are those that have a proxy. WebSockets go by them too.
var Schemes = []string{"http", "https"}

var (
	// deadEnd is a proxy with no host, so a connection through it fails before it is tried.
	deadEnd  = &url.URL{Scheme: "refused"}
	loopback = []string{"localhost", "127.0.0.0/8", "::1"}
)

// Routes are the ways out of one storage.
type Routes struct {
	// Proxies are by scheme. A scheme with none connects directly.
	Proxies map[string]*url.URL
	// Direct is in the form of GIO's ignore-hosts, where a name covers its subdomains too.
	Direct []string
	gates  []io.Closer
}

// For returns the routes through the storage's own proxy, or else those of the environment.
func For(options engine.StorageOptions, getenv func(string) string) (*Routes, error) {
	routes, err := unfenced(options.Proxy, getenv)
	if err != nil || len(options.AllowedOrigins) == 0 {
		return routes, err
	}
	fenced, proxied := &Routes{Proxies: map[string]*url.URL{}}, map[string]bool{}
	for _, origin := range options.AllowedOrigins {
		schemes := slices.DeleteFunc(slices.Clone(Schemes), func(scheme string) bool {
			return cmp.Or(origin.Scheme, scheme) != scheme || routes.Proxies[scheme] == nil || routes.spares(origin)
		})
		for _, scheme := range schemes {
			proxied[scheme] = true
		}
		if len(schemes) == 1 && origin.Scheme == "" {
			// Only https has a proxy.
			origin.Port = cmp.Or(origin.Port, "80")
			schemes = nil
		}
		if len(schemes) == 0 {
			fenced.Direct = append(fenced.Direct, hostPattern(origin))
		}
	}
	for _, scheme := range Schemes {
		if fenced.Proxies[scheme] = deadEnd; !proxied[scheme] {
			continue
		}
		opened, err := openGate(routes.Proxies[scheme], options.AllowedOrigins)
		if err != nil {
			fenced.Close()
			return nil, err
		}
		fenced.Proxies[scheme], fenced.gates = opened.address, append(fenced.gates, opened)
	}
	return fenced, nil
}

// Close releases what the routes have opened.
func (r *Routes) Close() {
	if r == nil {
		return
	}
	for _, each := range r.gates {
		_ = each.Close()
	}
}

func unfenced(given string, getenv func(string) string) (*Routes, error) {
	variable := func(name string) string {
		return strings.TrimSpace(cmp.Or(getenv(name), getenv(strings.ToUpper(name))))
	}
	routes := &Routes{Proxies: map[string]*url.URL{}}
	if given == "" {
		routes.Direct = append(strings.Fields(strings.ToLower(strings.ReplaceAll(variable("no_proxy"), ",", " "))), loopback...)
	}
	for _, scheme := range Schemes {
		address := cmp.Or(given, variable(scheme+"_proxy"), variable("all_proxy"), variable("http_proxy"))
		if address == "" {
			continue
		}
		if slices.Contains(routes.Direct, "*") {
			address = "direct://"
		} else if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		proxy, err := url.Parse(strings.Replace(address, "socks5h:", "socks5:", 1))
		if err != nil {
			return nil, fmt.Errorf("the proxy for %s is not a URL; see %[1]s_proxy and all_proxy", scheme)
		}
		routes.Proxies[scheme] = proxy
	}
	return routes, nil
}

// spares reports whether all of an origin is among the hosts that need no proxy.
func (r *Routes) spares(origin engine.Origin) bool {
	host := strings.Trim(origin.Host, "[]")
	address, _ := netip.ParseAddr(host)
	return slices.ContainsFunc(r.Direct, func(pattern string) bool {
		if network, err := netip.ParsePrefix(pattern); err == nil {
			return network.Contains(address)
		}
		name := "." + strings.TrimLeft(pattern, "*.")
		return pattern == "*" || strings.HasSuffix("."+host, name) || strings.HasSuffix("."+origin.Host+":"+origin.Port, name)
	})
}

func hostPattern(origin engine.Origin) string {
	if origin.Port == "" || origin.Port == "*" {
		return strings.Trim(origin.Host, "[]")
	}
	return origin.Host + ":" + origin.Port
}
