package wkwebview

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
)

type storage struct {
	platform *platform
	options  engine.StorageOptions
	// rules is the compiled list, or 0.
	store, rules id
	// masterKey wraps the WebCrypto keys that pages store. Without one, WebKit uses the keychain.
	masterKey []byte
	keyData   id
}

func (p *platform) NewStorage(options engine.StorageOptions, rules string, done func(webkit.Storage, error)) {
	store, key, err := p.openStore(options.Dir)
	if err != nil {
		done(nil, err)
		return
	}
	s := &storage{platform: p, options: options, store: store, masterKey: key}
	finish := func(err error) {
		if err != nil {
			s.Close()
			done(nil, err)
			return
		}
		done(s, nil)
	}
	if err := s.useProxy(); err != nil || rules == "" {
		finish(err)
		return
	}
	ruleStore := p.Retain(p.RuleStore(p.NewFileURL(p.text(p.scratch))))
	p.CompileRules(ruleStore, p.text(options.Storage), p.text(rules), func(list, failure id) {
		p.Release(ruleStore)
		if failure == 0 {
			s.rules = p.Retain(list)
		}
		finish(p.errorOf(failure))
	})
}

func (s *storage) useProxy() error {
	if s.options.Proxy == "" {
		if s.options.Dir != "" {
			// A store that is taken up again may still have one.
			s.platform.SetProxies(s.store, s.platform.array())
		}
		return nil
	}
	address, err := url.Parse(s.options.Proxy)
	if err != nil {
		return errors.New("the proxy is not a URL")
	}
	port := cmp.Or(address.Port(), map[string]string{"https": "443", "socks5": "1080"}[address.Scheme], "80")
	endpoint := s.platform.NewEndpoint(address.Hostname(), port)
	if endpoint == 0 {
		return errors.New("the proxy's host or port is not valid")
	}
	defer s.platform.Release(endpoint)
	var proxy id
	switch address.Scheme {
	case "socks5":
		proxy = s.platform.NewSOCKSProxy(endpoint)
	case "https":
		tls := s.platform.NewTLSOptions()
		defer s.platform.Release(tls)
		proxy = s.platform.NewHTTPProxy(endpoint, tls)
	default:
		proxy = s.platform.NewHTTPProxy(endpoint, 0)
	}
	defer s.platform.Release(proxy)
	if address.User != nil {
		password, _ := address.User.Password()
		s.platform.SetProxyLogin(proxy, address.User.Username(), password)
	}
	s.platform.SetProxies(s.store, s.platform.array(proxy))
	return nil
}

func (s *storage) Cookies(done func([]engine.Cookie, error)) {
	s.platform.AllCookies(s.platform.CookieStore(s.store), func(list id) {
		var cookies []engine.Cookie
		for i := range s.platform.Count(list) {
			native := s.platform.ObjectAtIndex(list, i)
			cookie := engine.Cookie{
				Name: s.platform.stringOf(s.platform.CookieName(native)), Value: s.platform.stringOf(s.platform.CookieValue(native)),
				Domain: s.platform.stringOf(s.platform.CookieDomain(native)), Path: s.platform.stringOf(s.platform.CookiePath(native)),
				Secure: s.platform.CookieSecure(native), HTTPOnly: s.platform.CookieHTTPOnly(native),
				SameSite: cmp.Or(map[string]string{"lax": "Lax", "strict": "Strict"}[strings.ToLower(s.platform.stringOf(s.platform.CookieSameSite(native)))], "None"),
			}
			if expires := s.platform.CookieExpires(native); expires != 0 {
				cookie.Expires = int64(s.platform.UnixTime(expires))
			}
			cookies = append(cookies, cookie)
		}
		done(cookies, nil)
	})
}

// AddCookie goes through a header, as no public property makes a cookie HttpOnly.
func (s *storage) AddCookie(cookie engine.Cookie, done func(error)) {
	origin := s.platform.url("https://" + strings.TrimPrefix(cookie.Domain, ".") + "/")
	var parsed id
	if origin != 0 {
		parsed = s.platform.ParseCookies(s.platform.NewDictionary(s.platform.text(cookieHeader(cookie)), s.platform.text("Set-Cookie")), origin)
	}
	if s.platform.Count(parsed) != 1 {
		done(errors.New("macOS does not take it as one cookie"))
		return
	}
	s.platform.SetCookie(s.platform.CookieStore(s.store), s.platform.ObjectAtIndex(parsed, 0), func() { done(nil) })
}

// cookieHeader is not net/http's, which drops characters from values that browsers keep.
func cookieHeader(cookie engine.Cookie) string {
	header := cookie.Name + "=" + cookie.Value + "; Path=" + cookie.Path
	for _, attribute := range []struct {
		applies bool
		text    string
	}{
		{strings.HasPrefix(cookie.Domain, "."), "Domain=" + cookie.Domain},
		{cookie.Expires != 0, "Expires=" + time.Unix(cookie.Expires, 0).UTC().Format(http.TimeFormat)},
		{cookie.SameSite != "", "SameSite=" + cookie.SameSite},
		{cookie.Secure, "Secure"},
		{cookie.HTTPOnly, "HttpOnly"},
	} {
		if attribute.applies {
			header += "; " + attribute.text
		}
	}
	return header
}

func (s *storage) ClearCookies(done func(error)) {
	s.platform.RemoveData(s.store, s.platform.NewSet(s.platform.text("WKWebsiteDataTypeCookies")), s.platform.DistantPast(), func() { done(nil) })
}

func (s *storage) Close() {
	s.platform.Release(s.keyData)
	s.platform.Release(s.rules)
	s.platform.Release(s.store)
}
