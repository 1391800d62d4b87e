package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

const maxBatch = 1000

// stream stands between the wire and the jsonrpc2 library, which alone would hang up on bad JSON
// and on batches, mangle negative ids and drop replies at the end of input. The library sees only
// single, valid requests, numbered by the stream.
type stream struct {
	conn transport.Conn
	// broken is called when the client can no longer be written to.
	broken func()
	queued []jsonrpc2.Request

	// mu guards the fields below.
	mu      sync.Mutex
	idle    *sync.Cond
	lastID  uint64
	pending map[uint64]pendingCall
	writing int

	asks asks
}

type pendingCall struct {
	// id is the client's own, or nil for a notification.
	id    json.RawMessage
	batch *batch
}

// batch gathers replies. A single request is a batch of one that is not written as an array.
type batch struct {
	isArray bool
	left    int
	replies [][]byte
}

type reply struct {
	Version string           `json:"jsonrpc"`
	ID      json.RawMessage  `json:"id"`
	Result  *json.RawMessage `json:"result,omitempty"`
	Error   *jsonrpc2.Error  `json:"error,omitempty"`
}

func newStream(conn transport.Conn, broken func()) *stream {
	s := &stream{conn: conn, broken: broken, pending: map[uint64]pendingCall{}}
	s.idle = sync.NewCond(&s.mu)
	return s
}

func (s *stream) ReadObject(into any) error {
	for len(s.queued) == 0 {
		message, err := s.conn.Read()
		switch {
		case errors.Is(err, transport.ErrTooLarge):
			failure := wireError(schema.Errorf(schema.TooLarge, "%v", err))
			failure.Code = jsonrpc2.CodeInvalidRequest
			s.reject(failure)
		case err != nil:
			s.asks.hangUp()
			s.drain()
			return io.EOF
		default:
			s.accept(message)
		}
	}
	next := s.queued[0]
	s.queued = s.queued[1:]
	encoded, err := json.Marshal(next)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// drain waits until every call has been answered.
func (s *stream) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.pending)+s.writing > 0 {
		s.idle.Wait()
	}
}

func (s *stream) accept(message []byte) {
	items, group := []json.RawMessage{message}, &batch{isArray: message[0] == '['}
	var err error
	if group.isArray {
		items = nil
		err = json.Unmarshal(message, &items)
	} else if !json.Valid(message) {
		err = json.Unmarshal(message, new(any))
	}
	if err != nil {
		s.reject(protocolError(jsonrpc2.CodeParseError, "the line is not JSON: "+err.Error()))
		return
	}
	if !group.isArray && s.asks.take(message) {
		return
	}
	if group.left = len(items); group.left == 0 || group.left > maxBatch {
		s.reject(protocolError(jsonrpc2.CodeInvalidRequest, fmt.Sprintf("a batch holds from 1 to %d requests", maxBatch)))
		return
	}
	for _, item := range items {
		id, request, failure := parseRequest(item)
		request.ID.Num = s.expect(id, group)
		if failure != nil {
			s.answer(request.ID.Num, reply{Error: failure})
		} else {
			s.queued = append(s.queued, request)
		}
	}
}

var nullID = json.RawMessage("null")

func parseRequest(item json.RawMessage) (id json.RawMessage, request jsonrpc2.Request, failure *jsonrpc2.Error) {
	var members map[string]json.RawMessage
	var version string
	_ = json.Unmarshal(item, &members)
	id = members["id"]
	if len(id) > 0 && bytes.ContainsAny(id[:1], "{[tf") {
		return nullID, request, protocolError(jsonrpc2.CodeInvalidRequest, "an id is a string or a number")
	}
	_ = json.Unmarshal(members["jsonrpc"], &version)
	if json.Unmarshal(members["method"], &request.Method) != nil || request.Method == "" || version != "2.0" {
		if id == nil {
			id = nullID
		}
		return id, request, protocolError(jsonrpc2.CodeInvalidRequest, `a request is an object with "jsonrpc":"2.0" and a method`)
	}
	if params := members["params"]; params != nil {
		request.Params = &params
	}
	return id, request, nil
}

func (s *stream) expect(id json.RawMessage, group *batch) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	s.pending[s.lastID] = pendingCall{id, group}
	return s.lastID
}

func (s *stream) reject(failure *jsonrpc2.Error) {
	s.answer(s.expect(nullID, &batch{left: 1}), reply{Error: failure})
}

// clientID returns the id by which the client knows a pending call.
func (s *stream) clientID(own uint64) json.RawMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending[own].id
}

// pendingAs lists the stream's ids for the pending calls that the client knows by id.
func (s *stream) pendingAs(id json.RawMessage) (ids []uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for own, call := range s.pending {
		if bytes.Equal(call.id, id) {
			ids = append(ids, own)
		}
	}
	return ids
}

// silence makes a pending call a notification, which gets no reply.
func (s *stream) silence(own uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if call, isPending := s.pending[own]; isPending {
		s.pending[own] = pendingCall{batch: call.batch}
	}
}

func (s *stream) WriteObject(object any) error {
	encoded, err := json.Marshal(object)
	if err != nil {
		return err
	}
	var response jsonrpc2.Response
	if err := json.Unmarshal(encoded, &response); err != nil {
		return err
	}
	s.answer(response.ID.Num, reply{Result: response.Result, Error: response.Error})
	return nil
}

func (s *stream) answer(own uint64, with reply) {
	s.mu.Lock()
	call := s.pending[own]
	delete(s.pending, own)
	group := call.batch
	if call.id != nil {
		with.Version, with.ID = "2.0", call.id
		group.replies = append(group.replies, encodeReply(with))
	}
	group.left--
	complete := group.left == 0 && len(group.replies) > 0
	s.writing++
	s.mu.Unlock()

	if complete {
		line := bytes.Join(group.replies, []byte(","))
		if group.isArray {
			line = fmt.Appendf(nil, "[%s]", line)
		}
		if s.conn.Write(line) != nil {
			s.broken()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writing--
	s.idle.Broadcast()
}

func encodeReply(with reply) []byte {
	encoded, _ := json.Marshal(with) // every part was decoded from JSON
	if len(encoded) > transport.MaxMessage {
		with.Result, with.Error = nil, wireError(schema.Errorf(schema.TooLarge, "the result is over 64 MiB; ask for less, or give a path to save it to"))
		encoded, _ = json.Marshal(with)
	}
	return encoded
}

func (s *stream) Close() error { return s.conn.Close() }
