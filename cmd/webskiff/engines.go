package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/browser/chrome"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/remote"
	"github.com/webskiff/webskiff/browser/webext"
	"github.com/webskiff/webskiff/browser/webkitgtk"
	"github.com/webskiff/webskiff/browser/wkwebview"
	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

//go:generate go run ./capabilities

// engineChoice is what the command line says of the engine.
type engineChoice struct {
	name     string
	settings []string
}

// chromeFlags are short for -o NAME=VALUE, and choose that engine.
var chromeFlags = []struct{ name, bare, usage string }{
	{"headed", "on", "run Chrome in a window of the desktop"},
	{"cdp-url", "", "attach to the browser at this http or ws address"},
	{"cdp-port", "", "attach to the browser that listens on this local port"},
	{"cdp-header", "", "send this 'Name: value' when attaching"},
	{"relay", "on", "work in your own Chrome, through the extension; see 'webskiff extension'"},
	{"cloud", "on", "start a Browser Use Cloud browser, with BROWSER_USE_API_KEY"},
	{"grid", "", "take each browser from the Selenium Grid at this URL"},
}

// addFlags keeps what is set already, so that a batch's flags hold for its lines.
func (c *engineChoice) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Func("engine", "auto, wkwebview, webkitgtk, chrome, safari, firefox, exec:COMMAND or a ws:// URL, as `name` (default WEBSKIFF_ENGINE, or auto)", func(name string) error {
		c.name = name
		return nil
	})
	flags.FuncP("option", "o", "an engine setting as `KEY=VALUE`, such as sandbox=off", func(setting string) error {
		c.settings = append(c.settings, setting)
		return nil
	})
	for _, each := range chromeFlags {
		set := func(value string) error {
			c.name, c.settings = cmp.Or(c.name, "chrome"), append(c.settings, each.name+"="+value)
			return nil
		}
		if each.bare == "" {
			flags.Func(each.name, each.usage, set)
		} else {
			flags.BoolFunc(each.name, each.usage, set)
		}
	}
}

// asked is the choice as the wire has it.
func (c *engineChoice) asked() (schema.EngineChoice, error) {
	asked := schema.EngineChoice{Engine: cmp.Or(c.name, strings.TrimSpace(os.Getenv("WEBSKIFF_ENGINE")), "auto")}
	for _, setting := range c.settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return asked, usagef("-o takes KEY=VALUE, not %q", setting)
		}
		if asked.EngineOptions == nil {
			asked.EngineOptions = map[string]string{}
		}
		if earlier := asked.EngineOptions[key]; earlier != "" && strings.HasSuffix(key, "-header") {
			value = earlier + "\n" + value
		}
		asked.EngineOptions[key] = value
	}
	return asked, nil
}

// ownEngines lists this system's engines, best first, as they run in this process.
func ownEngines(options map[string]string) (engines engine.Registry) {
	switch runtime.GOOS {
	case "darwin":
		engines = append(engines, wkwebview.Driver())
	case "linux":
		engines = append(engines, webkitgtk.Driver(options))
	}
	engines = append(engines, chrome.Driver(options))
	for _, each := range webext.Browsers() {
		engines = append(engines, each.Driver())
	}
	return engines
}

// enginesFor lists the engines, each in a child process of this binary. WebKit needs the main thread
// and replaces signal handlers, and a native crash must become an error, not the server's end. A
// child also outlives a kill of its parent just long enough to clean up.
func enginesFor(asked schema.EngineChoice) (engine.Registry, error) {
	if remote.IsAddress(asked.Engine) {
		driver, err := remote.At(asked.Engine)
		return engine.Registry{driver}, err
	}
	self, err := os.Executable()
	engines := ownEngines(asked.EngineOptions)
	for i, driver := range engines {
		engines[i] = remote.InChild(driver, self, "engine", "serve", "--engine", driver.Name)
	}
	return engines, err
}

func (c *engineChoice) poolOptions() (browser.Options, error) {
	asked, err := c.asked()
	if err != nil {
		return browser.Options{}, err
	}
	engines, err := enginesFor(asked)
	if err != nil {
		return browser.Options{}, err
	}
	if asked.Engine != "auto" {
		if _, _, err := engines.Choose(asked.Engine); err != nil {
			return browser.Options{}, usageError{err}
		}
	}
	dir, err := state.Dir()
	return browser.Options{Engines: engines, EnginesFor: enginesFor, Engine: asked.Engine, EngineOptions: asked.EngineOptions, StateDir: dir, Version: version, Warn: warn}, err
}

// withPool runs browsers in this process, with no daemon, and closes them afterwards.
func (c *engineChoice) withPool(use func(*browser.Pool) error) error {
	options, err := c.poolOptions()
	if err != nil {
		return err
	}
	pool := browser.NewPool(options)
	err = use(pool)
	return cmp.Or(err, pool.Close())
}

func describeEngine(driver engine.Driver) string {
	if err := driver.Usable(); err != nil {
		return fmt.Sprintf("engine %s: %v", driver.Name, err)
	}
	return fmt.Sprintf("engine %s: ready, with %v", driver.Name, driver.Capabilities)
}

func engineCommand(choice *engineChoice) *cobra.Command {
	serve := &cobra.Command{
		Use: "serve", Short: "Offers an engine over the engine wire, on standard input and output or on a socket", Args: cobra.NoArgs,
		Example: examples("engine serve --engine chrome --listen ws://127.0.0.1:7300\n--engine 'ws://127.0.0.1:7300/?token=…' example.com"),
	}
	address := addListenFlag(serve)
	serve.RunE = func(command *cobra.Command, _ []string) error {
		if *address != "" {
			return offerEngine(command.Context(), choice, *address)
		}
		defer proc.ReleaseScratch()
		asked, err := choice.asked()
		if err != nil {
			return err
		}
		driver, _, err := ownEngines(asked.EngineOptions).Choose(asked.Engine)
		if err != nil {
			return usageError{err}
		}
		conn, err := transport.Stdio()
		if err != nil {
			return err
		}
		return remote.Serve(command.Context(), remote.Preset(driver, asked.EngineOptions), conn)
	}
	group := &cobra.Command{Use: "engine serve", Short: "Offers an engine to other processes and machines", Example: serve.Example}
	group.AddCommand(serve)
	return group
}

// offerEngine gives each client an engine of its own.
func offerEngine(ctx context.Context, choice *engineChoice, address string) error {
	options, err := choice.poolOptions()
	if err != nil {
		return err
	}
	driver, _, err := options.Engines.Choose(options.Engine)
	if err = cmp.Or(err, driver.Usable()); err != nil {
		return err
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	if driver = remote.Preset(driver, options.EngineOptions); strings.HasPrefix(address, "ws:") {
		driver = remote.Confined(driver)
	}
	transport.Each(ctx, listener, func(conn transport.Conn) {
		if err := remote.Serve(ctx, driver, conn); err != nil {
			warn(err.Error())
		}
	})
	return nil
}
