package act

import (
	"cmp"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Hover is page.hover.
func Hover(params schema.TargetParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		target, err := a.find(c, params.Target)
		return plan{target: target, input: locate.Pointer, deliver: func(c tab.Call, at pagewire.Point) error {
			c.SetDelivered(true)
			return moveMouse(c, at, press{})
		}}, err
	}
}

// Mouse is page.mouse.
func Mouse(params schema.MouseParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		what := engine.MouseAction(params.Action)
		target, err := a.find(c, schema.Target{X: &params.X, Y: &params.Y})
		if err == nil && what == engine.MouseDown {
			err = refusePicker(target)
		}
		return plan{target: target, input: locate.Pointer, deliver: func(c tab.Call, at pagewire.Point) error {
			mouse := &c.Tab.Carried.Mouse
			c.SetDelivered(true)
			if path := pathOf(mouse.At, at); mouse.Held != "" && at != mouse.At {
				if err := glide(c, path[:len(path)-1]...); err != nil {
					return err
				}
			}
			if what == engine.MouseMove || at != mouse.At {
				if err := sendMouse(c, engine.MouseMove, at, press{}); err != nil || what == engine.MouseMove {
					return err
				}
			}
			mouse.Raw = true
			if err := sendMouse(c, what, at, press{button: cmp.Or(engine.Button(params.Button), mouse.Held, engine.Left), count: 1}); err != nil {
				return err
			}
			return a.reportDrop(c, target.Frame, target.Label)
		}}, err
	}
}

// Submit is page.submit. It clicks the form's button, if there is one.
func Submit(params schema.TargetParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		target, err := a.findEnabled(c, params.Target)
		if err != nil {
			return plan{}, err
		}
		return a.planSubmit(c, target)
	}
}

func (a *attempt) planSubmit(c tab.Call, target locate.Subject) (plan, error) {
	id, err := tab.Ask(c.Ctx, target.Frame, pagewire.SubmitButton, pagewire.Ref{ID: target.ID})
	if err != nil {
		return plan{}, err
	}
	if id != 0 {
		button, err := locate.Inspect(c, tab.Element{Frame: target.Frame, ID: id})
		return a.planClick(button, plainClick), cmp.Or(err, refuseBlocked(button))
	}
	return plan{target: target, input: locate.Keys, deliver: func(c tab.Call, _ pagewire.Point) error {
		return byScript(c, tab.Do(c.Ctx, target.Frame, pagewire.SubmitForm, pagewire.Ref{ID: target.ID}))
	}}, nil
}

// Scroll is page.scroll.
func Scroll(params schema.ScrollParams) Action {
	wheel := func(c tab.Call, at pagewire.Point) error { return sendWheel(c, at, params.DeltaX, params.DeltaY) }
	return func(c tab.Call, a *attempt) (plan, error) {
		if params.Target == nil {
			at, err := tab.Get(c.Ctx, c.Main(), pagewire.WheelPoint)
			return plan{deliver: func(c tab.Call, _ pagewire.Point) error { return wheel(c, at) }}, err
		}
		target, err := a.find(c, *params.Target)
		if params.DeltaX == 0 && params.DeltaY == 0 {
			return plan{deliver: func(c tab.Call, _ pagewire.Point) error { return byScript(c, locate.Reveal(c, target)) }}, err
		}
		return plan{target: target, input: locate.Keys, deliver: wheel}, err
	}
}
