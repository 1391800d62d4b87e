// Package show lets a person see and use a tab, in a window or through the live view.
package show

import (
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Start is browser.show, up to any wait.
func Start(c tab.Call, params schema.ShowParams) (schema.Showing, error) {
	t := c.Tab
	running, _ := t.View()
	s, handsOver := sessionOf(t), params.Ask != "" || params.Wait
	// A window has no place for a request, and no Done.
	needsPage := params.Web || params.Port != 0 || handsOver || (s != nil && s.isTakenOver())
	if running.Driver.Can(engine.NativeWindow) && !needsPage {
		return showWindow(c)
	}
	if s == nil || (params.Port != 0 && params.Port != s.server.Port) {
		var err error
		if s, err = serve(t, params.Port); err != nil {
			return schema.Showing{}, err
		}
	}
	if handsOver {
		s.handOver(c, params.Ask)
	}
	return schema.Showing{Browser: t.ID, LiveURL: s.server.Address}, nil
}

func showWindow(c tab.Call) (schema.Showing, error) {
	t := c.Tab
	running, view := t.View()
	showing := schema.Showing{Browser: t.ID, Window: true}
	t.StopShowing()
	err := running.Engine.Show(c.Ctx, engine.Visibility{View: view, Visible: true})
	if err == nil {
		t.NoteShowing(showing, func() { store.Cleanup(running.Engine.Show, engine.Visibility{View: view}) })
	}
	return showing, err
}

func serve(t *tab.Tab, port int) (s *session, err error) {
	s = newSession(t)
	if s.server, err = live.Serve(s, port); err != nil {
		return nil, err
	}
	// Only now, so that a port that is taken does not end the view that a person is using.
	stop(t, "This view has moved to another address.")
	t.SetAudience(s)
	t.NoteShowing(schema.Showing{Browser: t.ID, LiveURL: s.server.Address}, func() {
		if t.Set.Running(t.ID) == nil {
			s.end("The browser was closed.")
		}
		// Otherwise the server is stopping. The browser may well come back, so that is a lost connection.
		s.end("")
	})
	return s, nil
}

// Stop is browser.hide. On a tab that came from a shown one, it ends the view that both are in.
func Stop(c tab.Call, _ schema.Call) (schema.Place, error) {
	if s := sessionOf(c.Tab); s != nil {
		stop(s.shown, "Handed back. You can close this page.")
	}
	c.Tab.StopShowing()
	return c.Place(), nil
}

func stop(t *tab.Tab, farewell string) {
	if s := sessionOf(t); s != nil && s.shown == t {
		s.end(farewell)
	}
	t.StopShowing()
}
