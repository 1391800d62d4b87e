package tab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/journal"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Max is the most tabs that a set and its guests keep open. Each costs a process.
const Max = 64

// Set holds the tabs of one pool. It is safe for concurrent use.
type Set struct {
	Store *store.Store
	// open counts the tabs of a set and its guests together.
	open *atomic.Int32
	// resuming is held while a saved browser is looked up, so that only one tab comes of it.
	resuming sync.Mutex

	// mu guards the fields below. Events need it, so it is never held across a call to an engine.
	mu     sync.Mutex
	tabs   map[string]*Tab
	made   int
	closed bool
}

// NewSet returns an empty set.
func NewSet(home *store.Store) *Set {
	return &Set{Store: home, open: new(atomic.Int32), tabs: map[string]*Tab{}}
}

// Guest returns an empty set with the same store, whose tabs count towards the same limit.
func (s *Set) Guest() *Set { return &Set{Store: s.Store, open: s.open, tabs: map[string]*Tab{}} }

// newTab returns a tab that has no view yet, and that callers cannot find.
func (s *Set) newTab(id string, home *store.Storage, view engine.ViewOptions) *Tab {
	view.Storage, view.Width, view.Height = home.ID(), cmp.Or(view.Width, DefaultWidth), cmp.Or(view.Height, DefaultHeight)
	return &Tab{
		ID: id, Set: s, Storage: home, Journal: journal.New(s.Store, id), view: view, state: State{URL: "about:blank"},
		changed: make(chan struct{}), frames: map[string]*Frame{}, refs: map[int]Element{}, around: &surroundings{},
	}
}

// Scratch returns a tab that callers cannot find. Its maker closes its view.
func (s *Set) Scratch(home *store.Storage) *Tab {
	return s.newTab(store.NewID(), home, engine.ViewOptions{})
}

// Make adds a tab with the storage and the view that a caller asks for. It loads nothing.
func (s *Set) Make(params schema.OpenParams) (*Tab, error) {
	var shared *store.Storage
	var source *Tab
	if params.ShareWith != "" {
		other, err := s.Find(params.ShareWith)
		if err != nil {
			return nil, err
		}
		shared, source = other.Storage, other
	}
	home, err := s.Store.Acquire(params, shared)
	if err != nil {
		return nil, err
	}
	made := s.newTab(store.NewID(), home, engine.ViewOptions{Width: params.Width, Height: params.Height, UserAgent: strings.TrimSpace(params.UserAgent)})
	made.viewing.source = source
	if err := s.add(made); err != nil {
		s.Store.Release(home)
		return nil, err
	}
	return made, nil
}

// add lets callers find a tab, which takes over one use of its storage.
func (s *Set) add(t *Tab) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return fail.ErrRemoved
	}
	if s.open.Add(1) > Max {
		s.open.Add(-1)
		return schema.Errorf(schema.TooLarge, "%d browsers are open, which is the limit; remove one first", Max)
	}
	s.made++
	t.serial, s.tabs[t.ID] = s.made, t
	return nil
}

// Discard removes a tab for good. Only the first call does anything.
func (s *Set) Discard(t *Tab, why error) {
	s.mu.Lock()
	present := s.tabs[t.ID] == t
	if present {
		delete(s.tabs, t.ID)
		s.open.Add(-1)
	}
	s.mu.Unlock()
	if !present {
		return
	}
	t.end(why)
	t.unsave()
	t.CloseView()
	s.Store.Release(t.Storage)
}

// Close fails the calls of every tab, and lets no new one in. Saved browsers stay saved.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for _, each := range s.All() {
		each.end(fail.ErrRemoved)
	}
}

// All lists the running tabs, oldest first.
func (s *Set) All() []*Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.tabs), func(a, b *Tab) int { return a.serial - b.serial })
}

// Find returns a running tab, or else resumes a saved one.
func (s *Set) Find(id string) (*Tab, error) {
	if found := s.Running(id); found != nil {
		return found, nil
	}
	return s.resume(id)
}

// Running returns a running tab, or nil.
func (s *Set) Running(id string) *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tabs[id]
}

// connect starts no engine for a set that is closed.
func (s *Set) connect(ctx context.Context, home *store.Storage) (*store.Host, error) {
	s.mu.Lock()
	closed := s.closed
	s.mu.Unlock()
	if closed {
		return nil, fail.ErrRemoved
	}
	return s.Store.Connect(ctx, home)
}

// UserTabs lists the tabs that the user has open in an attached browser.
func (s *Set) UserTabs(ctx context.Context, home *store.Storage) ([]engine.Tab, error) {
	if driver := home.Choice.Driver; !driver.Can(engine.Attach) {
		return nil, fmt.Errorf("%s: %w; attach with --cdp-url, --cdp-port, --relay, --engine safari or --engine firefox", driver.Name, engine.Unsupported(engine.Attach))
	}
	running, err := s.connect(ctx, home)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeouts.Call)
	defer cancel()
	return running.Engine.Tabs(ctx, engine.StorageRef{Storage: home.ID()})
}

// relatives are the tabs that may share this one's process: its openers and their popups.
func (t *Tab) relatives() (related []*Tab) {
	founder := func(member *Tab) *Tab {
		for member.opener != nil {
			member = member.opener
		}
		return member
	}
	for _, other := range t.Set.All() {
		if other != t && founder(other) == founder(t) {
			related = append(related, other)
		}
	}
	return related
}
