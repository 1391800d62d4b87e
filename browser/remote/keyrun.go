package remote

import (
	"context"

	"github.com/webskiff/webskiff/browser/engine"
)

func init() {
	handlers["keys"] = command(func(running engine.Engine, ctx context.Context, p engine.KeyRun) error {
		return engine.RunKeys(ctx, running, p)
	})
}

func (c *client) Keys(ctx context.Context, p engine.KeyRun) error {
	return c.call(ctx, "keys", p, nil)
}

func (l *locking) Keys(ctx context.Context, p engine.KeyRun) error {
	return engine.RunKeys(ctx, l.Engine, p)
}

func (d *distant) Keys(ctx context.Context, p engine.KeyRun) error {
	return engine.RunKeys(ctx, d.Engine, p)
}

func (c confined) Keys(ctx context.Context, p engine.KeyRun) error {
	return engine.RunKeys(ctx, c.Engine, p)
}
