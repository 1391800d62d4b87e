package conformance

import (
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

var pageChecks = []check{
	{"navigation", func(t *trial) {
		opened := t.open("/links.html")
		verdict.Expect(opened.Title == "Links" && opened.Status == 200, "opened %+v", opened)
		verdict.Expect(t.load("/absent").Status == 404, "a 404 should be a page with its status")
		_, err := t.tryOpen(schema.OpenParams{URL: "/dropped", Browser: t.page.Browser})
		verdict.Expect(isKind(err, schema.Navigation), "a dropped connection should fail the navigation, and gave: %v", err)
		verdict.Expect(t.load("/links.html").Title == "Links", "no page loads after a failed one")
	}},
	{"history", func(t *trial) {
		t.open("/links.html")
		verdict.Expect(call(t, schema.PageBack, t.page).Reason == "no_history", "a first page has nothing behind it")
		verdict.Expect(t.click("Next").Title == "Input", "the link did not load its page")
		verdict.Expect(act(t, schema.PageBack, t.page).Title == "Links", "back did not return")
		verdict.Expect(act(t, schema.PageForward, t.page).Title == "Input", "forward did not return")
		t.click("Press")
		act(t, schema.PageReload, t.page)
		verdict.Expect(!strings.Contains(t.text(), "click"), "reload kept the old document")
	}},
	{"stale indexes", func(t *trial) {
		t.open("/input.html")
		old := call(t, schema.PageSnapshot, schema.SnapshotParams{Call: t.page}).Actions[0].Index
		act(t, schema.PageReload, t.page)
		outcome := call(t, schema.PageClick, schema.ClickParams{TargetParams: t.at(schema.Target{Index: old})})
		verdict.Expect(outcome.Reason == "stale", "an index from before a reload gave %+v", outcome)
	}},
	{"scripts", func(t *trial) {
		t.open("/links.html")
		t.evaluates("Promise.resolve(6 * 7)", 42)
		t.evaluates("typeof webskiffReceive", "undefined")
		_, err := schema.PageEval.Call(t.ctx, t.bench.pool, schema.EvalParams{Call: t.page, Script: "("})
		verdict.Expect(isKind(err, schema.Script), "a syntax error gave: %v", err)
	}},
	{"scripts against a page's policy", func(t *trial) {
		t.open("/strict.html")
		got, err := schema.PageEval.Call(t.ctx, t.bench.pool, schema.EvalParams{Call: t.page, Script: "document.title"})
		t.limitedBy(engine.ExtensionLimits, err)
		verdict.Expect(string(got.Value) == `"Strict"`, "the script gave %s", got.Value)
	}},
	{"frames", func(t *trial) {
		t.open("/frames.html")
		t.click("Press near")
		t.click("Press far")
		t.typeInto("Word far", "across")
		t.shows("near: "+t.trust()+" click", "far: "+t.trust()+" click", "far: typed across")
	}},
	{"frame scripts", func(t *trial) {
		t.open("/frames.html")
		got, err := schema.PageEval.Call(t.ctx, t.bench.pool, schema.EvalParams{Call: t.page, Script: "document.title", Frame: "strict"})
		t.needs(engine.FrameScripts, err)
		verdict.Expect(string(got.Value) == `"Strict"`, "the script ran in the frame titled %s", got.Value)
	}},
	{"popups", func(t *trial) {
		opener := t.open("/links.html").Browser
		outcome := t.click("Pop up")
		t.page.Browser = outcome.Opened
		verdict.Expect(t.page.Browser != "", "the outcome names no new browser")
		// A browser may block what a scripted click opens. The outcome then says that the popup has no opener.
		if !t.bench.driver.Can(engine.ScriptedInput) || outcome.Message == "" {
			t.shows("opened by Links")
			verdict.Expect(t.click("Close").Closed, "the popup did not close itself")
		}
		t.page.Browser = opener
		t.page.Browser = t.click("New tab").Opened
		t.click("Press")
		t.shows(t.trust() + " click")
	}},
	{"crash recovery", func(t *trial) {
		t.open("/input.html")
		t.needs(engine.Killing, t.bench.port.Kill(t.ctx, t.view()))
		_, err := schema.PageWait.Call(t.ctx, t.bench.pool, schema.WaitParams{Call: t.page, Text: "never shown"})
		verdict.Expect(isKind(err, schema.Crashed), "a killed page gave: %v", err)
		act(t, schema.PageReload, t.page)
		t.click("Press")
		t.shows(t.trust() + " click")
	}},
	{"native window", func(t *trial) {
		t.open("/input.html")
		t.click("Press")
		t.needs(engine.NativeWindow, t.bench.port.Show(t.ctx, engine.Visibility{View: t.view().View, Visible: true}))
		verdict.Check(t.bench.port.Show(t.ctx, engine.Visibility{View: t.view().View}))
		t.typeInto("Word", "hidden again")
		t.shows(t.trust()+" click", "typed hidden again")
	}},
	{"the user's tabs", func(t *trial) {
		t.open("/input.html?ours")
		tabs, err := t.bench.port.Tabs(t.ctx, engine.StorageRef{})
		t.needs(engine.Attach, err)
		for _, tab := range tabs {
			verdict.Expect(tab.ID != "" && !strings.HasSuffix(tab.URL, "?ours"), "%+v is not a free tab", tab)
		}
	}},
}
