package conformance

import (
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

var storageChecks = []check{
	{"cookies", func(t *trial) {
		t.open("/store.html?write")
		// Only cookies for the fixtures' host are touched, since this may be the user's own browser.
		cookies := call(t, schema.PageCookies, schema.CookiesParams{Call: t.page, Set: []schema.Cookie{{Name: "given", Value: "1", HTTPOnly: true}}}).Cookies
		verdict.Expect(slices.ContainsFunc(cookies, func(each schema.Cookie) bool { return each.Name == "kept" && each.Expires == -1 }), "the page's session cookie is not listed")
		t.evaluates("document.cookie.includes('given')", false)
		t.load("/echo")
		t.shows("given=1", "kept=yes")
	}},
	{"separate storages", func(t *trial) {
		t.skipInUsersBrowser()
		first := t.open("/store.html?write").Browser
		t.open("/store.html")
		t.shows("cookie no, item no")
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/store.html", ShareWith: first}))
		t.shows("cookie yes, item yes")
		verdict.Expect(len(call(t, schema.PageCookies, schema.CookiesParams{Call: t.page, Clear: true}).Cookies) == 0, "cookies outlast a clear")
	}},
	{"storage state", func(t *trial) {
		t.skipInUsersBrowser()
		t.open("/store.html?write")
		saved := call(t, schema.PageStorageState, t.page)
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/store.html", StorageState: &saved}))
		t.shows("cookie yes, item yes")
	}},
	{"profiles", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "/store.html?write", Profile: "first"})
		t.needs(engine.Profiles, err)
		t.bench.restart()
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/store.html", Profile: "second"}))
		t.shows("cookie no, item no")
		verdict.Must(t.tryOpen(schema.OpenParams{URL: "/store.html", Profile: "first"}))
		t.shows("cookie yes, item yes")
	}},
	{"user agent", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "/echo", UserAgent: "Fixture/1.0"})
		t.limitedBy(engine.ExtensionLimits, err)
		t.shows("agent=Fixture/1.0 ")
	}},
	{"proxy", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "http://proxied.invalid/echo", StorageSettings: schema.StorageSettings{Proxy: t.bench.site.url}})
		t.needs(engine.Proxy, err)
		t.shows("host=proxied.invalid")
	}},
	{"content rules", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "/reach.html", StorageSettings: schema.StorageSettings{AllowedOrigins: []string{t.bench.site.url}, Block: []string{"images"}}})
		t.needs(engine.ContentRules, err)
		act(t, schema.PageWait, schema.WaitParams{Call: t.page, Text: "tried all"})
		for address, wanted := range map[string]bool{t.bench.site.url + "/fetched": true, t.bench.site.url + "/image": false, t.bench.site.other + "/fetched": false} {
			_, asked := t.bench.site.asked.Load(strings.TrimPrefix(address, "http://"))
			verdict.Expect(asked == wanted, "a request for %s: sent is %t, and should be %t", address, asked, wanted)
		}
	}},
}

func (t *trial) skipInUsersBrowser() {
	if t.bench.driver.Can(engine.Attach) {
		verdict.Skip("every storage is the user's own")
	}
}
