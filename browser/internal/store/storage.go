package store

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/netpolicy"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// maxOrigins bounds the origins whose local storage an export visits.
const maxOrigins = 200

// Storage is the cookies, site data and network rules that some tabs share.
type Storage struct {
	// These are fixed once Acquire has returned.
	Settings schema.StorageSettings
	Policy   netpolicy.Policy
	Choice   Choice
	options  engine.StorageOptions
	profile  *profile // nil when throwaway

	// Secrets are hidden in all that the storage's tabs return.
	Secrets secret.Set
	users   atomic.Int32
	// host has the storage open. Store.mu guards it.
	host *Host

	// mu guards origins.
	mu      sync.Mutex
	origins []string
}

var languageTag = regexp.MustCompile(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)

func (st *Store) newStorage(settings schema.StorageSettings, chosen Choice) (*Storage, error) {
	s := &Storage{Settings: settings, Choice: chosen}
	if locale := s.hostKey().locale; locale != "" && !languageTag.MatchString(locale) {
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
	return hostKey{s.Choice.key, locale, s.Settings.ColorScheme == "dark"}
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
	st.mu.Lock()
	defer st.mu.Unlock()
	if shared == nil {
		params.Profile = st.profileFor(params, chosen)
		if shared = st.profiles[strings.ToLower(params.Profile)]; shared != nil && chosen.excludes(shared.Choice.Driver.Name) {
			return nil, wrongEngine(params.Profile, shared.Choice.Driver.Name)
		}
	}
	if shared != nil {
		if !reflect.ValueOf(params.StorageSettings).IsZero() && !reflect.DeepEqual(params.StorageSettings, shared.Settings) {
			return nil, fail.Invalid("that storage is open with other settings (locale, colorScheme, proxy, ignoreHttpsErrors, block, allowedOrigins, downloadDir); leave them out, or use another profile or a private browser")
		}
		shared.AddUser()
		return shared, nil
	}
	s, err := st.newStorage(params.StorageSettings, chosen)
	if err == nil && params.Profile != "" {
		err = st.attachProfile(s, params.Profile)
	}
	if err != nil {
		return nil, err
	}
	s.AddUser()
	return s, nil
}

// AddUser keeps the storage open until one more Release.
func (s *Storage) AddUser() { s.users.Add(1) }

// Connect returns the engine that has the storage open, which is a new one after a crash.
func (st *Store) Connect(ctx context.Context, s *Storage) (*Host, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, needed := range s.options.Needs() {
		if err := need(s.Choice.Driver, needed); err != nil {
			return nil, err
		}
	}
	running, err := st.hostFor(ctx, s.Choice, s.hostKey())
	if err != nil || running == s.host {
		return running, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeouts.Start)
	defer cancel()
	if err := running.Engine.OpenStorage(ctx, s.options); err != nil {
		return nil, err
	}
	s.host = running
	return running, s.restoreCookies(ctx, running)
}

// Release drops one user of a storage, and closes it after the last.
func (st *Store) Release(s *Storage) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if s.users.Add(-1) > 0 {
		return
	}
	if s.host != nil {
		Cleanup(s.host.Engine.CloseStorage, engine.StorageRef{Storage: s.options.Storage})
	}
	if s.profile != nil {
		delete(st.profiles, s.profile.name)
		s.profile.release()
	}
}

// NoteOrigin remembers an origin that may now have local storage.
func (s *Storage) NoteOrigin(origin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasPrefix(origin, "http") && !slices.Contains(s.origins, origin) {
		s.origins = append(s.origins[max(0, len(s.origins)+1-maxOrigins):], origin)
	}
}

// Origins lists those that may have local storage.
func (s *Storage) Origins() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.origins)
}

// Cookies lists the storage's cookies in a fixed order.
func (s *Storage) Cookies(ctx context.Context, running *Host) ([]engine.Cookie, error) {
	cookies, err := running.Engine.Cookies(ctx, engine.StorageRef{Storage: s.options.Storage})
	slices.SortFunc(cookies, func(a, b engine.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
	return cookies, err
}
