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
		if params.IsByOffset() {
			return plan{target: source, input: locate.Pointer, deliver: func(c tab.Call, from pagewire.Point) error {
				to := pagewire.Point{X: from.X + params.DeltaX, Y: from.Y + params.DeltaY}
				if size := c.Tab.Size(); to.X < 0 || to.Y < 0 || to.X >= float64(size.Width) || to.Y >= float64(size.Height) {
					return fail.Refuse("invalid_value", "%s is at (%g, %g), so that drag would end outside the %dx%d viewport.", source.Label, from.X, from.Y, size.Width, size.Height)
				}
				return a.drag(c, source, from, to, locate.Subject{Frame: source.Frame, Label: "The place at that offset", Match: locate.Match{At: &to}})
			}}, nil
		}
		goal, err := a.find(c, params.To)
		if err != nil {
			return plan{}, err
		}
		// Aiming at the goal first refuses a covered one before anything is picked up.
		to, err := locate.Aim(c, goal, locate.Keys)
		return plan{target: source, input: locate.Pointer, deliver: func(c tab.Call, from pagewire.Point) error { return a.drag(c, source, from, to, goal) }}, err
	}
}

func (a *attempt) drag(c tab.Call, source locate.Subject, from, to pagewire.Point, goal locate.Subject) error {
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
}

// pathOf lists the points of a straight move with a button down. The first are close to its start, as
// a page may take those only to tell a drag from a click.
func pathOf(from, to pagewire.Point) (path []pagewire.Point) {
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	at := func(part float64) pagewire.Point {
		return pagewire.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
	}
	var begun float64
	if length > dragThreshold {
		begun = dragThreshold / length
		path = append(path, at(begun/2), at(begun))
	}
	for step := 1.0; step < dragSteps; step++ {
		path = append(path, at(begun+(1-begun)*step/dragSteps))
	}
	return append(path, to)
}

// glide moves through points a frame apart, as libraries follow a drag on animation frames.
func glide(c tab.Call, path ...pagewire.Point) error {
	for _, at := range path {
		if err := cmp.Or(sendMouse(c, engine.MouseMove, at, press{}), c.NextFrame()); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) carry(c tab.Call, from, to pagewire.Point, goal locate.Subject) error {
	// Picking the source up may have scrolled the goal away. A drag image may cover it from here on.
	if goal.Match.At == nil {
		var err error
		if to, err = locate.AimNow(c, goal); err != nil {
			return err
		}
	}
	if err := glide(c, pathOf(from, to)...); err != nil {
		return err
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
		angle := math.Atan2(to.Y-from.Y, to.X-from.X)
		to = pagewire.Point{X: to.X + 2*math.Cos(angle), Y: to.Y + 2*math.Sin(angle)}
	}
	return glide(c, to)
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
