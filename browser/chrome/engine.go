package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"html"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
)

// chrome implements [engine.Engine].
type chrome struct {
	config   engine.Config
	settings settings
	emit     func(engine.Event)
	// world names the isolated world. It is new each time, since a user's tab keeps the worlds of
	// earlier engines, whose scripts cannot talk to ours.
	world string

	// grid is nil unless the browsers come from one.
	grid *grid
	// errands are the requests to a grid that must end before the engine does.
	errands sync.WaitGroup

	// launching is held while a browser starts or stops. Those of a grid do so side by side, and only
	// hold it for reading.
	launching sync.RWMutex
	// closing ends when the engine closes, and with it every wait in a grid's queue.
	closing context.Context
	close   context.CancelFunc
	// shared holds the storages that are not profiles, and fenced those of them with allowed origins.
	shared, fenced *instance

	// mu guards the engine, its instances and its views. Events are handled and emitted under it.
	mu       sync.Mutex
	storages map[string]*storage
	views    map[string]*view
	lastID   int
}

func (e *chrome) nextID() int {
	e.lastID++
	return e.lastID
}

func (e *chrome) locked(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

// instance is one connected browser.
type instance struct {
	*cdp.Conn
	engine *chrome
	end    func() string

	userAgent string
	isInUse   bool
	sessions  map[string]*session
	downloads map[string]*download
	// downloadDir is where the browser saves files, if it cannot reach a storage's own folder.
	downloadDir string
	// owner is the one storage of a grid's browser.
	owner *storage
	// readers holds the targets through which files are being fetched.
	readers sync.Map
}

func (e *chrome) connect(ctx context.Context, to link) (*instance, error) {
	b := &instance{Conn: cdp.New(to.wire), engine: e, end: sync.OnceValue(to.end), sessions: map[string]*session{}, downloads: map[string]*download{}}
	go func() {
		b.Listen(func(event cdp.Event) { e.locked(func() { b.handle(event) }) })
		b.Close()
		how := b.end()
		e.locked(func() {
			if b.isInUse && b.owner != nil {
				b.onLost(how)
			} else if b.isInUse && e.grid == nil {
				e.emit(engine.Event{Kind: engine.Exited, Text: how})
			}
		})
	}()
	var version struct{ UserAgent string }
	described := b.Start("", "Browser.getVersion", nil)
	// A popup waits until our scripts are in place.
	if err := b.Call(ctx, "", "Target.setAutoAttach", autoAttach(cdp.Params{"type": "page"}), nil); err != nil {
		b.Close()
		if how := b.end(); errors.Is(err, engine.ErrCrashed) {
			err = errors.New(how)
		}
		return nil, err
	}
	// The extension has no answer to this, and its browser is not headless.
	_ = described(ctx, &version)
	e.locked(func() { b.isInUse, b.userAgent = true, version.UserAgent })
	return b, nil
}

func autoAttach(filter ...cdp.Params) cdp.Params {
	return cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}
}

// leave ends a browser that we launched, and hangs up on any other, which its link then releases.
func (b *instance) leave() error {
	b.engine.locked(func() { b.isInUse = false })
	if len(b.engine.settings.sources()) == 0 {
		// This way it writes a profile out first.
		b.Start("", "Browser.close", nil)
	}
	b.Close()
	if how := b.end(); strings.HasPrefix(how, notStopped) {
		return errors.New(how)
	}
	return nil
}

func (e *chrome) Close() error {
	e.close()
	defer e.errands.Wait()
	e.launching.Lock()
	defer e.launching.Unlock()
	var views []string
	instances := map[*instance]bool{}
	e.locked(func() {
		views = slices.Collect(maps.Keys(e.views))
		for _, each := range e.storages {
			instances[each.browser] = true
		}
		clear(e.storages)
	})
	instances[e.shared], instances[e.fenced] = true, true
	delete(instances, nil)
	e.shared, e.fenced = nil, nil
	if e.settings.attaches() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		for _, id := range views {
			_ = e.CloseView(ctx, engine.ViewRef{View: id})
		}
	}
	failures := make(chan error)
	for each := range instances {
		go func() { failures <- each.leave() }()
	}
	var err error
	for range instances {
		err = errors.Join(err, <-failures)
	}
	return err
}

