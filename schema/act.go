package schema

import (
	"errors"
	"strings"
)

// Target picks one element or point: by index, by selector, by name and role, by text, or by x and
// y. All but an index and a point are waited for, and several matches are refused as ambiguous.
type Target struct {
	// A number from the outline.
	Index int `json:"index,omitempty" jsonschema:"minimum=1"`
	// A CSS selector, tried in every frame and shadow root.
	Selector string `json:"selector,omitempty"`
	// An action's name, or else the start of only one. Case and surrounding punctuation count only to break a tie.
	Name string `json:"name,omitempty"`
	// An ARIA role or an action's kind.
	Role string `json:"role,omitempty" webskiff:"verbatim"`
	// Text that the element shows, for what is not an action.
	Text string `json:"text,omitempty"`
	// Search only here. A name or text stands for the row, form or section that holds it.
	Within *Target `json:"within,omitempty"`
	// Which of several matches, from 0.
	Nth *int `json:"nth,omitempty" jsonschema:"minimum=0"`
	// CSS pixels from the viewport's left.
	X *float64 `json:"x,omitempty"`
	// CSS pixels from the viewport's top.
	Y *float64 `json:"y,omitempty"`
}

func (t Target) check() error {
	isPoint := t.X != nil || t.Y != nil
	switch {
	case count(t.Index != 0, t.Selector != "", strings.TrimSpace(t.Name+t.Role) != "", strings.TrimSpace(t.Text) != "", isPoint) != 1:
		return errors.New("give exactly one of index, selector, name (or role), text, or x and y")
	case isPoint && (t.X == nil || t.Y == nil):
		return errors.New("a point needs both x and y")
	case (isPoint || t.Index != 0) && (t.Within != nil || t.Nth != nil):
		return errors.New("within and nth go with a selector, a name or text")
	}
	return nil
}

func count(given ...bool) (n int) {
	for _, is := range given {
		if is {
			n++
		}
	}
	return n
}

// Outcome says what an action did, or why it was refused.
type Outcome struct {
	// The input reached its target.
	OK bool `json:"ok"`
	// The action had an effect. Focus alone, or what was changing anyway, is none.
	Changed bool `json:"changed"`
	Place
	// Why it was refused: stale, covered, hidden, moving, disabled, not_editable, not_focusable,
	// not_found, ambiguous, invalid_value, truncated, focus_lost, native_picker, not_toggle,
	// not_form, not_dropped, no_chooser, no_dialog, no_history, dialog_open, not_delivered,
	// wrong_origin, secret_needed, checkpoint_failed, taken_over or timeout.
	Reason string `json:"reason,omitempty" webskiff:"verbatim"`
	// What to do next, or what a diff cannot show.
	Message string `json:"message,omitempty"`
	// The outline's lines that went (-) and came (+). After a navigation, the start of the new page.
	Diff string `json:"diff,omitempty" webskiff:"verbatim"`
	// Lines that went and came since the last reply, and not because of this action. They are told once.
	Meanwhile string `json:"meanwhile,omitempty" webskiff:"verbatim"`
	// The writes that the action sent, as in "POST /orders 200". One is a change, whatever the page shows.
	Requests []string `json:"requests,omitempty"`
	// What was at the given point.
	Hit string `json:"hit,omitempty" webskiff:"verbatim"`
	// What the field holds now, where that is not the text given.
	Value *string `json:"value,omitempty"`
	// The origin of the field's frame, for the reason secret_needed.
	Origin string `json:"origin,omitempty"`
	// What has the focus, after a key moved it.
	Focused string `json:"focused,omitempty" webskiff:"verbatim"`
	// The HTTP status, after a navigation.
	Status int     `json:"status,omitempty"`
	Dialog *Dialog `json:"dialog,omitempty"`
	// The id of a browser that the action opened.
	Opened string `json:"opened,omitempty" webskiff:"verbatim"`
	// The page closed its own browser.
	Closed bool `json:"closed,omitempty"`
	// The newest file that the action saved.
	Download *Download `json:"download,omitempty"`
	// Every file that the action saved, and any that arrived since the last reply.
	Downloads []Download `json:"downloads,omitempty"`
	// Script errors and failed requests that the action caused.
	Errors []string `json:"errors,omitempty"`
	// The page was still busy when the call returned. Do not repeat the action: page.wait sees it out.
	Pending bool `json:"pending,omitempty"`
	// In a brief browser, all of this as plain text, for a model to read.
	Brief string `json:"brief,omitempty" webskiff:"verbatim"`
	Words *Words `json:"words,omitempty"`
}

// Dialog holds the page until page.dialog answers it.
type Dialog struct {
	// One of alert, confirm, prompt and beforeunload.
	Type    string `json:"type" webskiff:"verbatim"`
	Message string `json:"message"`
	// A prompt's suggested answer.
	Default string `json:"default,omitempty"`
}

// Download is a file that the page saved. It has no path while it is pending, or if it failed.
type Download struct {
	URL   string `json:"url"`
	Path  string `json:"path,omitempty" webskiff:"verbatim"`
	Bytes int64  `json:"bytes,omitempty"`
	Error string `json:"error,omitempty"`
}

// TargetParams name a target.
type TargetParams struct {
	Call
	Target Target `json:"target,omitzero" jsonschema:"required"`
}

