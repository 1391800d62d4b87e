package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

var profileName = regexp.MustCompile(`^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$`)

// profileRecord is profile.json. The engine keeps its own files beside it.
type profileRecord struct {
	Engine string `json:"engine"`
	// Cookies are kept here as well, because engines drop those with no expiry and write the rest late.
	Cookies []engine.Cookie `json:"cookies,omitempty"`
	// Origins are those that may have local storage.
	Origins []string `json:"origins,omitempty"`
}

// profile is a lasting storage's folder, locked by this process.
type profile struct {
	name, file string
	release    func()

	mu     sync.Mutex // guards record
	record profileRecord
}

// Profile returns the name of the storage's profile, or "" for a throwaway one.
func (s *Storage) Profile() string {
	if s.profile == nil {
		return ""
	}
	return s.profile.name
}

func (st *Store) profileDir(name string) string {
	return filepath.Join(st.options.StateDir, "profiles", name)
}

func wrongEngine(profile, owner string) error {
	return fail.Invalid("the profile %q belongs to the %s engine; use that engine, or another profile", profile, owner)
}

// profileFor names the profile of a new browser, or none. Each engine has a default one of its own.
func (st *Store) profileFor(params schema.OpenParams, chosen Choice) string {
	usual := st.options.DefaultProfile
	if params.Profile != "" || params.Private || usual == "" || !chosen.Driver.Can(engine.Profiles) {
		return params.Profile
	}
	var record profileRecord
	err := state.Read(filepath.Join(st.profileDir(usual), "profile.json"), &record)
	if errors.Is(err, state.ErrDamaged) {
		st.Warn(err)
	}
	if err == nil && chosen.excludes(record.Engine) {
		return usual + "-" + chosen.Driver.Name
	}
	return usual
}

// attachProfile makes a new storage last. The caller holds st.mu.
func (st *Store) attachProfile(s *Storage, name string) (err error) {
	if !s.Choice.Driver.Can(engine.Profiles) {
		return fmt.Errorf("%s: %w", s.Choice.Driver.Name, engine.Unsupported(engine.Profiles))
	}
	if !profileName.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return fail.Invalid("profile %q is not a name: use up to 64 letters, digits, spaces, dots, dashes and underscores", name)
	}
	// Some file systems ignore case, and a profile must mean the same on all.
	name = strings.ToLower(name)
	dir, err := filepath.Abs(st.profileDir(name))
	if err != nil {
		return err
	}
	held := &profile{name: name, file: filepath.Join(dir, "profile.json")}
	if held.release, err = state.Lock(filepath.Join(dir, "lock")); errors.Is(err, state.ErrLocked) {
		return schema.Errorf(schema.ProfileInUse, "the profile %q is in use by another webskiff process; close its browsers there, or use another profile", name)
	} else if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			held.release()
		}
	}()
	err = state.Read(held.file, &held.record)
	if errors.Is(err, state.ErrDamaged) {
		st.Warn(err)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, state.ErrDamaged) {
		held.record = profileRecord{Engine: s.Choice.Driver.Name}
		err = state.Write(held.file, held.record)
	}
	if err != nil {
		return err
	}
	if recorded := held.record.Engine; recorded != s.Choice.Driver.Name {
		if s.Choice.excludes(recorded) {
			return wrongEngine(name, recorded)
		}
		if s.Choice, err = st.Choose(schema.EngineChoice{Engine: recorded, EngineOptions: s.Choice.Asked.EngineOptions}); err != nil {
			return schema.Errorf(schema.EngineUnavailable, "the profile %q needs its own engine: %v", name, err)
		}
	}
	s.profile, s.options.Dir, s.origins = held, filepath.Join(dir, "data"), slices.Clone(held.record.Origins)
	st.profiles[name] = s
	return nil
}

func (s *Storage) restoreCookies(ctx context.Context, running *Host) error {
	if s.profile == nil {
		return nil
	}
	s.profile.mu.Lock()
	defer s.profile.mu.Unlock()
	if len(s.profile.record.Cookies) == 0 {
		return nil
	}
	return running.Engine.SetCookies(ctx, engine.CookieChange{Storage: s.options.Storage, Cookies: s.profile.record.Cookies})
}

// SaveProfile writes the cookies out if they changed, so that even a kill loses no login.
func (s *Storage) SaveProfile(running *Host) error {
	if s.profile == nil || running == nil {
		return nil
	}
	s.profile.mu.Lock()
	defer s.profile.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), timeouts.Cleanup)
	defer cancel()
	cookies, err := s.Cookies(ctx, running)
	if err != nil {
		return nil //nolint:nilerr // the engine has gone, and the last record stands
	}
	record := profileRecord{Engine: s.profile.record.Engine, Cookies: cookies, Origins: s.Origins()}
	if slices.Equal(record.Cookies, s.profile.record.Cookies) && slices.Equal(record.Origins, s.profile.record.Origins) {
		return nil
	}
	if err := state.Write(s.profile.file, record); err != nil {
		return err
	}
	s.profile.record = record
	return nil
}