// decoded returns an event's parameters. Those that are missing or odd stay zero.
func decoded[T any](event cdp.Event) (params T) {
	_ = json.Unmarshal(event.Params, &params)
	return params
}

type targetInfo struct{ TargetID, Type, Title, URL, OpenerID, BrowserContextID string }

func (b *instance) handle(event cdp.Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		b.onAttached(event)
	case "Target.detachedFromTarget":
		if gone := b.sessions[decoded[struct{ SessionID string }](event).SessionID]; gone != nil {
			gone.onDetached()
		}
	case "Browser.downloadWillBegin", "Browser.downloadProgress":
		b.onDownload(event)
	default:
		if s := b.sessions[event.Session]; s != nil {
			s.handle(event)
		}
	}
}

func (b *instance) onAttached(event cdp.Event) {
	got := decoded[struct {
		SessionID          string
		TargetInfo         targetInfo
		WaitingForDebugger bool
	}](event)
	if parent := b.sessions[event.Session]; parent != nil && got.TargetInfo.Type == "iframe" {
		// Chrome does not hold back a frame with no request, such as a srcdoc, which may load before our scripts run.
		parent.view.awaitFrame(got.TargetInfo.TargetID, attachPatience)
		parent.view.addSession(got.SessionID, true)
		return
	}
	if opener := b.openerOf(got.TargetInfo); opener != nil && b.viewOf(got.TargetInfo.TargetID) == nil && got.WaitingForDebugger {
		opener.adoptPopup(got.TargetInfo, got.SessionID)
		return
	}
	// Our own views attach by name. What else there is belongs to someone else, and is let go.
	if got.WaitingForDebugger {
		b.Start(got.SessionID, "Runtime.runIfWaitingForDebugger", nil)
	}
	if _, isReader := b.readers.Load(got.TargetInfo.TargetID); !isReader && b.viewOf(got.TargetInfo.TargetID) == nil {
		b.Start(event.Session, "Target.detachFromTarget", cdp.Params{"sessionId": got.SessionID})
	}
}

func (b *instance) openerOf(target targetInfo) *view {
	if target.Type != "page" {
		return nil
	}
	if target.OpenerID != "" || b.engine.settings.attaches() {
		return b.viewOf(target.OpenerID)
	}
	for _, each := range b.engine.storages {
		isHome := each.browser == b && (each.context == "" || each.context == target.BrowserContextID)
		if last := each.lastTouched; isHome && each.creating == 0 && last != nil && !last.closed {
			return last
		}
	}
	return nil
}

// viewOf finds the view that has a frame. A main frame's id is its target's.
func (b *instance) viewOf(frame string) *view {
	for _, each := range b.engine.views {
		if each.storage.browser == b && (each.target == frame || each.hasFrame(frame)) {
			return each
		}
	}
	return nil
}

func (e *chrome) Tabs(ctx context.Context, _ engine.StorageRef) (tabs []engine.Tab, err error) {
	if !e.settings.attaches() {
		return nil, engine.Unsupported(engine.Attach)
	}
	var found struct{ TargetInfos []targetInfo }
	err = e.shared.Call(ctx, "", "Target.getTargets", nil, &found)
	e.locked(func() {
		for _, each := range found.TargetInfos {
			isOwnPage := strings.HasPrefix(each.URL, "chrome") || strings.HasPrefix(each.URL, "devtools:") || strings.HasPrefix(each.URL, "edge:")
			if each.Type == "page" && !isOwnPage && e.shared.viewOf(each.TargetID) == nil {
				tabs = append(tabs, engine.Tab{ID: each.TargetID, Title: html.UnescapeString(each.Title), URL: each.URL})
			}
		}
	})
	return tabs, err
}
