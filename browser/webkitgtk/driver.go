// Package webkitgtk drives the system's WebKitGTK, on an X server of its own, with no cgo.
package webkitgtk

import "github.com/webskiff/webskiff/browser/engine"

var emulated = []engine.Capability{engine.Emulating, engine.ColorScheme, engine.ReducedMotion}

// Driver describes the engine. It needs a process of its own: see remote.InChild.
//
// Its options are "sandbox" ("off" runs pages without WebKit's sandbox) and "library" (the path of
// libwebkit2gtk-4.1).
func Driver(options map[string]string) engine.Driver {
	return engine.Driver{
		Name:         "webkitgtk",
		Capabilities: append([]engine.Capability{engine.Profiles, engine.Proxy, engine.ContentRules, engine.Downloads, engine.PDF, engine.Killing, engine.KeyRuns, engine.RequestLog, engine.Folders}, emulated...),
		Check:        func() error { return check(options) },
		Start:        start,
	}
}
