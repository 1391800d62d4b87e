package wkwebview

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

func nothing() []any { return nil }

func TestStartTakesNoFocus(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.same(r.take("setAlphaValue:").args, []any{0.0})
		r.do(func() {
			for _, each := range r.log {
				if each.selector == "makeKeyAndOrderFront:" || each.selector == "activateIgnoringOtherApps:" {
					r.Errorf("%s was sent", each.selector)
				}
			}
			_, missing, fallbacks := audit(r.standIn)
			r.same([]bool{len(missing) == 0, len(fallbacks) == 0}, []bool{true, r.withPrivate})
		})
		r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
		window := r.take("makeKeyAndOrderFront:").receiver
		r.must(r.engine.Resize(r.ctx, engine.Size{View: "v", Width: 500, Height: 400}))
		r.same(r.take("setContentSize:"), sent{window, "setContentSize:", []any{objc.Size{Width: 500, Height: 400}}})
		r.do(func() { r.same(r.tell("windowShouldClose:", window), false) })
		r.take("setAlphaValue:")
	})
}

func TestLoadAndFail(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		const address = "https://shop.test/gone"
		r.must(r.engine.Navigate(r.ctx, engine.Navigation{View: "v", URL: address}))
		r.same(r.read(r.take("loadRequest:").args[0]), address)
		r.do(func() {
			url := r.make("NSURL", address)
			allowed := func(policy int64) { r.same(policy, int64(1)) }
			action := r.make("WKNavigationAction", nil, "request", r.make("NSURLRequest", nil, "URL", url), "targetFrame", r.make("WKFrameInfo", nil, "isMainFrame", true))
			r.tell("webView:decidePolicyForNavigationAction:decisionHandler:", r.web, action, func(policy int64) { r.same(policy, int64(3)) })
			r.tell("webView:didStartProvisionalNavigation:", r.web, none)
			response := r.make("WKNavigationResponse", nil, "isForMainFrame", true, "canShowMIMEType", true, "response", r.make("NSHTTPURLResponse", nil, "statusCode", 404))
			r.tell("webView:decidePolicyForNavigationResponse:decisionHandler:", r.web, response, allowed)
			r.objects[r.web].answers["URL"] = url
			r.tell("webView:didCommitNavigation:", r.web, none)
			for _, failure := range []id{r.failure(-999, "cancelled"), r.failure(-1003, "no such host", "NSErrorFailingURLKey", url)} {
				r.tell("webView:didStartProvisionalNavigation:", r.web, none)
				r.tell("webView:didFailProvisionalNavigation:withError:", r.web, none, failure)
			}
		})
		r.same(r.next(engine.LoadCommitted), engine.Event{Kind: engine.LoadCommitted, View: "v", URL: address, Status: 404})
		r.same(r.next(engine.LoadFailed).Text, "")
		r.same(r.next(engine.LoadFailed), engine.Event{Kind: engine.LoadFailed, View: "v", URL: address, Text: "no such host"})
	})
}

func TestCallAndEvaluate(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.post("hello top main")
		r.post("hello inner child")
		called := meanwhile(r, r.engine.Call, engine.Call{View: "v", Frame: "inner", Message: "ping"})
		command := <-r.post("poll inner")
		r.post("answer inner " + strings.Replace(command, " ", " result ", 1) + " pong")
		result, err := called()
		r.same([]any{result, err}, []any{"ping pong", nil})
		r.post("poll inner") // left unanswered until the view closes

		evaluated := meanwhile(r, r.engine.Evaluate, engine.Evaluation{View: "v", Frame: "inner", Body: "return '7'"})
		message := r.complete(callAsync, func() []any { return []any{r.text("7"), none} })
		result, err = evaluated()
		r.same([]any{result, err, r.read(message.args[2])}, []any{"7", nil, "hello inner child"})

		evaluated = meanwhile(r, r.engine.Evaluate, engine.Evaluation{View: "v", Body: "("})
		r.complete(callAsync, func() []any {
			return []any{none, r.failure(4, "", "WKJavaScriptExceptionMessage", r.text("SyntaxError"))}
		})
		_, err = evaluated()
		r.same([]any{errors.Is(err, engine.ErrScript), err.Error()}, []any{true, "script error: SyntaxError"})
	})
}

