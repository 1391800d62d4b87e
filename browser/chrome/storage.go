package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/netpolicy"
)

// nowhere is a proxy that never resolves. Whatever allowedOrigins does not let past it fails, which
// also holds for sockets, workers and preconnects, where request interception does not reach.
const nowhere = "nowhere.invalid"

// storage is a browser context, or for a profile a whole browser. On a grid it is a context in a
// browser of its own.
type storage struct {
	engine.StorageOptions
	browser *instance
	// context is empty for a browser's default one.
	context    string
	proxyLogin *url.Userinfo
	// creating counts our own targets on their way, and lastTouched is the view that last got input.
	// A tab from a middle click names no opener, and these tell whose it is.
	creating    int
	lastTouched *view
}

func (s *storage) scoped(params cdp.Params) cdp.Params {
	if s.context != "" {
		params["browserContextId"] = s.context
	}
	return params
}

// proxyRules returns the proxy, and what bypasses it. Loopback does not, as it would by default.
func (s *storage) proxyRules() (server, bypass string, err error) {
	rules := []string{"<-loopback>"}
	switch {
	case s.Proxy != "" && len(s.AllowedOrigins) > 0:
		return "", "", fmt.Errorf("a proxy together with allowedOrigins is %w", engine.ErrUnsupported)
	case s.Proxy != "":
		parsed, err := url.Parse(s.Proxy)
		if err != nil {
			return "", "", errors.New("the proxy is not a URL")
		}
		if s.proxyLogin = parsed.User; parsed.User != nil && parsed.Scheme == "socks5" {
			return "", "", fmt.Errorf("a socks5 proxy with a login is %w", engine.ErrUnsupported)
		}
		server = parsed.Scheme + "://" + parsed.Host
	case len(s.AllowedOrigins) > 0:
		server = "http://" + nowhere
	}
	for _, origin := range s.AllowedOrigins {
		for scheme, usualPort := range map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"} {
			if origin.Scheme == "" || (origin.Scheme == "http") == (usualPort == "80") {
				rule := scheme + "://" + map[bool]string{true: "*."}[origin.Subdomains] + origin.Host + ":" + cmp.Or(origin.Port, usualPort)
				rules = append(rules, strings.TrimSuffix(rule, ":*"))
			}
		}
	}
	return server, strings.Join(rules, ";"), nil
}

func (s *storage) allows(address string) bool {
	return netpolicy.Policy{Origins: s.AllowedOrigins}.AllowsRequest(address)
}

// takeTurn waits until a browser may start or stop, and returns what ends the turn.
func (e *chrome) takeTurn() func() {
	if e.grid != nil {
		e.launching.RLock()
		return e.launching.RUnlock
	}
	e.launching.Lock()
	return e.launching.Unlock
}

func (e *chrome) OpenStorage(ctx context.Context, options engine.StorageOptions) error {
	defer e.takeTurn()()
	if err := e.closing.Err(); err != nil {
		return err
	}
	if e.grid != nil && options.Dir != "" {
		return engine.Unsupported(engine.Profiles)
	}
	s := &storage{StorageOptions: options, browser: e.shared}
	if needs := options.Needs(); e.settings.attaches() && len(needs) > 0 {
		return engine.Unsupported(needs[0])
	}
	if !e.settings.attaches() {
		if err := e.house(ctx, s); err != nil {
			return err
		}
		s.browser.Start("", "Browser.setDownloadBehavior", s.scoped(cdp.Params{"behavior": "allowAndName", "downloadPath": cmp.Or(s.browser.downloadDir, options.DownloadDir), "eventsEnabled": true}))
	}
	e.locked(func() { e.storages[options.Storage] = s })
	return nil
}

