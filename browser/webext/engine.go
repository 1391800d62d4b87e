package webext

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/relay"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/rpcclient"
)

// webext implements [engine.Engine].
type webext struct {
	browser  Browser
	emit     func(engine.Event)
	listener *relay.Listener

	// mu guards the engine and its views. News is handled, and events are emitted, under it.
	mu   sync.Mutex
	peer *rpcclient.Client
	// connected is closed while there is a peer, or once there will be none.
	connected chan struct{}
	views     map[string]*view
	lastID    int
	isClosed  bool
}

func (e *webext) locked(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *webext) nextID() int {
	e.lastID++
	return e.lastID
}

func (e *webext) Close() error {
	var views []string
	e.locked(func() { views, e.isClosed = slices.Collect(maps.Keys(e.views)), true })
	ctx, cancel := context.WithTimeout(context.Background(), timeouts.Cleanup)
	defer cancel()
	var closing sync.WaitGroup
	for _, id := range views {
		closing.Go(func() { _ = e.CloseView(ctx, engine.ViewRef{View: id}) })
	}
	closing.Wait()
	return e.listener.Close()
}

func (e *webext) OpenStorage(_ context.Context, options engine.StorageOptions) error {
	if needs := options.Needs(); len(needs) > 0 {
		return engine.Unsupported(needs[0])
	}
	if options.IgnoreHTTPSErrors {
		return unsupported("ignoring certificate errors")
	}
	return nil
}

func (e *webext) CloseStorage(context.Context, engine.StorageRef) error { return nil }

func (e *webext) Cookies(ctx context.Context, _ engine.StorageRef) (cookies []engine.Cookie, err error) {
	err = e.call(ctx, "cookies", nil, &cookies)
	return cookies, err
}

func (e *webext) SetCookies(ctx context.Context, change engine.CookieChange) error {
	if change.Clear {
		return unsupported("clearing the user's own cookies")
	}
	return e.call(ctx, "setCookies", params{"cookies": append([]engine.Cookie{}, change.Cookies...)}, nil)
}

func (e *webext) Tabs(ctx context.Context, _ engine.StorageRef) (tabs []engine.Tab, err error) {
	var all []struct {
		ID         int
		Title, URL string
	}
	err = e.call(ctx, "tabs", nil, &all)
	e.locked(func() {
		for _, each := range all {
			// Safari keeps even the address from an extension that may not enter the site.
			if each.URL == "" {
				each.Title = fmt.Sprintf("(webskiff has no access to this tab. %s.)", e.browser.grant)
			}
			if (each.URL == "" || isWeb(each.URL)) && e.viewOf(each.ID) == nil {
				tabs = append(tabs, engine.Tab{ID: strconv.Itoa(each.ID), Title: each.Title, URL: each.URL})
			}
		}
	})
	return tabs, err
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http:") || strings.HasPrefix(address, "https:")
}

func (e *webext) Show(context.Context, engine.Visibility) error {
	return engine.Unsupported(engine.NativeWindow)
}

func (e *webext) Kill(context.Context, engine.ViewRef) error {
	return engine.Unsupported(engine.Killing)
}

func (e *webext) PrintPDF(context.Context, engine.ViewRef) ([]byte, error) {
	return nil, engine.Unsupported(engine.PDF)
}