func TestClickScrollAndType(t *testing.T) {
	const mouseEvent = "mouseEventWithType:location:modifierFlags:timestamp:windowNumber:context:eventNumber:clickCount:pressure:"
	const keyEvent = "keyEventWithType:location:modifierFlags:timestamp:windowNumber:context:characters:charactersIgnoringModifiers:isARepeat:keyCode:"
	onBothSystems(t, func(r *rig) {
		r.must(r.engine.Mouse(r.ctx, engine.MouseEvent{View: "v", Action: engine.MouseMove, X: 10, Y: 100}))
		r.take(map[bool]string{true: "_simulateMouseMove:", false: "mouseMoved:"}[r.withPrivate])
		r.take(mouseEvent)

		r.post("hello top main")
		pressed := meanwhile(r, plain(r.engine.Mouse), engine.MouseEvent{View: "v", Action: engine.MouseDown, X: 10, Y: 100, Button: engine.Left, Clicks: 2, Modifiers: engine.Shift})
		args := r.take(mouseEvent).args
		r.same([]any{args[0], args[1], args[2], args[7]}, []any{uint64(1), objc.Point{X: 10, Y: 500}, uint64(1 << 17), int64(2)})
		r.same(r.take("mouseDown:").receiver, r.web)
		r.do(func() {
			r.same(r.methods["replaced"]["pressedMouseButtons"].Call([]reflect.Value{reflect.ValueOf(none)})[0].Uint(), uint64(1))
		})
		r.post("saw top pointerdown")
		_, err := pressed()
		r.must(err)
		r.post("bye top")

		r.must(r.engine.Wheel(r.ctx, engine.WheelEvent{View: "v", X: 10, Y: 100, DeltaX: 5, DeltaY: 120}))
		r.same(r.take("CGEventCreateScrollWheelEvent2").args[3:5], []any{int32(-120), int32(-5)})
		r.same(r.take("CGEventSetLocation").args[1], objc.Point{X: 10, Y: 580})
		r.same(r.take("CGEventSetFlags").args[1], uint64(0))
		r.take("scrollWheel:")

		for key, want := range map[string][]any{"S": {uint64(10), "S", uint16(1)}, "ArrowUp": {uint64(10), "\uf700", uint16(126)}, "東": {uint64(10), "東", uint16(65535)}} {
			r.must(r.engine.Key(r.ctx, engine.KeyEvent{View: "v", Down: true, Key: key}))
			args := r.take(keyEvent).args
			r.same([]any{args[0], r.read(args[6]), args[9]}, want)
		}
		r.must(r.engine.Key(r.ctx, engine.KeyEvent{View: "v", Down: true, Key: "Meta", Modifiers: engine.Meta}))
		r.take("flagsChanged:")
		r.must(r.engine.Key(r.ctx, engine.KeyEvent{View: "v", Key: "a", Modifiers: engine.Meta}))
		r.must(r.engine.InsertText(r.ctx, engine.Insertion{View: "v", Text: "tea"}))
		edit := map[bool]string{true: "_executeEditCommand:argument:completion:", false: "tryToPerform:with:"}[r.withPrivate]
		r.same(r.read(r.take(edit).args[1]), "tea")
	})
}

