// Package tab tracks each open tab: its frames, what its events have told, and whose turn it is.
package tab

import (
	"context"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/brief"
	"github.com/webskiff/webskiff/browser/internal/journal"
	"github.com/webskiff/webskiff/browser/internal/netlog"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/turns"
	"github.com/webskiff/webskiff/schema"
)

// The size of a viewport, unless the caller gives one.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// Tab is what the wire calls a browser: one view, and all that its events have told.
type Tab struct {
	// These are fixed once callers can find the tab.
	ID      string
	Set     *Set
	Storage *store.Storage
	Journal *journal.Journal
	opener  *Tab
	around  *surroundings
	serial  int

	// Requests has a lock of its own.
	Requests netlog.Log

	queue turns.Queue
	// Carried has no lock: only the call whose turn it is may touch it.
	Carried Carried
	file    savedFile
	viewing viewing

	// mu guards the fields below, and those of the tab's frames. Events need it, so it is never held
	// across a call to the engine.
	mu sync.Mutex
	// changed is closed and replaced by each update.
	changed   chan struct{}
	state     State
	interrupt context.CancelCauseFunc
	host      *store.Host
	// losses is the host's count for the storage when the view was made.
	losses    int
	view      engine.ViewOptions
	login     *schema.Credentials
	frames    map[string]*Frame
	refs      map[int]Element
	lastIndex int
	isBrief   bool
	console   schema.Console
	// dismissesDialogs says that the document is being left, and may not hold the tab.
	dismissesDialogs bool
	// traces has one for each of the console's messages.
	traces []*Trace
	// offered holds the files that the next chooser gets.
	offered []string
	// hide ends the showing of the tab to a person. It is nil when none can see it.
	hide    func()
	showing schema.Showing
	atEnd   []func()
}

// State is the part of a tab that a call copies, to compare it later.
type State struct {
	Title, URL string
	Main       *Frame
	// Ended is why the tab is gone, and Crashed why its page is.
	Ended, Crashed error
	Dialog         *engine.Event
	// Chooser waits for a person. Challenge is the latest that this load had no login for.
	Chooser, Challenge *engine.Event

	// Asleep says that the tab was resumed, and that its page has yet to be loaded.
	Asleep bool

	Loading bool
	Status  int
	// Failure is why the latest load failed, if it did.
	Failure *engine.Event
	// These only grow.
	LoadsStarted, LoadsEnded, Commits, FramesMade, Choosers, PopupsRefused, transfersBegun, dialogsDismissed int

	ScriptsLoading int
	// Popup and Download are the newest of their kind.
	Popup          *Tab
	Download       *schema.Download
	Transfers      []Transfer
	ChooserRefused bool
}

// Carried is what one call leaves for the next.
type Carried struct {
	Mouse Mouse
	// Suspended is the watch of the action that a dialog interrupted.
	Suspended *Watch
	// Pending is the watch of the last action, if that left work unfinished.
	Pending *Watch
	// Told is the main frame as of the last reply, so that a load between two calls is news.
	Told *Frame
	// Resumed says that the caller has yet to hear that the page was loaded anew.
	Resumed bool
	// Reader is what brief replies have told, and Reply the lines for the one that is being made.
	Reader brief.Reader
	Reply  brief.Reply
	// ForModel says that the present call asked for a brief and for words.
	ForModel bool
	// unsaved says that the caller has heard that saving fails.
	unsaved bool
}

// Mouse is where the mouse is, and which button is down.
type Mouse struct {
	At   pagewire.Point
	Held engine.Button
	// Raw says that the caller pressed the button with page.mouse, and will release it.
	Raw bool
}

// Watch is what an action's effects are measured against.
type Watch struct {
	Before State
	// Frames are those that were shown when the action began.
	Frames []*Frame
}

// update changes the tab under its lock, and wakes whoever waits on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Tab) interruptCall(cause error) {
	if t.interrupt != nil {
		t.interrupt(cause)
	}
}

// State returns the tab as it is now.
func (t *Tab) State() State {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// IsBrief reports whether the tab's outcomes are also written for a model.
func (t *Tab) IsBrief() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.isBrief
}

// MakeBrief has them written from now on.
func (t *Tab) MakeBrief() { t.update(func() { t.isBrief = true }) }

// Until waits for a condition. It is tested under the tab's lock, so it must not call the tab.
func (t *Tab) Until(ctx context.Context, holds func(now State) bool) error {
	for {
		t.mu.Lock()
		done, changed := holds(t.state), t.changed
		t.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Info describes the tab for a listing.
func (t *Tab) Info() schema.BrowserInfo {
	now, hide := t.State(), t.Storage.Secrets.Hide
	info := schema.BrowserInfo{Browser: t.ID, Title: hide(now.Title), URL: hide(now.URL), Size: t.Size(), Profile: t.Storage.Profile()}
	_, info.Shown = t.Showing()
	if t.opener != nil {
		info.Opener = t.opener.ID
	}
	return info
}

// end fails the tab's calls, present and future.
func (t *Tab) end(why error) {
	_ = t.Keep()
	t.StopShowing()
	var atEnd []func()
	t.update(func() {
		if t.state.Ended == nil {
			t.state.Ended = why
		}
		t.interruptCall(why)
		atEnd, t.atEnd = t.atEnd, nil
	})
	for _, run := range atEnd {
		run()
	}
}

// ownPage matches the address of a page that an engine shows in place of one that failed.
var ownPage = lazy.Regexp(`^[a-z]+-error:`)

// noteHeading keeps where the main frame says it is, unless another document has come since it was asked.
func (t *Tab) noteHeading(page pagewire.PageHeading, asked State) {
	t.update(func() {
		if t.state.Commits != asked.Commits {
			return
		}
		if t.state.Title = page.Title; !ownPage().MatchString(page.URL) {
			t.state.URL = page.URL
		} else if t.state.Failure != nil {
			t.state.URL = t.state.Failure.URL
		}
	})
}

// CatchUp asks the page where it is, as no event tells of a move within a document.
func (t *Tab) CatchUp(ctx context.Context) State {
	if now := t.State(); now.Main != nil && now.Dialog == nil && !now.Asleep {
		ctx, cancel := context.WithTimeout(ctx, timeouts.Probe)
		defer cancel()
		if page, err := now.Main.Heading(ctx); err == nil {
			t.noteHeading(page, now)
		}
	}
	return t.State()
}
