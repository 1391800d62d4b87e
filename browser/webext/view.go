package webext

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// view is a tab.
type view struct {
	engine *webext
	id     string
	tab    int
	// isUsers says that the tab keeps its size, and stays open when we leave.
	isUsers bool
	// isNew says that it has only the blank page that it was opened with, which the first load replaces.
	isNew  bool
	closed bool

	documents map[string]*document
	main      *document
	prompts   map[int]prompt
	// dialogs are told one at a time, though the page has not waited for any.
	dialogs []engine.Event
	load
}

// news is what the extension says of a tab.
type news struct {
	Kind, Document, URL, Text, Type, Default string
	Tab, Frame, Status, Prompt, Opened       int
	Multiple                                 bool
}

func (v *view) emit(event engine.Event) {
	if !v.closed {
		event.View = v.id
		v.engine.emit(event)
	}
}

func (e *webext) addView(id string, tab int, isUsers bool) *view {
	e.views[id] = &view{engine: e, id: id, tab: tab, isUsers: isUsers, documents: map[string]*document{}, prompts: map[int]prompt{}}
	return e.views[id]
}

func (e *webext) view(id string) (found *view, err error) {
	if e.locked(func() { found = e.views[id] }); found == nil {
		return nil, engine.ErrGone
	}
	return found, nil
}

func (e *webext) viewOf(tab int) *view {
	for _, each := range e.views {
		if each.tab == tab {
			return each
		}
	}
	return nil
}

func (v *view) call(ctx context.Context, method string, given params, result any) error {
	given["tab"] = v.tab
	return v.engine.call(ctx, method, given, result)
}

func (e *webext) hear(got news) {
	v := e.viewOf(got.Tab)
	if v == nil {
		return
	}
	switch got.Kind {
	case "hello", "bye", "message":
		v.onDocumentNews(got)
	case "dialog", "chooser":
		v.onPrompt(got)
	case "opening", "open":
		v.expectPopup()
	case "popup":
		popup := e.addView(fmt.Sprint("popup-", e.nextID()), got.Opened, v.isUsers)
		v.emit(engine.Event{Kind: engine.Popup, Opened: popup.id})
		v.emit(engine.Event{Kind: engine.ScriptsLoading})
		popup.expectLoad()
	case "closed":
		v.onClosed()
	default:
		v.onLoadNews(got)
	}
}

func (v *view) onClosed() {
	v.emit(engine.Event{Kind: engine.Closed})
	v.forget()
}

func (v *view) forget() {
	v.closed = true
	v.dropDocuments(func(*document) bool { return true })
	if v.engine.views[v.id] == v {
		delete(v.engine.views, v.id)
	}
}

func (e *webext) OpenView(ctx context.Context, options engine.ViewOptions) (err error) {
	var tab int
	switch {
	case options.UserAgent != "":
		err = unsupported("another user agent")
	case options.Adopt != "":
		tab, err = strconv.Atoi(options.Adopt)
	default:
		// A call that is given up halfway would leave a window that nobody knows of.
		unhurried, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeouts.Start)
		defer cancel()
		err = e.call(unhurried, "open", params{"width": options.Width, "height": options.Height}, &tab)
	}
	if err != nil {
		return err
	}
	var v *view
	e.locked(func() {
		v = e.addView(options.View, tab, options.Adopt != "")
		v.isNew = !v.isUsers
	})
	if err = v.call(ctx, "drive", params{}, nil); err == nil && v.isUsers {
		bounded, cancel := context.WithTimeoutCause(ctx, timeouts.Adopt, errUnresponsive)
		defer cancel()
		if err = v.inspect(bounded); err != nil {
			err = cmp.Or(context.Cause(bounded), err)
		}
	}
	if err != nil {
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeouts.Cleanup)
		defer cancel()
		_ = e.CloseView(leaving, engine.ViewRef{View: v.id})
	}
	return err
}

var errUnresponsive = fmt.Errorf("%w: that tab does not answer; it may be showing a dialog, or the browser may have put it to sleep", engine.ErrUnavailable)

func (e *webext) CloseView(ctx context.Context, ref engine.ViewRef) error {
	v, err := e.view(ref.View)
	if err != nil {
		return err
	}
	e.locked(v.forget)
	return v.call(ctx, "release", params{"close": !v.isUsers}, nil)
}

func (e *webext) Resize(ctx context.Context, size engine.Size) error {
	v, err := e.view(size.View)
	if err != nil {
		return err
	}
	if v.isUsers {
		return unsupported("resizing the user's own tab")
	}
	var fits bool
	if err = v.call(ctx, "resize", params{"width": size.Width, "height": size.Height}, &fits); err == nil && !fits {
		return unsupported(fmt.Sprintf("a viewport of %dx%d, which no window of %s can have on this screen,", size.Width, size.Height, e.browser.title))
	}
	return err
}

func (e *webext) Capture(ctx context.Context, capture engine.Capture) (picture []byte, err error) {
	v, err := e.view(capture.View)
	if err == nil {
		err = v.call(ctx, "capture", params{"fullPage": capture.FullPage}, &picture)
	}
	return picture, err
}
