package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Click is page.click.
func Click(params schema.ClickParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		with, err := pressOf(params)
		if err != nil {
			return plan{}, err
		}
		target, err := a.findEnabled(c, params.Target)
		if err = cmp.Or(err, refusePicker(target)); err != nil {
			return plan{}, err
		}
		if params.Checked != nil {
			return a.planToggle(target, with, *params.Checked)
		}
		return a.planClick(target, with), nil
	}
}

func pressOf(params schema.ClickParams) (press, error) {
	with := press{button: engine.Button(cmp.Or(params.Button, "left")), count: cmp.Or(params.Count, 1)}
	for _, name := range params.Modifiers {
		key, err := keys.ParseModifier(name)
		if err != nil {
			return with, fail.Invalid("%v", err)
		}
		with.modifiers |= key.Modifier
	}
	return with, nil
}

func refusePicker(target locate.Subject) error {
	if target.Facts.Picker {
		return fail.Refuse("native_picker", "%s opens a native menu or picker, which cannot be read or clicked. Use page.fill.", target.Label)
	}
	if target.Facts.Entry == pagewire.FileEntry {
		return fail.Refuse("native_picker", "%s opens a file chooser. Use page.upload.", target.Label)
	}
	return nil
}

// planToggle clicks only if the toggle is not as wanted, and checks that it then is.
func (a *attempt) planToggle(target locate.Subject, with press, wanted bool) (plan, error) {
	switch checked := target.Facts.Checked; {
	case checked == nil:
		return plan{}, fail.Refuse("not_toggle", "%s is not a toggle. Click it without checked.", target.Label)
	case *checked == wanted:
		a.note("It was in that state already, so no click was sent.")
		return plan{}, nil
	case target.Facts.Radio && !wanted:
		return plan{}, fail.Refuse("invalid_value", "%s is a radio button. Choose another one to turn it off.", target.Label)
	}
	planned := a.planClick(target, with)
	planned.verify = func(c tab.Call) error {
		if now, err := locate.Inspect(c, target.Element()); err == nil && now.Facts.Checked != nil && *now.Facts.Checked != wanted {
			return fail.Refuse("invalid_value", "%s was clicked, but the page kept its state.", target.Label)
		}
		return nil
	}
	return planned, nil
}

func (a *attempt) planClick(target locate.Subject, with press) plan {
	return plan{target: target, input: locate.Pointer, deliver: func(c tab.Call, at pagewire.Point) error { return a.click(c, target, at, with) }}
}

func (a *attempt) click(c tab.Call, target locate.Subject, aimed pagewire.Point, with press) error {
	at, err := a.landPress(c, target, aimed, with)
	for count := 1; count <= with.count && err == nil; count++ {
		each := press{with.button, count, with.modifiers}
		if count > 1 {
			err = sendMouse(c, engine.MouseDown, at, each)
		}
		err = cmp.Or(err, sendMouse(c, engine.MouseUp, at, each))
	}
	return err
}

// landPress presses until it hits. The page never hears a press that misses, so it can aim and try again.
func (a *attempt) landPress(c tab.Call, target locate.Subject, at pagewire.Point, with press) (pagewire.Point, error) {
	for try := 1; ; try++ {
		err := a.pressOn(c, target, at, with)
		// What moves in jumps looks still between them, so it gets as long as what moves smoothly.
		isLast := try >= 3 && time.Since(a.aimStarted) > c.Limit(timeouts.Steady)
		if fail.ReasonOf(err) != "moving" || isLast || c.Ctx.Err() != nil {
			return at, err
		}
		if at, err = locate.Aim(c, target, locate.Pointer); err != nil {
			return at, err
		}
	}
}

// pressOn moves to a point and presses the button, and checks with the page that the press reached the target.
func (a *attempt) pressOn(c tab.Call, target locate.Subject, at pagewire.Point, with press) error {
	with.count = 1
	if err := moveMouse(c, at, with); err != nil {
		return err
	}
	if target.Match.At != nil {
		return sendMouse(c, engine.MouseDown, at, with)
	}
	if err := a.guard(c, target); err != nil {
		return err
	}
	if err := sendMouse(c, engine.MouseDown, at, with); err != nil {
		return finishPress(c, err)
	}
	verdict, err := tab.Get(c.Ctx, target.Frame, pagewire.Verdict)
	if err != nil || verdict == pagewire.PressHit {
		return finishPress(c, err)
	}
	if err := sendMouse(c, engine.MouseUp, at, with); err != nil {
		return err
	}
	c.SetDelivered(false)
	if verdict == pagewire.PressUnseen && len(a.watch.Frames) == 1 {
		return fail.Refuse("not_delivered", "The press never reached %s. Look at the page, then try again.", target.Label)
	}
	return fail.Refuse("moving", "%s moved or was covered just as it was pressed, so the press was withheld. Look at the page, then try again.", target.Label)
}

// guard has every frame withhold the next press, unless it reaches the target.
func (a *attempt) guard(c tab.Call, target locate.Subject) error {
	for _, each := range a.watch.Frames {
		var guarded pagewire.GuardParams
		if each == target.Frame {
			guarded.ID = target.ID
		}
		if err := tab.Do(c.Ctx, each, pagewire.Guard, guarded); err != nil && (each == target.Frame || !errors.Is(err, engine.ErrGone)) {
			return err
		}
	}
	return nil
}

// finishPress completes a click whose page is too busy to confirm it, so that ok stays true.
func finishPress(c tab.Call, err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, engine.ErrGone) {
		_ = releaseMouse(c.Overtime(timeouts.Render))
	}
	return err
}
