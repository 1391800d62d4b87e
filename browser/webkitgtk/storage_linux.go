package webkitgtk

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/browser/webkitgtk/internal/route"
)

type storage struct {
	platform               *platform
	context, data, cookies ptr
	filter                 ptr
	// scratch holds the compiled rules and the uploads.
	scratch, uploads string
	routes           *route.Routes
	proxyLogin       *url.Userinfo
}

func (p *platform) NewStorage(options engine.StorageOptions, rules string, done func(webkit.Storage, error)) {
	dir, err := os.MkdirTemp(p.scratch, "storage-")
	if err == nil {
		err = os.Mkdir(filepath.Join(dir, "uploads"), 0o700)
	}
	if err != nil {
		done(nil, err)
		return
	}
	if rules == "" {
		done(p.newStorage(options, dir, 0))
		return
	}
	store, source := c.WebkitUserContentFilterStoreNew(dir), c.GBytesNew(rules, len(rules))
	defer c.GBytesUnref(source)
	c.WebkitUserContentFilterStoreSave(store, "rules", source, 0, onAsyncReady, whenReady(func(result ptr) {
		filter, err := finish(c.WebkitUserContentFilterStoreSaveFinish, store, result)
		c.GObjectUnref(store)
		if err != nil {
			done(nil, fmt.Errorf("compiling the content rules: %w", err))
			return
		}
		done(p.newStorage(options, dir, filter))
	}))
}

func (p *platform) newStorage(options engine.StorageOptions, scratch string, filter ptr) (webkit.Storage, error) {
	const sqlite, acceptAll, ignoreTLSErrors = 1, 0, 0
	s := &storage{platform: p, filter: filter, scratch: scratch, uploads: filepath.Join(scratch, "uploads")}
	if options.Dir == "" {
		s.data = c.WebkitWebsiteDataManagerNewEphemeral()
	} else {
		// Pages and workers from an unchecked server must not be served later to a browser that checks.
		served := options.Dir
		if options.IgnoreHTTPSErrors {
			served = filepath.Join(served, "unchecked")
		}
		s.data = c.WebkitWebsiteDataManagerNew("base-data-directory", options.Dir, "base-cache-directory", filepath.Join(served, "cache"),
			"service-worker-registrations-directory", filepath.Join(served, "serviceworkers"), 0)
	}
	s.context = c.WebkitWebContextNewWithWebsiteDataManager(s.data)
	c.WebkitWebContextSetSandboxEnabled(s.context, p.config.Options["sandbox"] != "off")
	const readOnly = true
	c.WebkitWebContextAddPathToSandbox(s.context, s.uploads, readOnly)
	s.cookies = c.WebkitWebsiteDataManagerGetCookieManager(s.data)
	c.WebkitCookieManagerSetAcceptPolicy(s.cookies, acceptAll)
	if options.Dir != "" {
		c.WebkitCookieManagerSetPersistentStorage(s.cookies, filepath.Join(options.Dir, "cookies.sqlite"), sqlite)
	}
	if err := s.routeConnections(options); err != nil {
		s.Close()
		return nil, err
	}
	if options.IgnoreHTTPSErrors {
		c.WebkitWebsiteDataManagerSetTLSErrorsPolicy(s.data, ignoreTLSErrors)
	}
	if tag := language(p.config); tag != "" {
		c.WebkitWebContextSetPreferredLanguages(s.context, stringArray(tag))
	}
	connect(s.context, "download-started", func(download, _, _ ptr) ptr {
		p.followDownload(download)
		return 0
	})
	return s, nil
}

