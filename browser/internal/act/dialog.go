package act

import (
	"github.com/webskiff/webskiff/browser/internal/brief"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// AnswerDialog is page.dialog. It goes on with the action that the dialog interrupted, so that the
// outcome holds what that action did in the end.
func AnswerDialog(c tab.Call, recorder *record.Recorder, params schema.DialogParams) (schema.Outcome, error) {
	a := newAttempt(c)
	a.recorder = recorder
	dialog, popup := a.watch.Before.Dialog, a.watch.Before.Popup
	if interrupted := c.Tab.Carried.Suspended; interrupted != nil && dialog != nil {
		a.watch = *interrupted
		a.watch.Before.Popup = popup
	}
	c.Tab.Carried.Suspended = nil
	c.SetDelivered(dialog != nil)
	err := c.Tab.AnswerDialog(c.Ctx, params.Accept, params.Text)
	if err == nil {
		err = releaseMouse(c)
	}
	if err == nil && dialog != nil && dialog.Type == "beforeunload" && params.Accept {
		_ = c.Within(timeouts.Handover).Until(func(now tab.State) bool { return now.LoadsStarted > a.watch.Before.LoadsStarted })
	}
	outcome, err := a.finish(c, err)
	outcome.Changed = outcome.Changed || outcome.OK
	return outcome, err
}

// NoDialog is the outcome of page.dialog on a tab that has none. It asks the page nothing.
func NoDialog(t *tab.Tab) schema.Outcome {
	info := t.Info()
	place := schema.Place{Browser: info.Browser, Title: info.Title, URL: info.URL}
	outcome := schema.Outcome{Place: place, Reason: fail.ReasonOf(tab.ErrNoDialog), Message: tab.ErrNoDialog.Error()}
	if t.IsBrief() {
		outcome.Brief = brief.Refusal(outcome)
	}
	return outcome
}
