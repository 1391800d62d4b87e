package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

func (a *attempt) note(message string) {
	a.outcome.Message = strings.TrimSpace(a.outcome.Message + " " + message)
}

// tell turns however a delivered input ended into an outcome or an error.
func (a *attempt) tell(c tab.Call, err error) (schema.Outcome, error) {
	switch cause := c.Interruption(); {
	case errors.Is(cause, fail.ErrDialog):
		c.Tab.Carried.Suspended, a.outcome.Pending = &a.watch, false
	case errors.Is(cause, fail.ErrClosed):
		a.outcome.Closed, a.outcome.Pending = true, false
	case cause != nil:
		return a.outcome, c.Unhurried().Ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		a.outcome.Pending = true
	case err != nil && fail.ReasonOf(err) == "" && !errors.Is(err, engine.ErrGone):
		return a.outcome, err
	}
	if failed := a.failedNavigation(c); failed != nil {
		return a.outcome, failed
	}
	now := c.Tab.State()
	a.addEvents(c, now)
	c.Tab.Carried.Pending, c.Tab.Carried.Told = nil, now.Main
	if c.Interruption() == nil {
		// A huge page takes longer to read, which the caller's own timeout may allow for.
		a.addChanges(c.Overtime(max(timeouts.Report, c.Limit(0)-c.Elapsed())), now)
	}
	if a.outcome.Pending {
		c.Tab.Carried.Pending = &a.watch
	}
	return a.verdict(c, err), nil
}

// tellUnsent is tell for an action that sent nothing.
func (a *attempt) tellUnsent(c tab.Call, err error) (schema.Outcome, error) {
	if err = asRefusal(c, err); err != nil && fail.ReasonOf(err) == "" {
		return a.outcome, err
	}
	for _, each := range a.watch.Frames {
		_, _ = tab.Get(c.Overtime(timeouts.Probe).Ctx, each, pagewire.Abandon)
	}
	a.outcome.Dialog = c.Tab.State().OpenDialog()
	// A refusal is often due to a change that the caller has not heard of.
	if reason := fail.ReasonOf(err); len(a.watch.Frames) == 0 && reason != "timeout" && reason != "dialog_open" && a.outcome.Dialog == nil {
		found, _ := read.News(c.Overtime(timeouts.Probe), false, false)
		a.meanwhile = found.Edits
	}
	return a.verdict(c, err), nil
}

// asRefusal turns the errors that left the page as it was into refusals.
func asRefusal(c tab.Call, err error) error {
	if errors.Is(err, engine.ErrGone) && c.Interruption() == nil {
		err = fail.Refuse("stale", "The page or frame was replaced before the action could be sent. Look at it again.")
	}
	if err != nil {
		err = c.Explain(err)
	}
	if err != nil && fail.Classify(err).Kind == schema.Timeout {
		err = fail.Refuse("timeout", "Nothing was sent, because %v.", err)
	}
	return err
}

func (a *attempt) verdict(c tab.Call, err error) schema.Outcome {
	outcome, before := a.outcome, a.watch.Before
	if outcome.Reason = fail.ReasonOf(err); a.heading != nil {
		outcome.Place = c.PlaceOf(*a.heading)
	} else {
		outcome.Place = c.Place()
	}
	outcome.Meanwhile = a.meanwhile.Write(read.ForMeanwhile, c.Tab.Storage.Secrets)
	read.KeepForBrief(c, a.caused, a.meanwhile)
	outcome.Downloads = append(outcome.Downloads, c.Tab.TakeDownloads(before)...)
	if outcome.OK = outcome.Reason == ""; !outcome.OK {
		outcome.Message = strings.TrimSpace(err.Error() + " " + outcome.Message)
	}
	if c.Delivered() && before.Main != nil && c.Tab.State().URL != before.URL && len(a.watch.Frames) > 0 {
		outcome.Changed = true
	}
	return outcome
}

// addEvents adds what the engine has told since the watch began.
func (a *attempt) addEvents(c tab.Call, now tab.State) {
	outcome, before := &a.outcome, a.watch.Before
	if now.Popup != before.Popup && now.Popup != nil {
		outcome.Opened = now.Popup.ID
	}
	if now.Download != before.Download {
		outcome.Download = now.Download
	}
	if address := a.application(now); address != "" {
		a.note("The page asked for another application, which was not opened: " + address)
	}
	if refused := now.PopupsRefused - before.PopupsRefused; refused > 0 {
		a.note(fmt.Sprintf("Too many browsers are open, so %d of the page's popups were closed. Remove those that you do not need.", refused))
	}
	if failed := a.loadError(c, now); failed != nil {
		outcome.Errors = append(outcome.Errors, failed.Error())
	}
	if now.Choosers > before.Choosers && now.ChooserRefused && !a.uploading {
		a.note("This opened a file chooser, which was dismissed. Use page.upload on the same target.")
	}
	if a.hasNavigated(now) {
		outcome.Status = now.Status
	}
	outcome.Dialog = now.OpenDialog()
	outcome.Changed = a.hasNavigated(now) || outcome.Closed || outcome.Dialog != nil || outcome.Opened != "" || outcome.Download != nil
}

// addChanges adds what the page says has changed, and ends the watch unless more may come.
func (a *attempt) addChanges(c tab.Call, now tab.State) {
	outcome := &a.outcome
	if outcome.Pending && !c.Answers() {
		a.note("The page is busy and does not answer, so what changed is not known.")
		return
	}
	scope := read.Scope{Frames: a.watch.Frames, Last: !outcome.Pending}
	if a.hasNavigated(now) {
		scope.Frames, scope.Whole = []*tab.Frame{c.Main()}, !a.load.noDiff
	}
	found, err := read.Effects(c, scope)
	switch {
	case errors.Is(err, engine.ErrUnsupported):
		a.note("The page cannot be read: " + err.Error() + ".")
	case err != nil:
		outcome.Pending = true
		a.note("The page could not be read afterwards, so what changed is not known.")
	default:
		a.add(c, found)
	}
}

func (a *attempt) add(c tab.Call, found read.Changes) {
	outcome := &a.outcome
	a.recorder.NoteEdits(found.Edits)
	a.heading = found.Heading
	a.meanwhile, outcome.Requests = append(a.meanwhile, found.Meanwhile...), append(outcome.Requests, found.Requests...)
	outcome.Changed = outcome.Changed || found.Changed
	outcome.Errors = append(outcome.Errors, found.Problems...)
	a.caused, outcome.Diff = found.Edits, found.Edits.Write(read.ForDiff, c.Tab.Storage.Secrets)
	for _, note := range slices.Compact(found.Notes) {
		a.note(note)
	}
}
