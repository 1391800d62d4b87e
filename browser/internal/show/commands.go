package show

import (
	"context"
	"errors"
	"fmt"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// The bounds of a size, which are those of browser.resize.
const minSide, maxSide = 100, 8000

// command does what the viewer's own buttons ask.
func (s *session) command(ctx context.Context, t *tab.Tab, input live.Input) error {
	ctx, cancel := context.WithTimeout(ctx, timeouts.Start)
	defer cancel()
	switch input.Kind {
	case "take":
		s.takeOver()
	case "done":
		s.handBack(ctx)
	case "front":
		s.locked(func() { s.front = t })
	case "close":
		if t != s.shown {
			t.Set.Discard(t, fail.ErrRemoved)
		}
	case "fit":
		return s.fit(ctx, t, schema.Size{Width: int(input.X), Height: int(input.Y)})
	case "open":
		return s.open(ctx, t, input.Text)
	case "travel":
		return s.travel(ctx, t, input.Step)
	default:
		return fail.Invalid("there is no input of the kind %.40q", input.Kind)
	}
	return nil
}

// fit gives the page the size of the person's screen, or with none its own again. The tab is not told,
// so that it is never saved with that size.
func (s *session) fit(ctx context.Context, t *tab.Tab, size schema.Size) error {
	fits := size.Width > 0
	if size.Width, size.Height = min(max(size.Width, minSide), maxSide), min(max(size.Height, minSide), maxSide); !fits {
		size = t.Size()
	}
	err := resize(ctx, t, size)
	s.locked(func() { s.fitted[t] = fits && err == nil })
	return err
}

func resize(ctx context.Context, t *tab.Tab, size schema.Size) error {
	running, view := t.View()
	return running.Engine.Resize(ctx, engine.Size{View: view, Width: size.Width, Height: size.Height})
}

func (s *session) open(ctx context.Context, t *tab.Tab, typed string) error {
	if !weburl.IsWeb(typed) {
		return fail.Invalid("That is not a web address.")
	}
	address, _ := weburl.Resolve(typed)
	if origin := weburl.Origin(address); origin != "" && !t.Storage.Policy.AllowsPage(origin) {
		return fail.Invalid("%s is not among the origins that this browser may reach.", origin)
	}
	if err := s.revive(ctx, t); err != nil {
		return err
	}
	before := t.State()
	running, view := t.View()
	if err := running.Engine.Navigate(ctx, engine.Navigation{View: view, URL: address}); err != nil {
		return err
	}
	go s.tellIfDropped(t, before, address)
	return nil
}

// tellIfDropped speaks of a load that ends with no page, no file and no error.
func (s *session) tellIfDropped(t *tab.Tab, before tab.State, address string) {
	loading, cancel := context.WithTimeout(context.Background(), timeouts.Navigation)
	defer cancel()
	if t.Until(loading, func(now tab.State) bool { return now.LoadsEnded > before.LoadsEnded }) != nil {
		return
	}
	ended := t.State()
	isBlank := ended.URL == "about:blank" && weburl.Origin(address) != ""
	if isSilent := ended.Failure != nil && ended.Failure.Text == ""; !isSilent && (ended.Failure != nil || !isBlank) {
		return
	}
	saving, cancel := context.WithTimeout(loading, timeouts.DownloadStart)
	defer cancel()
	if t.Until(saving, func(now tab.State) bool {
		return now.Download != before.Download || now.LoadsStarted > ended.LoadsStarted
	}) != nil {
		s.Notify(runes.Shorten(address, maxTitle) + " gave no page: the answer was empty, a proxy refused it, or browsers block its port.")
	}
}

func (s *session) travel(ctx context.Context, t *tab.Tab, step int) error {
	if err := s.revive(ctx, t); err != nil {
		return err
	}
	running, view := t.View()
	if now := t.State(); step == 0 && now.Failure != nil && now.Failure.Text != "" && weburl.IsWeb(now.Failure.URL) {
		return running.Engine.Navigate(ctx, engine.Navigation{View: view, URL: now.Failure.URL})
	} else if step == 0 && now.Main == nil {
		// The view may be a new one, with no history.
		return running.Engine.Navigate(ctx, engine.Navigation{View: view, URL: now.URL})
	}
	moved, err := running.Engine.Travel(ctx, engine.Trip{View: view, Step: step})
	if err == nil && !moved {
		return fail.Invalid("There is no page to go %s to.", map[int]string{-1: "back", 1: "forward"}[step])
	}
	return err
}

// revive readies a tab for a load, whether it has crashed, is in a dialog or is stuck in a script.
func (s *session) revive(ctx context.Context, t *tab.Tab) error {
	s.locked(func() { s.attends = true })
	if err := t.Connect(ctx); err != nil {
		return err
	}
	if t.State().Dialog != nil {
		return t.AnswerDialog(ctx, false, nil)
	}
	probe, cancel := context.WithTimeout(ctx, timeouts.ViewerPatience)
	defer cancel()
	// A page that waits for the next one, or for a relative's dialog, is not stuck.
	if now := t.State(); !now.Loading && len(s.dialogs()) == 0 && t.Storage.Choice.Driver.Can(engine.Killing) {
		if _, err := now.Main.Heading(probe); errors.Is(err, context.DeadlineExceeded) {
			return t.Kill(ctx)
		}
	}
	return nil
}

// troubleOf says why a tab does not show the page that it should.
func troubleOf(t *tab.Tab, now tab.State) string {
	switch {
	case now.Loading || now.Challenge != nil:
	case now.Crashed != nil:
		return "The page has crashed. Reload it."
	case now.Failure != nil && now.Failure.Text != "":
		address, _ := weburl.CutCredentials(now.Failure.URL)
		return fmt.Sprintf("%s could not be loaded: %s", runes.Shorten(address, maxTitle), t.Storage.Policy.ExplainLoad(address, now.Failure.Text))
	}
	return ""
}
