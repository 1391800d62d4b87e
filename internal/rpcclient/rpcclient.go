// Package rpcclient is the calling side of a JSON-RPC 2.0 connection, for webskiff's own wire and for the engines'.
package rpcclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/rpc/transport"
)

// CancelMethod cancels the call whose id is its parameter "id".
const CancelMethod = "$/cancelRequest"

// ErrDisconnected reports a call whose connection ended first. It may or may not have taken effect.
var ErrDisconnected = errors.New("the connection ended")

// Client is safe for concurrent use.
type Client struct {
	peer   *jsonrpc2.Conn
	lastID atomic.Uint64
}

// Notified takes the far side's notifications. It runs on the reading goroutine, which keeps them in
// order with the replies.
type Notified func(method string, params json.RawMessage)

// Handle implements [jsonrpc2.Handler].
func (n Notified) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if n != nil && request.Params != nil {
		n(request.Method, *request.Params)
	}
}

// NewPeer runs JSON-RPC on a connection. It logs nothing, as late replies to cancelled calls are expected.
func NewPeer(conn transport.Conn, handler jsonrpc2.Handler) *jsonrpc2.Conn {
	return jsonrpc2.NewConn(context.Background(), transport.Objects{Conn: conn}, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
}

// New takes over a connection. notified may be nil.
func New(conn transport.Conn, notified Notified) *Client {
	return &Client{peer: NewPeer(conn, notified)}
}

// Call waits for a result, and cancels the far side's call when ctx ends. Its error is the far side's
// [*jsonrpc2.Error], that of ctx, [transport.ErrTooLarge], a result of the wrong type, or [ErrDisconnected].
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	id := c.lastID.Add(1)
	err := c.peer.Call(ctx, method, params, result, jsonrpc2.PickID(jsonrpc2.ID{Num: id}))
	_, isAnswer := errors.AsType[*jsonrpc2.Error](err)
	_, isMalformed := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil, isAnswer, isMalformed, errors.Is(err, transport.ErrTooLarge):
		return err
	case ctx.Err() != nil:
		_ = c.peer.Notify(context.Background(), CancelMethod, map[string]uint64{"id": id})
		return ctx.Err()
	}
	c.Close()
	return ErrDisconnected
}

// Done is closed once the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.peer.DisconnectNotify() }

// Close ends the connection, and reports whether it was still open.
func (c *Client) Close() bool { return !errors.Is(c.peer.Close(), jsonrpc2.ErrClosed) }
