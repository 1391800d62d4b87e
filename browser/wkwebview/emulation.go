package wkwebview

import (
	"cmp"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
)

// emulated lacks reduced motion, which WebKit takes from the system's accessibility settings.
var emulated = []engine.Capability{engine.Emulating, engine.ColorScheme}

func (v *view) Emulates() []engine.Capability { return emulated }

// Attend has nothing to do, as each view has its own appearance.
func (v *view) Attend() {}

func (v *view) Emulate() {
	v.dress()
	// A single script cannot be removed.
	v.RemoveUserScripts(v.content)
	v.addScripts()
}

// dress sets the appearance and the user agent. Nil is the application's own, and WebKit's.
func (v *view) dress() {
	var appearance, agent id
	if name := map[string]string{"light": "NSAppearanceNameAqua", "dark": "NSAppearanceNameDarkAqua"}[v.host.Emulation.ColorScheme]; name != "" {
		appearance = v.AppearanceNamed(v.text(name))
	}
	if text := cmp.Or(v.host.Emulation.UserAgent, v.host.Options.UserAgent); text != "" {
		agent = v.text(text)
	}
	v.SetViewAppearance(v.web, appearance)
	v.SetUserAgent(v.web, agent)
}

// newContent gives the view scripts and rules that only its popups share.
func (v *view) newContent() {
	v.content = v.Init(v.alloc("WKUserContentController"))
	v.addScripts()
	v.AddMessageHandler(v.content, v.delegate, v.world, v.text(webkit.World))
	if v.storage.rules != 0 {
		v.AddRules(v.content, v.storage.rules)
	}
}

func (v *view) addScripts() {
	v.addScript(webkit.IsolatedScript(v.config), v.world)
	v.addScript(v.config.PageScript, v.PageWorld())
	if source := v.host.Emulation.Script; source != "" {
		v.addScript(source, v.PageWorld())
	}
}

func (v *view) addScript(source string, world id) {
	const mainFrameOnly = false
	script := v.InitUserScript(v.alloc("WKUserScript"), v.text(source), wkUserScriptInjectionTimeAtDocumentStart, mainFrameOnly, world)
	v.AddUserScript(v.content, script)
	v.Release(script)
}
