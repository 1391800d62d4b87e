package tab

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/journal"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/schema"
)

// savedFile is what a tab last wrote.
type savedFile struct {
	// mu guards the fields below, and the file.
	mu      sync.Mutex
	written store.SavedBrowser
	removed bool
}

// Keep saves what must outlast this process, and warns if it cannot. A browser that is gone has nothing to save.
func (t *Tab) Keep() error {
	if t.State().Ended != nil {
		return nil //nolint:nilerr // that is why the tab is gone, and no failure to save
	}
	t.HandOverLocalStorage()
	err := errors.Join(t.Storage.Keep(), t.save())
	t.Set.Store.Warn(err)
	return err
}

// tellUnsaved puts a failure to save among a result's errors. A result that has none fails instead,
// but only the first, so that the logins can still be exported.
func (t *Tab) tellUnsaved(result any, unsaved error) (any, error) {
	wasTold := t.Carried.unsaved
	if t.Carried.unsaved = unsaved != nil; unsaved == nil {
		return result, nil
	}
	switch told := result.(type) {
	case schema.Outcome:
		told.Errors = append(told.Errors, unsaved.Error())
		return told, nil
	case schema.Opened:
		told.Errors = append(told.Errors, unsaved.Error())
		return told, nil
	}
	if wasTold {
		return result, nil
	}
	return nil, schema.Errorf(schema.FileAccess, "the call was carried out, but %v", unsaved)
}

func (t *Tab) save() error {
	if !t.Set.Store.Lasting() {
		return nil
	}
	t.file.mu.Lock()
	defer t.file.mu.Unlock()
	info := t.Info()
	record := store.SavedBrowser{
		Created: cmp.Or(t.file.written.Created, time.Now()), URL: info.URL, Title: info.Title, Size: info.Size,
		Profile: info.Profile, Engine: t.Storage.Choice.Asked, Settings: t.Storage.Settings, Journal: t.Journal.Owner,
	}
	if info.Profile == "" {
		record.Secrets = t.Storage.Secrets.Fingerprints()
	}
	t.mu.Lock()
	record.UserAgent, record.LastIndex, record.Brief = t.view.UserAgent, t.lastIndex, t.isBrief
	t.mu.Unlock()
	if t.file.removed || reflect.DeepEqual(record, t.file.written) {
		return nil
	}
	if err := t.Set.Store.Save(t.ID, record); err != nil {
		return fmt.Errorf("the browser could not be saved, and would resume as it was before: %w", err)
	}
	t.file.written = record
	return nil
}

func (t *Tab) unsave() {
	t.file.mu.Lock()
	defer t.file.mu.Unlock()
	t.file.removed = true
	_ = t.Set.Store.Forget(t.ID)
}

// SavedURL returns the address that was last saved.
func (t *Tab) SavedURL() string {
	t.file.mu.Lock()
	defer t.file.mu.Unlock()
	return t.file.written.URL
}

// resume makes a tab of a saved browser. It sleeps until its first call loads its page.
func (s *Set) resume(id string) (*Tab, error) {
	s.resuming.Lock()
	defer s.resuming.Unlock()
	if found := s.Running(id); found != nil {
		return found, nil
	}
	saved, err := s.Store.ReadSaved(id)
	if err != nil {
		return nil, err
	}
	home, err := s.Store.Acquire(schema.OpenParams{Profile: saved.Profile, Private: saved.Profile == "", EngineChoice: saved.Engine, StorageSettings: saved.Settings}, nil)
	if err != nil {
		return nil, err
	}
	if saved.Profile == "" {
		home.Secrets.Recall(saved.Secrets)
	}
	t := s.newTab(id, home, engine.ViewOptions{Width: saved.Size.Width, Height: saved.Size.Height, UserAgent: saved.UserAgent})
	t.state = State{URL: cmp.Or(saved.URL, t.state.URL), Title: saved.Title, Asleep: true}
	t.lastIndex, t.file.written, t.Carried.Resumed, t.isBrief = saved.LastIndex, saved, true, saved.Brief
	if !store.IsID(saved.Journal) {
		saved.Journal = id
	}
	t.Journal = s.journalOf(saved.Journal)
	if err := s.add(t); err != nil {
		s.Store.Release(home)
		return nil, err
	}
	return t, nil
}

// journalOf returns a saved journal, which a relative may have open.
func (s *Set) journalOf(owner string) *journal.Journal {
	for _, each := range s.All() {
		if each.Journal.Owner == owner {
			return each.Journal
		}
	}
	return journal.Load(s.Store, owner)
}

// NoteAwake records that a resumed tab no longer needs its saved page loaded.
func (t *Tab) NoteAwake() { t.update(func() { t.state.Asleep = false }) }

// RestorePlace puts back the address and title that a failed load has overwritten.
func (t *Tab) RestorePlace(from State) {
	t.update(func() { t.state.URL, t.state.Title = from.URL, from.Title })
}
