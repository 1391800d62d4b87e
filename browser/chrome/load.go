package chrome

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
)

const (
	blankAddress = "about:blank"
	// requestPatience is how long a navigation that a page asked for may take to begin. Chrome says
	// nothing of one that it drops, such as that of a mailto: link.
	requestPatience = time.Second
	// popupPatience is the same for a popup, which may need a new process first.
	popupPatience = 3 * time.Second
	// commitPatience is how long a frame's response may take to become its document. A file never does.
	commitPatience = 500 * time.Millisecond
	// attachPatience is how long our scripts may take to start in a frame's new process.
	attachPatience = 1500 * time.Millisecond
)

// load is where a view's main frame is with its navigation.
type load struct {
	loading bool
	// request is the document request in flight, of which these tell.
	request, address, failure string
	status                    int
	// hasDocument is false while the view shows only the blank page that Chrome starts it with, and
	// startsBlank says that this page is the first in its history.
	hasDocument, startsBlank bool
	// standIn says that the next document request gets an empty page.
	standIn bool
	// scripts are the requests for script files in flight.
	scripts map[string]bool
}

func (v *view) beginLoad() {
	if !v.loading {
		v.loading = true
		v.emit(engine.Event{Kind: engine.LoadStarted})
	}
}

func (v *view) failLoad(cause string) {
	if v.loading || cause != "" {
		v.emit(engine.Event{Kind: engine.LoadFailed, URL: v.address, Text: cause})
	}
	v.loading, v.request, v.address, v.failure = false, "", "", ""
}

// expectRequest gives up on a load whose request never comes.
func (v *view) expectRequest(patience time.Duration) {
	time.AfterFunc(patience, func() {
		v.engine.locked(func() {
			if v.loading && v.request == "" && v.dialog == 0 {
				v.failLoad("")
			}
		})
	})
}

// catchUp reports a popup's first page, if that was there before the extension had attached.
func (v *view) catchUp() {
	var got struct {
		FrameTree struct {
			Frame struct{ URL, URLFragment string }
		}
	}
	answered := v.main.start("Page.getFrameTree", nil)
	go func() {
		if page := &got.FrameTree.Frame; answered(context.Background(), &got) == nil && strings.HasPrefix(page.URL, "http") {
			v.engine.locked(func() {
				if v.loading && v.request == "" {
					v.onCommit(page.URL+page.URLFragment, "")
				}
			})
		}
	}()
}

func (s *session) onLoadEvent(event cdp.Event) {
	got := decoded[struct {
		FrameID, RequestID, Type, Disposition, ErrorText string
		Request                                          struct{ URL string }
		Response                                         struct{ Status int }
		Frame                                            struct{ ID, URL, URLFragment, UnreachableURL string }
	}](event)
	isOurs := got.RequestID != "" && got.RequestID == s.view.request
	switch event.Method {
	case "Page.frameRequestedNavigation":
		if got.FrameID == s.view.target && got.Disposition == "currentTab" {
			s.view.beginLoad()
			s.view.expectRequest(requestPatience)
		}
	case "Network.requestWillBeSent":
		if got.Type == "Document" && got.FrameID == s.view.target {
			s.view.request, s.view.address, s.view.status, s.view.failure = got.RequestID, got.Request.URL, 0, ""
			s.view.beginLoad()
		} else if got.Type == "Script" && got.FrameID == s.view.target {
			s.view.countScript(got.RequestID, true)
		}
	case "Network.responseReceived":
		if isOurs {
			s.view.status = got.Response.Status
		}
	case "Network.loadingFinished":
		s.view.countScript(got.RequestID, false)
	case "Network.loadingFailed":
		s.view.countScript(got.RequestID, false)
		if isOurs && got.ErrorText == "net::ERR_ABORTED" {
			s.view.failLoad("")
		} else if isOurs {
			s.view.failure = got.ErrorText // Chrome's error page follows
		}
	case "Page.navigatedWithinDocument":
		if got.FrameID == s.view.target && s.view.request == "" {
			s.view.failLoad("")
		}
	case "Page.frameNavigated":
		if got.Frame.ID == s.view.target {
			s.view.onCommit(got.Frame.URL+got.Frame.URLFragment, got.Frame.UnreachableURL)
		}
	}
}

