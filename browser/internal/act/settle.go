package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

var errUnsettled = errors.New("the page is still busy")

// The kinds of work that only the host knows of.
const (
	awaitsFrame    pagewire.Awaited = "frame"
	awaitsHandover pagewire.Awaited = "handover"
)

// settle waits for what the action started: loads, requests, short timers, transitions, popups and
// downloads. It returns an error if any of that is still going on.
func (a *attempt) settle(c tab.Call) error {
	since, commits, judged := time.Now(), a.watch.Before.Commits, -1
	// Work that has just ended may have queued more, so it takes a quiet frame after a busy one.
	for wasBusy := false; ; {
		if err := c.Until(func(now tab.State) bool { return !now.Loading && (now.Main != nil || !a.hasNavigated(now)) }); err != nil {
			return err
		}
		if err := c.NextFrame(); err != nil {
			return err
		}
		now := c.Tab.State()
		busy, err := a.poll(c, now)
		if err != nil {
			return err
		}
		if now.Commits != commits || (busy.Awaits == pagewire.AwaitsDocument && a.hasNavigated(now)) {
			since, commits = time.Now(), now.Commits
		}
		// A document that has come since the wait above may have had no frame to ask yet.
		if after := c.Tab.State(); after.Loading || after.Commits != commits || (now.Main == nil && a.hasNavigated(now)) {
			continue
		}
		// Work that may come to nothing is waited for only while nothing else has come of the action.
		if busy.Awaits == pagewire.AwaitsLater && busy.Version != judged {
			if a.hasHadEffect(c, now) {
				busy.Awaits = ""
			} else {
				judged = busy.Version
			}
		}
		if busy.Awaits == "" && !wasBusy {
			return a.settleOutsidePage(c)
		}
		if wasBusy = busy.Awaits != ""; wasBusy && time.Since(since) > a.settleLimit(c, busy, now) {
			return errUnsettled
		}
	}
}

func (a *attempt) settleLimit(c tab.Call, busy pagewire.Busy, now tab.State) time.Duration {
	switch {
	case a.resumed:
		return c.Limit(timeouts.Call)
	case !a.hasNavigated(now):
		return c.Limit(timeouts.Settle)
	case busy.Awaits == pagewire.AwaitsResources && a.load.resources:
		return c.Limit(timeouts.Navigation)
	case busy.Blank:
		return timeouts.SettleBlank
	default:
		return timeouts.SettleLoaded
	}
}

func isIdle(busy pagewire.Busy) bool { return busy.Awaits == "" || busy.Awaits == pagewire.AwaitsLater }

// hasHadEffect reports whether the outcome would say changed, were the action to end now.
func (a *attempt) hasHadEffect(c tab.Call, now tab.State) bool {
	before := a.watch.Before
	if a.hasEffect = a.hasEffect || a.hasNavigated(now) || now.Popup != before.Popup || now.Download != before.Download; !a.hasEffect {
		found, err := read.Effects(c, read.Scope{Frames: a.watch.Frames, Peek: true})
		a.hasEffect = err == nil && found.Changed
	}
	return a.hasEffect
}

// poll asks the frames that the action may have set going: those it began with, and any new ones.
func (a *attempt) poll(c tab.Call, now tab.State) (busy pagewire.Busy, err error) {
	before := a.watch.Before
	// Frames are told that they are leaving, but not that the load failed or became a download.
	staying := now.Download != before.Download || (now.LoadsEnded > before.LoadsEnded && !a.hasNavigated(now))
	for _, each := range c.Tab.Frames() {
		if _, token := each.Parent(); token == "" || (each.Serial <= before.FramesMade && !slices.Contains(a.watch.Frames, each)) {
			continue
		}
		got, err := a.askWork(c, each, staying)
		if errors.Is(err, engine.ErrGone) {
			got.Awaits = awaitsHandover
		} else if err != nil {
			return busy, err
		}
		a.saving = max(a.saving, got.Saving)
		if busy.Version += got.Version; each.IsMain {
			busy.Awaits, busy.Blank = got.Awaits, got.Blank
		} else if got.Awaits == pagewire.AwaitsLater {
			busy.Awaits = cmp.Or(busy.Awaits, got.Awaits)
		} else if got.Awaits != "" && isIdle(busy) {
			busy.Awaits = awaitsFrame
		}
	}
	if isIdle(busy) && now.ScriptsLoading > 0 && (now.ScriptsLoading > before.ScriptsLoading || a.hasNavigated(now)) {
		busy.Awaits = pagewire.AwaitsRequest
	}
	return busy, nil
}

