package act

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// loadOptions say how an attempt treats a new document.
type loadOptions struct {
	// asked says that the caller asked for a load, whose failure is then an error.
	asked bool
	// noDiff leaves the new page's outline out of the outcome.
	noDiff bool
	// resources makes the attempt wait for images, styles and the like.
	resources bool
}

// Back is page.back.
func Back(c tab.Call, recorder *record.Recorder, _ schema.Call) (schema.Outcome, error) {
	return travel(c, recorder, -1)
}

// Forward is page.forward.
func Forward(c tab.Call, recorder *record.Recorder, _ schema.Call) (schema.Outcome, error) {
	return travel(c, recorder, 1)
}

// Reload is page.reload.
func Reload(c tab.Call, recorder *record.Recorder, _ schema.Call) (schema.Outcome, error) {
	return travel(c, recorder, 0)
}

func travel(c tab.Call, recorder *record.Recorder, step int) (schema.Outcome, error) {
	a := newAttempt(c)
	a.recorder = recorder
	if step != 0 && a.watch.Before.Dialog != nil {
		return a.finish(c, c.Tab.DialogRefusal(c.Tab))
	}
	loading, err := revive(c)
	if err != nil {
		return a.finish(c, err)
	}
	if now := c.Tab.State(); step == 0 && now.Main == nil {
		// The view may be a new one, with no history.
		return a.finish(loading, a.loadURL(loading, now.URL))
	}
	return a.finish(loading, a.navigate(loading, step != 0, func(running *store.Host, view string) error {
		moved, err := running.Engine.Travel(loading.Ctx, engine.Trip{View: view, Step: step})
		if err == nil && !moved {
			c.SetDelivered(false)
			return fail.Refuse("no_history", "There is no page to go %s to.", map[int]string{-1: "back", 1: "forward"}[step])
		}
		return err
	}))
}

// revive readies a tab for a load, whatever state it is in: new, crashed, in a dialog or stuck. It
// returns the call for that load, as the time that an engine takes to start is not the page's.
func revive(c tab.Call) (tab.Call, error) {
	if err := c.Tab.Connect(c.Unhurried().Ctx); err != nil {
		return c, err
	}
	// Chrome never finishes a load if a dialog opens as that commits, so such a page counts as stuck.
	var nags bool
	if c.Tab.State().Dialog != nil {
		var err error
		if nags, err = c.DismissDialogs(); err != nil {
			return c, err
		}
	}
	c.Tab.EndLoad(c.Overtime(timeouts.Probe).Ctx)
	if running, _ := c.Tab.View(); (nags || (c.Main() != nil && !c.Answers())) && running.Driver.Can(engine.Killing) {
		if err := c.HeldByRelative(); err != nil {
			return c, err
		}
		if err := c.Tab.Kill(c.Ctx); err != nil {
			return c, err
		}
	}
	c.Tab.Carried.Suspended = nil
	return c.Restart(timeouts.Navigation), nil
}

func (a *attempt) loadURL(c tab.Call, address string) error {
	return a.navigate(c, strings.Contains(address, "#"), func(running *store.Host, view string) error {
		return running.Engine.Navigate(c.Ctx, engine.Navigation{View: view, URL: address})
	})
}

// navigate starts a load and waits until it is under way. One that may stay in the document is
// watched like any other action.
func (a *attempt) navigate(c tab.Call, mayStay bool, start func(running *store.Host, view string) error) error {
	a.load.asked, a.watch.Before = true, c.Tab.State()
	if mayStay = mayStay && a.watch.Before.Main != nil; mayStay {
		if err := a.beginWatch(c); err != nil && !errors.Is(err, engine.ErrGone) {
			return err
		}
	} else {
		c.Tab.Leave()
	}
	c.SetDelivered(true)
	if err := start(c.Tab.View()); err != nil {
		return err
	}
	before := a.watch.Before
	began := func(now tab.State) bool {
		return now.LoadsStarted > before.LoadsStarted || now.LoadsEnded > before.LoadsEnded
	}
	if !mayStay {
		return c.Until(began)
	}
	for giveUp := time.Now().Add(timeouts.SameDocument); time.Now().Before(giveUp); {
		if err := c.Within(timeouts.Poll).Until(began); !errors.Is(err, context.DeadlineExceeded) || c.Ctx.Err() != nil {
			return err
		}
		if got, err := before.Main.Heading(c.Ctx); err == nil && got.URL != before.URL {
			break
		}
	}
	return nil
}

// failedNavigation reports a load that the caller asked for and did not get.
func (a *attempt) failedNavigation(c tab.Call) error {
	now := c.Tab.State()
	if !a.load.asked || now.Dialog != nil {
		return nil
	}
	if a.outcome.Pending && a.load.noDiff && now.LoadsEnded == a.watch.Before.LoadsEnded && (now.Loading || now.Main == nil) {
		defer c.Tab.EndLoad(c.Overtime(timeouts.Probe).Ctx)
		return schema.Errorf(schema.Timeout, "the server sent no page in %s", c.Elapsed().Round(100*time.Millisecond))
	}
	return a.loadError(c, now)
}

var pageScheme = lazy.Regexp(`^(?i:https?|file|about|blob|data|javascript|filesystem):|^[^:]*$`)

// application returns the address of the latest load, if that was for another application.
func (a *attempt) application(now tab.State) string {
	if now.LoadsEnded == a.watch.Before.LoadsEnded || now.Failure == nil || pageScheme().MatchString(now.Failure.URL) {
		return ""
	}
	return runes.Shorten(now.Failure.URL, 200)
}

// loadError says why the latest load failed, or returns nil.
func (a *attempt) loadError(c tab.Call, now tab.State) error {
	if address := a.application(now); address != "" && a.load.asked && !a.hasNavigated(now) {
		return schema.Errorf(schema.Navigation, "the address leads to another application, which was not opened: %s", address)
	} else if address != "" || now.LoadsEnded == a.watch.Before.LoadsEnded || now.Failure == nil || now.Failure.Text == "" {
		return nil
	}
	address, _ := weburl.CutCredentials(now.Failure.URL)
	return schema.Errorf(schema.Navigation, "%s could not be loaded: %s", runes.Shorten(address, 200), c.Tab.Storage.Policy.ExplainLoad(address, now.Failure.Text))
}
