package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

// emulate goes to the port, since the page layer would stand in for what the engine lacks.
func (t *trial) emulate(capability engine.Capability, wanted engine.Emulation) {
	wanted.View = t.page.Browser
	t.needs(capability, engine.Emulate(t.ctx, t.bench.port, wanted))
}

func (t *trial) comesTrue(script string) {
	act(t, schema.PageWait, schema.WaitParams{Call: t.page, Script: script})
}

var emulationChecks = []check{
	{"a script and a user agent for one view", func(t *trial) {
		t.open("/echo")
		t.emulate(engine.Emulating, engine.Emulation{Script: "window.early = 1"})
		t.emulate(engine.Emulating, engine.Emulation{Script: "window.later = document.readyState", UserAgent: "Skiff/2"})
		t.load("/echo?again")
		t.shows("agent=Skiff/2")
		t.evaluates("typeof early + later", "undefinedloading")
		emulated := t.page
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/echo", ShareWith: emulated.Browser}))
		t.evaluates("typeof later", "undefined")
		t.page = emulated
		t.emulate(engine.Emulating, engine.Emulation{})
		t.load("/echo?plain")
		t.evaluates("typeof later + /Skiff/.test(navigator.userAgent)", "undefinedfalse")
		// The user's own browser keeps its user agent.
		if !t.bench.driver.Can(engine.Attach) {
			t.evaluates("String(/Headless/.test(navigator.userAgent))", "false")
		}
	}},
	{"the colour scheme of an open page", func(t *trial) {
		t.open("/echo")
		t.emulate(engine.ColorScheme, engine.Emulation{ColorScheme: "dark"})
		t.comesTrue("matchMedia('(prefers-color-scheme: dark)').matches")
		t.open("/echo")
		t.comesTrue("matchMedia('(prefers-color-scheme: light)').matches")
	}},
	{"reduced motion", func(t *trial) {
		t.open("/echo")
		t.evaluates("matchMedia('(prefers-reduced-motion: reduce)').matches", false)
		t.emulate(engine.ReducedMotion, engine.Emulation{ReducedMotion: true})
		t.comesTrue("matchMedia('(prefers-reduced-motion: reduce)').matches")
	}},
	{"routes, headers and being offline", func(t *trial) {
		t.open("/echo")
		t.emulate(engine.Interception, engine.Emulation{
			Routes:  []engine.Route{{Pattern: "/made-up$", Status: 200, Headers: map[string]string{"content-type": "text/html"}, Body: "<p>from a route"}},
			Headers: map[string]string{"user-agent": "Extra/1"}, HeaderOrigins: []engine.Origin{verdict.Must(engine.ParseOrigin(t.bench.site.url))},
		})
		t.load("/made-up")
		t.shows("from a route")
		t.load("/echo")
		t.shows("agent=Extra/1")
		t.load(t.bench.site.other + "/echo")
		verdict.Expect(!strings.Contains(t.text(), "Extra/1"), "a header went to an origin that was not named")
		t.emulate(engine.Interception, engine.Emulation{Offline: true})
		t.evaluates("fetch('/echo').then(() => 'online', () => 'offline')", "offline")
	}},
	{"a time zone, a pixel ratio and touch", func(t *trial) {
		t.open("/echo")
		t.emulate(engine.Devices, engine.Emulation{Timezone: "Asia/Tokyo", Scale: 2, Touch: true})
		t.evaluates("[new Date(0).getHours(), devicePixelRatio, matchMedia('(pointer: coarse)').matches]", []any{9, 2, true})
		picture := call(t, schema.PageScreenshot, schema.ScreenshotParams{Call: t.page})
		verdict.Expect(picture.Width == 1280, "a picture should have one pixel per CSS pixel, and is %d wide", picture.Width)
	}},
	{"permissions", func(t *trial) {
		const state = "navigator.permissions.query({name: 'clipboard-read'}).then(status => status.state == 'granted')"
		t.open("/echo")
		t.emulate(engine.Permissions, engine.Emulation{Permissions: []string{"clipboard-read"}})
		t.evaluates(state, true)
		t.emulate(engine.Permissions, engine.Emulation{})
		t.evaluates(state, false)
	}},
	{"news of requests", func(t *trial) {
		if !t.bench.driver.Can(engine.RequestLog) {
			verdict.Skip("%q is not declared", engine.RequestLog)
		}
		t.open("/echo")
		t.evaluates("new Promise(done => Object.assign(new Image(), {src: '/missing.png', onerror: () => done(1)}))", 1)
		var listed []schema.NetworkRequest
		// An engine may tell of the status after the page has heard of it.
		for len(listed) == 0 {
			listed = call(t, schema.PageNetwork, schema.NetworkParams{Call: t.page, Failed: true}).Requests
		}
		isMissing := func(each schema.NetworkRequest) bool {
			return strings.HasSuffix(each.URL, "/missing.png") && each.Status == 404
		}
		verdict.Expect(slices.ContainsFunc(listed, isMissing), "the image's 404 should be listed, and there is %v", listed)
		first := call(t, schema.PageNetwork, schema.NetworkParams{Call: t.page, Request: 1})
		verdict.Expect(first.ResponseHeaders["content-type"] == "text/html", "the document's headers should be known, and are %v", first.ResponseHeaders)
	}},
	{"a folder is uploaded", func(t *trial) {
		folder := filepath.Join(t.bench.dir, "album")
		verdict.Check(os.MkdirAll(filepath.Join(folder, "inner"), 0o700))
		verdict.Check(os.WriteFile(filepath.Join(folder, "inner", "a.txt"), []byte("first"), 0o600))
		t.open("/folder.html")
		_, err := schema.PageUpload.Call(t.ctx, t.bench.pool, schema.UploadParams{TargetParams: t.named("Album"), Files: []string{folder}})
		t.needs(engine.Folders, err)
		t.evaluates("album.files[0].text().then(text => album.files[0].webkitRelativePath + ' ' + text)", "album/inner/a.txt first")
	}},
}
