package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

const maxBatch = 1000

// stream reads requests, single or in batches, and writes their replies. It numbers them itself, as a client
// may use an id twice, or none.
type stream struct {
	conn transport.Conn
	// broken is called when the client can no longer be written to.
	broken func()

	// mu guards the fields below.
	mu      sync.Mutex
	idle    *sync.Cond
	lastID  uint64
	pending map[uint64]pendingCall
	writing int

	asks asks
}

type request struct {
	ownID uint64
	// clientID is nil for a notification.
	clientID json.RawMessage
	method   string
	params   json.RawMessage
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
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  *any            `json:"result,omitempty"`
	Error   *jsonrpc2.Error `json:"error,omitempty"`
}

func newStream(conn transport.Conn, broken func()) *stream {
	s := &stream{conn: conn, broken: broken, pending: map[uint64]pendingCall{}}
	s.idle = sync.NewCond(&s.mu)
	return s
}

// listen hands on each valid request in turn, until the input ends.
func (s *stream) listen(handle func(request)) {
	for {
		message, err := s.conn.Read()
		switch {
		case errors.Is(err, transport.ErrTooLarge):
			failure := wireError(schema.Errorf(schema.TooLarge, "%v", err))
			failure.Code = jsonrpc2.CodeInvalidRequest
			s.reject(failure)
		case err != nil:
			s.asks.hangUp()
			return
		default:
			for _, each := range s.accept(message) {
				handle(each)
			}
		}
	}
}

// drain waits until every call has been answered.
func (s *stream) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.pending)+s.writing > 0 {
		s.idle.Wait()
	}
}

func (s *stream) accept(message []byte) (valid []request) {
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
		return nil
	}
	if !group.isArray && s.asks.take(message) {
		return nil
	}
	if group.left = len(items); group.left == 0 || group.left > maxBatch {
		s.reject(protocolError(jsonrpc2.CodeInvalidRequest, fmt.Sprintf("a batch holds from 1 to %d requests", maxBatch)))
		return nil
	}
	for _, item := range items {
		call, failure := parseRequest(item)
		call.ownID = s.expect(call.clientID, group)
		if failure != nil {
			s.answer(call.ownID, reply{Error: failure})
		} else {
			valid = append(valid, call)
		}
	}
	return valid
}

var nullID = json.RawMessage("null")

func parseRequest(item json.RawMessage) (request, *jsonrpc2.Error) {
	var members map[string]json.RawMessage
	var version string
	_ = json.Unmarshal(item, &members)
	call := request{clientID: members["id"], params: canonical(members["params"])}
	if call.clientID != nil && bytes.ContainsAny(call.clientID[:1], "{[tf") {
		return request{clientID: nullID}, protocolError(jsonrpc2.CodeInvalidRequest, "an id is a string or a number")
	}
	_ = json.Unmarshal(members["jsonrpc"], &version)
	if json.Unmarshal(members["method"], &call.method) != nil || call.method == "" || version != "2.0" {
		if call.clientID == nil {
			call.clientID = nullID
		}
		return call, protocolError(jsonrpc2.CodeInvalidRequest, `a request is an object with "jsonrpc":"2.0" and a method`)
	}
	return call, nil
}

// canonical sorts the keys and drops those that repeat, so that a parameter that stays JSON, such as
// a run's output schema, is the same however a client orders it.
func canonical(params json.RawMessage) json.RawMessage {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(params))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return encoded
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
	encoded, err := json.Marshal(with)
	if len(encoded) > transport.MaxMessage {
		err = schema.Errorf(schema.TooLarge, "the result is over 64 MiB; ask for less, or give a path to save it to")
	}
	if err != nil {
		with.Result, with.Error = nil, wireError(err)
		encoded, _ = json.Marshal(with)
	}
	return encoded
}
