// Package chrome drives Chrome and its relatives over the DevTools protocol: one that it launches, one
// that listens at an address, a hosted one, those of a Selenium Grid, or the user's own through an extension.
package chrome

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/script"
)

// settings are the engine's options.
type settings map[string]string

var knownOptions = []string{"path", "headed", "sandbox", "cdp-url", "cdp-port", "cdp-header", "relay", "cloud", "cloudProfile", "cloudTimeout", "proxyCountry", "grid", "grid-header", "grid-capabilities", "grid-timeout"}

func (s settings) on(name string) bool {
	return !slices.Contains([]string{"", "off", "false", "no", "0"}, strings.ToLower(s[name]))
}

// sources lists the ways to reach a running browser that the options ask for.
func (s settings) sources() []string {
	return slices.DeleteFunc([]string{"cdp-url", "cdp-port", "relay", "cloud", "grid"}, func(name string) bool {
		// An address from an unset shell variable must fail, and not launch some other browser.
		_, isGiven := s[name]
		return !s.on(name) && (!isGiven || name == "relay" || name == "cloud")
	})
}

func (s settings) usesGrid() bool { return slices.Contains(s.sources(), "grid") }

// attaches reports whether the browser is someone else's. A grid's is ours alone.
func (s settings) attaches() bool { return len(s.sources()) > 0 && !s.usesGrid() }

func (s settings) check() error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if !slices.Contains(knownOptions, name) {
			return fmt.Errorf("%w: there is no option %q; there are: %s", engine.ErrUnavailable, name, strings.Join(knownOptions, ", "))
		}
	}
	sources := s.sources()
	for name, needed := range map[string][]string{
		"cdp-header": {"cdp-url", "cdp-port"}, "cloudProfile": {"cloud"}, "cloudTimeout": {"cloud"}, "proxyCountry": {"cloud"},
		"grid-header": {"grid"}, "grid-capabilities": {"grid"}, "grid-timeout": {"grid"},
	} {
		if s[name] != "" && (len(sources) == 0 || !slices.Contains(needed, sources[0])) {
			return fmt.Errorf("%w: %s goes with %s", engine.ErrUnavailable, name, strings.Join(needed, " or "))
		}
	}
	if len(sources) > 1 {
		return fmt.Errorf("%w: choose one of %s", engine.ErrUnavailable, strings.Join(sources, " and "))
	} else if len(sources) == 1 {
		return nil
	}
	_, err := findBrowser(s["path"])
	return err
}

// Driver describes the engine for the given options, which docs/engines.md lists. What it can do
// follows from how it is connected.
func Driver(options map[string]string) engine.Driver {
	capabilities := []engine.Capability{engine.Profiles, engine.Proxy, engine.ContentRules, engine.Downloads, engine.PDF, engine.FrameScripts, engine.Killing}
	if settings(options).attaches() {
		capabilities = []engine.Capability{engine.PDF, engine.FrameScripts, engine.Attach}
	}
	capabilities = append(capabilities, engine.KeyRuns, engine.RequestLog, engine.Emulating, engine.ColorScheme, engine.ReducedMotion, engine.Interception, engine.Devices)
	if !settings(options).attaches() {
		capabilities = append(capabilities, engine.Folders, engine.Permissions)
	}
	driver := engine.Driver{Name: "chrome", Capabilities: capabilities, Check: settings(options).check, Start: start}
	if settings(options).usesGrid() {
		// Both are paths on the browser's machine.
		driver.Capabilities = slices.DeleteFunc(capabilities, func(each engine.Capability) bool { return each == engine.Profiles || each == engine.Folders })
		if g, err := settings(options).grid(); err == nil {
			driver.Patience = g.patience
		}
	}
	return driver
}

func start(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
	e := &chrome{config: config, settings: config.Options, emit: emit, world: "webskiff-" + rand.Text(), storages: map[string]*storage{}, views: map[string]*view{}}
	e.closing, e.close = context.WithCancel(context.Background())
	if err := e.settings.check(); err != nil {
		return nil, err
	}
	if e.settings.usesGrid() {
		var err error
		if e.grid, err = e.settings.grid(); err != nil {
			return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
		}
	}
	// A browser is launched by the first storage, which may need one of its own.
	if !e.settings.attaches() {
		if !e.settings.on("headed") {
			e.config.PageScript = script.Unattended + config.PageScript
		}
		return e, nil
	}
	reached, err := reach(ctx, e.settings)
	if err == nil {
		e.shared, err = e.connect(ctx, reached)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	return e, nil
}
