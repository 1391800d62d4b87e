package debug

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/netlog"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

type device struct {
	width, height int
	scale         float64
	userAgent     string
}

const (
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1"
	iPad    = "Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1"
	android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)

// devices all have touch screens. "desktop" is the zero one: the browser as it opens by default.
var devices = map[string]device{
	"iphone": {393, 852, 3, iPhone}, "iphone-se": {375, 667, 2, iPhone}, "android": {412, 915, 2.625, android}, "ipad": {820, 1180, 2, iPad},
}

// scriptable are the permissions that the overrides script can stand in for.
var scriptable = []string{"geolocation", "notifications"}

func isOn(setting *bool) bool { return setting != nil && *setting }

// Emulate is page.emulate.
func Emulate(c tab.Call, params schema.EmulateParams) (result schema.Emulated, err error) {
	next := c.Tab.Conditions()
	hadDevice := next.Asked.Device != ""
	if params.Reset {
		next.Asked = schema.Emulation{}
	}
	if next.Asked, err = combine(c, next.Asked, params.Emulation); err != nil {
		return result, err
	}
	if result.Message, err = apply(c, next); err != nil {
		return result, err
	}
	if params.Device != "" || (params.Reset && hadDevice) {
		chosen := devices[next.Asked.Device]
		if _, err := act.Resize(c, schema.ResizeParams{Width: chosen.width, Height: chosen.height}); err != nil {
			return result, err
		}
		result.Layout = faultsAfterResize(c)
	}
	result.Emulation, result.Message = next.Asked, sentences(shortfalls(c.Tab.Storage.Choice.Driver, params.Emulation), result.Message)
	result.Headers = nil
	if len(next.Asked.Headers) > 0 {
		result.Headers = map[string]string{}
		for name := range next.Asked.Headers {
			result.Headers[name] = secret.Mask
		}
	}
	// The page's listeners hear of a change as it next renders.
	return result, c.NextFrame()
}

// combine checks what is given, and lays it over what holds.
func combine(c tab.Call, held, given schema.Emulation) (_ schema.Emulation, err error) {
	if given.Timezone = strings.TrimSpace(given.Timezone); given.Timezone != "" {
		if given.Timezone, err = tab.Read(c, func(main *tab.Frame) (string, error) {
			return tab.Ask(c.Ctx, main, pagewire.KnownZone, pagewire.ZoneParams{Name: given.Timezone})
		}); err != nil {
			return held, err
		}
	}
	if given.Headers != nil {
		if given.Headers, err = checkHeaders(given.Headers); err != nil {
			return held, err
		}
		held.HeaderOrigins = nil
	}
	for name, value := range given.Headers {
		if netlog.IsSecretHeader(name) {
			c.Tab.Storage.Secrets.AddPasswords(value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	if given.Geolocation != nil && given.Permissions == nil && !slices.Contains(held.Permissions, "geolocation") {
		given.Permissions = append(slices.Clone(held.Permissions), "geolocation")
	}
	for field, value := range reflect.ValueOf(given).Fields() {
		if !value.IsZero() {
			reflect.ValueOf(&held).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	if len(held.Headers) > 0 && len(held.HeaderOrigins) == 0 {
		here := weburl.Origin(c.Tab.State().URL)
		if held.HeaderOrigins = []string{here}; !strings.HasPrefix(here, "http") {
			return held, fail.Invalid("give headerOrigins, as the page has no origin to send the headers to")
		}
	}
	return held, nil
}

func shortfalls(driver engine.Driver, given schema.Emulation) string {
	var notes []string
	if (isOn(given.Offline) || len(given.Headers) > 0) && !driver.Can(engine.Interception) {
		notes = append(notes, "On this engine, offline and headers cover only the page's own fetch and XHR, and headers go only from pages of headerOrigins.")
	}
	if _, isMobile := devices[given.Device]; isMobile && !driver.Can(engine.Devices) {
		notes = append(notes, "On this engine, only scripts see the pixel ratio and touch.")
	}
	if given.Timezone != "" && !driver.Can(engine.Devices) {
		notes = append(notes, "On this engine, workers keep the machine's time zone.")
	}
	if given.Device != "" {
		notes = append(notes, "Reload for a page that checks the device as it loads.")
	}
	return sentences(notes...)
}

func patternOf(origins []engine.Origin) string {
	var patterns []string
	for _, origin := range origins {
		patterns = append(patterns, origin.URLPatterns()...)
	}
	return strings.Join(patterns, "|")
}

// divide gives the engine what it can do itself, and the overrides script the rest.
func divide(driver engine.Driver, allowed []engine.Origin, next *tab.Conditions) error {
	asked, chosen := next.Asked, devices[next.Asked.Device]
	var origins []engine.Origin
	for _, text := range asked.HeaderOrigins {
		origin, err := engine.ParseOrigin(text)
		if err != nil {
			return fail.Invalid("headerOrigins: %v", err)
		}
		origins = append(origins, origin)
	}
	var routes []engine.Route
	for _, rule := range next.Rules {
		routes = append(routes, rule.Route)
	}
	native := engine.Emulation{UserAgent: chosen.userAgent, ColorScheme: asked.ColorScheme, ReducedMotion: isOn(asked.ReducedMotion)}
	script := pagewire.Overrides{Geolocation: asked.Geolocation, Passkeys: isOn(asked.Passkeys)}
	if driver.Can(engine.Interception) {
		native.Routes, native.Headers, native.HeaderOrigins, native.Offline = routes, asked.Headers, origins, isOn(asked.Offline)
	} else if len(routes)+len(asked.Headers) > 0 || isOn(asked.Offline) {
		script.Routes, script.Allowed, script.Headers, script.HeadersFor, script.Offline = routes, patternOf(allowed), asked.Headers, patternOf(origins), isOn(asked.Offline)
	}
	if driver.Can(engine.Devices) {
		native.Timezone, native.Scale, native.Touch = asked.Timezone, chosen.scale, chosen.scale != 0
	} else {
		script.Timezone, script.Scale, script.Touch = asked.Timezone, chosen.scale, chosen.scale != 0
	}
	for _, name := range asked.Permissions {
		if slices.Contains(scriptable, name) {
			script.Permissions = append(script.Permissions, name)
		} else {
			native.Permissions = append(native.Permissions, name)
		}
	}
	next.Native, next.Overrides = native, script
	return nil
}

// apply sets a tab's conditions, and says if they have not reached all of it yet.
func apply(c tab.Call, next tab.Conditions) (note string, err error) {
	home := c.Tab.Storage
	if err := cmp.Or(c.Ready(), divide(home.Choice.Driver, home.Policy.Origins, &next)); err != nil {
		return "", err
	}
	reachedAll, err := c.Tab.SetConditions(c.Ctx, next)
	if err == nil && !reachedAll {
		note = "A frame that forbids scripts or does not answer gets this at its next load."
	}
	return note, err
}
