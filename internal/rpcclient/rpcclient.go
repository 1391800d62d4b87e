// Package rpcclient is the calling side of a JSON-RPC 2.0 connection, for webskiff's own wire and for the engines'.
package rpcclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/rpc/transport"
)

// CancelMethod cancels the call whose id is its parameter "id".
const CancelMethod = "$/cancelRequest"

// ErrDisconnected reports a call whose connection ended first. It may or may not have taken effect.
var ErrDisconnected = errors.New("the connection ended")

// Client is safe for concurrent use.
type Client struct {
	peer   *Peer
	lastID atomic.Uint64
	// waiting has a channel for each call's reply, by its id. That is a float, as some languages write 1 as 1.0.
	waiting sync.Map
}

// Notified takes the far side's notifications. It runs on the reading goroutine, which keeps them in
// order with the replies.
type Notified func(method string, params json.RawMessage)

// New takes over a connection. notified may be nil.
func New(conn transport.Conn, notified Notified) *Client {
	c := &Client{peer: NewPeer(conn)}
	go c.peer.Listen(func(message Message) {
		if message.Method == "" {
			// The reply to a cancelled call finds nobody waiting.
			var id float64
			_ = json.Unmarshal(message.ID, &id)
			if replies, ok := c.waiting.LoadAndDelete(id); ok {
				replies.(chan Message) <- message
			}
		} else if notified != nil && message.Params != nil {
			notified(message.Method, message.Params)
		}
	})
	return c
}

// Call waits for a result, and cancels the far side's call when ctx ends. Its error is the far side's
// jsonrpc2.Error, that of ctx, [transport.ErrTooLarge], a result of the wrong type, or [ErrDisconnected].
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	id, replies := c.lastID.Add(1), make(chan Message, 1)
	c.waiting.Store(float64(id), replies)
	defer c.waiting.Delete(float64(id))
	if err := c.peer.send(outgoing{ID: id, Method: method, Params: params}); errors.Is(err, transport.ErrTooLarge) {
		return err
	} else if err != nil {
		c.Close()
	}
	select {
	case reply := <-replies:
		return reply.into(result)
	case <-ctx.Done():
		_ = c.peer.Notify(CancelMethod, map[string]uint64{"id": id})
		return ctx.Err()
	case <-c.peer.Done():
	}
	// The far side may have answered as it left.
	if len(replies) > 0 {
		return (<-replies).into(result)
	}
	return cmp.Or(ctx.Err(), ErrDisconnected)
}

func (m Message) into(result any) error {
	if m.Error != nil {
		return m.Error
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(m.Result, result)
}

// Done is closed once the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.peer.Done() }

// Close ends the connection, and reports whether it was still open.
func (c *Client) Close() bool { return c.peer.Close() }
