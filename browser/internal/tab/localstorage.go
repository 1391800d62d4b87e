package tab

import (
	"context"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
)

// ChangeLocalStorage sets and removes items of the frame's origin.
func (f *Frame) ChangeLocalStorage(ctx context.Context, changes store.Changes) error {
	items, removed := changes.Split()
	return Do(ctx, f, pagewire.WriteStorage, pagewire.WriteStorageParams{Items: items, Removed: removed})
}

// siteOrigin is the origin of a web page that can be asked now, or else empty.
func (s State) siteOrigin() string {
	if origin := weburl.Origin(s.URL); s.Main != nil && s.Dialog == nil && !s.Loading && strings.HasPrefix(origin, "http") {
		return origin
	}
	return ""
}

// HandOverLocalStorage passes on what the page has changed in a copy.
func (t *Tab) HandOverLocalStorage() {
	now := t.State()
	if origin := now.siteOrigin(); origin != "" && !t.Storage.IsKeeper() {
		ctx, cancel := context.WithTimeout(context.Background(), timeouts.Probe)
		defer cancel()
		if items, err := Get(ctx, now.Main, pagewire.ReadStorage); err == nil && t.State().Commits == now.Commits {
			t.Storage.Hand(origin, items)
		}
	}
}

// takeLocalStorage gives the keeper's page those changes, so that they overwrite nothing newer later on.
func (t *Tab) takeLocalStorage(ctx context.Context) {
	now := t.State()
	if origin := now.siteOrigin(); origin != "" && t.Storage.IsKeeper() {
		ctx, cancel := context.WithTimeout(ctx, timeouts.Probe)
		defer cancel()
		if owed, taken := t.Storage.Owed(origin, nil); len(owed) > 0 && now.Main.ChangeLocalStorage(ctx, owed) == nil {
			taken()
		}
	}
}
