package locate

import (
	"errors"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Subject is an element with what its frame's script says of it.
type Subject struct {
	Frame *tab.Frame
	ID    int
	// Label names it in a message.
	Label string
	Facts pagewire.Facts
	// Match is how it was found, if a target named it.
	Match Match
}

// Element returns the subject's frame and id.
func (s Subject) Element() tab.Element { return tab.Element{Frame: s.Frame, ID: s.ID} }

// Inspect learns what an element is.
func Inspect(c tab.Call, element tab.Element) (Subject, error) { return inspect(c, element, false) }

func inspect(c tab.Call, element tab.Element, fresh bool) (Subject, error) {
	facts, err := tab.Ask(c.Ctx, element.Frame, pagewire.Inspect, pagewire.InspectParams{ID: element.ID, Fresh: fresh})
	return Subject{Frame: element.Frame, ID: element.ID, Label: element.Frame.Text(facts.Label), Facts: facts}, err
}

// Find resolves a target and learns what it is.
func Find(c tab.Call, target schema.Target) (Subject, error) {
	for {
		match, err := Resolve(c, target, Mode{})
		if err != nil {
			return Subject{}, err
		}
		found, err := inspect(c, match.Element, target.Index != 0)
		// A name may be looked up again, when the page rebuilt it just now. A number never is.
		if fail.ReasonOf(err) != "stale" || target.Index != 0 {
			found.Match = match
			return found, err
		}
	}
}

// IsShown reports whether a target names something that a person can see now.
func IsShown(c tab.Call, target schema.Target) (bool, error) {
	match, err := ResolveNow(c, target, Mode{ShownOnly: true})
	if err == nil {
		var facts pagewire.Facts
		if facts, err = tab.Ask(c.Ctx, match.Element.Frame, pagewire.Inspect, pagewire.InspectParams{ID: match.Element.ID, Fresh: target.Index != 0}); err == nil {
			return facts.Shown, nil
		}
	}
	if reason := fail.ReasonOf(err); reason != "" || errors.Is(err, engine.ErrGone) {
		return reason == "ambiguous", nil
	}
	return false, err
}

// Focus is what has the keyboard. Its element's id is 0 when nothing has.
type Focus struct {
	Element tab.Element
	Label   string
	Facts   pagewire.Focused
}

// Focused says what has the keyboard.
func Focused(c tab.Call) (Focus, error) {
	return FollowFocus(c, pagewire.WhereIsFocus, pagewire.None{})
}

// FollowFocus follows the focus down through frames, asking each the same command.
func FollowFocus[P any](c tab.Call, command pagewire.Command[P, pagewire.Focused], params P) (Focus, error) {
	for in := c.Main(); ; {
		found, err := tab.Ask(c.Ctx, in, command, params)
		if err != nil {
			return Focus{}, err
		}
		child := in.Child(found.Frame)
		if child == nil {
			return Focus{tab.Element{Frame: in, ID: found.ID}, in.Text(found.Label), found}, nil
		}
		in = child
	}
}
