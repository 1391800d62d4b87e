package wkwebview

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

// interruptedByPolicy is WebKit's error for a load that became a download.
const interruptedByPolicy = 102

// allowWithoutAppLink is WebKit's _WKNavigationActionPolicyAllowWithoutTryingAppLink. A plain Allow
// hands a link to an installed app that claims it, and the load then never starts.
const allowWithoutAppLink = wkNavigationActionPolicyAllow + 2

// callbacks answers every completion handler, even for a view that has been closed.
func (p *platform) callbacks() delegate {
	return delegate{
		RunPosted:      func(_, _ id) { p.runPosted() },
		Message:        p.onMessage,
		DecideAction:   p.onAction,
		DecideResponse: p.onResponse,
		Started:        func(_, web, _ id) { p.with(web, func(v *view) { v.status = 0; v.host.LoadStarted() }) },
		Committed:      func(_, web, _ id) { p.with(web, (*view).onCommitted) },
		Failed:         func(_, web, _, failure id) { p.with(web, func(v *view) { v.onFailed(failure) }) },
		Challenge:      p.onChallenge,
		Terminated: func(_, web id) {
			p.with(web, func(v *view) { v.host.Crashed("the page's web process crashed or was killed") })
		},
		Closed: func(_, web id) { p.with(web, func(v *view) { v.host.CloseRequested() }) },
		Popup:  p.onPopup,

		Alert: func(_, web, message, _ id, done func()) {
			p.dialog(web, "alert", message, 0, func(engine.Answer) { done() })
		},
		Confirm: func(_, web, message, _ id, done func(bool)) {
			p.dialog(web, "confirm", message, 0, func(answer engine.Answer) { done(answer.Accept) })
		},
		Prompt: func(_, web, message, suggestion, _ id, done func(id)) {
			p.dialog(web, "prompt", message, suggestion, func(answer engine.Answer) { done(ifAccepted(answer, p.text(answer.Text))) })
		},
		BeforeUnload: p.onBeforeUnload,
		OpenPanel:    p.onOpenPanel,
		// A menu would block the main thread until a person closed it.
		ContextMenu: func(_, _, _, _, _ id, done func(id)) { done(0) },
		MenuOpened:  p.onMenu,
		WindowFrame: p.onWindowFrame,
		// WebKit would otherwise ask in a sheet that nobody sees.
		MediaCapture: func(_, _, _, _ id, _ int64, decide func(int64)) { decide(wkPermissionDecisionDeny) },

		ActionDownload:   p.onDownload,
		ResponseDownload: p.onDownload,
		Destination:      p.onDestination,
		DownloadFinished: func(_, download id) { p.endDownload(download, "") },
		DownloadFailed:   func(_, download, failure, _ id) { p.endDownload(download, fmt.Sprint(p.errorOf(failure))) },
		DownloadChallenge: func(self, download, challenge id, answer func(int64, id)) {
			p.onChallenge(self, p.DownloadView(download), challenge, answer)
		},

		WindowShouldClose: p.onWindowClose,
	}
}

func (p *platform) with(web id, job func(*view)) {
	if v := p.views[web]; v != nil {
		job(v)
	}
}

func ifAccepted(answer engine.Answer, value id) id {
	if answer.Accept {
		return value
	}
	return 0
}

func (p *platform) onMessage(_, _, message id, reply func(value, failure id)) {
	answer := func(text string) { reply(p.text(text), 0) }
	v := p.views[p.MessageView(message)]
	if v == nil {
		answer("")
		return
	}
	v.host.Message(p.stringOf(p.MessageBody(message)), func() webkit.FrameHandle { return frameInfo{p, p.Retain(p.MessageFrame(message))} }, answer)
}

func (p *platform) onAction(_, web, action id, decide func(int64)) {
	if p.ActionDownloads(action) {
		decide(wkNavigationActionPolicyDownload)
		return
	}
	// A load on another site first waits for a new process, and an action must not end meanwhile.
	// One that stays in the document reports nothing more, so only a change of host counts here.
	to := p.urlOf(p.RequestURL(p.ActionRequest(action)))
	if p.IsMainFrame(p.ActionFrame(action)) && strings.HasPrefix(to, "http") {
		p.with(web, func(v *view) {
			if siteOf(to) != v.site {
				v.host.LoadStarted()
			}
		})
	}
	decide(allowWithoutAppLink)
}

func (p *platform) onResponse(_, web, navigation id, decide func(int64)) {
	var status int
	var disposition string
	response := p.Response(navigation)
	if p.is(response, "NSHTTPURLResponse") {
		status, disposition = int(p.StatusCode(response)), p.stringOf(p.Header(response, p.text("Content-Disposition")))
	}
	isMain := p.ResponseIsMain(navigation)
	if isMain {
		p.with(web, func(v *view) { v.status = status })
	}
	// WebKit would show a PDF in a plug-in, which no script can read.
	isPage := p.ResponseCanShow(navigation) && !slices.Contains([]string{"application/pdf", "text/pdf"}, p.stringOf(p.MIMEType(response)))
	isFile := strings.HasPrefix(strings.ToLower(strings.TrimSpace(disposition)), "attachment") || (isMain && !isPage)
	if isFile && status != http.StatusNoContent && status < http.StatusBadRequest {
		decide(wkNavigationResponsePolicyDownload)
	} else {
		decide(wkNavigationResponsePolicyAllow)
	}
}

// siteOf returns an address up to its path.
func siteOf(address string) string {
	return strings.Join(strings.SplitN(address+"///", "/", 4)[:3], "/")
}

func (v *view) onCommitted() {
	address := v.platform.urlOf(v.platform.ViewURL(v.web))
	v.site = siteOf(address)
	v.host.LoadCommitted(address, v.status)
}

