package tab

import (
	"cmp"
	"errors"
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

// Keep saves what must outlast this process. A browser that is gone has nothing to save.
func (t *Tab) Keep() {
	if t.State().Ended == nil {
		running, _ := t.View()
		t.Set.Store.Warn(errors.Join(t.Storage.SaveProfile(running), t.save()))
	}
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
	t.mu.Lock()
	record.UserAgent, record.LastIndex, record.Brief = t.view.UserAgent, t.lastIndex, t.isBrief
	t.mu.Unlock()
	if t.file.removed || reflect.DeepEqual(record, t.file.written) {
		return nil
	}
	err := t.Set.Store.Save(t.ID, record)
	if err == nil {
		t.file.written = record
	}
	return err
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