// house gives a storage its browser and its context.
func (e *chrome) house(ctx context.Context, s *storage) error {
	server, bypass, err := s.proxyRules()
	if err != nil {
		return err
	}
	var flags []string
	isolation := cdp.Params{}
	if server != "" {
		flags = []string{"--proxy-server=" + server, "--proxy-bypass-list=" + bypass}
		isolation = cdp.Params{"proxyServer": server, "proxyBypassList": bypass}
	}
	home, homeFlags := &e.shared, []string(nil)
	if len(s.AllowedOrigins) > 0 {
		home, homeFlags = &e.fenced, fenceFlags
	}
	if s.Dir != "" {
		s.browser, err = e.launched(ctx, s.Dir, append(flags, homeFlags...)...)
		return err
	}
	if e.grid != nil {
		home = new(*instance)
		*home, err = e.onGrid(ctx, s, homeFlags)
	} else if *home == nil {
		*home, err = e.launched(ctx, "", homeFlags...)
	}
	if err != nil {
		return err
	}
	var made struct{ BrowserContextID string }
	err = (*home).Call(ctx, "", "Target.createBrowserContext", isolation, &made)
	s.browser, s.context = *home, made.BrowserContextID
	if err != nil && e.grid != nil {
		_ = s.browser.leave()
	}
	return err
}

func (e *chrome) launched(ctx context.Context, dataDir string, flags ...string) (*instance, error) {
	path, err := findBrowser(e.settings["path"])
	snap := snapFolder(path)
	if err == nil && snap != "" && dataDir != "" {
		dataDir, err = withinSnap(snap, dataDir)
	}
	if err != nil {
		return nil, err
	}
	started, err := launch(e.settings, path, dataDir, flags...)
	if err != nil {
		return nil, err
	}
	b, err := e.connect(ctx, started)
	switch {
	case err == nil:
		e.locked(func() { b.downloadDir = snap })
		return b, nil
	case dataDir != "" && isHeld(dataDir):
		return nil, fmt.Errorf("%w: another Chrome has %s open; close it first", engine.ErrInUse, dataDir)
	case strings.Contains(err.Error(), "sandbox"):
		return nil, fmt.Errorf("%w: %w. Allow user namespaces, or pass -o sandbox=off to run pages without the sandbox", engine.ErrUnavailable, err)
	}
	return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
}

// isHeld looks for Chrome's own lock, by its names on Unix and on Windows.
func isHeld(dataDir string) bool {
	return slices.ContainsFunc([]string{"SingletonLock", "lockfile"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dataDir, name))
		return err == nil
	})
}

func (e *chrome) storage(id string) (found *storage, err error) {
	if e.locked(func() { found = e.storages[id] }); found == nil {
		return nil, fmt.Errorf("there is no storage %q", id)
	}
	return found, nil
}

func (e *chrome) CloseStorage(ctx context.Context, ref engine.StorageRef) error {
	defer e.takeTurn()()
	s, err := e.storage(ref.Storage)
	if err != nil {
		return err
	}
	e.locked(func() { delete(e.storages, ref.Storage) })
	switch {
	case s.Dir != "" || e.grid != nil:
		return s.browser.leave()
	case s.context != "":
		return s.browser.Call(ctx, "", "Target.disposeBrowserContext", s.scoped(cdp.Params{}), nil)
	}
	return nil
}

func (e *chrome) Cookies(ctx context.Context, ref engine.StorageRef) ([]engine.Cookie, error) {
	s, err := e.storage(ref.Storage)
	if err != nil {
		return nil, err
	}
	var found struct {
		Cookies []struct {
			engine.Cookie
			Expires float64 `json:"expires"`
		}
	}
	err = s.browser.Call(ctx, "", "Storage.getCookies", s.scoped(cdp.Params{}), &found)
	cookies := make([]engine.Cookie, len(found.Cookies))
	for i, each := range found.Cookies {
		cookies[i] = each.Cookie
		cookies[i].Expires = max(0, int64(each.Expires))
	}
	return cookies, err
}

func (e *chrome) SetCookies(ctx context.Context, change engine.CookieChange) error {
	s, err := e.storage(change.Storage)
	if err == nil && change.Clear {
		if e.settings.attaches() {
			return fmt.Errorf("clearing the user's own cookies is %w", engine.ErrUnsupported)
		}
		err = s.browser.Call(ctx, "", "Storage.clearCookies", s.scoped(cdp.Params{}), nil)
	}
	if err != nil || len(change.Cookies) == 0 {
		return err
	}
	cookies := slices.Clone(change.Cookies)
	for i, each := range cookies {
		// Chrome would drop it in silence. With no attribute it is kept, as WebKit keeps it.
		if each.SameSite == "None" && !each.Secure {
			cookies[i].SameSite = ""
		}
	}
	return s.browser.Call(ctx, "", "Storage.setCookies", s.scoped(cdp.Params{"cookies": cookies}), nil)
}
