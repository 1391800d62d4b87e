package conformance

import (
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

// systemChecks find where a web view that is embedded, or hidden, differs from a browser.
var systemChecks = []check{
	{"a hidden page is a whole one", func(t *trial) {
		t.open("/system.html?q=café au lait|50%25")
		t.evaluates("new URLSearchParams(location.search).get('q')", "café au lait|50%")
		t.evaluates("'popover' in document.body", true)
		t.evaluates("outerWidth > 0", true)
		t.evaluates("nextFrame()", true)
		t.evaluates("storeKey()", "secret")
		t.typeInto("Secret", "sesame")
		t.shows("6 letters")
	}},
	{"history that a script made", func(t *trial) {
		t.open("/system.html?steps")
		back := act(t, schema.PageBack, t.page).URL
		verdict.Expect(strings.HasSuffix(back, "#one"), "back should go one entry, to #one, and went to %s", back)
		t.click("Leave")
		act(t, schema.PageBack, t.page)
		// The page may now have come from a cache, and must hear as before.
		t.click("Press")
		t.shows("pressed")
	}},
	{"a profile opened again at once", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "/store.html?write", Profile: "again"})
		t.needs(engine.Profiles, err)
		t.removeBrowsers()
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/store.html", Profile: "again"}))
		t.shows("cookie yes, item yes")
	}},
}