// ClickParams describe a click.
type ClickParams struct {
	TargetParams
	// Set a toggle to this state: no click is sent if it is there already.
	Checked *bool  `json:"checked,omitempty"`
	Button  string `json:"button,omitempty" jsonschema:"enum=left,enum=right,enum=middle"`
	// 2 is a double click.
	Count int `json:"count,omitempty" jsonschema:"minimum=1,maximum=3"`
	// Keys to hold: Control, Shift, Alt, Meta or ControlOrMeta.
	Modifiers []string `json:"modifiers,omitempty"`
}

// MouseParams describe one raw mouse event.
type MouseParams struct {
	Call
	Action string  `json:"action" jsonschema:"enum=down,enum=move,enum=up"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Button string  `json:"button,omitempty" jsonschema:"enum=left,enum=right,enum=middle"`
}

// FillParams give a field its value. With no target, the text goes in at the caret and replaces nothing.
type FillParams struct {
	TargetParams `jsonschema:"optional=target"`
	// Empty text clears a field. A select takes a label, or else a value; a multiple one takes
	// several, one a line or between commas. Dates and times are ISO 8601.
	Text string `json:"text"`
	// The text is this secret. It goes only to a frame of the secret's origins, and is hidden from
	// all later results. With empty text, the refusal secret_needed says that the field may have it.
	Secret *SecretRef `json:"secret,omitempty"`
	// Add to the field's end.
	Append bool `json:"append,omitempty"`
}

// HasTarget is false for text that goes to what has the focus.
func (p FillParams) HasTarget() bool { return p.Target != Target{} }

// TypeParams give text and a pace. By default there are no pauses; those that there are do not count
// against the timeout.
type TypeParams struct {
	FillParams
	// The shortest pause between keys.
	DelayMinMs float64 `json:"delayMinMs,omitempty" jsonschema:"minimum=0,maximum=5000"`
	// The longest pause between keys.
	DelayMaxMs float64 `json:"delayMaxMs,omitempty" jsonschema:"minimum=0,maximum=5000"`
	// natural pauses longer after words and punctuation; the default is flat.
	Rhythm string `json:"rhythm,omitempty" jsonschema:"enum=flat,enum=natural"`
}

// KeyParams name a key.
type KeyParams struct {
	Call
	// A character or a name, with any modifiers: Enter, ArrowDown, Control+a.
	Key string `json:"key"`
	// Focus this first.
	Target *Target `json:"target,omitempty"`
}

// ScrollParams describe a scroll, in CSS pixels.
type ScrollParams struct {
	Call
	Target *Target `json:"target,omitempty"`
	// Positive is right.
	DeltaX float64 `json:"deltaX,omitempty" jsonschema:"minimum=-10000000,maximum=10000000"`
	// Positive is down.
	DeltaY float64 `json:"deltaY,omitempty" jsonschema:"minimum=-10000000,maximum=10000000"`
}

func (p ScrollParams) check() error {
	if p.Target == nil && p.DeltaX == 0 && p.DeltaY == 0 {
		return errors.New("give a target, deltaX or deltaY")
	}
	return nil
}

// DragParams name what is dragged, and either where to or how far.
type DragParams struct {
	TargetParams
	To Target `json:"to,omitzero"`
	// CSS pixels to the right.
	DeltaX float64 `json:"deltaX,omitempty" jsonschema:"minimum=-100000,maximum=100000"`
	// CSS pixels down.
	DeltaY float64 `json:"deltaY,omitempty" jsonschema:"minimum=-100000,maximum=100000"`
}

// IsByOffset is true for a drag that has no target to end on.
func (p DragParams) IsByOffset() bool { return p.To == Target{} }

func (p DragParams) check() error {
	if p.IsByOffset() == (p.DeltaX == 0 && p.DeltaY == 0) {
		return errors.New("give either to, or deltaX and deltaY")
	}
	return nil
}

// UploadParams name files.
type UploadParams struct {
	TargetParams
	// Paths, on the server's machine. A folder field takes one folder.
	Files []string `json:"files" jsonschema:"minItems=1" webskiff:"local"`
}

// DialogParams answer a dialog.
type DialogParams struct {
	Call
	Accept bool `json:"accept"`
	// The answer to a prompt; by default the one that it suggests.
	Text *string `json:"text,omitempty"`
}

// WaitParams give one condition. With none, the wait is for what the last action left pending.
type WaitParams struct {
	Call
	// The page shows this text.
	Text string `json:"text,omitempty"`
	// This target is shown.
	Target *Target `json:"target,omitempty"`
	// The address holds this text, in which * stands for anything.
	URL string `json:"url,omitempty"`
	// This expression is truthy.
	Script string `json:"script,omitempty"`
	// The document, its images and its fonts have loaded.
	Resources bool `json:"resources,omitempty"`
	// Wait for the opposite.
	Gone bool `json:"gone,omitempty"`
}

func (p WaitParams) conditions() int {
	return count(p.Text != "", p.Target != nil, p.URL != "", p.Script != "", p.Resources)
}

// HasCondition reports whether the wait is for anything but pending work.
func (p WaitParams) HasCondition() bool { return p.conditions() > 0 }

func (p WaitParams) check() error {
	if p.conditions() > 1 || (p.Gone && !p.HasCondition()) {
		return errors.New("give exactly one of text, target, url, script and resources, or none and no gone")
	}
	return nil
}
