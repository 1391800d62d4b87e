package act

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/internal/eval"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

// Wait is page.wait. It causes nothing, so its diff holds all that changed meanwhile.
func Wait(c tab.Call, params schema.WaitParams) (schema.Outcome, error) {
	var baseline read.Baseline
	err := c.Ready()
	for try := 0; err == nil; try++ {
		var met bool
		if met, err = tab.Read(c, func(main *tab.Frame) (bool, error) { return holds(c, main, params) }); err != nil || met != params.Gone {
			break
		}
		if try == 0 {
			baseline = read.NewBaseline(c)
		}
		err = timeouts.Pause(c.Ctx, 2*timeouts.Poll)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fail.Refuse("timeout", "The condition did not hold within %s. Look at the page, or wait longer.", c.Limit(timeouts.Call).Round(time.Millisecond))
	}
	a := newAttempt(c)
	if err == nil {
		found := baseline.Since(c.Overtime(timeouts.Report))
		a.outcome.Changed, a.outcome.Diff = found.Changed, found.Diff(&c.Tab.Storage.Secrets)
	}
	return a.tellUnsent(c, err)
}

func holds(c tab.Call, main *tab.Frame, params schema.WaitParams) (bool, error) {
	switch {
	case params.Text != "":
		words, err := read.Words(c)
		return strings.Contains(runes.Fold(words), runes.Fold(params.Text)), err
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
		outcome, err = Wait(c, schema.WaitParams{Text: params.Text, URL: params.URL, Target: params.Target})
	} else {
		outcome.OK = awaitDownload(c, params.Download)
		outcome.Place, outcome.Download, err = c.Place(), c.Tab.State().Download, c.Unhurried().Ctx.Err()
	}
	if outcome.Changed, outcome.Diff = false, ""; !outcome.OK {
		outcome.Reason, outcome.Message = "checkpoint_failed", fmt.Sprintf("The checkpoint %.200q does not hold.", params.Name)
	}
	return outcome, err
}

// awaitDownload reports whether a file of that name is saved in time.
func awaitDownload(c tab.Call, name string) bool {
	usual := timeouts.Call
	if c.Until(func(now tab.State) bool { return now.Download != nil }) == nil && c.Tab.State().Downloading {
		usual = timeouts.Download
	}
	return c.Allowing(usual).Until(func(now tab.State) bool {
		return now.Download != nil && now.Download.Path != "" && wildcard.Holds(filepath.Base(now.Download.Path), name)
	}) == nil
}
