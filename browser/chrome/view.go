package chrome

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// view is a page target.
type view struct {
	storage *storage
	engine  *chrome
	options engine.ViewOptions
	target  string
	// main is the page's own session. Frames in other processes have theirs.
	main *session
	// isUsers says that the tab keeps its size, and stays open when we leave.
	isUsers bool
	closed  bool
	// isTaken says that Chrome keeps the extension out of the tab for now.
	isTaken bool

	documents map[string]*document
	prompts   map[int]func(context.Context, engine.Answer) error
	// held is closed while a dialog is open.
	held   chan struct{}
	dialog int
	// opensBlank says that the page's latest window.open named no address.
	opensBlank bool
	// expected numbers the downloads that were reported before Chrome told of them.
	expected []int
	// awaitsDownload says that Chrome has closed the tab, and that its download is still to end.
	awaitsDownload bool
	load

	emulation     engine.Emulation
	routePatterns []*regexp.Regexp
	flights       map[string]*flight
}

func (v *view) emit(event engine.Event) {
	if !v.closed {
		event.View = v.options.View
		v.engine.emit(event)
	}
}

func (e *chrome) addView(home *storage, options engine.ViewOptions, target string) *view {
	v := &view{
		storage: home, engine: e, options: options, target: target, isUsers: options.Adopt != "",
		documents: map[string]*document{}, prompts: map[int]func(context.Context, engine.Answer) error{}, held: make(chan struct{}),
	}
	v.scripts = map[string]bool{}
	e.views[options.View] = v
	return v
}

func (e *chrome) view(id string) (found *view, err error) {
	if e.locked(func() { found = e.views[id] }); found == nil {
		return nil, engine.ErrGone
	}
	return found, nil
}

// call runs a command in a view's main session.
func (e *chrome) call(ctx context.Context, id, method string, params cdp.Params, result any) error {
	v, err := e.view(id)
	if err != nil {
		return err
	}
	return v.storage.browser.Call(ctx, v.main.id, method, params, result)
}

func (e *chrome) OpenView(ctx context.Context, options engine.ViewOptions) error {
	home, err := e.storage(options.Storage)
	if err != nil {
		return err
	}
	if options.Adopt != "" && !e.settings.attaches() {
		return engine.Unsupported(engine.Attach)
	}
	b, target := home.browser, struct{ TargetID, SessionID string }{TargetID: options.Adopt}
	e.locked(func() { home.creating++ })
	defer e.locked(func() { home.creating-- })
	if options.Adopt == "" {
		// In the user's browser a tab stays in the background. In ours each has a window, so none is hidden.
		isOurs := !e.settings.attaches()
		if err := b.Call(ctx, "", "Target.createTarget", home.scoped(cdp.Params{"url": blankAddress, "newWindow": isOurs, "background": !isOurs}), &target); err != nil {
			return err
		}
	}
	var v *view
	e.locked(func() { v = e.addView(home, options, target.TargetID) })
	if err := b.Call(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": target.TargetID, "flatten": true}, &target); err != nil {
		e.locked(func() { delete(e.views, options.View) })
		return err
	}
	var ready cdp.Wait
	e.locked(func() {
		v.startsBlank, v.hasDocument = !v.isUsers, v.isUsers
		if v.isUsers {
			v.emit(engine.Event{Kind: engine.LoadCommitted})
		}
		ready = v.addSession(target.SessionID, v.isUsers)
	})
	if v.isUsers {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeouts.Adopt, errUnresponsive)
		defer cancel()
	}
	if err = ready(ctx, nil); err == nil {
		return nil
	}
	e.locked(func() { v.letGo() })
	return cmp.Or(context.Cause(ctx), err)
}

var errUnresponsive = fmt.Errorf("%w: that tab does not answer; it may be showing a dialog, or Chrome may have put it to sleep", engine.ErrUnavailable)

func (v *view) adoptPopup(target targetInfo, session string) {
	options := v.options
	options.View = fmt.Sprint("popup-", v.engine.nextID())
	popup := v.engine.addView(v.storage, options, target.TargetID)
	popup.emulation, popup.routePatterns = v.emulation, v.routePatterns
	v.emit(engine.Event{Kind: engine.Popup, Opened: options.View})
	// A blank popup keeps its first document, and the extension cannot hold one back until we are ready.
	popup.hasDocument = v.opensBlank || v.engine.settings.on("relay")
	// A first page of the opener's origin takes over the blank one's window, and gets no scripts of its own.
	popup.addSession(session, true)
	// No listener fires while a popup is held back, so our two scripts have yet to find each other.
	popup.main.join()
	if !v.opensBlank {
		popup.beginLoad()
		popup.expectRequest(popupPatience)
		if popup.hasDocument {
			popup.catchUp()
		}
	}
	v.opensBlank = false
}

