package act

import (
	"cmp"
	"slices"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Key is page.key.
func Key(params schema.KeyParams) Action {
	return func(c tab.Call, a *attempt) (planned plan, err error) {
		chord, err := keys.ParseChord(params.Key)
		if err != nil {
			return planned, fail.Invalid("%v", err)
		}
		var target locate.Subject
		if params.Target != nil {
			target, err = a.findEnabled(c, *params.Target)
			planned.target, planned.input = target, locate.Keys
		}
		var pressedOn locate.Focus
		planned.deliver = func(c tab.Call, _ pagewire.Point) (err error) {
			if params.Target != nil {
				err = a.focus(c, target, nil)
			}
			if err == nil {
				pressedOn, err = pressOnFocus(c, chord)
			}
			return err
		}
		planned.verify = func(c tab.Call) error { return a.verifyKey(c, pressedOn.Element) }
		return planned, err
	}
}

// focus gives a target the keyboard. text is what will be typed, if it is to be filled.
func (a *attempt) focus(c tab.Call, target locate.Subject, text *string) error {
	params := pagewire.FocusParams{ID: target.ID, Text: text}
	err := tab.Do(c.Ctx, target.Frame, pagewire.Focus, params)
	if fail.ReasonOf(err) != "not_focusable" || target.Facts.Entry != pagewire.TextEntry {
		return err
	}
	// WebKit lets a frame from another origin take the focus only once it has been clicked.
	if err := a.perform(c, a.planClick(target, plainClick)); err != nil {
		return err
	}
	return tab.Do(c.Ctx, target.Frame, pagewire.Focus, params)
}

// pressOnFocus sends a chord, and returns what got it.
func pressOnFocus(c tab.Call, chord keys.Chord) (locate.Focus, error) {
	focus, err := locate.Focused(c)
	if err != nil {
		return locate.Focus{}, err
	}
	if focus.Facts.Menu && slices.Contains([]string{" ", "ArrowUp", "ArrowDown", "F4"}, chord.Key.Value) {
		return locate.Focus{}, fail.Refuse("native_picker", "That key would open the native menu of %s. Use page.fill.", focus.Label)
	}
	if err := sendChord(c, chord); err != nil {
		return locate.Focus{}, err
	}
	return focus, nil
}

// verifyKey refuses a key that the page never got, and says where the focus has moved.
func (a *attempt) verifyKey(c tab.Call, pressedOn tab.Element) error {
	if pressedOn.Frame == nil {
		return nil
	}
	if heard, err := tab.Get(c.Ctx, pressedOn.Frame, pagewire.HeardKey); err == nil && !heard {
		return fail.Refuse("not_delivered", "The key never reached the page. Click the page first, then try again.")
	}
	if after, err := locate.Focused(c); err == nil && after.Element != pressedOn {
		a.outcome.Focused = cmp.Or(after.Label, "the page itself")
	}
	return nil
}
