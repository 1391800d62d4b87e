package webkitgtk

import (
	"cmp"

	"github.com/webskiff/webskiff/browser/engine"
)

// look is what GTK keeps for the whole process.
type look struct{ isDark, isStill bool }

func (v *view) Emulates() []engine.Capability { return emulated }

func (v *view) Emulate() {
	wanted := v.host.Emulation
	// An empty user agent is WebKit's own.
	c.WebkitSettingsSetUserAgent(c.WebkitWebViewGetSettings(v.web), cmp.Or(wanted.UserAgent, v.host.Options.UserAgent))
	v.family.preload(wanted.Script)
	v.Attend()
}

// Attend gives the process the look of the view that is being worked on.
func (v *view) Attend() {
	p, wanted := v.storage.platform, v.host.Emulation
	p.wear(look{isDark: wanted.ColorScheme == "dark" || (wanted.ColorScheme == "" && p.config.Dark), isStill: wanted.ReducedMotion})
}

func (p *platform) wear(wanted look) {
	if wanted != p.look {
		p.look = wanted
		flag := map[bool]int{true: 1}
		c.GObjectSet(c.GtkSettingsGetDefault(), "gtk-application-prefer-dark-theme", flag[wanted.isDark], 0)
		c.GObjectSet(c.GtkSettingsGetDefault(), "gtk-enable-animations", flag[!wanted.isStill], 0)
	}
}

func (f *family) preload(source string) {
	if f.preloaded != 0 {
		c.WebkitUserContentManagerRemoveScript(f.content, f.preloaded)
		c.WebkitUserScriptUnref(f.preloaded)
		f.preloaded = 0
	}
	if source != "" {
		const allFrames, atDocumentStart = 0, 0
		// The manager keeps only the script's content, and removing it takes this handle.
		f.preloaded = c.WebkitUserScriptNew(source, allFrames, atDocumentStart, 0, 0)
		c.WebkitUserContentManagerAddScript(f.content, f.preloaded)
	}
}
