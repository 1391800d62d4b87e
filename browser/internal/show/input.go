package show

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// pointer is the person's mouse or finger.
type pointer struct {
	tab  *tab.Tab
	at   pagewire.Point
	held engine.Button
	// scrolling says that a finger turns the wheel at this point.
	scrolling bool
	// freed is when a dialog that held up input was answered.
	freed time.Time
}

// Obey implements [live.Screen].
func (s *session) Obey(ctx context.Context, input live.Input) error {
	tabs, t := s.follow()
	if i := slices.IndexFunc(tabs, func(each *tab.Tab) bool { return each.ID == input.Tab }); i >= 0 {
		t = tabs[i]
	} else if input.Tab != "" {
		// It was meant for a tab that has closed, and must reach no other.
		return nil
	}
	if !input.IsForPage() {
		return s.command(ctx, t, input)
	}
	err := s.give(ctx, t, input)
	// A page that went away under the input has reacted to it, and the status tells of a crash.
	if errors.Is(err, engine.ErrGone) || errors.Is(err, engine.ErrCrashed) {
		return nil
	}
	return err
}

// give delivers input to a page.
func (s *session) give(ctx context.Context, t *tab.Tab, input live.Input) error {
	// The mouse of someone who only watches would open and close the agent's menus.
	if input.Kind == "move" && (!s.Attends() || t.State().Dialog != nil && input.Button == "") {
		return nil
	}
	if err := s.awaitAnswer(ctx, t); err != nil {
		return err
	}
	var was pointer
	var hadPicker bool
	s.locked(func() {
		was = s.pointer
		if input.Kind == "down" || input.Kind == "key" {
			hadPicker, s.picker = s.picker != nil, nil
		}
	})
	// As in any browser, a press beside a menu only closes it, and one behind a dialog does nothing.
	if input.Kind == "down" && (hadPicker || input.Arrived.Before(was.freed)) {
		return nil
	}
	s.attend(ctx, t)
	running, view := t.View()
	at := pagewire.Point{X: input.X, Y: input.Y}
	switch input.Kind {
	case "move":
		return s.mouse(ctx, t, engine.MouseMove, input)
	case "down":
		return errors.Join(s.letGo(ctx), s.mouseAt(ctx, t, engine.MouseDown, input))
	case "up", "lift":
		if s.locked(func() { s.pointer.scrolling = false }); was.held == "" {
			return nil
		}
		return s.mouseAt(ctx, t, engine.MouseUp, input)
	case "wheel":
		return wheel(ctx, t, at, input.DeltaX, input.DeltaY)
	case "swipe":
		return s.swipe(ctx, t, was, input)
	case "key":
		return s.press(ctx, t, input.Text)
	case "paste":
		return s.paste(ctx, t, input.Text)
	}
	return running.Engine.InsertText(ctx, engine.Insertion{View: view, Text: input.Text})
}

// awaitAnswer holds input back while a dialog is open, as an engine would lose it.
func (s *session) awaitAnswer(ctx context.Context, t *tab.Tab) error {
	if t.State().Dialog == nil {
		return nil
	}
	err := t.Until(ctx, func(now tab.State) bool { return now.Dialog == nil || now.Ended != nil })
	s.locked(func() { s.pointer.freed = time.Now() })
	return err
}

func (s *session) mouse(ctx context.Context, t *tab.Tab, action engine.MouseAction, input live.Input) error {
	running, view := t.View()
	event := engine.MouseEvent{View: view, Action: action, X: input.X, Y: input.Y, Modifiers: input.Modifiers}
	s.locked(func() {
		s.pointer.tab, s.pointer.at, event.Button = t, pagewire.Point{X: input.X, Y: input.Y}, s.pointer.held
		switch action {
		case engine.MouseDown:
			s.pointer.held, event.Button, event.Clicks = input.Button, input.Button, max(input.Clicks, 1)
		case engine.MouseUp:
			s.pointer.held, event.Clicks = "", max(input.Clicks, 1)
		}
	})
	return running.Engine.Mouse(ctx, event)
}

