package wkwebview

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

func (r *rig) openView(storage engine.StorageOptions) (web id) {
	r.Helper()
	r.must(r.engine.OpenStorage(r.ctx, storage))
	r.must(r.engine.OpenView(r.ctx, engine.ViewOptions{View: storage.Storage, Storage: storage.Storage, Width: 800, Height: 600}))
	return r.take("initWithFrame:configuration:").receiver
}

func TestViewsAreSetUpLikeSafari(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.openView(engine.StorageOptions{Storage: "other"})
		pools := r.firstArgs("setProcessPool:")
		r.same([]any{len(pools), pools[0] != none, pools[0]}, []any{2, true, pools[1]})
		r.same(r.firstArgs("setFraudulentWebsiteWarningEnabled:"), []any{false, false})
		r.same(r.read(r.take("setApplicationNameForUserAgent:").args[0]), "Version/26.1 Safari/605.1.15")
		r.do(func() {
			at := slices.IndexFunc(r.log, func(each sent) bool { return each.selector == "_setLinkedOnOrAfterEverything" })
			firstUse := slices.IndexFunc(r.log, func(each sent) bool {
				return each.receiver != none && strings.HasPrefix(r.objects[each.receiver].class, "WK")
			})
			r.same(at == firstUse, r.withPrivate)
			var frame objc.Rect
			r.tell("_webView:getWindowFrameWithCompletionHandler:", r.web, func(given objc.Rect) { frame = given })
			r.same(frame, objc.Rect{Width: 800, Height: 600})
		})
	})
}

func TestOnlyShownPagesAreHeard(t *testing.T) {
	r := newRig(t, true)
	r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
	r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v"}))
	r.same(r.firstArgs("_setPageMuted:"), []any{uint64(1), uint64(0), uint64(1)})
	r.same(r.finish(), []string(nil))
}

func TestDisplayStaysAwakeOnlyIfAsked(t *testing.T) {
	for value, isKept := range map[string]bool{"": false, "awake": true} {
		r, err := startOn(t, newStandIn(true), engine.Config{Options: map[string]string{"display": value}})
		r.must(err)
		r.same(r.take("beginActivityWithOptions:reason:").args[0].(uint64)&nsActivityIdleDisplaySleepDisabled != 0, isKept)
		r.same(r.finish(), []string(nil))
	}
}

func TestSandboxIsNamedBeforeAppKitStarts(t *testing.T) {
	system := newStandIn(true)
	system.results["bootstrap_look_up"] = func(args []any) any {
		return map[any]int{"com.apple.windowserver.active": 1100, "com.apple.coreservices.launchservicesd": 1102}[args[1]]
	}
	_, err := startOn(t, system, engine.Config{})
	if !errors.Is(err, engine.ErrUnavailable) || !strings.Contains(err.Error(), "lookup of com.apple.windowserver.active, which") {
		t.Errorf("the start gave %v", err)
	}
	if slices.ContainsFunc(system.log, func(each sent) bool { return each.selector == "sharedApplication" }) {
		t.Error("AppKit was started")
	}
}

func TestHiddenPagesLeaveTheKeyboardAlone(t *testing.T) {
	r := newRig(t, true)
	var undone int
	// focusPassword plays WebKit, and returns whether the page has an input context.
	focusPassword := func() (hasContext bool) {
		r.do(func() {
			r.results["IsSecureEventInputEnabled"] = func([]any) any { return true }
			r.results["DisableSecureEventInput"] = func([]any) any { undone++; return 0 }
			hasContext = r.methods["replaced"]["_web_superInputContext"].Call([]reflect.Value{reflect.ValueOf(r.web)})[0].Uint() != 0
		})
		r.do(func() {})
		return hasContext
	}
	r.same(focusPassword(), false)
	r.same(undone, 1)
	r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
	r.same(focusPassword(), true)
	r.same(undone, 1)
	r.same(r.finish(), []string(nil))
}

func TestTravelAsksThePage(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		for _, each := range []struct {
			isListed     bool
			call, answer string
			moved        bool
		}{
			{false, "travel(-1, false)", "stayed", false},
			{false, "travel(-1, false)", "moved", true},
			{true, "travel(-1, true)", "moved", true},
		} {
			r.do(func() { r.objects[r.web].answers["canGoBack"] = each.isListed })
			travelled := meanwhile(r, r.engine.Travel, engine.Trip{View: "v", Step: -1})
			r.same(r.answerScript(each.answer), "return mac."+each.call)
			moved, err := travelled()
			r.same([]any{moved, err}, []any{each.moved, nil})
		}
		r.do(func() {
			r.same(slices.ContainsFunc(r.log, func(each sent) bool { return each.selector == "goBack" }), false)
		})
		_, err := r.engine.Travel(r.ctx, engine.Trip{View: "v", Step: -1})
		r.must(err)
		r.complete(callAsync, func() []any { return []any{none, r.failure(2, "the web process ended")} })
		r.take("goBack")
	})
}

