package webkitgtk

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/webkitgtk/internal/route"
)

// routeConnections sets a storage's proxies. Content rules stop the requests that allowedOrigins
// forbids, but WebKit connects ahead of them, so the routes must stop those connections.
func (s *storage) routeConnections(options engine.StorageOptions) (err error) {
	const customProxy = 2
	if s.routes, err = route.For(options, os.Getenv); err != nil {
		return fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	if len(s.routes.Proxies) == 0 {
		return nil
	}
	settings := c.WebkitNetworkProxySettingsNew("direct://", stringArray(s.routes.Direct...))
	defer c.WebkitNetworkProxySettingsFree(settings)
	for _, scheme := range route.Schemes {
		if proxy := s.routes.Proxies[scheme]; proxy != nil {
			c.WebkitNetworkProxySettingsAddProxyForScheme(settings, scheme, s.withoutLogin(*proxy))
		}
	}
	c.WebkitWebsiteDataManagerSetNetworkProxySettings(s.data, customProxy, settings)
	return nil
}

// withoutLogin keeps an HTTP proxy's login for its challenge. Given one in the address, libsoup
// retries the request at that address instead of its own.
func (s *storage) withoutLogin(proxy url.URL) string {
	if proxy.User != nil && strings.HasPrefix(proxy.Scheme, "http") {
		s.proxyLogin, proxy.User = proxy.User, nil
	}
	return proxy.String()
}

// language is what pages are told. WebKit would pass on the C.UTF-8 of containers as "C", which
// makes Intl throw.
func language(config engine.Config) string {
	system, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")), ".")
	if config.Locale == "" && system == "C" {
		return "en-US"
	}
	return config.Locale
}