func (v *view) onFailed(failure id) {
	cause := v.platform.errorOf(failure).Error()
	switch v.platform.ErrorCode(failure) {
	case nsURLErrorCancelled, interruptedByPolicy:
		cause = ""
	case nsURLErrorAppTransportSecurityRequiresSecureConnection:
		cause = "App Transport Security forbids plain http here; use https, or run webskiff from outside an app bundle"
	}
	v.host.LoadFailed(v.platform.urlOf(v.platform.ObjectForKey(v.platform.ErrorInfo(failure), v.platform.text("NSErrorFailingURLKey"))), cause)
}

func (p *platform) prompt(web id, event engine.Event, settle func(engine.Answer)) {
	if v := p.views[web]; v != nil {
		v.host.Prompt(event, settle)
	} else {
		settle(engine.Answer{})
	}
}

func (p *platform) dialog(web id, kind string, message, suggestion id, settle func(engine.Answer)) {
	p.prompt(web, engine.Event{Kind: engine.Dialog, Type: kind, Text: p.stringOf(message), Default: p.stringOf(suggestion)}, settle)
}

func (p *platform) onBeforeUnload(_, web, message, _ id, done func(bool)) {
	p.dialog(web, "beforeunload", message, 0, func(answer engine.Answer) {
		done(answer.Accept)
		if !answer.Accept {
			// WebKit says nothing more of a load that the page declined.
			p.with(web, func(v *view) { v.host.LoadFailed("", "") })
		}
	})
}

func (p *platform) onOpenPanel(_, web, parameters, _ id, done func(id)) {
	p.prompt(web, engine.Event{Kind: engine.FileChooser, Multiple: p.AllowsMultiple(parameters)}, func(answer engine.Answer) {
		urls := p.array()
		for _, path := range answer.Files {
			p.AddObject(urls, p.NewFileURL(p.text(path)))
		}
		done(ifAccepted(answer, urls))
	})
}

func (p *platform) onChallenge(_, web, challenge id, answer func(int64, id)) {
	space, v := p.ProtectionSpace(challenge), p.views[web]
	switch method := p.stringOf(p.SpaceMethod(space)); {
	case method == "NSURLAuthenticationMethodHTTPBasic" || method == "NSURLAuthenticationMethodHTTPDigest":
		origin := p.stringOf(p.SpaceScheme(space)) + "://" + net.JoinHostPort(p.stringOf(p.SpaceHost(space)), strconv.FormatInt(p.SpacePort(space), 10))
		p.prompt(web, engine.Event{Kind: engine.Authentication, URL: origin, Retry: p.FailureCount(challenge) > 0}, func(given engine.Answer) {
			// With no credential the load goes on, and shows the 401.
			credential := p.PasswordCredential(p.text(given.Username), p.text(given.Password), nsURLCredentialPersistenceForSession)
			answer(nsURLSessionAuthChallengeUseCredential, ifAccepted(given, credential))
		})
	case method == "NSURLAuthenticationMethodServerTrust" && v != nil && v.storage.options.IgnoreHTTPSErrors:
		answer(nsURLSessionAuthChallengeUseCredential, p.TrustCredential(p.SpaceTrust(space)))
	default:
		answer(nsURLSessionAuthChallengePerformDefaultHandling, 0)
	}
}

// onPopup must build on the configuration that it is given, which has the opener's scripts already.
func (p *platform) onPopup(_, web, configuration, _, _ id) (made id) {
	p.with(web, func(opener *view) {
		opener.host.Popup(func(host *webkit.View) webkit.NativeView {
			popup := &view{platform: p, storage: opener.storage, host: host, content: p.Retain(opener.content)}
			popup.attach(configuration)
			made = popup.web
			return popup
		})
	})
	return made
}

// onDownload leaves the download of a closed view without a delegate, which cancels it.
func (p *platform) onDownload(_, web, _, download id) {
	p.with(web, func(v *view) {
		p.downloads[p.Retain(download)] = v.host.DownloadStarted(p.urlOf(p.RequestURL(p.DownloadRequest(download))))
		p.SetDownloadDelegate(download, p.delegate)
	})
}

func (p *platform) onDestination(_, download, _, name id, done func(id)) {
	if followed := p.downloads[download]; followed != nil {
		if path := followed.Destination(p.stringOf(name)); path != "" {
			done(p.NewFileURL(p.text(path)))
			return
		}
	}
	done(0)
	p.endDownload(download, "it has nowhere to go")
}

func (p *platform) endDownload(download id, cause string) {
	if followed := p.downloads[download]; followed != nil {
		delete(p.downloads, download)
		followed.End(cause)
		p.Release(download)
	}
}

// onWindowFrame gives outerWidth and outerHeight, which are otherwise 0.
func (p *platform) onWindowFrame(_, web id, done func(objc.Rect)) {
	var frame objc.Rect
	p.with(web, func(v *view) { frame = p.WindowFrame(v.window) })
	done(frame)
}

// onWindowClose hides the view instead, once AppKit is done with the window.
func (p *platform) onWindowClose(_, window id) bool {
	for _, v := range p.views {
		if v.window == window {
			p.Post(func() { _ = v.Show(false) })
		}
	}
	return false
}

// onMenu closes a menu that a hidden page opened, as with showPicker() or by reading the clipboard.
// It would appear on the user's screen, and hold WebKit until they dismissed it. A menu does not say
// whose it is, so it stays only while a person is at work in a shown view.
func (p *platform) onMenu(_, notification id) {
	if p.anyHasPerson() {
		return
	}
	menu := p.Retain(p.NotificationObject(notification))
	p.Post(func() {
		p.CancelMenu(menu)
		p.Release(menu)
	})
}