func TestPDFIsSavedUnlessInAFrame(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.do(func() {
			for isMain, want := range map[bool]int64{true: wkNavigationResponsePolicyDownload, false: wkNavigationResponsePolicyAllow} {
				response := r.make("NSHTTPURLResponse", nil, "statusCode", 200, "MIMEType", r.text("application/pdf"))
				navigation := r.make("WKNavigationResponse", nil, "isForMainFrame", isMain, "canShowMIMEType", true, "response", response)
				r.tell("webView:decidePolicyForNavigationResponse:decisionHandler:", r.web, navigation, func(policy int64) { r.same(policy, want) })
			}
		})
	})
}

func TestEscapeAddress(t *testing.T) {
	for given, want := range map[string]string{
		"https://shop.test/a%20b?q=1&r=x+y#top":     "https://shop.test/a%20b?q=1&r=x+y#top",
		"https://shop.test/café menu%2F?q=100%":     "https://shop.test/caf%C3%A9%20menu%2F?q=100%25",
		"http://[::1]:8080/x?f[a]=b|c#one#two":      "http://[::1]:8080/x?f%5Ba%5D=b%7Cc#one%23two",
		"https://ann@mail.test:p w@bücher.test/?@x": "https://ann%40mail.test:p%20w@bücher.test/?@x",
		"file:///My Files/\xff.html":                "file:///My%20Files/%FF.html",
		"data:text/html,<a href=\"http://x\">":      "data:text/html,%3Ca%20href=%22http://x%22%3E",
		"about:blank":                               "about:blank",
	} {
		if got := escapeAddress(given); got != want || escapeAddress(got) != got {
			t.Errorf("%q gave %q, and should give %q once and for all", given, got, want)
		}
	}
}

// masterKey plays WebKit, which asks only a navigation delegate that has the method.
func (r *rig) masterKey(web id) (key []byte) {
	r.do(func() {
		at := slices.IndexFunc(r.log, func(each sent) bool { return each.selector == "setNavigationDelegate:" && each.receiver == web })
		if method, ok := r.methods[r.objects[r.log[at].args[0].(id)].class]["_webCryptoMasterKeyForWebView:"]; ok {
			data := r.objects[method.Call([]reflect.Value{reflect.ValueOf(none), reflect.ValueOf(web)})[0].Interface().(id)]
			r.same(data.owned, 1)
			key, _ = base64.StdEncoding.DecodeString(r.stringIn(data.value.([]any)[0].(id)))
		}
	})
	return key
}

func TestWebCryptoKeyLastsAsItsStorageDoes(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		fresh, old, damaged := r.TempDir(), r.TempDir(), r.TempDir()
		key := r.masterKey(r.openView(engine.StorageOptions{Storage: "first", Dir: fresh}))
		r.same([]int{len(key), len(r.masterKey(r.web))}, []int{16, 16})
		r.same(r.masterKey(r.openView(engine.StorageOptions{Storage: "again", Dir: fresh})), key)
		r.same(slices.Equal(r.masterKey(r.web), key), false)

		r.must(os.Mkdir(filepath.Join(old, "Origins"), 0o700))
		r.same(r.masterKey(r.openView(engine.StorageOptions{Storage: "old", Dir: old})), []byte(nil))

		r.must(os.WriteFile(filepath.Join(damaged, "webcrypto-key"), []byte("short"), 0o600))
		err := r.engine.OpenStorage(r.ctx, engine.StorageOptions{Storage: "damaged", Dir: damaged})
		r.same(err != nil && strings.Contains(err.Error(), "webcrypto-key does not hold a key"), true)
	})
}

func TestAFolderHasOneStoreAtATime(t *testing.T) {
	r := newRig(t, true)
	dir := r.TempDir()
	// use opens and closes the profile, while WebKit goes on holding its store.
	use := func() id {
		r.do(func() { r.log = nil })
		r.openView(engine.StorageOptions{Storage: "p", Dir: dir})
		store := r.take("setWebsiteDataStore:").args[0].(id)
		r.do(func() { r.objects[store].owned++ })
		r.must(r.engine.CloseView(r.ctx, engine.ViewRef{View: "p"}))
		r.must(r.engine.CloseStorage(r.ctx, engine.StorageRef{Storage: "p"}))
		return store
	}
	letGo := func(store id) { r.do(func() { r.objects[store].owned = 0 }) }
	first := use()
	r.same(use(), first)
	r.take("setProxyConfigurations:")
	letGo(first)
	second := use()
	r.must(os.RemoveAll(dir))
	third := use()
	r.same([]bool{second == first, third == second}, []bool{false, false})
	letGo(second)
	letGo(third)
	r.same(r.finish(), []string(nil))
}
