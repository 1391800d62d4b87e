package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

var profileName = lazy.Regexp(`^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$`)

// profileRecord is profile.json. The engine keeps its own files beside it.
type profileRecord struct {
	Engine string `json:"engine"`
	// Cookies are kept here as well, because engines drop those with no expiry and write the rest late.
	Cookies []engine.Cookie `json:"cookies,omitempty"`
	// Origins are those that may have local storage.
	Origins []string `json:"origins,omitempty"`
	// Secrets are those that were declared, which the profile's sites may show again.
	Secrets []secret.Fingerprint `json:"secrets,omitempty"`
	// Handed is local storage, by origin, that has yet to reach the engine's files.
	Handed map[string]Changes `json:"handed,omitempty"`
}

// profile is a lasting storage's folder, locked by this process.
type profile struct {
	name, file, dataDir string
	release             func()
	// record is what the file holds.
	record profileRecord
}

// Profile returns the name of the storage's profile, or "" for a throwaway one.
func (s *Storage) Profile() string {
	if s.jar.profile == nil {
		return ""
	}
	return s.jar.profile.name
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
	if !profileName().MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return fail.Invalid("profile %q is not a name: use up to 64 letters, digits, spaces, dots, dashes and underscores", name)
	}
	// Some file systems ignore case, and a profile must mean the same on all.
	name = strings.ToLower(name)
	dir, err := filepath.Abs(st.profileDir(name))
	if err != nil {
		return err
	}
	held := &profile{name: name, file: filepath.Join(dir, "profile.json"), dataDir: filepath.Join(dir, "data")}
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
	s.jar.profile, s.jar.cookies, s.jar.origins = held, setOf(held.record.Cookies), slices.Clone(held.record.Origins)
	maps.Copy(s.jar.handed, held.record.Handed)
	s.Secrets.Recall(held.record.Secrets)
	st.profiles[name] = s.jar
	return nil
}

// write saves a record if it is new. The caller holds the jar's syncing.
func (p *profile) write(record profileRecord) error {
	if record.Engine = p.record.Engine; reflect.DeepEqual(record, p.record) {
		return nil
	}
	if err := state.Write(p.file, record); err != nil {
		return fmt.Errorf("the profile %q could not be saved, so its newest logins would end with this process: %w", p.name, err)
	}
	p.record = record
	return nil
}
