package act

import (
	"context"
	"errors"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// step performs one part of an action that has several, lets the page settle, and verifies it. A page
// that stays busy does not stop the next part: the action's last wait tells of that.
func (a *attempt) step(c tab.Call, planned plan) error {
	if planned.deliver == nil {
		return nil
	}
	// A page that went away under the input, or that opened a dialog, has reacted to it.
	err := a.perform(c, planned)
	if reacted := errors.Is(err, engine.ErrGone) || errors.Is(c.Interruption(), fail.ErrDialog); err != nil && (!reacted || !c.Delivered() || fail.ReasonOf(err) != "") {
		return err
	}
	_ = a.settle(c.Allowing(timeouts.Navigation))
	if planned.verify == nil || c.Interruption() != nil || a.hasNavigated(c.Tab.State()) {
		return nil //nolint:nilerr // the page has reacted, and cannot be asked
	}
	return planned.verify(c.Overtime(timeouts.Report))
}

// unfinished makes a refusal of whatever ended the work early, and adds how far it got.
func unfinished(c tab.Call, cause error, progress string) error {
	switch {
	case fail.ReasonOf(cause) != "":
	case errors.Is(c.Interruption(), fail.ErrDialog):
		cause = fail.Refuse("dialog_open", "A dialog opened. Answer it with page.dialog.")
	case errors.Is(cause, engine.ErrGone):
		cause = fail.Refuse("stale", "The page navigated. Look at it again.")
	case errors.Is(cause, context.DeadlineExceeded):
		cause = fail.Refuse("timeout", "Time ran out.")
	default:
		return cause
	}
	return fail.Refuse(fail.ReasonOf(cause), "%v %s", cause, progress)
}

// watchAlso begins the watch. Where an earlier step has, it only adds a frame that has come since.
func (a *attempt) watchAlso(c tab.Call, in *tab.Frame) error {
	if len(a.watch.Frames) == 0 {
		return a.beginWatch(c)
	}
	if in == nil || slices.Contains(a.watch.Frames, in) {
		return nil
	}
	a.watch.Frames = append(a.watch.Frames, in)
	_, err := tab.Get(c.Ctx, in, pagewire.Begin)
	return err
}
