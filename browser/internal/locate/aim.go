package locate

import (
	"context"
	"errors"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// Input is the kind of input that a target is aimed at for. The zero value is none.
type Input int

// The kinds of input.
const (
	// Pointer must land on the target itself, and not on a control inside it.
	Pointer Input = iota + 1
	// Keys need only a target that a person could reach. So do the wheel and a drop.
	Keys
)

// Aim returns a point of the viewport at which input reaches the target, once that has stopped.
func Aim(c tab.Call, target Subject, input Input) (pagewire.Point, error) {
	if target.Match.At != nil {
		return *target.Match.At, nil
	}
	var obstacle error
	var coveredSince time.Time
	for started, first := time.Now(), true; ; first = false {
		aimed, err := aimOnce(c, target.Frame, pagewire.AimParams{ID: target.ID, First: first, ForKeys: input == Keys, Steady: time.Since(started) < timeouts.Steady})
		switch reason := fail.ReasonOf(err); {
		case err == nil && aimed.Hover && time.Since(started) > c.Limit(timeouts.Cover):
			return aimed.Point, fail.Refuse("hidden", "%s did not show under the pointer. Hover over whatever holds it, then look again.", target.Label)
		case err == nil && aimed.Hover:
			if err := hover(c, aimed.Point); err != nil {
				return aimed.Point, err
			}
		case err == nil && (!aimed.Scrolled || time.Since(started) > timeouts.Steady):
			return aimed.Point, nil
		case err == nil:
			// The page gets a frame to react to the scroll, as sticky bars and virtual lists do.
		case errors.Is(err, context.DeadlineExceeded) && obstacle != nil:
			return aimed.Point, obstacle
		case reason == "moving":
			obstacle = err
		case reason == "covered" || reason == "hidden":
			if obstacle = err; coveredSince.IsZero() {
				coveredSince = time.Now()
			}
			if time.Since(coveredSince) > c.Limit(timeouts.Cover) {
				return aimed.Point, err
			}
		default:
			return aimed.Point, err
		}
		if err := c.NextFrame(); errors.Is(err, context.Canceled) {
			return aimed.Point, err
		}
	}
}

func hover(c tab.Call, at pagewire.Point) error {
	running, view := c.Tab.View()
	c.Tab.Carried.Mouse.At = at
	return running.Engine.Mouse(c.Ctx, engine.MouseEvent{View: view, Action: engine.MouseMove, X: at.X, Y: at.Y})
}

// AimNow scrolls to a target and returns a point on it, without waiting for it to stop or come clear.
func AimNow(c tab.Call, target Subject) (pagewire.Point, error) {
	aimed, err := aimOnce(c, target.Frame, pagewire.AimParams{ID: target.ID, ForKeys: true})
	return aimed.Point, err
}

// aimOnce aims in the target's frame, then carries the point out through each frame around it.
func aimOnce(c tab.Call, in *tab.Frame, params pagewire.AimParams) (pagewire.Aimed, error) {
	aimed, err := tab.Ask(c.Ctx, in, pagewire.Aim, params)
	for parent, token := in.Parent(); parent != nil && err == nil; parent, token = parent.Parent() {
		inner := aimed
		aimed, err = tab.Ask(c.Ctx, parent, pagewire.AimThrough, pagewire.AimThroughParams{Point: aimed.Point, Token: token, Steady: params.Steady})
		aimed.Scrolled, aimed.Hover = aimed.Scrolled || inner.Scrolled, inner.Hover
	}
	return aimed, err
}

// Reveal scrolls a target into view.
func Reveal(c tab.Call, target Subject) error {
	err := tab.Do(c.Ctx, target.Frame, pagewire.Reveal, pagewire.Ref{ID: target.ID})
	if err == nil && !target.Frame.IsMain {
		// A frame from another origin cannot scroll the page around it; aiming does.
		_, _ = AimNow(c, target)
	}
	return err
}