func TestDialogsChooserAndChallenge(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		var answers []any
		answer := func(kind engine.EventKind, with engine.Answer) engine.Event {
			event := r.next(kind)
			with.View, with.Prompt = "v", event.Prompt
			r.must(r.engine.Answer(r.ctx, with))
			return event
		}
		r.do(func() {
			r.tell("webView:runJavaScriptConfirmPanelWithMessage:initiatedByFrame:completionHandler:", r.web, r.text("Sure?"), none, func(yes bool) { answers = append(answers, yes) })
			r.tell("webView:runJavaScriptTextInputPanelWithPrompt:defaultText:initiatedByFrame:completionHandler:", r.web, r.text("Name?"), r.text("Ann"), none, func(text id) { answers = append(answers, r.stringIn(text)) })
			r.tell("webView:runOpenPanelWithParameters:initiatedByFrame:completionHandler:", r.web, r.make("WKOpenPanelParameters", nil), none, func(urls id) {
				answers = append(answers, r.stringIn(r.objects[urls].value.([]id)[0]))
			})
			space := r.make("NSURLProtectionSpace", nil, "authenticationMethod", r.text("NSURLAuthenticationMethodHTTPBasic"), "protocol", r.text("https"), "host", r.text("shop.test"), "port", 443)
			r.tell("webView:didReceiveAuthenticationChallenge:completionHandler:", r.web, r.make("NSURLAuthenticationChallenge", nil, "protectionSpace", space), func(_ int64, credential id) {
				answers = append(answers, r.stringIn(credential))
			})
			r.tell("_webView:getContextMenuFromProposedMenu:forElement:userInfo:completionHandler:", r.web, none, none, none, func(menu id) { r.same(menu, none) })
			// These two stay open, so closing must answer them.
			r.tell("webView:runJavaScriptAlertPanelWithMessage:initiatedByFrame:completionHandler:", r.web, r.text("Hi"), none, func() {})
			r.tell("_webView:runBeforeUnloadConfirmPanelWithMessage:initiatedByFrame:completionHandler:", r.web, none, none, func(bool) {})
		})
		r.same(answer(engine.Dialog, engine.Answer{Accept: true}).Text, "Sure?")
		r.same(answer(engine.Dialog, engine.Answer{Accept: true, Text: "Bo"}).Default, "Ann")
		answer(engine.FileChooser, engine.Answer{Accept: true, Files: []string{"/a b.txt"}})
		r.same(answer(engine.Authentication, engine.Answer{Accept: true, Username: "otter"}).URL, "https://shop.test:443")
		r.same(answers, []any{true, "Bo", "/a b.txt", "otter"})
	})
}

func TestPopupAndDownload(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		var configuration, popup id
		var path string
		r.do(func() {
			configuration = r.make("WKWebViewConfiguration", nil)
			popup = r.tell("webView:createWebViewWithConfiguration:forNavigationAction:windowFeatures:", r.web, configuration, none, none).(id)
			response := r.make("NSHTTPURLResponse", nil, "statusCode", 200, "valueForHTTPHeaderField:", r.text("Attachment; filename=a"))
			r.tell("webView:decidePolicyForNavigationResponse:decisionHandler:", popup, r.make("WKNavigationResponse", nil, "response", response), func(policy int64) { r.same(policy, int64(2)) })
			download := r.make("WKDownload", nil)
			r.tell("webView:navigationResponse:didBecomeDownload:", popup, none, download)
			r.tell("download:decideDestinationUsingResponse:suggestedFilename:completionHandler:", download, none, r.text("../bill.pdf"), func(url id) { path = r.stringIn(url) })
			r.tell("downloadDidFinish:", download)
			r.tell("webViewDidClose:", popup)
		})
		made := r.take("initWithFrame:configuration:")
		r.same([]any{made.receiver, made.args[1]}, []any{popup, configuration})
		opened, ended := r.next(engine.Popup).Opened, r.next(engine.DownloadEnded)
		r.same([]string{ended.View, ended.Path, filepath.Base(path), r.next(engine.Closed).View}, []string{opened, path, "_bill.pdf", opened})
	})
}

func TestSnapshotAndPDF(t *testing.T) {
	const snapshot = "takeSnapshotWithConfiguration:completionHandler:"
	onBothSystems(t, func(r *rig) {
		r.post("hello top main")
		captured := meanwhile(r, r.engine.Capture, engine.Capture{View: "v", FullPage: true})
		r.post("answer top " + <-r.post("poll top") + "result 800 3000")
		r.same(r.answerScript(""), "return mac.saveScroll()")
		r.complete(snapshot, func() []any { return []any{r.make("NSImage", nil, "CGImageForProposedRect:context:hints:", 1), none} })
		r.same(r.answerScript(""), "return mac.restoreScroll()")
		png, err := captured()
		r.same([]any{string(png), err}, []any{"PNG", nil})
		r.same(r.take("numberWithDouble:").args[0], map[bool]float64{true: 800, false: 400}[r.withPrivate])
		for _, resize := range []string{"setContentSize:", "setFrameSize:"} {
			r.same([]any{r.take(resize).args[0], r.take(resize).args[0]}, []any{objc.Size{Width: 800, Height: 3000}, objc.Size{Width: 800, Height: 600}})
		}

		printed := meanwhile(r, r.engine.PrintPDF, engine.ViewRef{View: "v"})
		r.complete("createPDFWithConfiguration:completionHandler:", func() []any { return []any{r.make("NSData", "JVBERg=="), none} })
		pdf, err := printed()
		r.same([]any{string(pdf), err}, []any{"%PDF", nil})
	})
}

