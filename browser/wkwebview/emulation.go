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
	v.platform.RemoveUserScripts(v.content)
	v.addScripts()
}

// dress sets the appearance and the user agent. Nil is the application's own, and WebKit's.
func (v *view) dress() {
	var appearance, agent id
	if name := map[string]string{"light": "NSAppearanceNameAqua", "dark": "NSAppearanceNameDarkAqua"}[v.host.Emulation.ColorScheme]; name != "" {
		appearance = v.platform.AppearanceNamed(v.platform.text(name))
	}
	if text := cmp.Or(v.host.Emulation.UserAgent, v.host.Options.UserAgent); text != "" {
		agent = v.platform.text(text)
	}
	v.platform.SetViewAppearance(v.web, appearance)
	v.platform.SetUserAgent(v.web, agent)
}

// newContent gives the view scripts and rules that only its popups share.
func (v *view) newContent() {
	v.content = v.platform.Init(v.platform.alloc("WKUserContentController"))
	v.addScripts()
	v.platform.AddMessageHandler(v.content, v.platform.delegate, v.platform.world, v.platform.text(webkit.World))
	if v.storage.rules != 0 {
		v.platform.AddRules(v.content, v.storage.rules)
	}
}

func (v *view) addScripts() {
	v.addScript(webkit.IsolatedScript(v.platform.config), v.platform.world)
	v.addScript(v.platform.config.PageScript, v.platform.PageWorld())
	if source := v.host.Emulation.Script; source != "" {
		v.addScript(source, v.platform.PageWorld())
	}
}

func (v *view) addScript(source string, world id) {
	const mainFrameOnly = false
	script := v.platform.InitUserScript(v.platform.alloc("WKUserScript"), v.platform.text(source), wkUserScriptInjectionTimeAtDocumentStart, mainFrameOnly, world)
	v.platform.AddUserScript(v.content, script)
	v.platform.Release(script)
}
