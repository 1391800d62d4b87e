// Package act sends input to a page, waits for what that starts, and tells what came of it.
//
// Every action goes through [Run]: resolve, aim, deliver, settle, tell. An action itself only finds its
// target, refuses what does not fit, and returns a plan for the rest.
package act

import (
	"cmp"
	"errors"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Action is the first step of an action, which sends nothing.
type Action func(c tab.Call, a *attempt) (plan, error)

// plan is what an action fills in.
type plan struct {
	// target is aimed at for input. With no input, nothing is.
	target locate.Subject
	input  locate.Input
	// deliver sends the input, in as many parts as it takes, and is given the point that was aimed at.
	// It is nil when there is nothing to send.
	deliver func(c tab.Call, at pagewire.Point) error
	// verify, if set, runs once the page has settled in the same document, and may refuse after all.
	verify func(c tab.Call) error
}

// attempt is what one action has learnt so far. Only its call's goroutine touches it.
type attempt struct {
	recorder *record.Recorder
	load     loadOptions

	watch      tab.Watch
	aimStarted time.Time
	verify     func(c tab.Call) error
	// meanwhile is what changed before the action, and is news to the caller.
	meanwhile read.Edits
	// caused is what the outcome's diff was written from.
	caused read.Edits
	// heading, if set, came with it.
	heading *pagewire.PageHeading
	// hasEffect is set once settling has seen the action change something.
	hasEffect bool
	// resumed says that this is a wait for what an earlier action left pending.
	resumed bool
	// saving counts the links that the action followed which save a file.
	saving int
	// inForm says that the focus will move on from each field.
	inForm bool
	// uploading says that the action answers a file chooser itself.
	uploading bool
	outcome   schema.Outcome
}

func newAttempt(c tab.Call) *attempt { return &attempt{watch: tab.Watch{Before: c.Tab.State()}} }

// Run performs an action. recorder may be nil.
func Run(c tab.Call, recorder *record.Recorder, action Action) (schema.Outcome, error) {
	a := newAttempt(c)
	a.recorder = recorder
	return a.finish(c, a.start(c, action))
}

// start resolves, aims and delivers.
func (a *attempt) start(c tab.Call, action Action) error {
	if err := c.Ready(); err != nil {
		return err
	}
	planned, err := action(c, a)
	if err != nil || planned.deliver == nil {
		return err
	}
	a.verify = planned.verify
	return a.perform(c, planned)
}

// perform aims and delivers. The watch begins between the two, so scrolling to the target is no change.
func (a *attempt) perform(c tab.Call, planned plan) (err error) {
	var at pagewire.Point
	if a.aimStarted = time.Now(); planned.input != 0 {
		if at, err = locate.Aim(c, planned.target, planned.input); err != nil {
			return err
		}
		c.TellAimed(planned.target.Element(), at)
	}
	if err := a.watchAlso(c, planned.target.Frame); err != nil {
		return err
	}
	return planned.deliver(c, at)
}

// finish settles, verifies and tells, however the input ended. Loads and answers to dialogs, which
// have nothing to resolve or aim at, join here.
func (a *attempt) finish(c tab.Call, err error) (schema.Outcome, error) {
	if !c.Delivered() {
		return a.tellUnsent(c, err)
	}
	// A page that went away under the input has reacted to it.
	if errors.Is(err, engine.ErrGone) {
		err = nil
	}
	if err == nil || fail.ReasonOf(err) != "" {
		if unsettled := a.settle(c.Allowing(timeouts.Navigation)); unsettled != nil {
			a.outcome.Pending = true
		} else if err == nil && a.verify != nil && !a.hasNavigated(c.Tab.State()) {
			err = a.verify(c.Overtime(timeouts.Report))
		}
	}
	return a.tell(c, err)
}

// find resolves a target, and notes it for the outcome and the journal.
func (a *attempt) find(c tab.Call, target schema.Target) (locate.Subject, error) {
	found, err := locate.Find(c, target)
	if found.Match.At != nil && a.outcome.Hit == "" {
		a.outcome.Hit = found.Match.Label()
	}
	if err == nil {
		a.recorder.NoteTarget(c, target, found)
		c.TellFound(found.Facts)
	}
	return found, err
}

// findEnabled refuses at once what takes no input.
func (a *attempt) findEnabled(c tab.Call, target schema.Target) (locate.Subject, error) {
	found, err := a.find(c, target)
	return found, cmp.Or(err, refuseBlocked(found))
}

func refuseBlocked(target locate.Subject) error {
	switch target.Facts.Blocked {
	case pagewire.Disabled:
		return fail.Refuse("disabled", "%s is disabled. Do what the page asks for first.", target.Label)
	case pagewire.Inert:
		return fail.Refuse("disabled", "%s is inert: the page takes no input there. Close any dialog first.", target.Label)
	}
	return nil
}

// beginWatch takes the page as it is now for the state to compare with.
func (a *attempt) beginWatch(c tab.Call) error {
	a.watch, c.Tab.Carried.Pending = tab.Watch{Before: c.Tab.State()}, nil
	return tab.EachFrame(a.watch.Before.Main, func(each *tab.Frame) ([]string, error) {
		begun, err := tab.Get(c.Ctx, each, pagewire.Begin)
		if err != nil {
			return nil, err
		}
		each.Retire(begun.Retired)
		if a.watch.Frames = append(a.watch.Frames, each); each.IsMain {
			a.watch.Before.URL = begun.URL
		}
		a.meanwhile = append(a.meanwhile, read.Meanwhile(c, each, begun.Meanwhile)...)
		return begun.Frames, nil
	})
}

func (a *attempt) hasNavigated(now tab.State) bool { return now.Commits > a.watch.Before.Commits }

// byScript records the end of an action that the page script did. A refusal has changed nothing.
func byScript(c tab.Call, err error) error {
	c.SetDelivered(c.Delivered() || fail.ReasonOf(err) == "")
	return err
}
