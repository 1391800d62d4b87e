package tab

import (
	"github.com/webskiff/webskiff/browser/internal/store"
)

const (
	// MaxPopups is the most that one page and its popups keep open.
	MaxPopups = 24
	// reserved is how many places no popup takes, so that a caller can always open a browser.
	reserved = 8
)

func (t *Tab) adoptPopup(from *store.Host, view string) {
	t.mu.Lock()
	options, login := t.view, t.login
	t.mu.Unlock()
	options.View = view
	popup := t.Set.newTab(store.NewID(), t.Storage, options)
	popup.opener, popup.Journal, popup.host, popup.login = t, t.Journal, from, login
	popup.viewing.source, popup.losses = t, from.Losses(t.Storage)
	popup.NoteUse()
	popup.isBrief = t.IsBrief()
	if len(t.relatives()) < MaxPopups && t.Set.open.Load() < Max-reserved && t.Storage.AddUser() {
		popup.around = t.around
		if t.Set.add(popup) == nil {
			from.Listen(view, popup.handle)
			t.update(func() { t.state.Popup = popup })
			return
		}
		go t.Set.Store.Release(t.Storage)
	}
	t.update(func() { t.state.PopupsRefused++ })
	go from.CloseView(view)
}

// RestorePopup records that the newest popup was only a download, and puts back the one before it.
func (t *Tab) RestorePopup(earlier *Tab) { t.update(func() { t.state.Popup = earlier }) }
