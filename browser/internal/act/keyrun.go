package act

import (
	"errors"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

const (
	// steadyAfter is how many keys go one by one first. Fields that pass the focus on, or that send
	// themselves when full, are shorter.
	steadyAfter = 24
	maxRun      = 100
)

// nextRun returns the start of the text that may be sent without asking the page before each key.
func (t *typist) nextRun(c tab.Call, field locate.Focus, steady int, rest []rune) []rune {
	running, _ := c.Tab.View()
	isPaced := t.pace != nil && max(t.pace.DelayMinMs, t.pace.DelayMaxMs) > 0
	if steady < steadyAfter || isPaced || t.target.Facts.Password || !field.Facts.Guards || !running.Driver.Can(engine.KeyRuns) {
		return nil
	}
	rest = rest[:min(maxRun, len(rest))]
	for i, char := range rest {
		// A line break may send a form, and has no character key.
		if _, ok := keys.Lookup(string(char)); !ok {
			return rest[:i]
		}
	}
	return rest
}

// sendRun has the page itself guard the focus, and returns how many keys reached the field. The page
// never hears the rest, so they can be sent again.
func (t *typist) sendRun(c tab.Call, in *tab.Frame, run []rune) (taken int, err error) {
	guarded := []*tab.Frame{in}
	for _, each := range t.watched {
		if each != in {
			guarded = append(guarded, each)
		}
	}
	matters := func(each *tab.Frame, err error) bool {
		return err != nil && (each == in || !errors.Is(err, engine.ErrGone))
	}
	for _, each := range guarded {
		if err := tab.Do(c.Ctx, each, pagewire.GuardKeys, pagewire.GuardKeysParams{Own: each == in}); matters(each, err) {
			return 0, err
		}
	}
	running, view := c.Tab.View()
	events := engine.KeyRun{View: view}
	for _, char := range run {
		key, _ := keys.Lookup(string(char))
		events.Events = append(events.Events, keys.Chord{Key: key}.Events(view)...)
	}
	if err := engine.RunKeys(c.Ctx, running.Engine, events); err != nil {
		return 0, err
	}
	for _, each := range guarded {
		count, err := tab.Get(c.Ctx, each, pagewire.KeysTaken)
		if matters(each, err) {
			return taken, err
		}
		taken += count
	}
	return min(taken, len(run)), nil
}
