package schema

import (
	"encoding/json"
	"errors"
	"strings"
)

// DescribeParams name what to describe.
type DescribeParams struct {
	Call
	// Left out, it is what has the focus.
	Target *Target `json:"target,omitempty"`
}

// Description says what a target is.
type Description struct {
	// The target as the outline shows it, with its row.
	Label string `json:"label" webskiff:"verbatim"`
	Name  string `json:"name,omitempty"`
	// As for an action; it is left out for anything else.
	Kind string `json:"kind,omitempty" webskiff:"verbatim"`
	// As for an action.
	Role     string `json:"role,omitempty" webskiff:"verbatim"`
	Type     string `json:"type,omitempty" webskiff:"verbatim"`
	Expanded *bool  `json:"expanded,omitempty"`
	Href     string `json:"href,omitempty"`
	// The origin of its frame.
	Origin string `json:"origin"`
	// The start of the text of the form or dialog around it.
	Around string `json:"around,omitempty"`
	// The name of the button that sends its form.
	Submit string `json:"submit,omitempty"`
	// A target by role, name and row that matches nothing else on the page, if there is one.
	Stable *Target `json:"stable,omitempty"`
}

// JournalParams choose what happens to the journal.
type JournalParams struct {
	BrowserRef
	// Forget the entries once they are returned.
	Clear bool `json:"clear,omitempty"`
}

// Journal holds the latest 500 successful actions of a browser and its popups, oldest first.
type Journal struct {
	Entries []JournalEntry `json:"entries"`
	// How many older ones were dropped.
	Dropped int `json:"dropped,omitempty"`
}

// JournalEntry is one action.
type JournalEntry struct {
	Browser string `json:"browser" webskiff:"verbatim"`
	Method  string `json:"method"`
	// Its parameters, with stable targets and no password.
	Params json.RawMessage `json:"params"`
	// The page's address before and after.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// A name for the password or secret that it used.
	Secret string `json:"secret,omitempty"`
	// Why it cannot be repeated.
	Unrepeatable string `json:"unrepeatable,omitempty"`
	// The id of the browser that it opened.
	Opened string `json:"opened,omitempty" webskiff:"verbatim"`
	// The page then closed its own browser.
	Closed bool `json:"closed,omitempty"`
	// The name of the file that it downloaded.
	Download string `json:"download,omitempty"`
	// The first words that it brought to the page, of those that the first page did not have.
	Shown string `json:"shown,omitempty"`
	// The stretches of those words, or of the text that it waited for, that were on the first page or just before it.
	Familiar []string `json:"familiar,omitempty"`
}

// ScriptParams say how to write a journal as a program.
type ScriptParams struct {
	BrowserRef
	// Recorded values that become flags, by the flag's name.
	Params map[string]string `json:"params,omitempty"`
}

// Program is an ES module on the SDK.
type Program struct {
	Script string `json:"script"`
	// What must be mended by hand.
	Warnings []string `json:"warnings,omitempty"`
}

// CheckpointParams give a name and exactly one condition.
type CheckpointParams struct {
	Call
	Name string `json:"name"`
	// The page shows this text.
	Text string `json:"text,omitempty"`
	// The address holds this text, in which * stands for anything.
	URL string `json:"url,omitempty"`
	// This target is shown.
	Target *Target `json:"target,omitempty"`
	// The latest download is complete, and its name holds this text, in which * stands for anything.
	Download string `json:"download,omitempty"`
}

func (p CheckpointParams) check() error {
	if count(strings.TrimSpace(p.Text) != "", p.URL != "", p.Target != nil, p.Download != "") != 1 {
		return errors.New("give exactly one of text, url, target and download")
	}
	return nil
}
