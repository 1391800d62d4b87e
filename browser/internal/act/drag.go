package act

import (
	"cmp"
	"math"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

const (
	dragSteps = 6
	// dragThreshold is past the distance at which engines and libraries take a press for a drag.
	dragThreshold = 12
)

// framesToSlide bounds the wait for a list's animation, at about half a second.
const framesToSlide = 30

// Drag is page.drag.
func Drag(params schema.DragParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		source, err := a.findEnabled(c, params.Target)
		if err = cmp.Or(err, refusePicker(source)); err != nil {
			return plan{}, err
		}
		goal, err := a.find(c, params.To)
		if err != nil {
			return plan{}, err
		}
		// Aiming at the goal first refuses a covered one before anything is picked up.
		to, err := locate.Aim(c, goal, locate.Keys)
		return plan{target: source, input: locate.Pointer, deliver: func(c tab.Call, from pagewire.Point) error {
			if err := a.pressOn(c, source, from, plainClick); err != nil {
				return err
			}
			if err := a.carry(c, from, to, goal); err != nil {
				// Letting go where it began drops nothing in the wrong place.
				_ = sendMouse(c, engine.MouseMove, from, press{})
				return cmp.Or(releaseMouse(c), err)
			}
			if err := releaseMouse(c); err != nil {
				return err
			}
			return a.reportDrop(c, source.Frame, goal.Label)
		}}, err
	}
}

// carry moves in steps, a frame apart, as libraries follow a drag on animation frames.
func (a *attempt) carry(c tab.Call, from, to pagewire.Point, goal locate.Subject) error {
	glide := func(at pagewire.Point) error {
		return cmp.Or(sendMouse(c, engine.MouseMove, at, press{}), c.NextFrame())
	}
	// Picking the source up may have scrolled the goal away. A drag image may cover it from here on.
	if goal.Match.At == nil {
		var err error
		if to, err = locate.AimNow(c, goal); err != nil {
			return err
		}
	}
	angle := math.Atan2(to.Y-from.Y, to.X-from.X)
	for _, distance := range []float64{dragThreshold / 2, dragThreshold} {
		if err := glide(pagewire.Point{X: from.X + distance*math.Cos(angle), Y: from.Y + distance*math.Sin(angle)}); err != nil {
			return err
		}
	}
	for step := 1; step <= dragSteps; step++ {
		part := float64(step) / dragSteps
		if err := glide(pagewire.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}); err != nil {
			return err
		}
	}
	// Sortable lists ignore the pointer while their rows slide, and swap once it is past the middle.
	for range framesToSlide {
		if busy, err := a.askWork(c, goal.Frame, false); err != nil || busy.Awaits == "" {
			break
		}
		if err := c.NextFrame(); err != nil {
			return err
		}
	}
	if goal.Match.At == nil {
		to = pagewire.Point{X: to.X + 2*math.Cos(angle), Y: to.Y + 2*math.Sin(angle)}
	}
	return glide(to)
}

// reportDrop says when the page's drag was an HTML one, which is played by script.
func (a *attempt) reportDrop(c tab.Call, in *tab.Frame, goal string) error {
	result, err := tab.Get(c.Ctx, in, pagewire.TakeDragResult)
	if result != pagewire.NoDrag {
		a.note("The HTML drag events were dispatched by script, so the page saw them as untrusted.")
	}
	if result == pagewire.Rejected {
		return fail.Refuse("not_dropped", "%s did not accept the drop.", goal)
	}
	return err
}
