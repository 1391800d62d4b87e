package rpc

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/internal/rpcclient"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// Client calls a server. It is a [schema.Caller], and is safe for concurrent use.
type Client struct{ wire *rpcclient.Client }

// NewClient takes over a connection. notify, unless nil, gets the server's notifications in order.
func NewClient(conn transport.Conn, notify func(method string, params json.RawMessage)) *Client {
	return &Client{rpcclient.New(conn, notify)}
}

// Call implements [schema.Caller]. When ctx ends, the server's call is cancelled.
func (c *Client) Call(ctx context.Context, method *schema.Method, params json.RawMessage) (result json.RawMessage, err error) {
	err = c.wire.Call(ctx, method.Name, params, &result)
	sent, isAnswer := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil:
		return result, nil
	case isAnswer:
		failure := &schema.Error{Kind: schema.Internal, Message: sent.Message}
		if sent.Data != nil {
			_ = json.Unmarshal(*sent.Data, failure)
		}
		return nil, failure
	case ctx.Err() != nil:
		return nil, schema.Errorf(schema.Cancelled, "the call was cancelled")
	case errors.Is(err, transport.ErrTooLarge):
		return nil, schema.Errorf(schema.TooLarge, "%v", err)
	}
	return nil, &schema.Error{Kind: schema.Crashed, Delivered: true, Message: "the server ended before it answered, so the call may or may not have taken effect"}
}

// Done is closed once the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.wire.Done() }

// Close ends the connection. Closing twice is harmless.
func (c *Client) Close() { c.wire.Close() }