func (v *view) forget() {
	v.closed = true
	delete(v.engine.views, v.options.View)
	for id, each := range v.storage.browser.sessions {
		if each.view == v {
			delete(v.storage.browser.sessions, id)
			v.storage.browser.Fail(id, engine.ErrGone)
		}
	}
}

func (e *chrome) CloseView(ctx context.Context, ref engine.ViewRef) error {
	v, err := e.view(ref.View)
	if err != nil {
		return err
	}
	var done cdp.Wait
	e.locked(func() {
		v.cancelDownloads()
		done = v.letGo()
	})
	return done(ctx, nil)
}

// letGo closes a tab of ours, and only leaves one of the user's.
func (v *view) letGo() cdp.Wait {
	if v.forget(); v.isUsers {
		return v.storage.browser.Start("", "Target.detachFromTarget", cdp.Params{"sessionId": v.main.id})
	}
	return v.storage.browser.Start("", "Target.closeTarget", cdp.Params{"targetId": v.target})
}

func (e *chrome) Resize(ctx context.Context, size engine.Size) error {
	v, err := e.view(size.View)
	if err != nil {
		return err
	}
	if v.isUsers {
		return fmt.Errorf("resizing the user's own tab is %w", engine.ErrUnsupported)
	}
	var metrics cdp.Params
	e.locked(func() {
		v.options.Width, v.options.Height = size.Width, size.Height
		metrics = v.metrics()
	})
	return e.call(ctx, size.View, "Emulation.setDeviceMetricsOverride", metrics, nil)
}

func (e *chrome) Show(context.Context, engine.Visibility) error {
	return engine.Unsupported(engine.NativeWindow)
}

// crashPatience is how long the process of a frame may take to die.
const crashPatience = 2 * time.Second

func (e *chrome) Kill(ctx context.Context, ref engine.ViewRef) error {
	if e.settings.attaches() {
		return engine.Unsupported(engine.Killing)
	}
	v, err := e.view(ref.View)
	if err != nil {
		return err
	}
	// Frames in other processes go first: Chrome itself hangs if the page dies while one of them has a dialog open.
	var frames []cdp.Wait
	e.locked(func() {
		for _, each := range v.storage.browser.sessions {
			if each.view == v && each != v.main {
				frames = append(frames, each.start("Page.crash", nil))
			}
		}
	})
	ctx, cancel := context.WithTimeout(ctx, crashPatience)
	defer cancel()
	for _, crashed := range frames {
		_ = crashed(ctx, nil)
	}
	v.main.start("Page.stopLoading", nil)
	v.main.start("Page.crash", nil) // which never answers
	return nil
}

type box struct{ PageX, PageY, Width, Height, ClientWidth, ClientHeight float64 }

func (e *chrome) Capture(ctx context.Context, capture engine.Capture) ([]byte, error) {
	v, err := e.view(capture.View)
	if err != nil {
		return nil, err
	}
	params := cdp.Params{"format": "png", "optimizeForSpeed": true}
	var scale float64
	if e.locked(func() { scale = cmp.Or(v.emulation.Scale, 1) }); capture.FullPage || v.isUsers || scale != 1 {
		var layout struct{ VisualViewport, CSSVisualViewport, CSSContentSize box }
		if err := e.call(ctx, capture.View, "Page.getLayoutMetrics", nil, &layout); err != nil {
			return nil, err
		}
		shown, whole := layout.CSSVisualViewport, layout.CSSContentSize
		clip := cdp.Params{"x": shown.PageX, "y": shown.PageY, "width": shown.ClientWidth, "height": shown.ClientHeight, "scale": 1 / scale}
		if capture.FullPage {
			clip["x"], clip["y"], clip["width"], clip["height"] = 0, 0, whole.Width, whole.Height
		}
		// The user's display may have more pixels than CSS does.
		if v.isUsers && layout.VisualViewport.ClientWidth > 0 {
			clip["scale"] = shown.ClientWidth / layout.VisualViewport.ClientWidth
		}
		params["clip"], params["captureBeyondViewport"] = clip, capture.FullPage
	}
	var file struct{ Data []byte }
	err = e.call(ctx, capture.View, "Page.captureScreenshot", params, &file)
	return file.Data, err
}

func (e *chrome) PrintPDF(ctx context.Context, ref engine.ViewRef) ([]byte, error) {
	var file struct{ Data []byte }
	err := e.call(ctx, ref.View, "Page.printToPDF", cdp.Params{"printBackground": true, "preferCSSPageSize": true}, &file)
	return file.Data, err
}
