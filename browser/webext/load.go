package webext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
)

const (
	blankAddress = "about:blank"
	// requestPatience is how long a load that a page has announced may take to begin.
	requestPatience = 2 * time.Second
	// helloPatience is how long a new document's script may take to speak before it is looked for.
	helloPatience = 300 * time.Millisecond
)

// load is where a view's main frame is with its navigation. A document's hello is what ends one well,
// since the browser's own news may come before or after that.
type load struct {
	loading bool
	// starts counts the beginnings and commits, so that a timer can tell that its load is still the latest.
	starts int
	// address is empty until the browser has told of the load.
	address, failure string
	status           int
}

func (v *view) beginLoad(address string) {
	if !v.loading {
		v.emit(engine.Event{Kind: engine.LoadStarted})
	}
	v.load = load{loading: true, starts: v.starts + 1, address: address}
}

func (v *view) commit(address string) {
	if !isWeb(address) {
		v.status = 0
	}
	v.emit(engine.Event{Kind: engine.LoadCommitted, URL: address, Status: v.status})
	v.load = load{starts: v.starts + 1}
}

func (v *view) failLoad(cause string) {
	v.emit(engine.Event{Kind: engine.LoadFailed, URL: v.address, Text: cause})
	v.load = load{starts: v.starts}
}

// expectLoad begins one that the browser has yet to tell of, and may never.
func (v *view) expectLoad() {
	if !v.loading {
		v.beginLoad("")
		v.lookAfter(requestPatience)
	}
}

// expectPopup keeps an action waiting for the tab that its page is about to open.
func (v *view) expectPopup() {
	v.emit(engine.Event{Kind: engine.ScriptsLoading, Count: 1})
	time.AfterFunc(requestPatience, func() { v.engine.locked(func() { v.emit(engine.Event{Kind: engine.ScriptsLoading}) }) })
}

// lookAfter ends the load by what is in the tab, unless something else has ended it by then.
func (v *view) lookAfter(patience time.Duration) {
	starts := v.starts
	ifOpen := func(then func()) {
		v.engine.locked(func() {
			if v.loading && v.starts == starts && !v.closed {
				then()
			}
		})
	}
	look := func() {
		err := v.inspect(context.Background())
		ifOpen(func() {
			// The cause of a failure may come after the news of it.
			if v.failure != "" {
				v.onFailed(v.address)
			} else if refused, ok := errors.AsType[noAccess](err); ok {
				v.commit(cmp.Or(refused.address, v.address))
				v.bar(refused)
			} else {
				v.failLoad("")
			}
		})
	}
	time.AfterFunc(patience, func() { ifOpen(func() { go look() }) })
}

func (v *view) onLoadNews(got news) {
	if v.isNew {
		return
	}
	switch got.Kind {
	case "leaving":
		v.expectLoad()
	case "navigating":
		// Firefox tells of a load again, after its response, when it moves the page to another process.
		if !v.loading || v.address != got.URL {
			v.beginLoad(got.URL)
		}
	case "response":
		v.address, v.status = got.URL, got.Status
	case "requestFailed":
		v.failure = inWords(got.Text)
	case "committed":
		v.lookAfter(helloPatience)
	case "failed":
		v.onFailed(got.URL)
	}
}

// onFailed passes over a load that another has replaced.
func (v *view) onFailed(address string) {
	switch cause := v.failure; {
	case !v.loading:
	case cause != "":
		v.failLoad(cause)
		v.bar(fmt.Errorf("reading the browser's error page (%s) is %w; open another address", cause, engine.ErrUnsupported))
	case address == v.address || v.status != 0:
		v.lookAfter(helloPatience)
	}
}

// inWords turns NS_ERROR_CONNECTION_REFUSED into "connection refused". A request that was only given up has no cause.
func inWords(code string) string {
	words := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(code, "net::ERR_"), "NS_ERROR_"), "_", " "))
	if strings.Contains(words, "abort") || strings.Contains(words, "cancel") {
		return ""
	}
	return words
}

func (e *webext) Navigate(ctx context.Context, to engine.Navigation) error {
	v, err := e.view(to.View)
	switch {
	case err != nil:
		return err
	case to.Blank:
		return unsupported("reaching a site's data without loading it")
	case !isWeb(to.URL) && to.URL != blankAddress:
		return unsupported("an address that is not http, https or about:blank")
	}
	method := "navigate"
	e.locked(func() {
		if v.isNew {
			method, v.isNew = "replace", false
		}
	})
	// The blank page may have gone before it could answer.
	if err = v.call(ctx, method, params{"url": to.URL}, nil); errors.Is(err, engine.ErrGone) {
		return nil
	}
	return err
}

func (e *webext) Travel(ctx context.Context, trip engine.Trip) (moved bool, err error) {
	v, err := e.view(trip.View)
	if err != nil {
		return false, err
	}
	// The browser's own buttons pass over entries that no person has touched, so the page is asked where it can be.
	main := v.document("")
	if trip.Step == 0 || main == nil || main.barred != nil {
		return true, v.call(ctx, "travel", params{"step": trip.Step}, nil)
	}
	var before int
	e.locked(func() { before = v.starts })
	if err = v.order(ctx, main, "travel", trip.Step, false, &moved); errors.Is(err, engine.ErrGone) {
		return true, nil
	}
	e.locked(func() { moved = moved || v.starts != before })
	return moved, err
}
