package tab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// Call is one method running on a tab, under one deadline. Like a context it is passed down and never
// changed: a step that needs another deadline derives a Call of its own.
type Call struct {
	Tab *Tab
	// Ctx ends at the deadline, or when the call is interrupted.
	Ctx context.Context
	// timeout is the caller's own, or 0.
	timeout  time.Duration
	progress *progress
}

// progress is shared by all that derive from one call. Only that call's goroutine touches it.
type progress struct {
	// base ends when the call is cancelled, or its page crashes, closes or opens a dialog.
	base      context.Context
	started   time.Time
	delivered bool
	timers    []context.CancelFunc
}

func (p *progress) stopTimers() {
	for _, stop := range p.timers {
		stop()
	}
}

func (c Call) under(parent context.Context, length time.Duration) Call {
	ctx, stop := context.WithTimeout(parent, length)
	c.progress.timers = append(c.progress.timers, stop)
	return Call{c.Tab, ctx, c.timeout, c.progress}
}

// Limit returns the caller's timeout, or else the usual one.
func (c Call) Limit(usual time.Duration) time.Duration { return cmp.Or(max(0, c.timeout), usual) }

// Elapsed returns how much of its time the call has used.
func (c Call) Elapsed() time.Duration { return time.Since(c.progress.started) }

// Allowing returns a call that may take [Call.Limit] in all.
func (c Call) Allowing(usual time.Duration) Call { return c.Overtime(c.Limit(usual) - c.Elapsed()) }

// Within returns a call that ends after a while, and no later than this one.
func (c Call) Within(length time.Duration) Call { return c.under(c.Ctx, length) }

// Overtime returns a call that ends after a while, even if this one's deadline has passed.
func (c Call) Overtime(length time.Duration) Call { return c.under(c.progress.base, length) }

// Unhurried returns a call that has no deadline, for work that keeps its own.
func (c Call) Unhurried() Call { return Call{c.Tab, c.progress.base, c.timeout, c.progress} }

// WithoutTimeout returns a call whose later deadlines ignore the caller's timeout.
func (c Call) WithoutTimeout() Call { return Call{c.Tab, c.Ctx, 0, c.progress} }

// Restart is Allowing, counted from now: the time so far was not the page's.
func (c Call) Restart(usual time.Duration) Call {
	c.progress.started = time.Now()
	return c.Allowing(usual)
}

// Step returns a call for one of many actions, which has time of its own and has delivered nothing.
func (c Call) Step(usual time.Duration) Call {
	step := Call{Tab: c.Tab, progress: &progress{base: c.progress.base, started: time.Now()}}
	c.progress.timers = append(c.progress.timers, step.progress.stopTimers)
	return step.Allowing(usual)
}

// Excusing returns a call that is not charged for a pause that is about to be made. Unless the caller
// set a timeout, the usual one starts anew after it.
func (c Call) Excusing(pause time.Duration) Call {
	if c.timeout == 0 {
		c.progress.started = time.Now()
	}
	c.progress.started = c.progress.started.Add(pause)
	return c.Allowing(timeouts.Call)
}

// Interruption returns what has ended the call from outside, or nil. A deadline is no interruption.
func (c Call) Interruption() error { return context.Cause(c.progress.base) }

// Delivered reports whether input has been sent.
func (c Call) Delivered() bool { return c.progress.delivered }

// SetDelivered records whether input has reached the page.
func (c Call) SetDelivered(delivered bool) { c.progress.delivered = delivered }

// Until waits for a state of the tab.
func (c Call) Until(holds func(now State) bool) error { return c.Tab.Until(c.Ctx, holds) }

// Main returns the tab's main frame, or nil between two documents.
func (c Call) Main() *Frame { return c.Tab.State().Main }

// Explain replaces the bare error of an ended context with what ended it.
func (c Call) Explain(err error) error {
	if !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, engine.ErrGone) {
		return err
	}
	switch cause := c.Interruption(); {
	case errors.Is(cause, fail.ErrDialog):
		return c.Tab.DialogRefusal(c.Tab)
	case errors.Is(cause, context.Canceled):
		return schema.Errorf(schema.Cancelled, "the call was cancelled")
	case cause != nil:
		return cause
	case errors.Is(err, engine.ErrGone):
		return fmt.Errorf("%w: it navigated during the call", err)
	case c.Tab.State().Loading:
		return schema.Errorf(schema.Timeout, "the page did not answer in %s, and waits for a server to send the next one; wait longer, or give that up with page.reload or browser.open", c.Elapsed().Round(100*time.Millisecond))
	}
	return schema.Errorf(schema.Timeout, "the page did not answer in %s; if a script has it stuck, page.reload frees it", c.Elapsed().Round(100*time.Millisecond))
}

// Ready waits until there is a document that can be asked.
func (c Call) Ready() error {
	now := c.Tab.State()
	if now.Crashed != nil {
		return now.Crashed
	}
	if now.Dialog != nil {
		return c.Tab.DialogRefusal(c.Tab)
	}
	if err := c.Until(func(now State) bool { return now.Main != nil }); err != nil {
		return err
	}
	return c.HeldByRelative()
}

// HeldByRelative reports a dialog in an opener or a popup, if it stalls this page too.
func (c Call) HeldByRelative() error {
	for _, other := range c.Tab.relatives() {
		if other.State().Dialog != nil && !c.Answers() {
			return c.Tab.DialogRefusal(other)
		}
	}
	return nil
}

// Answers reports whether the page runs scripts at the moment.
func (c Call) Answers() bool {
	_, err := c.Main().Heading(c.Overtime(timeouts.Probe).Ctx)
	return !errors.Is(err, context.DeadlineExceeded)
}

// Read runs a read of the page, again if the document is replaced under it.
func Read[R any](c Call, read func(main *Frame) (R, error)) (result R, err error) {
	for {
		if err := c.Ready(); err != nil {
			return result, err
		}
		if result, err = read(c.Main()); !errors.Is(err, engine.ErrGone) {
			return result, err
		}
		if err := timeouts.Pause(c.Ctx, timeouts.Poll); err != nil {
			return result, err
		}
	}
}

// NextFrame waits for the page to render once.
func (c Call) NextFrame() error {
	ctx, cancel := context.WithTimeout(c.Ctx, timeouts.Render)
	defer cancel()
	started := time.Now()
	if rendered, _ := Get(ctx, c.Main(), pagewire.NextFrame); rendered {
		return c.Ctx.Err()
	}
	return timeouts.Pause(c.Ctx, timeouts.MinRender-time.Since(started))
}

// Place says where the tab is. If the page cannot be asked, that is where it last was.
func (c Call) Place() schema.Place {
	if now := c.Tab.State(); now.Dialog == nil && now.Ended == nil {
		if got, err := now.Main.Heading(c.Overtime(timeouts.Probe).Ctx); err == nil {
			return c.PlaceOf(got)
		}
	}
	return c.lastPlace()
}

// PlaceOf is Place for a heading that the main frame has just given.
func (c Call) PlaceOf(heading pagewire.PageHeading) schema.Place {
	c.Tab.noteHeading(heading, c.Tab.State())
	return c.lastPlace()
}

func (c Call) lastPlace() schema.Place {
	t := c.Tab
	now, resumed := t.State(), t.Carried.Resumed
	t.Carried.Resumed = false
	return schema.Place{Browser: t.ID, Title: now.Title, URL: runes.Shorten(now.URL, weburl.MaxShown), Resumed: resumed}
}
