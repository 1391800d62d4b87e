// Package session is the serving side of one JSON-RPC 2.0 connection, for webskiff's own wire and for MCP.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"runtime/debug"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// codeFailed is the code of every error that JSON-RPC has none of its own for.
const codeFailed = -32000

// Dialect is what the calls of a connection mean.
type Dialect struct {
	// CancelMethod cancels the call whose id is its parameter CancelKey.
	CancelMethod, CancelKey string
	// IsCancelSilent says that a cancelled call gets no reply.
	IsCancelSilent bool
	// Prepare must not wait: the order of calls is the order in which it is called.
	Prepare func(method string, params json.RawMessage) (browser.Job, error)
}

// NoSuchMethod is the error for a method that a dialect lacks.
func NoSuchMethod(message string) error { return protocolError(jsonrpc2.CodeMethodNotFound, message) }

// Serve answers calls on conn. At the end of its input it answers what is pending, and returns.
// When ctx ends or the client stops reading, pending calls are cancelled instead.
func Serve(ctx context.Context, dialect Dialect, conn transport.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	session := &session{ctx: ctx, dialect: dialect, stream: newStream(transport.Until(ctx, conn), cancel)}
	defer conn.Close()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		session.stream.listen(session.handle)
	}()
	select {
	case <-ended:
	case <-ctx.Done():
	}
	session.stream.drain()
}

type session struct {
	ctx     context.Context
	dialect Dialect
	stream  *stream
	cancels sync.Map // by the stream's own id
}

// handle runs on the reading goroutine, so calls take their places in the order sent.
func (s *session) handle(call request) {
	ctx, cancel := context.WithCancel(context.WithValue(s.ctx, clientKey{}, Client{s.stream, call.clientID}))
	s.cancels.Store(call.ownID, cancel)
	job, err := recovering(func() (browser.Job, error) { return s.prepare(call.method, call.params) })
	go func() {
		defer s.cancels.Delete(call.ownID)
		defer cancel()
		var result any
		if err == nil {
			result, err = recovering(func() (any, error) { return job(ctx) })
		}
		if err != nil {
			s.stream.answer(call.ownID, reply{Error: wireError(err)})
		} else {
			s.stream.answer(call.ownID, reply{Result: &result})
		}
	}()
}

func (s *session) prepare(name string, params json.RawMessage) (browser.Job, error) {
	if name == s.dialect.CancelMethod {
		var target map[string]json.RawMessage
		if json.Unmarshal(params, &target) != nil || target[s.dialect.CancelKey] == nil {
			return nil, schema.Errorf(schema.InvalidParams, "%s takes the id of a request", name)
		}
		for _, id := range s.stream.pendingAs(target[s.dialect.CancelKey]) {
			if s.dialect.IsCancelSilent {
				s.stream.silence(id)
			}
			if cancel, ok := s.cancels.Load(id); ok {
				cancel.(context.CancelFunc)()
			}
		}
		return func(context.Context) (any, error) { return schema.None{}, nil }, nil
	}
	return s.dialect.Prepare(name, params)
}

// recovering keeps a fault in one call from ending the server.
func recovering[R any](run func() (R, error)) (result R, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("panic: %v\n%s", fault, debug.Stack())
			err = schema.Errorf(schema.Internal, "webskiff has a fault: %v", fault)
		}
	}()
	return run()
}

func protocolError(code int64, message string) *jsonrpc2.Error {
	failure := &jsonrpc2.Error{Code: code, Message: message}
	failure.SetError(schema.Error{Kind: schema.InvalidParams})
	return failure
}

func wireError(err error) *jsonrpc2.Error {
	if ready, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return ready
	}
	known, ok := errors.AsType[*schema.Error](err)
	if !ok {
		known = &schema.Error{Kind: schema.Internal, Message: err.Error()}
	}
	failure := &jsonrpc2.Error{Code: codeFailed, Message: known.Message}
	if known.Kind == schema.InvalidParams {
		failure.Code = jsonrpc2.CodeInvalidParams
	}
	failure.SetError(known)
	return failure
}
