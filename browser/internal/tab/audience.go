package tab

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

// Audience is the live view that a tab is in. It follows the tabs that come from the one that was shown.
type Audience interface {
	// Attends reports whether the latest input was a person's. Like Hear it runs under the tab's lock,
	// so it must not call the tab.
	Attends() bool
	Hear(in *Tab, from *Frame, news pagewire.ForPerson)
	// Found and Aimed tell of the running action's target.
	Found(c Call, target pagewire.Facts)
	Aimed(c Call, target Element, at pagewire.Point)
}

// viewing is what a tab keeps for a live view.
type viewing struct {
	// source is the tab that opened this one, or whose storage it was made to share. It is fixed.
	source   *Tab
	audience atomic.Pointer[Audience]
	// used is in Unix nanoseconds.
	used atomic.Int64
}

// SetAudience puts the tab in a live view, or with nil takes it out.
func (t *Tab) SetAudience(audience Audience) { t.viewing.audience.Store(&audience) }

// Audience returns the live view that the tab is in, or nil.
func (t *Tab) Audience() Audience {
	for ; t != nil; t = t.viewing.source {
		if audience := t.viewing.audience.Load(); audience != nil && *audience != nil {
			return *audience
		}
	}
	return nil
}

// TellFound shows a live view what the call's target is.
func (c Call) TellFound(target pagewire.Facts) {
	if audience := c.Tab.Audience(); audience != nil {
		audience.Found(c, target)
	}
}

// TellAimed shows a live view where the call's input is about to go.
func (c Call) TellAimed(target Element, at pagewire.Point) {
	if audience := c.Tab.Audience(); audience != nil {
		audience.Aimed(c, target, at)
	}
}

// Source returns the tab that this one came from, or nil.
func (t *Tab) Source() *Tab { return t.viewing.source }

// NoteUse records that a caller has turned to the tab, or that a page has opened it.
func (t *Tab) NoteUse() { t.viewing.used.Store(time.Now().UnixNano()) }

// LastUse orders tabs by their latest NoteUse.
func (t *Tab) LastUse() int64 { return t.viewing.used.Load() }

// AnswerChooser settles the chooser that was left for a person, if there is one. No files dismiss it.
func (t *Tab) AnswerChooser(ctx context.Context, paths []string) error {
	var chooser *engine.Event
	if t.update(func() { chooser, t.state.Chooser = t.state.Chooser, nil }); chooser == nil {
		return nil
	}
	running, _ := t.View()
	return running.Engine.Answer(ctx, engine.Answer{View: chooser.View, Prompt: chooser.Prompt, Accept: len(paths) > 0, Files: paths})
}

// ForgetChallenge records that a person has dealt with the HTTP challenge that was declined.
func (t *Tab) ForgetChallenge() { t.update(func() { t.state.Challenge = nil }) }

// AtEnd runs something when the tab ends, or at once if it has.
func (t *Tab) AtEnd(run func()) {
	var hasEnded bool
	t.update(func() { hasEnded, t.atEnd = t.state.Ended != nil, append(t.atEnd, run) })
	if hasEnded {
		run()
	}
}