func (p *platform) followDownload(download ptr) {
	owner := p.views[c.WebkitDownloadGetWebView(download)]
	if owner == nil {
		c.WebkitDownloadCancel(download)
		return
	}
	followed := owner.host.DownloadStarted(c.WebkitURIRequestGetURI(c.WebkitDownloadGetRequest(download)))
	// WebKit holds a download until it has finished, after which it is not cancelled.
	followed.Cancel = func() { c.WebkitDownloadCancel(download) }
	connect(download, "decide-destination", func(suggested, _, _ ptr) ptr {
		if path := followed.Destination(unix.BytePtrToString(at[byte](suggested))); path != "" {
			c.WebkitDownloadSetDestination(download, path)
		} else {
			c.WebkitDownloadCancel(download)
		}
		return handled
	})
	connect(download, "failed", func(failure, _, _ ptr) ptr {
		followed.End(unix.BytePtrToString(at[gError](failure).message))
		return 0
	})
	notify(download, "finished", func() { followed.End("") })
}

func (s *storage) NewView(host *webkit.View) webkit.NativeView {
	return s.newView(host, s.newFamily(), "web-context", s.context)
}

// sameSitePolicies is in the order of SoupSameSitePolicy.
var sameSitePolicies = []string{"None", "Lax", "Strict"}

func (s *storage) Cookies(done func([]engine.Cookie, error)) {
	c.WebkitCookieManagerGetAllCookies(s.cookies, 0, onAsyncReady, whenReady(func(result ptr) {
		list, err := finish(c.WebkitCookieManagerGetAllCookiesFinish, s.cookies, result)
		var cookies []engine.Cookie
		for item := list; item != nil; item = item.next {
			native := item.data
			cookie := engine.Cookie{
				Name: c.SoupCookieGetName(native), Value: c.SoupCookieGetValue(native),
				Domain: c.SoupCookieGetDomain(native), Path: c.SoupCookieGetPath(native),
				HTTPOnly: c.SoupCookieGetHTTPOnly(native), Secure: c.SoupCookieGetSecure(native),
				SameSite: sameSitePolicies[c.SoupCookieGetSameSitePolicy(native)],
			}
			if expires := c.SoupCookieGetExpires(native); expires != 0 {
				cookie.Expires = c.GDateTimeToUnix(expires)
			}
			cookies = append(cookies, cookie)
			c.SoupCookieFree(native)
		}
		c.GListFree(list)
		done(cookies, err)
	}))
}

func (s *storage) AddCookie(cookie engine.Cookie, done func(error)) {
	const untilSessionEnds = -1
	native := c.SoupCookieNew(cookie.Name, cookie.Value, cookie.Domain, cookie.Path, untilSessionEnds)
	defer c.SoupCookieFree(native)
	c.SoupCookieSetHTTPOnly(native, cookie.HTTPOnly)
	c.SoupCookieSetSecure(native, cookie.Secure)
	if policy := slices.Index(sameSitePolicies, cookie.SameSite); policy >= 0 {
		c.SoupCookieSetSameSitePolicy(native, int32(policy))
	}
	if cookie.Expires != 0 {
		expires := c.GDateTimeNewFromUnixUtc(cookie.Expires)
		c.SoupCookieSetExpires(native, expires)
		c.GDateTimeUnref(expires)
	}
	c.WebkitCookieManagerAddCookie(s.cookies, native, 0, onAsyncReady, whenReady(func(result ptr) {
		_, err := finish(c.WebkitCookieManagerAddCookieFinish, s.cookies, result)
		done(err)
	}))
}

func (s *storage) ClearCookies(done func(error)) {
	const cookiesOnly = 1 << 8
	c.WebkitWebsiteDataManagerClear(s.data, cookiesOnly, 0, 0, onAsyncReady, whenReady(func(result ptr) {
		_, err := finish(c.WebkitWebsiteDataManagerClearFinish, s.data, result)
		done(err)
	}))
}

func (s *storage) Close() {
	if s.filter != 0 {
		c.WebkitUserContentFilterUnref(s.filter)
	}
	c.GObjectUnref(s.context)
	c.GObjectUnref(s.data)
	s.routes.Close()
	_ = os.RemoveAll(s.scratch)
}