func TestProfileRulesProxyAndCookies(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		options := engine.StorageOptions{Storage: "p", Dir: r.TempDir(), Proxy: "https://ann:pw@proxy.test", Block: []string{"image"}}
		opened := meanwhile(r, plain(r.engine.OpenStorage), options)
		r.complete("compileContentRuleListForIdentifier:encodedContentRuleList:completionHandler:", func() []any { return []any{r.make("WKContentRuleList", nil), none} })
		_, err := opened()
		r.must(err)
		r.must(r.engine.OpenView(r.ctx, engine.ViewOptions{View: "w", Storage: "p", Width: 800, Height: 600}))
		r.take("addContentRuleList:")
		r.same(r.take("nw_endpoint_create_host").args, []any{"proxy.test", "443"})
		_, err = os.Stat(filepath.Join(options.Dir, "store-identifier"))
		r.same(err == nil, !r.withPrivate)

		set := meanwhile(r, plain(r.engine.SetCookies), engine.CookieChange{Storage: "p", Clear: true, Cookies: []engine.Cookie{{Name: "a", Value: "1", Domain: ".shop.test", Path: "/", HTTPOnly: true}}})
		r.complete("removeDataOfTypes:modifiedSince:completionHandler:", nothing)
		r.same(r.read(r.complete("setCookie:completionHandler:", nothing).args[0]), "a=1; Path=/; Domain=.shop.test; HttpOnly")
		_, err = set()
		r.must(err)
		listed := meanwhile(r, r.engine.Cookies, engine.StorageRef{Storage: "p"})
		r.complete("getAllCookies:", func() []any {
			return []any{r.make("NSArray", []id{r.make("NSHTTPCookie", nil, "name", r.text("a"), "sameSitePolicy", r.text("lax"), "isHTTPOnly", true)})}
		})
		cookies, err := listed()
		r.same([]any{cookies, err}, []any{[]engine.Cookie{{Name: "a", SameSite: "Lax", HTTPOnly: true}}, nil})
	})
}

func TestCrashFailsPendingWork(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		evaluated := meanwhile(r, r.engine.Evaluate, engine.Evaluation{View: "v", Body: "for (;;) {}"})
		r.take(callAsync)
		r.do(func() { r.tell("webViewWebContentProcessDidTerminate:", r.web) })
		_, err := evaluated()
		r.same(errors.Is(err, engine.ErrCrashed), true)
		r.next(engine.Crashed)

		r.must(r.engine.Kill(r.ctx, engine.ViewRef{View: "v"}))
		r.next(engine.Crashed)
		r.must(r.engine.Navigate(r.ctx, engine.Navigation{View: "v", URL: "about:blank"}))
		r.same(r.take("loadRequest:").receiver == r.web, r.withPrivate)
	})
}

func TestTypedTextIsNotCorrected(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		domain := r.take("setVolatileDomain:forName:").args[0].(id)
		r.do(func() {
			values := r.objects[domain].answers
			for _, name := range []string{"WebAutomaticSpellingCorrectionEnabled", "WebAutomaticQuoteSubstitutionEnabled"} {
				r.same(r.stringIn(values[name].(id)), "NO")
			}
			r.same(r.stringIn(r.objects[values["AppleLanguages"].(id)].value.([]id)[0]), "de-DE")
		})
	})
}

