// Package record turns a call into a journal entry that can be repeated, and that holds no secret.
package record

import (
	"cmp"
	"path/filepath"

	"github.com/webskiff/webskiff/browser/internal/journal"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxParams    = 20_000
	maxFirstText = 100_000
)

// Recorder follows one call. A nil one records nothing.
type Recorder struct {
	method *schema.Method
	params any
	// from is the tab's address as the call began.
	from string
	// targets are the stable forms of those that the call found, nil where there is none.
	targets []*schema.Target
	// password says that one of them was a password field.
	password bool
	edits    read.Edits
	// isStep says that this is one of several calls that the real one stands for.
	isStep bool
}

// Start returns a recorder for a call whose turn has come, or nil if the journal leaves its method out.
func Start(t *tab.Tab, method *schema.Method, params any) *Recorder {
	if !method.Is(schema.Journaled) {
		return nil
	}
	return &Recorder{method: method, params: params, from: t.State().URL}
}

// NoteTarget keeps a target's stable form. It must be taken before the action changes the page.
func (r *Recorder) NoteTarget(c tab.Call, given schema.Target, found locate.Subject) {
	if r == nil || r.method == schema.PageMouse.Method {
		return
	}
	if c.Tab.Journal.FirstText() == "" {
		words, _ := read.Words(c)
		c.Tab.Journal.SetFirstText(" " + runes.Shorten(words, maxFirstText))
	}
	var stable *schema.Target
	if !found.Match.IsExactPoint() {
		stable = locate.Stable(c, found.Element(), given.Within)
	}
	if stable == nil && !usesIndex(&given) {
		stable = &given
	}
	r.targets, r.password = append(r.targets, stable), r.password || found.Facts.Password
}

// NoteEdits keeps the lines that the call brought, among which a script may find a checkpoint.
func (r *Recorder) NoteEdits(edits read.Edits) {
	if r != nil {
		r.edits = edits
	}
}

// Finish records a call that succeeded. result has had its secrets hidden.
func (r *Recorder) Finish(c tab.Call, result any) {
	outcome, isAction := result.(schema.Outcome)
	if opened, ok := result.(schema.Opened); ok {
		outcome.Place, outcome.Download = opened.Place, opened.Download
	}
	if r == nil || (isAction && !outcome.OK) {
		return
	}
	t, hide := c.Tab, c.Tab.Storage.Secrets.Hide
	entry := schema.JournalEntry{Browser: t.ID, Method: r.method.Name, From: hide(r.from), To: outcome.URL, Opened: outcome.Opened, Closed: outcome.Closed}
	if file := outcome.Download; file != nil && file.Error == "" {
		entry.Download = hide(filepath.Base(cmp.Or(file.Path, "unfinished")))
	}
	r.addParams(c.Overtime(timeouts.Report), &entry)
	if entry.Secret != "" {
		// A demo site prints its password on the login page.
		t.Journal.SetFirstText(hide(t.Journal.FirstText()))
	}
	firstText := t.Journal.FirstText()
	if wait, ok := r.params.(schema.WaitParams); ok && wait.Text != "" {
		entry.Familiar = familiarParts(hide(wait.Text), runes.Fold(firstText))
	}
	// What a busy page shows, or what came with a remark, may not last.
	if !outcome.Pending && outcome.Message == "" {
		var familiar []string
		entry.Shown, familiar = firstNewWords(r.edits.Prose().Words(true), r.edits.Words(false), firstText)
		entry.Familiar = append(entry.Familiar, familiar...)
	}
	var popups []journal.Popup
	for _, each := range []*tab.Tab{t.Set.Running(outcome.Opened), t} {
		if each != nil {
			popups = append(popups, journal.Popup{ID: each.ID, Ended: func() error { return each.State().Ended }})
		}
	}
	t.Journal.Add(entry, popups...)
}
