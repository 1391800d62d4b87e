package chrome

import (
	"context"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// onTaken follows the extension's news that Chrome has ended its hold on a tab which is still open.
func (v *view) onTaken() {
	const cause = "Chrome has taken the tab from webskiff's extension, as it does while another extension, such as a password manager, has a frame in it. " +
		"It comes back by itself once that frame has gone"
	v.emit(engine.Event{Kind: engine.Crashed, Text: cause})
	v.isTaken, v.loading, v.request = true, false, ""
	v.release()
	v.dropDocuments(func(*document) bool { return true })
	for id, each := range v.storage.browser.sessions {
		if each.view == v {
			delete(v.storage.browser.sessions, id)
			v.storage.browser.Fail(id, engine.ErrGone)
		}
	}
	go v.reattach()
}

func (v *view) reattach() {
	for isOver := false; !isOver; {
		_ = timeouts.Pause(context.Background(), timeouts.Reattach)
		var got struct {
			SessionID, URL string
			IsClosed       bool
		}
		if v.engine.locked(func() { isOver = v.closed || !v.storage.browser.isInUse }); isOver {
			return
		}
		if v.storage.browser.Call(context.Background(), "", "Relay.reattach", cdp.Params{"targetId": v.target}, &got) != nil {
			continue
		}
		v.engine.locked(func() {
			switch isOver, v.isTaken = true, false; {
			case got.IsClosed:
				v.onClosed()
			case v.closed:
				v.storage.browser.Start("", "Target.detachFromTarget", cdp.Params{"sessionId": got.SessionID})
			default:
				v.emit(engine.Event{Kind: engine.LoadCommitted, URL: got.URL})
				v.addSession(got.SessionID, true)
			}
		})
	}
}