// onFrameLoad bridges the moment in which a child frame has lost one document and has yet to announce
// the next.
func (v *view) onFrameLoad(event cdp.Event) {
	if event.Method != "Network.responseReceived" {
		return
	}
	if got := decoded[struct{ FrameID, Type string }](event); got.Type == "Document" && got.FrameID != v.target && v.hasFrame(got.FrameID) {
		v.awaitFrame(got.FrameID, commitPatience)
	}
}

// awaitFrame counts a frame among the scripts on their way, until its document announces itself.
func (v *view) awaitFrame(frame string, patience time.Duration) {
	v.countScript(frame, true)
	time.AfterFunc(patience, func() { v.engine.locked(func() { v.countScript(frame, false) }) })
}

func (v *view) countScript(request string, isLoading bool) {
	if v.scripts[request] == isLoading {
		return
	}
	if delete(v.scripts, request); isLoading {
		v.scripts[request] = true
	}
	v.emit(engine.Event{Kind: engine.ScriptsLoading, Count: len(v.scripts)})
}

func (v *view) onCommit(address, unreachable string) {
	if !v.hasDocument && v.startsBlank && address == blankAddress {
		return
	}
	v.hasDocument = true
	clear(v.scripts)
	// Chrome shows its error page for an HTTP error with no body too, which is a page like any other.
	if unreachable != "" && v.status < 400 {
		v.address = unreachable
		v.failLoad(inWords(v.failure))
		return
	}
	if !strings.HasPrefix(cmp.Or(unreachable, address), "http") {
		v.status = 0
	}
	v.emit(engine.Event{Kind: engine.LoadCommitted, URL: cmp.Or(unreachable, address), Status: v.status})
	v.loading, v.request, v.status = false, "", 0
}

// inWords turns net::ERR_CERT_INVALID into "certificate invalid".
func inWords(code string) string {
	words := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(cmp.Or(code, "failed"), "net::ERR_"), "_", " "))
	return strings.Replace(words, "cert ", "certificate ", 1)
}

func (e *chrome) Navigate(ctx context.Context, to engine.Navigation) error {
	v, err := e.view(to.View)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	var isTaken bool
	e.locked(func() {
		isTaken = v.isTaken
		// A request that this one replaces reports no end of its own.
		v.request, v.standIn = "", to.Blank
		v.startsBlank = v.startsBlank && (v.hasDocument || to.URL != blankAddress)
	})
	if isTaken {
		return v.storage.browser.Call(ctx, "", "Relay.navigate", cdp.Params{"targetId": v.target, "url": to.URL}, nil)
	}
	if to.Blank {
		v.main.start("Network.setBypassServiceWorker", cdp.Params{"bypass": true})
	}
	// The answer comes only once the server has sent one.
	answered := v.main.start("Page.navigate", cdp.Params{"url": to.URL})
	go func() {
		if refusal, ok := errors.AsType[*cdp.Error](answered(context.Background(), nil)); ok {
			e.locked(func() {
				v.address = to.URL
				v.failLoad(refusal.Message)
			})
		}
	}()
	return nil
}

func (e *chrome) Travel(ctx context.Context, trip engine.Trip) (bool, error) {
	if trip.Step == 0 {
		return true, e.call(ctx, trip.View, "Page.reload", nil, nil)
	}
	v, err := e.view(trip.View)
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	if err = cmp.Or(err, e.call(ctx, trip.View, "Page.getNavigationHistory", nil, &history)); err != nil {
		return false, err
	}
	var startsBlank bool
	e.locked(func() { startsBlank = v.startsBlank })
	to := history.CurrentIndex + trip.Step
	if to < 0 || to >= len(history.Entries) || (to == 0 && startsBlank && history.Entries[0].URL == blankAddress) {
		return false, nil
	}
	return true, e.call(ctx, trip.View, "Page.navigateToHistoryEntry", cdp.Params{"entryId": history.Entries[to].ID}, nil)
}
