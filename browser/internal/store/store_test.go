package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// cookieEngine keeps cookies and nothing else. It refuses those whose names begin with refused.
type cookieEngine struct {
	engine.Engine
	refused  string
	mu       sync.Mutex
	storages map[string]cookieSet
	dirs     map[string]string
}

func (e *cookieEngine) OpenStorage(_ context.Context, options engine.StorageOptions) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if options.Dir != "" && slices.Contains(slices.Collect(maps.Values(e.dirs)), options.Dir) {
		return engine.ErrInUse
	}
	e.storages[options.Storage], e.dirs[options.Storage] = cookieSet{}, options.Dir
	return nil
}

func (e *cookieEngine) CloseStorage(_ context.Context, ref engine.StorageRef) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.storages, ref.Storage)
	delete(e.dirs, ref.Storage)
	return nil
}

func (e *cookieEngine) Cookies(_ context.Context, ref engine.StorageRef) ([]engine.Cookie, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.storages[ref.Storage])), nil
}

func (e *cookieEngine) SetCookies(_ context.Context, change engine.CookieChange) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.refused != "" && slices.ContainsFunc(change.Cookies, func(each engine.Cookie) bool { return strings.HasPrefix(each.Name, e.refused) }) {
		return errors.New("refused")
	}
	maps.Copy(e.storages[change.Storage], setOf(change.Cookies))
	maps.DeleteFunc(e.storages[change.Storage], func(_ cookieKey, each engine.Cookie) bool { return each.Expires == 1 })
	return nil
}

func (e *cookieEngine) Close() error { return nil }

type rig struct {
	*Store
	*testing.T
	engine *cookieEngine
}

func newRig(t *testing.T, dir, refused string, others ...engine.Driver) rig {
	fake := &cookieEngine{refused: refused, storages: map[string]cookieSet{}, dirs: map[string]string{}}
	driver := engine.Driver{
		Name: "fake", Capabilities: []engine.Capability{engine.Profiles, engine.ContentRules},
		Start: func(context.Context, engine.Config, func(engine.Event)) (engine.Engine, error) { return fake, nil },
	}
	st := New(Options{Engines: append(engine.Registry{driver}, others...), StateDir: dir})
	t.Cleanup(func() { _ = st.Close() })
	return rig{st, t, fake}
}

func (r rig) open(params schema.OpenParams, shared *Storage) *Storage {
	r.Helper()
	s, err := r.Acquire(params, shared)
	if err == nil {
		_, err = r.Connect(r.Context(), s)
	}
	if err != nil {
		r.Fatal(err)
	}
	return s
}

// set changes cookies as a page would during a call.
func (r rig) set(s *Storage, cookies ...engine.Cookie) {
	r.Helper()
	if err := errors.Join(r.engine.SetCookies(r.Context(), engine.CookieChange{Storage: s.ID(), Cookies: cookies}), s.Keep()); err != nil {
		r.Fatal(err)
	}
}

func (r rig) expect(s *Storage, want string) {
	r.Helper()
	s.ShareCookies()
	cookies, _ := s.Cookies(r.Context(), s.host)
	var got []string
	for _, each := range cookies {
		got = append(got, each.Name+"="+each.Value)
	}
	if strings.Join(got, " ") != want {
		r.Errorf("the cookies are %v, want %s", got, want)
	}
}

var work = schema.OpenParams{Profile: "work"}

func TestACookieThatCannotBeRestoredStaysSaved(t *testing.T) {
	dir := t.TempDir()
	first := newRig(t, dir, "")
	s := first.open(work, nil)
	first.set(s, engine.Cookie{Name: "sid", Value: "1"}, engine.Cookie{Name: "theme", Value: "dark"})
	first.Release(s)

	second := newRig(t, dir, "sid")
	s, _ = second.Acquire(work, nil)
	if _, err := second.Connect(t.Context(), s); err == nil || !strings.Contains(err.Error(), "stay saved") {
		t.Errorf("got %v", err)
	}
	second.set(s, engine.Cookie{Name: "cart", Value: "2"})
	second.expect(s, "cart=2 theme=dark")
	second.Release(s)

	third := newRig(t, dir, "")
	third.expect(third.open(work, nil), "cart=2 sid=1 theme=dark")
}

func TestBrowsersShareCookiesAndNotPolicy(t *testing.T) {
	r, fenced := newRig(t, t.TempDir(), ""), work
	fenced.StorageSettings = schema.StorageSettings{AllowedOrigins: []string{"a.test"}, IgnoreHTTPSErrors: true}
	a := r.open(fenced, nil)
	r.set(a, engine.Cookie{Name: "sid", Value: "1"}, engine.Cookie{Name: "theme", Value: "dark"})
	b, sharer := r.open(work, nil), r.open(schema.OpenParams{}, a)
	if b.Policy.IgnoreHTTPSErrors || len(b.Policy.Origins) != 0 || sharer.Policy.IgnoreHTTPSErrors || len(sharer.Policy.Origins) != 1 {
		t.Errorf("the profile's other browser has %+v, and the sharer %+v", b.Policy, sharer.Policy)
	}
	if r.open(fenced, nil) != a {
		t.Error("the same settings got another storage")
	}
	r.set(b, engine.Cookie{Name: "sid", Expires: 1}, engine.Cookie{Name: "cart", Value: "2"})
	r.set(sharer, engine.Cookie{Name: "theme", Value: "light"})
	for _, each := range []*Storage{a, b, sharer} {
		r.expect(each, "cart=2 theme=light")
	}
}

func TestSharingRacesWithRemoving(t *testing.T) {
	r := newRig(t, t.TempDir(), "")
	for range 200 {
		first := r.open(work, nil)
		var racing sync.WaitGroup
		racing.Go(func() { r.Release(first) })
		for _, shared := range []*Storage{first, nil} {
			racing.Go(func() {
				s, err := r.Acquire(schema.OpenParams{Profile: map[bool]string{true: "work"}[shared == nil]}, shared)
				if failure, ok := errors.AsType[*schema.Error](err); ok && failure.Kind == schema.UnknownBrowser {
					return
				} else if err != nil {
					t.Error(err)
					return
				}
				defer r.Release(s)
				_, err = r.Connect(t.Context(), s)
				r.engine.mu.Lock()
				defer r.engine.mu.Unlock()
				if err != nil || r.engine.storages[s.ID()] == nil {
					t.Errorf("got a storage that is not open: %v", err)
				}
			})
		}
		racing.Wait()
	}
	if len(r.engine.storages)+len(r.profiles) > 0 {
		t.Errorf("%d storages and %d profiles are left", len(r.engine.storages), len(r.profiles))
	}
}

func TestASlowStartHoldsUpNoOtherEngine(t *testing.T) {
	starting, finish := make(chan struct{}), make(chan struct{})
	r := newRig(t, t.TempDir(), "", engine.Driver{Name: "slow", Start: func(context.Context, engine.Config, func(engine.Event)) (engine.Engine, error) {
		close(starting)
		<-finish
		return nil, engine.ErrUnavailable
	}})
	defer close(finish)
	slow, err := r.Acquire(schema.OpenParams{EngineChoice: schema.EngineChoice{Engine: "slow"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	go r.Connect(t.Context(), slow) //nolint:errcheck // it ends after the test
	<-starting
	r.Release(r.open(work, nil))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Connect(cancelled, slow); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait for the slow engine ended with %v", err)
	}
}
