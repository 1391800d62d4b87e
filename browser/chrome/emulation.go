package chrome

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/lazy"
)

const touchPoints = 5

// Emulate implements [engine.Emulator].
func (e *chrome) Emulate(ctx context.Context, wanted engine.Emulation) error {
	v, err := e.view(wanted.View)
	if err != nil {
		return err
	}
	if len(wanted.Permissions) > 0 && e.settings.attaches() {
		return engine.Unsupported(engine.Permissions)
	}
	patterns, err := compileRoutes(wanted.Routes)
	if err != nil {
		return err
	}
	var waits []cdp.Wait
	e.locked(func() {
		before := v.emulation
		v.emulation, v.routePatterns = wanted, patterns
		waits = v.grant(before.Permissions)
		for _, each := range v.storage.browser.sessions {
			// A frame that goes meanwhile is no failure.
			if each.view == v {
				if sent := each.emulate(before); each == v.main {
					waits = append(waits, sent...)
				}
			}
		}
	})
	for _, wait := range waits {
		err = errors.Join(err, wait(ctx, nil))
	}
	return err
}

// grant holds for the whole storage, as Chrome keeps no permissions by tab.
func (v *view) grant(before []string) (waits []cdp.Wait) {
	for _, name := range slices.Concat(before, v.emulation.Permissions) {
		setting := map[bool]string{true: "granted", false: "prompt"}[slices.Contains(v.emulation.Permissions, name)]
		waits = append(waits, v.storage.browser.Start("", "Browser.setPermission", v.storage.scoped(cdp.Params{"permission": cdp.Params{"name": name}, "setting": setting})))
	}
	return waits
}

// emulate sends what differs from the emulation that the session had.
func (s *session) emulate(before engine.Emulation) (waits []cdp.Wait) {
	now := s.view.emulation
	send := func(differs bool, method string, params cdp.Params) {
		if differs {
			waits = append(waits, s.start(method, params))
		}
	}
	isMain := s == s.view.main
	send(now.ColorScheme != before.ColorScheme || now.ReducedMotion != before.ReducedMotion, "Emulation.setEmulatedMedia", s.view.media())
	send(now.UserAgent != before.UserAgent, "Emulation.setUserAgentOverride", s.view.identity())
	send(now.Timezone != before.Timezone, "Emulation.setTimezoneOverride", cdp.Params{"timezoneId": now.Timezone})
	send(isMain && !s.view.isUsers && now.Scale != before.Scale, "Emulation.setDeviceMetricsOverride", s.view.metrics())
	send(now.Touch != before.Touch, "Emulation.setTouchEmulationEnabled", cdp.Params{"enabled": now.Touch, "maxTouchPoints": touchPoints})
	send(now.Offline != before.Offline, "Network.emulateNetworkConditions", cdp.Params{"offline": now.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	// What comes from the cache or a service worker is never intercepted.
	isIntercepting := intercepts(now)
	send(isIntercepting != intercepts(before), "Network.setCacheDisabled", cdp.Params{"cacheDisabled": isIntercepting})
	send(isIntercepting != intercepts(before), "Network.setBypassServiceWorker", cdp.Params{"bypass": isIntercepting})
	send(isIntercepting != intercepts(before), "Fetch.enable", cdp.Params{"handleAuthRequests": true, "patterns": s.view.intercepted()})
	if now.Script != before.Script {
		waits = append(waits, s.preload(now.Script))
	}
	return waits
}

// preload replaces the script for new documents, and returns the wait for the old one's removal.
func (s *session) preload(source string) cdp.Wait {
	old := s.preloaded
	added := s.start("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": source, "runImmediately": old == nil})
	id, removed := make(chan string, 1), make(chan error, 1)
	s.preloaded = id
	go func() {
		var got struct{ Identifier string }
		err := added(context.Background(), &got)
		if id <- got.Identifier; old != nil {
			err = cmp.Or(err, s.start("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": <-old})(context.Background(), nil))
		}
		removed <- err
	}()
	return func(ctx context.Context, _ any) error {
		select {
		case err := <-removed:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// media leaves the user's own tab its scheme, unless one is asked for.
func (v *view) media() cdp.Params {
	scheme := v.emulation.ColorScheme
	if scheme == "" && !v.isUsers {
		scheme = map[bool]string{true: "dark", false: "light"}[v.engine.config.Dark]
	}
	motion := map[bool]string{true: "reduce"}[v.emulation.ReducedMotion]
	return cdp.Params{"features": []cdp.Params{{"name": "prefers-color-scheme", "value": scheme}, {"name": "prefers-reduced-motion", "value": motion}}}
}

func (v *view) metrics() cdp.Params {
	width, height := v.options.Width, v.options.Height
	params := cdp.Params{"width": width, "height": height, "deviceScaleFactor": cmp.Or(v.emulation.Scale, 1), "mobile": false, "screenWidth": max(width, 1920), "screenHeight": max(height, 1080)}
	if v.emulation.Touch {
		maps.Copy(params, cdp.Params{"screenWidth": width, "screenHeight": height})
	}
	return params
}

var headlessVersion = lazy.Regexp(`HeadlessChrome/(\d+)`)

// identity never says "Headless", which many sites refuse. Any other user agent ends the client hints,
// unless they are given too.
func (v *view) identity() cdp.Params {
	params := cdp.Params{"userAgent": cmp.Or(v.emulation.UserAgent, v.options.UserAgent), "acceptLanguage": v.engine.config.Locale}
	if version := headlessVersion().FindStringSubmatch(v.storage.browser.userAgent); version != nil && params["userAgent"] == "" && !v.isUsers {
		params["userAgent"] = strings.Replace(v.storage.browser.userAgent, "HeadlessChrome", "Chrome", 1)
		params["userAgentMetadata"] = cdp.Params{
			"brands":   []cdp.Params{{"brand": "Chromium", "version": version[1]}, {"brand": "Not.A/Brand", "version": "99"}},
			"platform": cmp.Or(map[string]string{"darwin": "macOS", "windows": "Windows"}[runtime.GOOS], "Linux"),
			"mobile":   false, "platformVersion": "", "architecture": "", "model": "",
		}
	}
	return params
}
