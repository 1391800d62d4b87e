package act

import (
	"math"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// maxSliderKeys bounds the key presses that move an ARIA slider.
const maxSliderKeys = 2000

// planAssign sets a select, a date, a time, a colour or a range.
func (a *attempt) planAssign(target locate.Subject, text string) plan {
	return plan{
		target: target, input: locate.Keys,
		deliver: func(c tab.Call, _ pagewire.Point) error {
			return byScript(c, tab.Do(c.Ctx, target.Frame, pagewire.Assign, pagewire.AssignParams{ID: target.ID, Text: text}))
		},
		verify: func(c tab.Call) error {
			got, err := tab.Get(c.Ctx, target.Frame, pagewire.CheckAssigned)
			if err != nil || got.Kept {
				return nil //nolint:nilerr // a frame that has gone took the value with it
			}
			a.outcome.Value = got.Value
			return fail.Refuse("invalid_value", "The page did not let %s keep that value. Its value is told here.", target.Label)
		},
	}
}

func sliderPosition(c tab.Call, slider locate.Subject) (pagewire.Slider, error) {
	return tab.Ask(c.Ctx, slider.Frame, pagewire.SliderPosition, pagewire.Ref{ID: slider.ID})
}

func (a *attempt) planSlide(c tab.Call, target locate.Subject, text string) (plan, error) {
	start, err := sliderPosition(c, target)
	if err != nil {
		return plan{}, err
	}
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || (start.Min != nil && wanted < *start.Min) || (start.Max != nil && wanted > *start.Max) {
		return plan{}, fail.Refuse("invalid_value", "%s takes a number within its range.", target.Label)
	}
	return plan{target: target, input: locate.Keys, deliver: func(c tab.Call, _ pagewire.Point) error { return a.slide(c, target, start, wanted) }}, nil
}

// slide moves an ARIA slider with its arrow keys, the only input that every one must take.
func (a *attempt) slide(c tab.Call, target locate.Subject, start pagewire.Slider, wanted float64) error {
	if err := a.focus(c, target, nil); err != nil {
		return err
	}
	keysToTry := []string{"ArrowRight", "ArrowUp"}
	if wanted < start.Now {
		keysToTry = []string{"ArrowLeft", "ArrowDown"}
	}
	const tolerance = 1e-9
	now := start
	for presses := 0; presses < maxSliderKeys && len(keysToTry) > 0 && (wanted-now.Now)*math.Copysign(1, wanted-start.Now) > tolerance; presses++ {
		last := now.Now
		err := sendKey(c, keysToTry[0])
		if err != nil {
			return err
		}
		if now, err = sliderPosition(c, target); err == nil && now.Now == last {
			if err = c.NextFrame(); err == nil {
				now, err = sliderPosition(c, target)
			}
		}
		if err != nil {
			return fail.Refuse("timeout", "%s stopped answering at %g, on its way to %g.", target.Label, last, wanted)
		}
		if now.Now == last {
			keysToTry = keysToTry[1:]
		}
	}
	if math.Abs(wanted-now.Now) <= tolerance {
		return nil
	}
	a.outcome.Value = new(strconv.FormatFloat(now.Now, 'f', -1, 64))
	return fail.Refuse("invalid_value", "The arrow keys cannot bring %s to %g; value has where it stopped.", target.Label, wanted)
}
