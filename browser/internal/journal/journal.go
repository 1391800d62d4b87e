// Package journal keeps the list of what a browser and its popups did.
package journal

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/schema"
)

const maxEntries = 500

// Journal is safe for concurrent use. A lasting store keeps it as journals/ID.json.
type Journal struct {
	// Owner is the id of the browser that it began with.
	Owner string
	store *store.Store

	// mu guards the fields below.
	mu    sync.Mutex
	saved savedJournal
	// popups are those whose end is yet to be noted.
	popups []Popup
}

type savedJournal struct {
	schema.Journal
	// FirstText is the page on which the first action was taken. Its words prove no work.
	FirstText string `json:"firstText,omitempty"`
}

// Popup is a browser that writes to its opener's journal.
type Popup struct {
	ID string
	// Ended returns why the popup is gone, or nil.
	Ended func() error
}

// New returns an empty journal.
func New(home *store.Store, owner string) *Journal { return &Journal{Owner: owner, store: home} }

// Load returns the journal of a saved browser.
func Load(home *store.Store, owner string) *Journal {
	loaded := New(home, owner)
	home.ReadJournal(owner, &loaded.saved)
	return loaded
}

// Add appends an entry, and from now on notes the end of the given popups.
func (j *Journal) Add(entry schema.JournalEntry, popups ...Popup) {
	j.change(func() {
		j.add(entry)
		for _, popup := range popups {
			if popup.ID != j.Owner && !slices.ContainsFunc(j.popups, func(known Popup) bool { return known.ID == popup.ID }) {
				j.popups = append(j.popups, popup)
			}
		}
	})
}

// Read returns a copy of the entries, and may then empty the journal.
func (j *Journal) Read(thenClear bool) (copied schema.Journal) {
	j.change(func() {
		copied = schema.Journal{Entries: append([]schema.JournalEntry{}, j.saved.Entries...), Dropped: j.saved.Dropped}
		if thenClear {
			j.saved = savedJournal{}
		}
	})
	return copied
}

// FirstText returns the text of the page on which the first action was taken, or "" before that.
func (j *Journal) FirstText() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.saved.FirstText
}

// SetFirstText keeps that text. It is saved with the next entry.
func (j *Journal) SetFirstText(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.saved.FirstText = text
}

func (j *Journal) change(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.noteEnds()
	change()
	j.store.WriteJournal(j.Owner, j.saved)
}

func (j *Journal) add(entry schema.JournalEntry) {
	excess := max(0, len(j.saved.Entries)+1-maxEntries)
	j.saved.Entries, j.saved.Dropped = append(j.saved.Entries[excess:], entry), j.saved.Dropped+excess
}

// noteEnds records the popups that have gone since the last entry, which no call of theirs can do.
func (j *Journal) noteEnds() {
	j.popups = slices.DeleteFunc(j.popups, func(popup Popup) bool {
		ended := popup.Ended()
		if errors.Is(ended, fail.ErrRemoved) {
			j.add(schema.JournalEntry{Browser: popup.ID, Method: schema.BrowserRemove.Name, Params: json.RawMessage("{}")})
		}
		for i := len(j.saved.Entries) - 1; i >= 0 && errors.Is(ended, fail.ErrClosed); i-- {
			if j.saved.Entries[i].Browser == popup.ID {
				j.saved.Entries[i].Closed = true
				break
			}
		}
		return ended != nil
	})
}
