package chrome

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/script"
)

// binding is how script/src/chrome.ts reaches us.
const binding = "webskiffHost"

// session is a view's link to one process: the page's, or that of a frame from another site.
type session struct {
	view *view
	id   string
	// challenged is the request that last asked for a login.
	challenged string
	// pageWorlds holds the unique id of each frame's own context.
	pageWorlds map[string]string
	// preloaded gives, once, the id of the emulation's script.
	preloaded chan string
}

func (s *session) start(method string, params cdp.Params) cdp.Wait {
	return s.view.storage.browser.Start(s.id, method, params)
}

// addSession prepares a target and lets it run, without waiting: this may be an event's handler.
// With now, the documents that are there already get our scripts too.
func (v *view) addSession(id string, now bool) cdp.Wait {
	s := &session{view: v, id: id, pageWorlds: map[string]string{}}
	if v.main == nil {
		v.main = s
	} else if v.main.id == id {
		s = v.main // the extension has got its tab back
	}
	v.storage.browser.sessions[id] = s
	config := v.engine.config
	if s == v.main {
		s.start("Inspector.enable", nil)
		s.start("Emulation.setFocusEmulationEnabled", cdp.Params{"enabled": true})
		if v.engine.settings.attaches() {
			// A tab in the background renders once a second, and input waits for that, unless it is being filmed.
			s.start("Page.startScreencast", cdp.Params{"format": "jpeg", "maxWidth": 16, "maxHeight": 16, "everyNthFrame": math.MaxInt32})
		}
		if !v.isUsers {
			s.start("Emulation.setDeviceMetricsOverride", v.metrics())
			s.start("Emulation.setScrollbarsHidden", cdp.Params{"hidden": true})
		}
	}
	if !v.isUsers {
		s.start("Emulation.setEmulatedMedia", v.media())
	}
	if identity := v.identity(); identity["userAgent"] != "" || config.Locale != "" {
		s.start("Emulation.setUserAgentOverride", identity)
	}
	if config.Locale != "" {
		s.start("Emulation.setLocaleOverride", cdp.Params{"locale": config.Locale})
	}
	if v.storage.IgnoreHTTPSErrors {
		s.start("Security.setIgnoreCertificateErrors", cdp.Params{"ignore": true})
	}
	s.start("Page.enable", nil)
	s.start("Runtime.enable", nil)
	s.start("Network.enable", cdp.Params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": maxPostData})
	s.start("Fetch.enable", cdp.Params{"handleAuthRequests": true, "patterns": v.intercepted()})
	s.start("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true})
	s.start("Runtime.addBinding", cdp.Params{"name": binding, "executionContextName": v.engine.world})
	ready := s.addScripts(now)[1]
	s.emulate(engine.Emulation{})
	// Chrome holds a new worker back whatever the filter says, so it must attach to be let go.
	s.start("Target.setAutoAttach", autoAttach(cdp.Params{"type": "service_worker", "exclude": true}, cdp.Params{}))
	s.start("Runtime.runIfWaitingForDebugger", nil)
	return ready
}

func (s *session) addScripts(now bool) [2]cdp.Wait {
	const method = "Page.addScriptToEvaluateOnNewDocument"
	return [2]cdp.Wait{
		s.start(method, cdp.Params{"source": script.ChromeBridge + s.view.engine.config.IsolatedScript, "worldName": s.view.engine.world, "runImmediately": now}),
		s.start(method, cdp.Params{"source": s.view.engine.config.PageScript, "runImmediately": now}),
	}
}

// join runs our scripts in the documents that are there, such as those that the back/forward cache
// has kept from before we came. Only adding them once more reaches every frame.
func (s *session) join() {
	for _, added := range s.addScripts(true) {
		go func() {
			var got struct{ Identifier string }
			if added(context.Background(), &got) == nil {
				s.start("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": got.Identifier})
			}
		}()
	}
}

func (s *session) handle(event cdp.Event) {
	switch domain, _, _ := strings.Cut(event.Method, "."); {
	case domain == "Runtime", event.Method == "Page.documentOpened":
		s.onScriptEvent(event)
	case event.Method == "Page.frameNavigated":
		if s.onScriptEvent(event); s == s.view.main {
			s.onLoadEvent(event)
		}
	case domain == "Fetch":
		s.onRequest(event)
	case event.Method == "Relay.taken":
		s.view.onTaken()
	case event.Method == "Inspector.targetCrashed":
		s.onCrashed()
	case strings.HasPrefix(event.Method, "Page.javascriptDialog"):
		s.onDialog(event)
	case event.Method == "Page.fileChooserOpened":
		s.onChooser(event)
	case event.Method == "Page.windowOpen":
		address := decoded[struct{ URL string }](event).URL
		s.view.opensBlank = address == "" || address == blankAddress
	default:
		s.view.onTraffic(event)
		if s.view.onFrameLoad(event); s == s.view.main {
			s.onLoadEvent(event)
		}
	}
}

func (s *session) onDetached() {
	if s == s.view.main {
		s.view.onClosed()
		return
	}
	delete(s.view.storage.browser.sessions, s.id)
	s.view.dropDocuments(func(each *document) bool { return each.session == s })
	s.view.storage.browser.Fail(s.id, engine.ErrGone)
}

// onClosed holds the news back for a tab that was opened only for a file, which Chrome closes as
// the download begins.
func (v *view) onClosed() {
	for _, each := range v.storage.browser.downloads {
		if each.view == v && !v.hasDocument {
			v.awaitsDownload = true
			return
		}
	}
	v.emit(engine.Event{Kind: engine.Closed})
	v.forget()
}

func (s *session) onCrashed() {
	const cause = "the page's process crashed or was killed"
	failure := engine.ErrGone
	if s == s.view.main {
		s.view.emit(engine.Event{Kind: engine.Crashed, Text: cause})
		s.view.loading, s.view.request, failure = false, "", fmt.Errorf("%w: %s", engine.ErrCrashed, cause)
		s.view.release()
	}
	s.view.storage.browser.Fail(s.id, failure)
	if s == s.view.main {
		// The dialog of a frame in another process outlives the page, and would hold up the next load.
		s.start("Page.handleJavaScriptDialog", cdp.Params{"accept": false})
	}
	s.view.dropDocuments(func(each *document) bool { return s == s.view.main || each.session == s })
}
