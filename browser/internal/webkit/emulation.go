package webkit

import (
	"context"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
)

// Emulate implements [engine.Emulator].
func (e *Engine) Emulate(ctx context.Context, wanted engine.Emulation) error {
	return e.withView(ctx, wanted.View, func(view *View) error {
		for _, needed := range wanted.Needs() {
			if !slices.Contains(view.native.Emulates(), needed) {
				return engine.Unsupported(needed)
			}
		}
		view.Emulation = wanted
		view.native.Emulate()
		return nil
	})
}

// RequestNews reports on a request.
func (v *View) RequestNews(news engine.Request) {
	news.At = time.Now().UnixMilli()
	v.emit(engine.Event{Kind: engine.RequestNews, Request: &news})
}