// mouseAt moves to a point before it presses or releases, since a slider follows only the moves.
func (s *session) mouseAt(ctx context.Context, t *tab.Tab, action engine.MouseAction, input live.Input) error {
	var isThere bool
	if s.locked(func() { isThere = s.pointer.tab == t && s.pointer.at == pagewire.Point{X: input.X, Y: input.Y} }); !isThere {
		if err := errors.Join(s.mouse(ctx, t, engine.MouseMove, input), s.awaitAnswer(ctx, t)); err != nil {
			return err
		}
	}
	return s.mouse(ctx, t, action, input)
}

// letGo releases a button that is still down, as when a viewer has gone in the middle of a drag.
func (s *session) letGo(ctx context.Context) error {
	var was pointer
	if s.locked(func() { was = s.pointer }); was.held == "" {
		return nil
	}
	return s.mouse(ctx, was.tab, engine.MouseUp, live.Input{X: was.at.X, Y: was.at.Y})
}

func wheel(ctx context.Context, t *tab.Tab, at pagewire.Point, deltaX, deltaY float64) error {
	running, view := t.View()
	return running.Engine.Wheel(ctx, engine.WheelEvent{View: view, X: at.X, Y: at.Y, DeltaX: deltaX, DeltaY: deltaY})
}

// swipe follows a finger. What lies under it as it starts decides between a drag and the wheel.
func (s *session) swipe(ctx context.Context, t *tab.Tab, was pointer, input live.Input) error {
	if was.scrolling {
		return wheel(ctx, t, was.at, -input.DeltaX, -input.DeltaY)
	}
	if was.held == "" {
		from := pagewire.Point{X: input.X - input.DeltaX, Y: input.Y - input.DeltaY}
		if !drags(ctx, t, pagewire.SwipeParams{Point: from, Sideways: math.Abs(input.DeltaX) > math.Abs(input.DeltaY)}) {
			s.locked(func() { s.pointer.tab, s.pointer.at, s.pointer.scrolling = nil, from, true })
			return wheel(ctx, t, from, -input.DeltaX, -input.DeltaY)
		}
		if err := s.mouseAt(ctx, t, engine.MouseDown, live.Input{X: from.X, Y: from.Y, Button: engine.Left}); err != nil {
			return err
		}
	}
	return s.mouse(ctx, t, engine.MouseMove, input)
}

func drags(ctx context.Context, t *tab.Tab, swipe pagewire.SwipeParams) bool {
	for in := t.State().Main; ; {
		found, err := tab.Ask(ctx, in, pagewire.SwipeAt, swipe)
		if err != nil || found.Inner == nil {
			return found.Drags
		}
		in, swipe.Point = in.Child(found.Frame), *found.Inner
	}
}

func (s *session) press(ctx context.Context, t *tab.Tab, name string) error {
	chord, err := keys.ParseChord(name)
	if err != nil {
		return nil //nolint:nilerr // Caps Lock and its kind mean nothing to a page
	}
	running, view := t.View()
	for _, event := range chord.Events(view) {
		if err := errors.Join(s.awaitAnswer(ctx, t), running.Engine.Key(ctx, event)); err != nil {
			return err
		}
	}
	return nil
}

// paste lets the page handle the text, and inserts it if the page does not.
func (s *session) paste(ctx context.Context, t *tab.Tab, text string) error {
	for in := t.State().Main; in != nil; {
		pasted, err := tab.Ask(ctx, in, pagewire.PersonPaste, pagewire.PersonPasteParams{Text: text})
		if err != nil || (pasted.Frame == "" && pasted.Insert == "") {
			return err
		}
		if in = in.Child(pasted.Frame); pasted.Insert != "" {
			text = pasted.Insert
		}
	}
	running, view := t.View()
	return running.Engine.InsertText(ctx, engine.Insertion{View: view, Text: text})
}
