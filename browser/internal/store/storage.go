package store

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/netpolicy"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// Storage is the site data and network rules that some tabs share.
type Storage struct {
	// These are fixed once Acquire has returned.
	Settings schema.StorageSettings
	Policy   netpolicy.Policy
	Choice   Choice
	options  engine.StorageOptions
	isKeeper bool
	jar      *jar
	// Secrets are the jar's, and are hidden in all that its tabs return.
	Secrets *secret.Set

	users atomic.Int32
	// closed is closed once the last user has gone, and the engine has let go.
	closed chan struct{}
	// opening guards host, which has the storage open unless it has had more losses since.
	opening sync.Mutex
	host    *Host
	losses  int
	// copied is the local storage, by origin, as it was last copied or handed over. The jar's mu guards it.
	copied map[string]map[string]string
}

var languageTag = lazy.Regexp(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)

func (st *Store) newStorage(home *jar, settings schema.StorageSettings, chosen Choice) (*Storage, error) {
	s := &Storage{Settings: settings, Choice: chosen, jar: home, Secrets: &home.secrets, closed: make(chan struct{}), copied: map[string]map[string]string{}}
	if locale := s.hostKey().locale; locale != "" && !languageTag().MatchString(locale) {
		return nil, fail.Invalid("locale %q is not a language tag such as de-DE", settings.Locale)
	}
	var err error
	if s.Policy, err = netpolicy.Parse(settings); err != nil {
		return nil, err
	}
	s.options = engine.StorageOptions{Storage: NewID(), Proxy: s.Policy.Proxy, IgnoreHTTPSErrors: s.Policy.IgnoreHTTPSErrors, AllowedOrigins: s.Policy.Origins, Block: s.Policy.Block}
	s.options.DownloadDir, err = filepath.Abs(cmp.Or(settings.DownloadDir, filepath.Join(st.options.StateDir, "downloads")))
	return s, err
}

// ID is the engine's name for the storage.
func (s *Storage) ID() string { return s.options.Storage }

func (s *Storage) hostKey() hostKey {
	// Shells and operating systems write de_DE.UTF-8.
	locale, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(s.Settings.Locale), "_", "-"), ".")
	return hostKey{s.Choice.key, locale, s.Settings.ColorScheme == "dark", s.Settings.IgnoreHTTPSErrors && !s.Choice.Driver.Can(engine.Attach)}
}

