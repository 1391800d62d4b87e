package rpcclient

import (
	"encoding/json"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/rpc/transport"
)

// Message is a request, a notification or a reply, as it came.
type Message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *jsonrpc2.Error `json:"error"`
}

// IsRequest reports whether the message wants a reply.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != nil && string(m.ID) != "null" }

type outgoing struct {
	ID      any             `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  *any            `json:"result,omitempty"`
	Error   *jsonrpc2.Error `json:"error,omitempty"`
	Version string          `json:"jsonrpc"`
}

// Peer is one end of a connection. It decodes a message once, where jsonrpc2.Conn goes over it ten times,
// and a page's reading is one message.
type Peer struct {
	conn    transport.Conn
	closing sync.Once
	done    chan struct{}
}

// NewPeer takes over a connection.
func NewPeer(conn transport.Conn) *Peer { return &Peer{conn: conn, done: make(chan struct{})} }

// Listen hands on each message in turn, and ends the connection at the first that is not JSON-RPC.
func (p *Peer) Listen(handle func(Message)) {
	defer p.Close()
	for {
		var message Message
		if err := (transport.Objects{Conn: p.conn}).ReadObject(&message); err != nil {
			return
		}
		if message.Method == "" && message.Result == nil && message.Error == nil {
			return
		}
		handle(message)
	}
}

func (p *Peer) send(message outgoing) error {
	message.Version = "2.0"
	return transport.Objects{Conn: p.conn}.WriteObject(message)
}

// Notify sends a notification.
func (p *Peer) Notify(method string, params any) error {
	return p.send(outgoing{Method: method, Params: params})
}

// Reply answers a request.
func (p *Peer) Reply(id json.RawMessage, result any) error {
	return p.send(outgoing{ID: id, Result: &result})
}

// Refuse answers a request with an error.
func (p *Peer) Refuse(id json.RawMessage, failure *jsonrpc2.Error) error {
	return p.send(outgoing{ID: id, Error: failure})
}

// Done is closed once the connection has ended.
func (p *Peer) Done() <-chan struct{} { return p.done }

// Close ends the connection, and reports whether it was still open.
func (p *Peer) Close() (wasOpen bool) {
	p.closing.Do(func() {
		wasOpen = true
		close(p.done)
	})
	if wasOpen {
		_ = p.conn.Close()
	}
	return wasOpen
}
