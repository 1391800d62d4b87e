package engine

import (
	"context"
	"strings"
)

// Emulator is an [Engine] with the capability [Emulating].
type Emulator interface {
	// Emulate replaces all of a view's emulation. Popups that it opens later inherit it.
	Emulate(context.Context, Emulation) error
}

// Emulate calls an engine's [Emulator], if it is one.
func Emulate(ctx context.Context, running Engine, emulation Emulation) error {
	if emulator, ok := running.(Emulator); ok {
		return emulator.Emulate(ctx, emulation)
	}
	return Unsupported(Emulating)
}

// Emulation is how a view differs from a plain one. A zero field is no difference.
type Emulation struct {
	View string `json:"view"`
	// Script runs after [Config.PageScript], in each document that the view loads from now on.
	Script string `json:"script,omitempty"`
	// UserAgent replaces the one that the view was opened with.
	UserAgent string `json:"userAgent,omitempty"`
	// ColorScheme is "light" or "dark". It needs [ColorScheme].
	ColorScheme string `json:"colorScheme,omitempty"`
	// ReducedMotion needs the capability of that name.
	ReducedMotion bool `json:"reducedMotion,omitempty"`

	// These need [Interception]. The first route that matches decides. None may answer for an origin
	// that the storage does not allow.
	Routes        []Route           `json:"routes,omitempty"`
	Headers       map[string]string `json:"headers,omitempty"`
	HeaderOrigins []Origin          `json:"headerOrigins,omitempty"`
	Offline       bool              `json:"offline,omitempty"`

	// These need [Devices]. Scale is the device pixel ratio, which [Engine.Capture] ignores.
	Timezone string  `json:"timezone,omitempty"`
	Scale    float64 `json:"scale,omitempty"`
	Touch    bool    `json:"touch,omitempty"`

	// Permissions are granted, by their names in the Permissions API. They need the capability of that name.
	Permissions []string `json:"permissions,omitempty"`
}

// Needs lists the capabilities that the emulation calls for.
func (e Emulation) Needs() []Capability {
	needs := []Capability{Emulating}
	add := func(capability Capability, isNeeded bool) {
		if isNeeded {
			needs = append(needs, capability)
		}
	}
	add(ColorScheme, e.ColorScheme != "")
	add(ReducedMotion, e.ReducedMotion)
	add(Interception, len(e.Routes)+len(e.Headers) > 0 || e.Offline)
	add(Devices, e.Timezone != "" || e.Scale != 0 || e.Touch)
	add(Permissions, len(e.Permissions) > 0)
	return needs
}

// Route is a rule for requests. With neither Status nor Abort, they go on after the delay.
type Route struct {
	// Pattern is a regular expression for the address, which means the same in Go and JavaScript.
	Pattern string `json:"pattern"`
	// Method is upper case, or empty for any.
	Method  string            `json:"method,omitempty"`
	DelayMs int               `json:"delayMs,omitempty"`
	Abort   bool              `json:"abort,omitempty"`
	Status  int               `json:"status,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
}

// Takes reports whether the route is for a method.
func (r Route) Takes(method string) bool {
	return r.Method == "" || r.Method == strings.ToUpper(method)
}

// Request is news of one request. The first has Method and URL, and each later one adds what it has.
type Request struct {
	// ID is unique in its view. Each step of a redirect has its own.
	ID string `json:"id"`
	// At is the time of the news, in Unix milliseconds.
	At     int64  `json:"at"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	// Type is "document", "fetch", "xhr", "eventsource", "script", "stylesheet", "image", "font",
	// "media" or "other". It is empty where the engine does not know.
	Type            string            `json:"type,omitempty"`
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	RequestBody     string            `json:"requestBody,omitempty"`
	Status          int               `json:"status,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	// Error is why it failed, or "aborted" where the page gave it up.
	Error string `json:"error,omitempty"`
	Ended bool   `json:"ended,omitempty"`
}
