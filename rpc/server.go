// Package rpc serves webskiff's methods over JSON-RPC 2.0, and calls them.
package rpc

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/rpcclient"
	"github.com/webskiff/webskiff/rpc/internal/session"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// Service takes calls. A [*browser.Pool] is one.
type Service interface {
	// Enqueue must not wait: the order of calls is the order in which it is called.
	Enqueue(method *schema.Method, params json.RawMessage) (browser.Job, error)
}

// Serve answers calls on conn. At the end of its input it answers what is pending, and returns.
// When ctx ends or the client stops reading, pending calls are cancelled instead.
func Serve(ctx context.Context, service Service, conn transport.Conn) {
	session.Serve(ctx, session.Dialect{CancelMethod: rpcclient.CancelMethod, CancelKey: "id", Prepare: func(name string, params json.RawMessage) (browser.Job, error) {
		method := schema.Lookup(name)
		if method == nil {
			return nil, session.NoSuchMethod(fmt.Sprintf("there is no method %.80q; docs/protocol.md lists them", name))
		}
		return service.Enqueue(method, params)
	}}, conn)
}
