package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

var browserID = lazy.Regexp(`^[0-9a-f]{8}$`)

// IsID reports whether text has the form of a browser's id.
func IsID(text string) bool { return browserID().MatchString(text) }

// SavedBrowser is browsers/ID.json. Cookies and site data are the profile's.
type SavedBrowser struct {
	Created   time.Time              `json:"created"`
	URL       string                 `json:"url"`
	Title     string                 `json:"title"`
	Size      schema.Size            `json:"size"`
	UserAgent string                 `json:"userAgent,omitempty"`
	Profile   string                 `json:"profile,omitempty"`
	Engine    schema.EngineChoice    `json:"engine"`
	Settings  schema.StorageSettings `json:"settings"`
	// Journal is the id of the browser whose journal this one writes to.
	Journal string `json:"journal,omitempty"`
	// LastIndex is written before a caller sees that number, so that not even a kill has it used again.
	LastIndex int  `json:"lastIndex"`
	Brief     bool `json:"brief,omitempty"`
	// Secrets are those of a browser with no profile to keep them.
	Secrets []secret.Fingerprint `json:"secrets,omitempty"`
}

func unknownBrowser(id string) error {
	return schema.Errorf(schema.UnknownBrowser, "there is no browser %.40q; browser.list shows those that there are", id)
}

func (st *Store) savedPath(id string) string {
	return filepath.Join(st.options.StateDir, "browsers", id+".json")
}

func (st *Store) journalPath(owner string) string {
	return filepath.Join(st.options.StateDir, "journals", owner+".json")
}

// Save writes a browser's record.
func (st *Store) Save(id string, record SavedBrowser) error {
	return state.Write(st.savedPath(id), record)
}

// Forget removes a saved browser and its journal.
func (st *Store) Forget(id string) error {
	if !st.options.Lasting || !IsID(id) {
		return unknownBrowser(id)
	}
	_ = os.Remove(st.journalPath(id))
	err := os.Remove(st.savedPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return unknownBrowser(id)
	}
	return err
}

// ReadSaved returns a browser's record.
func (st *Store) ReadSaved(id string) (record SavedBrowser, err error) {
	if !st.options.Lasting || !IsID(id) {
		return record, unknownBrowser(id)
	}
	switch err = state.Read(st.savedPath(id), &record); {
	case errors.Is(err, fs.ErrNotExist):
		err = unknownBrowser(id)
	case errors.Is(err, state.ErrDamaged):
		err = schema.Errorf(schema.FileAccess, "%v", err)
	}
	return record, err
}

// ListSaved lists the saved browsers that are not running, oldest first.
func (st *Store) ListSaved(isRunning func(id string) bool) []schema.BrowserInfo {
	infos, created := []schema.BrowserInfo{}, map[string]time.Time{}
	files, _ := os.ReadDir(filepath.Dir(st.savedPath("")))
	for _, file := range files {
		id, isRecord := strings.CutSuffix(file.Name(), ".json")
		if !st.options.Lasting || !isRecord || !IsID(id) || isRunning(id) {
			continue
		}
		record, err := st.ReadSaved(id)
		if st.Warn(err); err == nil {
			created[id] = record.Created
			infos = append(infos, schema.BrowserInfo{Browser: id, Title: record.Title, URL: record.URL, Size: record.Size, Profile: record.Profile, Saved: true})
		}
	}
	slices.SortFunc(infos, func(a, b schema.BrowserInfo) int { return created[a.Browser].Compare(created[b.Browser]) })
	return infos
}

// ReadJournal fills in a journal from its file, if it has one.
func (st *Store) ReadJournal(owner string, into any) {
	if err := state.Read(st.journalPath(owner), into); !errors.Is(err, fs.ErrNotExist) {
		st.Warn(err)
	}
}

// WriteJournal keeps a journal for as long as the browser that it began with is saved.
func (st *Store) WriteJournal(owner string, content any) {
	if !st.options.Lasting {
		return
	}
	if _, err := os.Stat(st.savedPath(owner)); err == nil {
		st.Warn(state.Write(st.journalPath(owner), content))
	}
}
