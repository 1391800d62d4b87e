// Package show lets a person see and use a tab, in a window or through the live view.
package show

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// Start is browser.show.
func Start(c tab.Call, params schema.ShowParams) (schema.Showing, error) {
	t := c.Tab
	running, view := t.View()
	showing := schema.Showing{Browser: t.ID, Window: running.Driver.Can(engine.NativeWindow) && !params.Web && params.Port == 0}
	current, isShown := t.Showing()
	isServed := isShown && !showing.Window && !current.Window
	if isServed && (params.Port == 0 || strings.Contains(current.LiveURL, fmt.Sprintf(":%d/", params.Port))) {
		return current, nil
	}
	hide := func() { store.Cleanup(running.Engine.Show, engine.Visibility{View: view}) }
	var err error
	if showing.Window {
		t.StopShowing()
		err = running.Engine.Show(c.Ctx, engine.Visibility{View: view, Visible: true})
	} else if showing.LiveURL, hide, err = live.Serve(screen{t}, params.Port); err == nil {
		// Only now, so that a port that is taken does not end the view that a person is using.
		t.StopShowing()
	}
	if err == nil {
		t.NoteShowing(showing, hide)
	}
	return showing, err
}

// Stop is browser.hide.
func Stop(c tab.Call, _ schema.Call) (schema.Place, error) {
	c.Tab.StopShowing()
	return c.Place(), nil
}

// screen is a tab as a person uses it. A person's input does not queue behind a caller's calls, one
// of which may well be waiting for that person to log in.
type screen struct{ shown *tab.Tab }

// front is the newest popup that is still open, as logins often happen in one.
func (s screen) front() *tab.Tab {
	front := s.shown
	for popup := front.State().Popup; popup != nil && popup.State().Ended == nil; popup = front.State().Popup {
		front = popup
	}
	return front
}

func (s screen) Look(ctx context.Context) (live.Status, []byte) {
	t := s.front()
	now := t.State()
	status := live.Status{URL: now.URL, Dialog: now.OpenDialog(), Popup: t != s.shown}
	if now.Crashed != nil {
		status.Trouble = "The page has crashed. Reload it."
	}
	if now.Main == nil || now.Dialog != nil {
		return status, nil
	}
	now = t.CatchUp(ctx)
	if status.Title, status.URL = now.Title, now.URL; status.URL != t.SavedURL() {
		t.Keep()
	}
	running, view := t.View()
	picture, _ := running.Engine.Capture(ctx, engine.Capture{View: view})
	return status, picture
}

func (s screen) Obey(ctx context.Context, input live.Input) error {
	t := s.front()
	running, view := t.View()
	switch input.Kind {
	case "mouse":
		input.Mouse.View = view
		return running.Engine.Mouse(ctx, input.Mouse)
	case "wheel":
		input.Wheel.View = view
		return running.Engine.Wheel(ctx, input.Wheel)
	case "text":
		return running.Engine.InsertText(ctx, engine.Insertion{View: view, Text: input.Text})
	case "key":
		chord, err := keys.ParseChord(input.Text)
		if err != nil {
			return nil //nolint:nilerr // Caps Lock and its kind mean nothing to a page
		}
		for _, event := range chord.Events(view) {
			err = errors.Join(err, running.Engine.Key(ctx, event))
		}
		return err
	case "dialog":
		return t.AnswerDialog(ctx, input.Accept, &input.Text)
	case "travel":
		_, err := running.Engine.Travel(ctx, engine.Trip{View: view, Step: input.Step})
		return err
	case "close":
		if t != s.shown {
			t.Set.Discard(t, fail.ErrRemoved)
		}
		return nil
	case "open":
		if !weburl.IsWeb(input.Text) {
			return fail.Invalid("That is not a web address.")
		}
		address, _ := weburl.Resolve(input.Text)
		return running.Engine.Navigate(ctx, engine.Navigation{View: view, URL: address})
	}
	return fail.Invalid("there is no input of the kind %.40q", input.Kind)
}
