package conformance

import (
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

var inputChecks = []check{
	{"trusted clicks", func(t *trial) {
		t.open("/input.html")
		verdict.Expect(t.click("Press").Changed, "the click reports no change")
		t.shows(t.trust() + " click")
	}},
	{"buttons and modifiers", func(t *trial) {
		t.open("/input.html")
		act(t, schema.PageHover, t.named("Press"))
		t.shows(t.trust() + " mouseover")
		act(t, schema.PageClick, schema.ClickParams{TargetParams: t.named("Press"), Count: 2, Modifiers: []string{"Shift"}})
		act(t, schema.PageClick, schema.ClickParams{TargetParams: t.named("Press"), Button: "right"})
		t.shows(t.trust()+" dblclick with Shift", t.trust()+" contextmenu")
	}},
	{"trusted keys", func(t *trial) {
		t.open("/input.html")
		t.typeInto("Word", "Zoë 世界!")
		t.shows("typed Zoë 世界!")
		for _, key := range []string{"ArrowLeft", "Backspace"} {
			act(t, schema.PageKey, schema.KeyParams{Call: t.page, Key: key})
		}
		t.shows("typed Zoë 世!", t.trust()+" Backspace")
		for _, key := range []string{"ControlOrMeta+a", "q"} {
			act(t, schema.PageKey, schema.KeyParams{Call: t.page, Key: key})
		}
		t.shows("typed q.")
	}},
	{"runs of keys", func(t *trial) {
		t.open("/input.html")
		t.needs(engine.KeyRuns, engine.RunKeys(t.ctx, t.bench.port, engine.KeyRun{View: t.view().View}))
		long := strings.Repeat("Pack my box, Zoë! ", 9) + "End"
		t.typeInto("Word", long)
		t.evaluates("document.querySelector('input').value", long)
	}},
	{"inserted text", func(t *trial) {
		t.open("/input.html")
		act(t, schema.PageFill, schema.FillParams{TargetParams: t.named("Word"), Text: "all at once 🙂"})
		t.shows("typed all at once 🙂.")
	}},
	{"dead space", func(t *trial) {
		t.open("/input.html")
		outcome := act(t, schema.PageClick, schema.ClickParams{TargetParams: t.at(schema.Target{X: new(600.0), Y: new(400.0)})})
		verdict.Expect(!outcome.Changed, "a click on nothing reports a change: %+v", outcome)
	}},
	{"wheel and the end of a scroll", func(t *trial) {
		t.open("/colours.html")
		scroll := func(by float64) bool {
			return act(t, schema.PageScroll, schema.ScrollParams{Call: t.page, DeltaY: by}).Changed
		}
		verdict.Expect(scroll(300), "a scroll reports no change")
		t.evaluates("Math.abs(scrollY - 300) <= 2 || scrollY", true)
		scroll(5000)
		verdict.Expect(!scroll(300), "a scroll past the end reports a change")
	}},
	{"drags", func(t *trial) {
		t.open("/drag.html")
		act(t, schema.PageDrag, schema.DragParams{TargetParams: t.at(schema.Target{Text: "Handle"}), To: schema.Target{Text: "Zone"}})
		act(t, schema.PageDrag, schema.DragParams{TargetParams: t.at(schema.Target{Text: "Card"}), To: schema.Target{Text: "Zone"}})
		t.shows("carried with button 1", "dropped card")
	}},
}