// askWork gives up when a related tab opens a dialog, which may stall this one.
func (a *attempt) askWork(c tab.Call, in *tab.Frame, staying bool) (pagewire.Busy, error) {
	for {
		ctx, cancel := context.WithTimeout(c.Ctx, timeouts.Probe)
		got, err := tab.Ask(ctx, in, pagewire.Work, pagewire.WorkParams{Resources: a.load.resources, Staying: staying})
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || c.Ctx.Err() != nil {
			return got, err
		}
		if held := c.HeldByRelative(); held != nil {
			a.note(held.Error())
			return got, held
		}
		if !in.IsMain && c.Answers() {
			return got, nil
		}
		if c.Elapsed() > c.Limit(timeouts.Call) && !a.hasNavigated(c.Tab.State()) {
			return got, errUnsettled
		}
	}
}

// settleOutsidePage waits for a popup's load, and for a download.
func (a *attempt) settleOutsidePage(c tab.Call) error {
	now := c.Tab.State()
	if now.Popup != nil && now.Popup != a.watch.Before.Popup {
		if err := a.settlePopup(c, now.Popup); err != nil {
			return err
		}
	}
	return a.settleDownload(c, now)
}

// settleDownload waits for a file that a link or a dropped load has promised. A download that is
// redirected to another origin fails, and goes on as a load, which may in turn become a download.
func (a *attempt) settleDownload(c tab.Call, quiet tab.State) error {
	before := a.watch.Before
	savesOrLoads := func(now tab.State) bool {
		return (now.Download != before.Download && now.Download.Error == "" && now.DownloadsSince(before) >= a.saving) || now.LoadsStarted > quiet.LoadsStarted
	}
	wasDropped := quiet.LoadsEnded > before.LoadsEnded && quiet.Failure != nil && quiet.Failure.Text == "" && a.application(quiet) == ""
	wasPromised := a.saving > 0 && quiet.LoadsEnded == before.LoadsEnded && quiet.Popup == before.Popup
	if wasDropped || wasPromised {
		_ = c.Within(timeouts.DownloadStart).Until(savesOrLoads)
	}
	if err := c.Until(func(now tab.State) bool { return !now.IsDownloadingSince(before) }); err != nil {
		return err
	}
	if !wasPromised {
		return nil
	}
	_ = c.Within(timeouts.Handover).Until(savesOrLoads)
	if after := c.Tab.State(); after.Loading || after.LoadsEnded > quiet.LoadsEnded {
		return a.settle(c)
	}
	return nil
}

func (a *attempt) settlePopup(c tab.Call, popup *tab.Tab) error {
	deadline, _ := c.Ctx.Deadline()
	result, err := popup.Enqueue(tab.Task{Timeout: max(time.Millisecond, time.Until(deadline)), Run: settleFirstLoad})(c.Unhurried().Ctx)
	outcome, _ := result.(schema.Outcome)
	a.outcome.Errors = append(a.outcome.Errors, outcome.Errors...)
	if popup.State().URL != "about:blank" {
		a.outcome.Downloads = outcome.Downloads
	}
	switch now := popup.State(); {
	case now.Download != nil && now.URL == "about:blank":
		// The link was a file, so its tab has nothing to show.
		c.Tab.RestorePopup(a.watch.Before.Popup)
		if !outcome.Pending {
			c.Tab.Set.Discard(popup, fail.ErrClosed)
		}
	case outcome.Closed || errors.Is(now.Ended, fail.ErrClosed):
		a.note("The new browser has closed itself again.")
	case outcome.Dialog != nil:
		a.note(c.Tab.DialogRefusal(popup).Error())
	}
	if outcome.Pending || (err != nil && popup.State().Ended == nil) {
		return errUnsettled
	}
	return nil
}

// settleFirstLoad runs on a new popup, all of whose life is the effect of its opener's action.
func settleFirstLoad(c tab.Call) (any, error) {
	c.SetDelivered(true)
	_ = c.Within(timeouts.Handover).Until(func(now tab.State) bool { return now.LoadsStarted > 0 })
	sinceBirth := &attempt{load: loadOptions{noDiff: true}}
	outcome, err := sinceBirth.finish(c, nil)
	if now := c.Tab.State(); err == nil && now.Main == nil && !now.Loading && now.Download == nil && now.Dialog == nil {
		// No script of ours runs in a popup until it has loaded something.
		_, err = Open(c, schema.OpenParams{URL: "about:blank"})
	}
	return outcome, err
}