// Acquire returns the storage that a new browser asks for, with one more user. shared is that of the
// browser that it shares with, if any.
func (st *Store) Acquire(params schema.OpenParams, shared *Storage) (*Storage, error) {
	chosen, err := st.Choose(params.EngineChoice)
	if err == nil && params.DownloadDir != "" {
		err = need(chosen.Driver, engine.Downloads)
	}
	if err != nil {
		return nil, err
	}
	if shared != nil {
		return st.share(params.StorageSettings, shared)
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	name := st.profileFor(params, chosen)
	home := st.profiles[strings.ToLower(name)]
	// A profile's folder is free only once its engine has let go.
	for ; home != nil && home.closing() != nil; home = st.profiles[strings.ToLower(name)] {
		leaving := home.closing()
		st.mu.Unlock()
		<-leaving.closed
		st.mu.Lock()
	}
	if home != nil {
		first := home.members[0]
		if chosen.excludes(first.Choice.Driver.Name) {
			return nil, wrongEngine(name, first.Choice.Driver.Name)
		}
		if reflect.ValueOf(params.StorageSettings).IsZero() {
			params.StorageSettings = withoutPolicy(first.Settings)
		}
		return st.member(home, params.StorageSettings, first.Choice, home.keeper == nil)
	}
	s, err := st.newStorage(newJar(), params.StorageSettings, chosen)
	if err != nil {
		return nil, err
	}
	if name != "" {
		if err := st.attachProfile(s, name); err != nil {
			return nil, err
		}
	}
	return s.enrol(), nil
}

// withoutPolicy leaves the settings that say nothing of what a browser may reach or trust.
func withoutPolicy(settings schema.StorageSettings) schema.StorageSettings {
	return schema.StorageSettings{Locale: settings.Locale, ColorScheme: settings.ColorScheme, DownloadDir: settings.DownloadDir}
}

// share keeps the other browser's restrictions unless it is given its own. Trust is never passed on.
func (st *Store) share(settings schema.StorageSettings, other *Storage) (*Storage, error) {
	theirs := other.Settings
	wanted := schema.StorageSettings{
		Locale: cmp.Or(settings.Locale, theirs.Locale), ColorScheme: cmp.Or(settings.ColorScheme, theirs.ColorScheme), DownloadDir: cmp.Or(settings.DownloadDir, theirs.DownloadDir),
		Proxy: cmp.Or(settings.Proxy, theirs.Proxy), IgnoreHTTPSErrors: settings.IgnoreHTTPSErrors, Block: settings.Block, AllowedOrigins: settings.AllowedOrigins,
	}
	if wanted.Block == nil {
		wanted.Block = theirs.Block
	}
	if wanted.AllowedOrigins == nil {
		wanted.AllowedOrigins = theirs.AllowedOrigins
	}
	if !reflect.DeepEqual(withoutPolicy(wanted), withoutPolicy(theirs)) {
		return nil, fail.Invalid("shareWith takes the other browser's locale, colorScheme and downloadDir; leave them out")
	}
	if !other.AddUser() {
		return nil, schema.Errorf(schema.UnknownBrowser, "the browser to share with has been removed")
	}
	if reflect.DeepEqual(wanted, theirs) {
		return other, nil
	}
	defer st.Release(other)
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.member(other.jar, wanted, other.Choice, false)
}

// member returns the jar's storage with the given settings, with one more user: the keeper if that fits, and
// a new one if asKeeper. The caller holds st.mu.
func (st *Store) member(home *jar, settings schema.StorageSettings, chosen Choice, asKeeper bool) (*Storage, error) {
	for _, each := range append([]*Storage{home.keeper}, home.members...) {
		if each != nil && !asKeeper && reflect.DeepEqual(each.Settings, settings) && each.AddUser() {
			return each, nil
		}
	}
	s, err := st.newStorage(home, settings, chosen)
	if err != nil {
		return nil, err
	}
	return s.enrol(), nil
}

// enrol adds a new storage to its jar, with one user. The caller holds st.mu.
func (s *Storage) enrol() *Storage {
	if s.isKeeper = s.jar.keeper == nil; s.isKeeper {
		if s.jar.keeper = s; s.jar.profile != nil {
			s.options.Dir = s.jar.profile.dataDir
		}
	}
	s.jar.members = append(s.jar.members, s)
	s.users.Store(1)
	return s
}

// closing returns a member whose last user has gone, or nil. The caller holds st.mu.
func (j *jar) closing() *Storage {
	for _, each := range j.members {
		if each.users.Load() == 0 {
			return each
		}
	}
	return nil
}

// AddUser keeps the storage open until one more Release. It reports false if that is too late.
func (s *Storage) AddUser() bool {
	for users := s.users.Load(); users > 0; users = s.users.Load() {
		if s.users.CompareAndSwap(users, users+1) {
			return true
		}
	}
	return false
}

// Connect returns the engine that has the storage open, which is a new one after a crash.
func (st *Store) Connect(ctx context.Context, s *Storage) (*Host, error) {
	for _, needed := range s.options.Needs() {
		if err := need(s.Choice.Driver, needed); err != nil {
			return nil, err
		}
	}
	running, err := st.hostFor(ctx, s.Choice, s.hostKey())
	if err != nil {
		return nil, err
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.users.Load() == 0 {
		return nil, fail.ErrRemoved
	}
	losses := running.Losses(s)
	if running == s.host && losses == s.losses {
		return running, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeouts.Start+running.Driver.Patience)
	defer cancel()
	if err := running.Engine.OpenStorage(ctx, s.options); err != nil {
		return nil, err
	}
	s.host, s.losses = running, losses
	return running, s.jar.join(ctx, s, running)
}

// Release drops one user of a storage, and closes it after the last.
func (st *Store) Release(s *Storage) {
	if s.users.Add(-1) > 0 {
		return
	}
	defer close(s.closed)
	s.opening.Lock()
	if s.jar.leave(s); s.host != nil {
		Cleanup(s.host.Engine.CloseStorage, engine.StorageRef{Storage: s.ID()})
	}
	s.opening.Unlock()
	st.mu.Lock()
	defer st.mu.Unlock()
	if s.jar.members = slices.DeleteFunc(s.jar.members, func(each *Storage) bool { return each == s }); s.isKeeper {
		s.jar.keeper = nil
	}
	if len(s.jar.members) == 0 && s.jar.profile != nil {
		delete(st.profiles, s.jar.profile.name)
		s.jar.profile.release()
	}
}

// Cookies lists the storage's cookies in a fixed order.
func (s *Storage) Cookies(ctx context.Context, running *Host) ([]engine.Cookie, error) {
	cookies, err := running.Engine.Cookies(ctx, engine.StorageRef{Storage: s.options.Storage})
	slices.SortFunc(cookies, byPlace)
	return cookies, err
}
