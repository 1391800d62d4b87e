package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// typist puts text into a field, and follows the focus if the page moves it to another.
type typist struct {
	target locate.Subject
	text   string
	place  pagewire.Placement
	secret *schema.SecretRef
	// pace is nil for text that goes in at once.
	pace *schema.TypeParams
	// watched are all the frames that the action watches.
	watched []*tab.Frame

	// first is the field in which the text began.
	first pagewire.Entered
	// frames are those whose fields got some of the text, in order.
	frames []*tab.Frame
}

// write puts the text into the field that has the focus.
func (t *typist) write(c tab.Call, watched []*tab.Frame) error {
	t.watched = watched
	if _, err := t.focusedField(c, 0); err != nil {
		return err
	}
	if err := t.prepareEditor(c); err != nil {
		return err
	}
	switch {
	case t.text == "" && t.place == pagewire.Replacing && !t.first.Empty:
		return sendKey(c, "Backspace")
	case t.text == "":
		return nil
	}
	return t.tryWays(c)
}

// focusedField checks that the focus is in a field. typed is how many characters went before.
func (t *typist) focusedField(c tab.Call, typed int) (locate.Focus, error) {
	isFirst := len(t.frames) == 0
	found, err := locate.FollowFocus(c, pagewire.ReadyForKey, pagewire.ReadyForKeyParams{Secret: t.target.Facts.Password, Place: t.place, First: isFirst})
	if err == nil && !found.Facts.TakesText {
		err = fail.Refuse("focus_lost", "The page moved the focus to %s, so typing stopped after %s.", cmp.Or(found.Label, "no field"), t.progress(typed))
	}
	if err == nil && t.secret != nil && found.Element.Frame != t.target.Frame {
		_, err = admitSecret(c, t.secret, found.Element.Frame)
	}
	if err != nil {
		return found, err
	}
	if !slices.Contains(t.frames, found.Element.Frame) {
		t.frames = append(t.frames, found.Element.Frame)
	}
	entered := found.Facts.Entered
	if entered != nil && isFirst {
		t.first = *entered
	}
	if entered != nil && entered.Surface == pagewire.Editable {
		// Rich editors learn of the selection from an event that comes later.
		err = c.NextFrame()
	}
	return found, err
}

func (t *typist) progress(typed int) string {
	return fmt.Sprintf("%d of %d characters", typed, len([]rune(t.text)))
}

func (t *typist) typeKeys(c tab.Call) error {
	chars, forKey, pace := []rune(t.text), c, *cmp.Or(t.pace, &schema.TypeParams{})
	// steady counts the keys that have gone into one field since the focus last moved.
	for typed, steady := 0, 0; typed < len(chars); {
		field, err := t.focusedField(forKey, typed)
		if field.Facts.Entered != nil {
			steady = 0
		}
		if run := t.nextRun(c, field, steady, chars[typed:]); err == nil && len(run) > 0 {
			var taken int
			if taken, err = t.sendRun(forKey, field.Element.Frame, run); taken < len(run) {
				steady = 0
			}
			typed += taken
		} else if err == nil {
			typed, steady, err = typed+1, steady+1, sendChar(forKey, chars[typed])
		}
		if err == nil && typed < len(chars) {
			// The usual timeout holds for each key.
			rest := pauseAfter(chars[typed-1], pace)
			if forKey = c.Excusing(rest); rest > 0 {
				err = timeouts.Pause(forKey.Ctx, rest)
			}
		}
		switch {
		case err == nil:
		case typed == 0 || typed == len(chars) || fail.ReasonOf(err) != "":
			return err
		default:
			return t.stopped(c, err, typed)
		}
	}
	return nil
}

// stopped says how far typing got, for an interruption that would otherwise pass for success.
func (t *typist) stopped(c tab.Call, cause error, typed int) error {
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		return fail.Refuse("timeout", "Time ran out after %s.", t.progress(typed))
	case errors.Is(cause, engine.ErrGone):
		return fail.Refuse("focus_lost", "The page navigated after %s.", t.progress(typed))
	case errors.Is(c.Interruption(), fail.ErrDialog):
		return fail.Refuse("dialog_open", "A dialog opened after %s. Answer it with page.dialog.", t.progress(typed))
	}
	return cause
}

func sendChar(c tab.Call, char rune) error {
	if char == '\n' {
		return sendKey(c, "Enter")
	}
	if key, ok := keys.Lookup(string(char)); ok {
		return sendChord(c, keys.Chord{Key: key})
	}
	// The Tab key would leave the field.
	return sendText(c, string(char))
}

func pauseAfter(char rune, pace schema.TypeParams) time.Duration {
	ms := pace.DelayMinMs + rand.Float64()*max(0, pace.DelayMaxMs-pace.DelayMinMs)
	if pace.Rhythm == "natural" {
		switch {
		case strings.ContainsRune(".!?\n", char):
			ms *= 4
		case unicode.IsPunct(char):
			ms *= 2.5
		case unicode.IsSpace(char):
			ms *= 1.6
		}
	}
	return time.Duration(ms * float64(time.Millisecond))
}
