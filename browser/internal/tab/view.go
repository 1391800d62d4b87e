package tab

import (
	"context"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// View returns the engine that shows the tab, and its view there.
func (t *Tab) View() (*store.Host, string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.host, t.view.View
}

// Size returns the viewport's size.
func (t *Tab) Size() schema.Size {
	t.mu.Lock()
	defer t.mu.Unlock()
	return schema.Size{Width: t.view.Width, Height: t.view.Height}
}

// NoteSize records the size that the viewport has been given.
func (t *Tab) NoteSize(size schema.Size) {
	t.update(func() { t.view.Width, t.view.Height = size.Width, size.Height })
}

// Adopt makes Connect take over a tab of the user's, in place of making a view.
func (t *Tab) Adopt(id string) { t.update(func() { t.view.Adopt = id }) }

// Connect gives the tab a view, if it has none or its engine or its storage has gone.
func (t *Tab) Connect(ctx context.Context) error {
	running, err := t.Set.connect(ctx, t.Storage)
	if err != nil {
		return err
	}
	var view engine.ViewOptions
	var hasView bool
	t.update(func() {
		losses := running.Losses(t.Storage)
		if hasView = running == t.host && losses == t.losses; !hasView {
			t.view.View = t.ID
			t.host, t.losses, view = running, losses, t.view
		}
	})
	if hasView {
		return nil
	}
	running.Listen(view.View, t.handle)
	ctx, cancel := context.WithTimeout(ctx, timeouts.Start)
	defer cancel()
	if err = running.Engine.OpenView(ctx, view); err != nil {
		t.update(func() { t.host = nil })
		return err
	}
	return t.restoreConditions(ctx)
}

// CloseView closes the tab's view, if it has one.
func (t *Tab) CloseView() {
	if running, view := t.View(); running != nil {
		running.CloseView(view)
	}
}

// Kill ends the page's process. The crash that follows is wanted, and does not end the running call.
func (t *Tab) Kill(ctx context.Context) error {
	var interrupt context.CancelCauseFunc
	t.update(func() { interrupt, t.interrupt = t.interrupt, nil })
	defer t.update(func() { t.interrupt = interrupt })
	running, view := t.View()
	if err := running.Engine.Kill(ctx, engine.ViewRef{View: view}); err != nil {
		return err
	}
	return t.Until(ctx, hasCrashed)
}

// EndLoad gives up a load that keeps the page from being read, on an engine where one does.
func (t *Tab) EndLoad(ctx context.Context) {
	if now := t.State(); now.Loading && now.Main != nil {
		running, view := t.View()
		message, _ := pagewire.Heading.Encode(pagewire.None{})
		_, _ = running.Engine.Call(ctx, engine.Call{View: view, Frame: now.Main.ID, Message: message, EndsLoad: true})
	}
}

func hasCrashed(now State) bool { return now.Crashed != nil }

// Showing says how a person sees the tab, if one can.
func (t *Tab) Showing() (how schema.Showing, isShown bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.showing, t.hide != nil
}

// NoteShowing records that a person sees the tab, and how to end that.
func (t *Tab) NoteShowing(how schema.Showing, hide func()) {
	t.update(func() { t.showing, t.hide = how, hide })
}

// StopShowing hides the tab from whoever sees it.
func (t *Tab) StopShowing() {
	var hide func()
	if t.update(func() { hide, t.hide = t.hide, nil }); hide != nil {
		hide()
	}
}
