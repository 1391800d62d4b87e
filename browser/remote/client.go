package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/rpcclient"
	"github.com/webskiff/webskiff/rpc/transport"
)

// link is a connection to an engine, with whatever keeps its far side alive.
type link struct {
	conn transport.Conn
	// end releases the far side once conn is closed, and says how it ended.
	end func() string
	// failed, which may be nil, says after end that the far side reported a failure as it left.
	failed func() bool
}

type client struct {
	peer   *rpcclient.Client
	end    func() string
	failed func() bool
	closed atomic.Bool
}

func newClient(far link, emit func(engine.Event)) *client {
	c := &client{end: sync.OnceValue(far.end), failed: far.failed}
	c.peer = rpcclient.New(far.conn, func(method string, params json.RawMessage) {
		var event engine.Event
		if method == "event" && json.Unmarshal(params, &event) == nil {
			emit(event)
		}
	})
	go func() {
		<-c.peer.Done()
		if how := c.end(); !c.closed.Load() {
			emit(engine.Event{Kind: engine.Exited, Text: how})
		}
	}()
	return c
}

// start runs the engine at the far end of a link.
func start(ctx context.Context, far link, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
	c := newClient(far, emit)
	if err := c.call(ctx, "start", config, nil); err != nil {
		_ = c.Close()
		if errors.Is(err, engine.ErrCrashed) {
			return nil, fmt.Errorf("%w: %s", engine.ErrUnavailable, c.end())
		}
		return nil, err
	}
	return c, nil
}

func (c *client) call(ctx context.Context, method string, params, result any) error {
	err := c.peer.Call(ctx, method, params, result)
	if sent, isAnswer := errors.AsType[*jsonrpc2.Error](err); isAnswer {
		return wireError{sent}
	} else if errors.Is(err, rpcclient.ErrDisconnected) {
		return fmt.Errorf("%w: %s", engine.ErrCrashed, c.end())
	}
	return err
}

func ask[R any](ctx context.Context, c *client, method string, params any) (result R, err error) {
	err = c.call(ctx, method, params, &result)
	return result, err
}

func (c *client) Close() error {
	c.closed.Store(true)
	wasRunning := c.peer.Close()
	if how := c.end(); wasRunning && c.failed != nil && c.failed() {
		return errors.New(how)
	}
	return nil
}

func (c *client) OpenStorage(ctx context.Context, p engine.StorageOptions) error {
	return c.call(ctx, "openStorage", p, nil)
}

func (c *client) CloseStorage(ctx context.Context, p engine.StorageRef) error {
	return c.call(ctx, "closeStorage", p, nil)
}

func (c *client) Cookies(ctx context.Context, p engine.StorageRef) ([]engine.Cookie, error) {
	return ask[[]engine.Cookie](ctx, c, "cookies", p)
}

func (c *client) SetCookies(ctx context.Context, p engine.CookieChange) error {
	return c.call(ctx, "setCookies", p, nil)
}

func (c *client) Tabs(ctx context.Context, p engine.StorageRef) ([]engine.Tab, error) {
	return ask[[]engine.Tab](ctx, c, "tabs", p)
}

func (c *client) OpenView(ctx context.Context, p engine.ViewOptions) error {
	return c.call(ctx, "openView", p, nil)
}

func (c *client) CloseView(ctx context.Context, p engine.ViewRef) error {
	return c.call(ctx, "closeView", p, nil)
}

func (c *client) Resize(ctx context.Context, p engine.Size) error {
	return c.call(ctx, "resize", p, nil)
}

func (c *client) Show(ctx context.Context, p engine.Visibility) error {
	return c.call(ctx, "show", p, nil)
}

func (c *client) Kill(ctx context.Context, p engine.ViewRef) error {
	return c.call(ctx, "kill", p, nil)
}

func (c *client) Navigate(ctx context.Context, p engine.Navigation) error {
	return c.call(ctx, "navigate", p, nil)
}

func (c *client) Travel(ctx context.Context, p engine.Trip) (bool, error) {
	return ask[bool](ctx, c, "travel", p)
}

func (c *client) Call(ctx context.Context, p engine.Call) (string, error) {
	return ask[string](ctx, c, "call", p)
}

func (c *client) Evaluate(ctx context.Context, p engine.Evaluation) (string, error) {
	return ask[string](ctx, c, "evaluate", p)
}

func (c *client) Mouse(ctx context.Context, p engine.MouseEvent) error {
	return c.call(ctx, "mouse", p, nil)
}

func (c *client) Wheel(ctx context.Context, p engine.WheelEvent) error {
	return c.call(ctx, "wheel", p, nil)
}

func (c *client) Key(ctx context.Context, p engine.KeyEvent) error {
	return c.call(ctx, "key", p, nil)
}

func (c *client) InsertText(ctx context.Context, p engine.Insertion) error {
	return c.call(ctx, "insertText", p, nil)
}

func (c *client) Capture(ctx context.Context, p engine.Capture) ([]byte, error) {
	return ask[[]byte](ctx, c, "capture", p)
}

func (c *client) PrintPDF(ctx context.Context, p engine.ViewRef) ([]byte, error) {
	return ask[[]byte](ctx, c, "printPdf", p)
}

func (c *client) Answer(ctx context.Context, p engine.Answer) error {
	return c.call(ctx, "answer", p, nil)
}