func TestOnlyUnhandledShortcutsEdit(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		edit := map[bool]string{true: "_executeEditCommand:argument:completion:", false: "tryToPerform:with:"}[r.withPrivate]
		monitor := r.take("addLocalMonitorForEventsMatchingMask:handler:").args[1].(reflect.Value).Interface().(func(id) id)
		// resend plays WebKit with a key that the page left alone.
		resend := func(window id, flags int, key string) (passedOn bool, edits int) {
			r.do(func() {
				r.log = nil
				passedOn = monitor(r.make("NSEvent", nil, "type", nsEventTypeKeyDown, "windowNumber", window, "modifierFlags", flags, "charactersIgnoringModifiers", r.text(key))) != none
				for _, each := range r.log {
					if each.selector == edit {
						edits++
					}
				}
			})
			return passedOn, edits
		}
		expect := func(window id, flags int, key string, want ...any) {
			r.Helper()
			passedOn, edits := resend(window, flags, key)
			r.same([]any{passedOn, edits}, want)
		}
		hidden := r.take("orderBack:").receiver
		expect(hidden, nsEventModifierFlagCommand, "a", false, 1)
		expect(hidden, nsEventModifierFlagCommand|nsEventModifierFlagShift, "Z", false, 1)
		expect(hidden, nsEventModifierFlagCommand|nsEventModifierFlagOption, "a", false, 0)
		expect(hidden, 0, "a", false, 0)
		expect(none, nsEventModifierFlagCommand, "a", true, 0)
		r.do(func() {
			click := r.make("NSEvent", nil, "type", nsEventTypeLeftMouseDown, "windowNumber", hidden)
			r.same(monitor(click), click)
		})

		r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
		shown := r.take("makeKeyAndOrderFront:").receiver
		expect(shown, nsEventModifierFlagCommand, "a", false, 1)
		r.do(func() { r.objects[shown].answers["isKeyWindow"] = true })
		expect(shown, nsEventModifierFlagCommand, "a", true, 0)
	})
}

func TestHiddenPageRaisesNoNativeInterface(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.same(r.read(r.take("addObserver:selector:name:object:").args[2]), "NSMenuDidBeginTrackingNotification")
		openMenu := func() (menu id) {
			r.do(func() {
				menu = r.make("NSMenu", nil)
				r.tell("menuOpened:", r.make("NSNotification", nil, "object", menu))
			})
			return menu
		}
		r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
		shown := r.take("makeKeyAndOrderFront:").receiver
		r.do(func() { r.objects[shown].answers["isKeyWindow"] = true })
		openMenu() // a person's, which stays
		r.do(func() { r.objects[shown].answers["isKeyWindow"] = false })
		menu := openMenu()
		r.same(r.take("cancelTrackingWithoutAnimation").receiver, menu)
		r.do(func() {
			r.tell("webView:requestMediaCapturePermissionForOrigin:initiatedByFrame:type:decisionHandler:", r.web, none, none, int64(0), func(decision int64) { r.same(decision, int64(2)) })
		})
	})
}

func TestDownloadFollowsItsViewsTrust(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.must(r.engine.OpenStorage(r.ctx, engine.StorageOptions{Storage: "lax", IgnoreHTTPSErrors: true}))
		r.must(r.engine.OpenView(r.ctx, engine.ViewOptions{View: "w", Storage: "lax", Width: 800, Height: 600}))
		lax := r.take("initWithFrame:configuration:").receiver
		r.do(func() {
			space := r.make("NSURLProtectionSpace", nil, "authenticationMethod", r.text("NSURLAuthenticationMethodServerTrust"))
			challenge := r.make("NSURLAuthenticationChallenge", nil, "protectionSpace", space)
			for web, trusted := range map[id]bool{lax: true, r.web: false, none: false} {
				r.tell("download:didReceiveAuthenticationChallenge:completionHandler:", r.make("WKDownload", nil, "webView", web), challenge, func(_ int64, credential id) {
					r.same(credential != none, trusted)
				})
			}
		})
	})
}

func TestMouseInAShownWindow(t *testing.T) {
	onBothSystems(t, func(r *rig) {
		r.must(r.engine.Mouse(r.ctx, engine.MouseEvent{View: "v", Action: engine.MouseUp, Button: engine.Left}))
		r.must(r.engine.Show(r.ctx, engine.Visibility{View: "v", Visible: true}))
		r.do(func() {
			r.log = nil
			r.methods["replaced"]["pressedMouseButtons"].Call([]reflect.Value{reflect.ValueOf(none)})
			r.objects[r.web].answers["frame"] = objc.Rect{Width: 800, Height: 450}
		})
		r.take("CGEventSourceButtonState")
		r.must(r.engine.Mouse(r.ctx, engine.MouseEvent{View: "v", Action: engine.MouseMove, X: 10, Y: 100}))
		moved := r.take("mouseEventWithType:location:modifierFlags:timestamp:windowNumber:context:eventNumber:clickCount:pressure:")
		r.same(moved.args[1], objc.Point{X: 10, Y: 350})
	})
}
