// Package cdp speaks the Chrome DevTools Protocol, with flat sessions on one connection.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/rpc/transport"
)

// Params are a command's parameters.
type Params map[string]any

// Event is something that the browser said of its own accord.
type Event struct {
	Session, Method string
	Params          json.RawMessage
}

// Error is a command that the browser refused.
type Error struct{ Message string }

func (e *Error) Error() string { return e.Message }

// ErrInterrupted is what a wire reads when the answers on their way are lost, though it goes on.
var ErrInterrupted = fmt.Errorf("%w: the connection to the browser broke off during the call; try again", engine.ErrCrashed)

type answer struct {
	result json.RawMessage
	err    error
}

type pending struct {
	session string
	answers chan answer
}

// Conn is a connection to a browser. It is safe for concurrent use.
type Conn struct {
	wire transport.Conn

	// mu guards the fields below.
	mu      sync.Mutex
	lastID  int
	pending map[int]pending
	ended   error
}

// New takes over a connection. Nothing is heard until [Conn.Listen].
func New(wire transport.Conn) *Conn { return &Conn{wire: wire, pending: map[int]pending{}} }

// Listen reads until the connection ends. handle runs between reads, so it may [Conn.Start] a
// command but must not wait for one.
func (c *Conn) Listen(handle func(Event)) {
	for {
		encoded, err := c.wire.Read()
		if errors.Is(err, transport.ErrTooLarge) {
			continue
		} else if errors.Is(err, ErrInterrupted) {
			c.failAll(err)
			continue
		} else if err != nil {
			break
		}
		var message struct {
			ID                int
			SessionID, Method string
			Params, Result    json.RawMessage
			Error             *Error
		}
		switch {
		case json.Unmarshal(encoded, &message) != nil:
		case message.Method != "":
			handle(Event{message.SessionID, message.Method, message.Params})
		case message.Error != nil:
			c.settle(message.ID, answer{err: message.Error})
		default:
			c.settle(message.ID, answer{result: message.Result})
		}
	}
	ended := fmt.Errorf("%w: the connection to the browser has ended", engine.ErrCrashed)
	c.mu.Lock()
	c.ended = ended
	c.mu.Unlock()
	c.failAll(ended)
}

func (c *Conn) failAll(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, call := range c.pending {
		call.answers <- answer{err: cause}
		delete(c.pending, id)
	}
}

func (c *Conn) settle(id int, with answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call, ok := c.pending[id]; ok {
		call.answers <- with
		delete(c.pending, id)
	}
}

// Fail ends the pending commands of a session, which a browser leaves unanswered once it has gone.
func (c *Conn) Fail(session string, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, call := range c.pending {
		if call.session == session {
			call.answers <- answer{err: cause}
			delete(c.pending, id)
		}
	}
}

// Wait waits for a command's answer, and decodes it into result unless that is nil.
type Wait func(ctx context.Context, result any) error

// Start sends a command. Commands of one session run in the order sent. The empty session is the browser.
func (c *Conn) Start(session, method string, params Params) Wait {
	answers := make(chan answer, 1)
	c.mu.Lock()
	c.lastID++
	id, err := c.lastID, c.ended
	c.pending[id] = pending{session, answers}
	c.mu.Unlock()
	if err == nil {
		err = transport.Objects{Conn: c.wire}.WriteObject(struct {
			ID      int    `json:"id"`
			Session string `json:"sessionId,omitempty"`
			Method  string `json:"method"`
			Params  Params `json:"params,omitempty"`
		}{id, session, method, params})
		if err != nil && !errors.Is(err, transport.ErrTooLarge) {
			err = fmt.Errorf("%w: %w", engine.ErrCrashed, err)
		}
	}
	if err != nil {
		c.settle(id, answer{err: err})
	}
	return func(ctx context.Context, result any) error {
		select {
		case got := <-answers:
			if got.err != nil || result == nil {
				return got.err
			}
			return json.Unmarshal(got.result, result)
		case <-ctx.Done():
			c.settle(id, answer{})
			return ctx.Err()
		}
	}
}

// Call sends a command, unless ctx has ended, and waits for its answer.
func (c *Conn) Call(ctx context.Context, session, method string, params Params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.Start(session, method, params)(ctx, result)
}

// Close ends the connection.
func (c *Conn) Close() { _ = c.wire.Close() }
