package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Capability names something that not every engine can do.
type Capability string

// The capabilities that an engine may declare.
const (
	// Profiles are storages that last, in a folder.
	Profiles Capability = "profiles"
	// Proxy sends a storage's traffic through a proxy.
	Proxy Capability = "proxy"
	// ContentRules are allowed origins and blocked resource kinds.
	ContentRules Capability = "contentRules"
	// Downloads are saved to the storage's download folder.
	Downloads Capability = "downloads"
	// PDF prints a page.
	PDF Capability = "pdf"
	// NativeWindow shows a view in a window of the desktop.
	NativeWindow Capability = "nativeWindow"
	// FrameScripts evaluates in a child frame, whatever its content security policy.
	FrameScripts Capability = "frameScripts"
	// Killing ends a page's process, which frees a page stuck in a script.
	Killing Capability = "kill"
	// Attach means that the engine works in a browser that someone else started. Every storage is
	// then that user's own, and the tabs that are open there can be listed and adopted.
	Attach Capability = "attach"

	// RequestLog means that the engine sends [RequestNews].
	RequestLog Capability = "requestLog"
	// Folders can answer a file chooser.
	Folders Capability = "folders"
	// Emulating means that the engine is an [Emulator], and takes a script and a user agent. The next
	// five are for the other fields of an [Emulation].
	Emulating Capability = "emulation"
	// ColorScheme changes for an open view.
	ColorScheme Capability = "colorScheme"
	// ReducedMotion changes for an open view.
	ReducedMotion Capability = "reducedMotion"
	// Interception is routes, extra headers and being offline, for every kind of request.
	Interception Capability = "interception"
	// Devices have their own time zone, pixel ratio and touch screen.
	Devices Capability = "devices"
	// Permissions can be granted.
	Permissions Capability = "permissions"

	// ScriptedInput means that input is made by script, so a page can tell that it is not a person's.
	ScriptedInput Capability = "scriptedInput"
	// ExtensionLimits means that the engine has only an extension's rights. It cannot hold a dialog
	// open, evaluate against a page's policy, answer HTTP authentication or change the user agent.
	ExtensionLimits Capability = "extensionLimits"
)

// AllCapabilities lists every capability, in the order of the documentation.
func AllCapabilities() []Capability {
	return []Capability{Profiles, Proxy, ContentRules, Downloads, PDF, NativeWindow, FrameScripts, Killing, KeyRuns, Attach,
		RequestLog, Folders, Emulating, ColorScheme, ReducedMotion, Interception, Devices, Permissions, ScriptedInput, ExtensionLimits}
}

// Unsupported returns the error for a call that needs an undeclared capability.
func Unsupported(missing Capability) error {
	return fmt.Errorf("%q is %w", missing, ErrUnsupported)
}

// Config holds what is fixed for the life of an engine.
type Config struct {
	// IsolatedScript runs at document start in every frame, in a world that the page cannot reach.
	// It finds webskiffSend(string) there, and defines webskiffReceive(string).
	IsolatedScript string `json:"isolatedScript"`
	// PageScript runs after it, in the page's own world.
	PageScript string `json:"pageScript"`
	// Locale is a language tag; empty keeps the system's. WebKit has one per process.
	Locale string `json:"locale,omitempty"`
	// Dark makes pages see prefers-color-scheme: dark. WebKitGTK has one scheme per process.
	Dark bool `json:"dark,omitempty"`
	// Options are the engine's own settings.
	Options map[string]string `json:"options,omitempty"`
}

// Driver describes an engine before it runs.
type Driver struct {
	Name string
	// Address is how the user named an engine that is someone else's program: exec:COMMAND or a URL.
	Address      string
	Capabilities []Capability
	// Patience is how much longer than usual the engine may take to start, or to open a storage, since
	// it waits for something else.
	Patience time.Duration
	// OnlyByName keeps "auto" from choosing an engine that works in the user's own browser.
	OnlyByName bool
	// Caveat is what a user should know before relying on the engine.
	Caveat string
	// Check says what the machine lacks and how to get it, without starting anything. It may be nil.
	Check func() error
	// Start runs the engine. It calls emit for one event at a time, in order; emit must not block
	// or call the engine. The context bounds the start only.
	Start func(ctx context.Context, config Config, emit func(Event)) (Engine, error)
}

// Can reports whether the driver declares a capability.
func (d Driver) Can(capability Capability) bool {
	return slices.Contains(d.Capabilities, capability)
}

// Usable returns nil where the engine can be expected to start.
func (d Driver) Usable() error {
	if d.Check == nil {
		return nil
	}
	return d.Check()
}

// Registry lists drivers in order of preference.
type Registry []Driver

// Choose returns the named driver and the reason for the choice. "auto" takes the first that is
// usable; when none is, it takes the first, whose start then fails with the remedy.
func (r Registry) Choose(name string) (Driver, string, error) {
	names := []string{"auto"}
	var passedOver []string
	for _, driver := range r {
		names = append(names, driver.Name)
		if name == driver.Name || (name == driver.Address && name != "") {
			return driver, strings.TrimSuffix("chosen by name; "+driver.Caveat, "; "), nil
		}
		if name != "auto" || driver.OnlyByName {
			continue
		}
		if err := driver.Usable(); err != nil {
			passedOver = append(passedOver, driver.Name+": "+err.Error())
			continue
		}
		return driver, strings.Join(append([]string{"the first engine that can run here"}, passedOver...), "; "), nil
	}
	if name == "auto" && len(r) > 0 {
		return r[0], "no engine can run here; " + strings.Join(passedOver, "; "), nil
	}
	return Driver{}, "", fmt.Errorf("there is no engine %q on this system; choose from %s", name, strings.Join(names, ", "))
}
