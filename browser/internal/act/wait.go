package act

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/internal/eval"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

// Wait is page.wait. It causes nothing, so its diff holds all that the caller has not been told.
func Wait(c tab.Call, recorder *record.Recorder, params schema.WaitParams) (schema.Outcome, error) {
	a := newAttempt(c)
	a.recorder = recorder
	var early read.Changes
	err := c.Ready()
	switch {
	case err != nil:
	case params.HasCondition():
		early, err = awaitCondition(c, params)
	default:
		err = a.finishPending(c)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fail.Refuse("timeout", "The condition did not hold within %s. Look at the page, or wait longer.", c.Limit(timeouts.Call).Round(time.Millisecond))
	}
	if err = asRefusal(c, err); err != nil && fail.ReasonOf(err) == "" {
		return a.outcome, err
	}
	if a.outcome.Dialog = c.Tab.State().OpenDialog(); a.outcome.Dialog == nil && (err == nil || c.Answers()) {
		late, _ := read.News(c.Overtime(timeouts.Report), a.resumed, a.resumed && !a.outcome.Pending)
		late.Edits = append(early.Edits, late.Edits...)
		a.add(c, early)
		a.add(c, late)
	}
	return a.verdict(c, err), nil
}

// awaitCondition returns the news that there was as it began to wait. Taking that gives a page which
// the caller has never read a state to compare with.
func awaitCondition(c tab.Call, params schema.WaitParams) (early read.Changes, err error) {
	for try := 0; err == nil; try++ {
		var met bool
		if met, err = tab.Read(c, func(main *tab.Frame) (bool, error) { return holds(c, main, params) }); err != nil || met != params.Gone {
			break
		}
		if try == 0 {
			early, _ = read.News(c, false, false)
		}
		err = timeouts.Pause(c.Ctx, 2*timeouts.Poll)
	}
	return early, err
}

// finishPending settles what the last action left pending, or else any load that is under way.
func (a *attempt) finishPending(c tab.Call) error {
	since := a.watch
	if pending := c.Tab.Carried.Pending; pending != nil {
		a.watch, a.resumed = *pending, true
	}
	err := a.settle(c)
	now := c.Tab.State()
	// A download or a popup may have begun in the action, but its page was told then.
	if a.watch.Before.Commits = since.Before.Commits; now.Dialog != nil {
		c.Tab.Carried.Suspended, err = &tab.Watch{Before: a.watch.Before, Frames: a.watch.Frames}, nil
	}
	if a.addEvents(c, now); err == nil {
		c.Tab.Carried.Pending = nil
		return nil
	}
	if c.Interruption() != nil {
		return err
	}
	a.outcome.Pending = true
	return fail.Refuse("timeout", "The page is still busy after %s. Wait again, or go on: some work never ends.", c.Limit(timeouts.Call).Round(time.Millisecond))
}

func holds(c tab.Call, main *tab.Frame, params schema.WaitParams) (bool, error) {
	switch {
	case params.Text != "":
		words, err := read.Words(c)
		return strings.Contains(runes.Fold(words), runes.Fold(c.Tab.Storage.Secrets.Hide(params.Text))), err
	case params.Target != nil:
		return locate.IsShown(c, *params.Target)
	case params.URL != "":
		got, err := main.Heading(c.Ctx)
		return wildcard.Holds(got.URL, params.URL), err
	case params.Script != "":
		return eval.Holds(c, main, params.Script)
	default:
		loaded, err := tab.Get(c.Ctx, main, pagewire.Resources)
		return loaded.PendingCount == 0 && !c.Tab.State().Loading, err
	}
}

// Checkpoint is page.checkpoint.
func Checkpoint(c tab.Call, params schema.CheckpointParams) (outcome schema.Outcome, err error) {
	if params.Download == "" {
		outcome, err = Wait(c, nil, schema.WaitParams{Text: params.Text, URL: params.URL, Target: params.Target})
		outcome.Meanwhile = outcome.Diff
	} else {
		outcome.Downloads = awaitDownloads(c, params.Download)
		outcome.Place, outcome.Download, err = c.Place(), c.Tab.State().Download, c.Unhurried().Ctx.Err()
		if outcome.OK = len(outcome.Downloads) > 0; outcome.OK {
			outcome.Download = new(outcome.Downloads[len(outcome.Downloads)-1])
		}
	}
	if outcome.Changed, outcome.Diff = false, ""; !outcome.OK {
		outcome.Reason, outcome.Message = "checkpoint_failed", fmt.Sprintf("The checkpoint %.200q does not hold.", params.Name)
	}
	return outcome, err
}

// awaitDownloads returns the files of that name, or none if none is saved in time.
func awaitDownloads(c tab.Call, name string) (files []schema.Download) {
	usual := timeouts.Call
	if c.Until(func(now tab.State) bool { return now.Download != nil }) == nil && c.Tab.State().IsDownloadingSince(tab.State{}) {
		usual = timeouts.Download
	}
	_ = c.Allowing(usual).Until(func(now tab.State) bool {
		files = now.SavedFiles(name)
		return len(files) > 0
	})
	return files
}
