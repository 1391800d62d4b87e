package remote

import (
	"context"

	"github.com/webskiff/webskiff/browser/engine"
)

func init() {
	handlers["emulate"] = command(func(running engine.Engine, ctx context.Context, p engine.Emulation) error {
		return engine.Emulate(ctx, running, p)
	})
}

func (c *client) Emulate(ctx context.Context, p engine.Emulation) error {
	return c.call(ctx, "emulate", p, nil)
}

func (l *locking) Emulate(ctx context.Context, p engine.Emulation) error {
	return engine.Emulate(ctx, l.Engine, p)
}

func (d *distant) Emulate(ctx context.Context, p engine.Emulation) error {
	return engine.Emulate(ctx, d.Engine, p)
}

func (c confined) Emulate(ctx context.Context, p engine.Emulation) error {
	return engine.Emulate(ctx, c.Engine, p)
}
