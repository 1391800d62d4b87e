package webkitgtk

import (
	"cmp"
	"fmt"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
)

type view struct {
	storage     *storage
	family      *family
	host        *webkit.View
	web, window ptr
	// status is that of the main frame's latest response.
	status int
	// scripts holds the script files in flight.
	scripts map[ptr]bool
	// requests counts those that have begun.
	requests int
	repeats  repeats
}

// newView makes a web view that takes its process from one property: a context, or an opener.
func (s *storage) newView(host *webkit.View, members *family, property string, value ptr) *view {
	v := &view{storage: s, family: members, host: host, scripts: map[ptr]bool{}}
	members.views = append(members.views, v)
	v.web = c.GObjectNew(c.WebkitWebViewGetType(), property, value, "user-content-manager", members.content, 0)
	s.platform.views[v.web] = v
	settings := c.WebkitWebViewGetSettings(v.web)
	c.GObjectSet(settings, "enable-smooth-scrolling", 0, 0)
	c.GObjectSet(settings, "enable-page-cache", 0, 0)
	c.GObjectSet(settings, "javascript-can-open-windows-automatically", 1, 0)
	if agent := cmp.Or(host.Emulation.UserAgent, host.Options.UserAgent); agent != "" {
		c.WebkitSettingsSetUserAgent(settings, agent)
	}
	v.connectSignals()

	const toplevel = 0
	v.window = c.GtkWindowNew(toplevel)
	c.GtkWindowSetDefaultSize(v.window, int32(host.Options.Width), int32(host.Options.Height))
	c.GtkContainerAdd(v.window, v.web)
	c.GtkWidgetShowAll(v.window)
	// Nobody sees the display, and commands would wait while each frame is copied to it. Pictures come from the web process.
	c.GdkWindowFreezeUpdates(c.GtkWidgetGetWindow(v.window))
	c.GtkWidgetGrabFocus(v.web)
	v.takeFocus()
	return v
}

func (v *view) Load(url string)      { c.WebkitWebViewLoadURI(v.web, url) }
func (v *view) LoadBlank(url string) { c.WebkitWebViewLoadHTML(v.web, webkit.BlankPage, url) }

func (v *view) Travel(step int, done func(moved bool)) {
	switch {
	case step == 0:
		c.WebkitWebViewReload(v.web)
	case step < 0 && c.WebkitWebViewCanGoBack(v.web):
		c.WebkitWebViewGoBack(v.web)
	case step > 0 && c.WebkitWebViewCanGoForward(v.web):
		c.WebkitWebViewGoForward(v.web)
	default:
		done(false)
		return
	}
	done(true)
}

func (v *view) Evaluate(_ webkit.FrameHandle, body string, done func(string, error)) {
	v.run("", body, done)
}

// run calls a function body in a named world of the main frame, or with "" in the page's own.
func (v *view) run(world, body string, done func(string, error)) {
	var name *byte
	if world != "" {
		name = stringArray(world)[0]
	}
	c.WebkitWebViewCallAsyncJavascriptFunction(v.web, body, len(body), 0, name, 0, 0, onAsyncReady, whenReady(func(result ptr) {
		value, err := finish(c.WebkitWebViewCallAsyncJavascriptFunctionFinish, v.web, result)
		if err != nil {
			// A dying process fails its scripts before it is reported. The report must come first.
			post(func() { done("", fmt.Errorf("%w: %w", engine.ErrScript, err)) })
			return
		}
		defer c.GObjectUnref(value)
		done(takeString(c.JscValueToString(value)), nil)
	}))
}

func (v *view) Resize(width, height int) { c.GtkWindowResize(v.window, int32(width), int32(height)) }

func (v *view) Show(bool) error { return engine.Unsupported(engine.NativeWindow) }

func (v *view) Kill() error {
	c.WebkitWebViewTerminateWebProcess(v.web)
	return nil
}

func (v *view) Close() {
	delete(v.storage.platform.views, v.web)
	c.GtkWidgetDestroy(v.window)
	v.family.leave(v)
}
