package session

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

type clientKey struct{}

// Client is the far side of the connection, as one of its calls sees it.
type Client struct {
	stream *stream
	// Request is the client's id for that call.
	Request json.RawMessage
}

// ClientOf returns the client whose call has this context.
func ClientOf(ctx context.Context) (Client, bool) {
	client, ok := ctx.Value(clientKey{}).(Client)
	return client, ok
}

func (c Client) send(message map[string]any) error {
	message["jsonrpc"] = "2.0"
	encoded, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.stream.conn.Write(encoded)
}

// Notify sends a notification. It has been written on return, so notifications keep their order.
func (c Client) Notify(method string, params any) error {
	return c.send(map[string]any{"method": method, "params": params})
}

// Ask calls the client, and waits for its answer.
func (c Client) Ask(ctx context.Context, method string, params any) (json.RawMessage, error) {
	id, answers := c.stream.asks.add()
	defer c.stream.asks.remove(id)
	if err := c.send(map[string]any{"id": id, "method": method, "params": params}); err != nil {
		return nil, err
	}
	select {
	case got, ok := <-answers:
		if !ok {
			return nil, errors.New("the client left before it answered")
		} else if got.Error != nil {
			return nil, errors.New(got.Error.Message)
		}
		return got.Result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type answer struct {
	ID     string
	Method *string
	Result json.RawMessage
	Error  *jsonrpc2.Error
}

// asks are the calls to the client that await its answer.
type asks struct {
	// mu guards the fields below.
	mu      sync.Mutex
	made    int
	waiting map[string]chan answer
	hungUp  bool
}

func (a *asks) add() (string, chan answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.made++; a.waiting == nil {
		a.waiting = map[string]chan answer{}
	}
	id, answers := "ask-"+strconv.Itoa(a.made), make(chan answer, 1)
	if a.hungUp {
		close(answers)
	} else {
		a.waiting[id] = answers
	}
	return id, answers
}

func (a *asks) remove(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.waiting, id)
}

// take reports whether a message is an answer. One that comes too late is dropped.
func (a *asks) take(message []byte) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	var got answer
	if a.made == 0 || json.Unmarshal(message, &got) != nil || got.Method != nil || (got.Result == nil && got.Error == nil) {
		return false
	}
	if answers := a.waiting[got.ID]; answers != nil {
		answers <- got
		delete(a.waiting, got.ID)
	}
	return true
}

func (a *asks) hangUp() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, answers := range a.waiting {
		close(answers)
	}
	a.waiting, a.hungUp = nil, true
}
