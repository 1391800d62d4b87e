package transport

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

type socket struct{ conn *websocket.Conn }

func newSocket(conn *websocket.Conn) Conn {
	conn.SetReadLimit(-1) // Read has the limit, and keeps the connection
	return socket{conn}
}

func (s socket) Read() ([]byte, error) {
	for {
		_, reader, err := s.conn.Reader(context.Background())
		if err != nil {
			return nil, ErrHungUp
		}
		message, err := io.ReadAll(io.LimitReader(reader, MaxMessage+1))
		if err != nil {
			return nil, ErrHungUp
		}
		if len(message) > MaxMessage {
			_, _ = io.Copy(io.Discard, reader)
			return nil, ErrTooLarge
		}
		if message = bytes.TrimSpace(message); len(message) > 0 {
			return message, nil
		}
	}
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

// Close does not wait for the closing handshake, which a stalled peer would hold up.
func (s socket) Close() error {
	_ = s.conn.CloseNow()
	return nil
}

// Shown returns an address without the parts that may hold a token, fit for an error or a log.
func Shown(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "the address"
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Cause strips from an HTTP client's error the URL that it quotes.
func Cause(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// HTTPClient returns a client that follows no redirect to another host, which would get the
// caller's headers.
func HTTPClient() *http.Client {
	return &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != via[0].URL.Host || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// DialWebSocket connects to a ws or wss URL. Its errors never quote the URL's path or query.
func DialWebSocket(ctx context.Context, address string, header http.Header) (Conn, error) {
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: header, HTTPClient: HTTPClient()})
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", Shown(address), Cause(err))
	}
	return newSocket(conn), nil
}

// Guard says who may connect to a WebSocket listener. By default no web page may.
type Guard struct {
	// Token comes as ?token= or as a bearer token. Left empty, a new one is made.
	Token string
	// Origin is the only Origin header that is accepted, and is then required. One that ends in "://"
	// stands for every origin of that scheme.
	Origin string
	// SameOrigin accepts the listener's own pages, under a loopback name.
	SameOrigin bool
	// Pages, if set, answers the requests that are not for a WebSocket. They need no token.
	Pages http.Handler
}

func (g Guard) allows(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if !g.SameOrigin {
		return origin == g.Origin || (strings.HasSuffix(g.Origin, "://") && strings.HasPrefix(origin, g.Origin))
	}
	name := (&url.URL{Host: r.Host}).Hostname()
	return origin == "http://"+r.Host && (name == "localhost" || net.ParseIP(name).IsLoopback())
}

// WebSocketListener takes the connections that its guard lets through.
type WebSocketListener struct {
	// Host is where it listens, as HOST:PORT.
	Host string
	Guard
	accepted chan Conn
	closed   chan struct{}
	close    func() error
}

// ListenWebSocket listens on HOST:PORT. Port 0 takes any that is free.
func ListenWebSocket(host string, guard Guard) (*WebSocketListener, error) {
	tcp, err := net.Listen("tcp", host)
	if err != nil {
		return nil, err
	}
	guard.Token = cmp.Or(guard.Token, rand.Text())
	l := &WebSocketListener{Host: tcp.Addr().String(), Guard: guard, accepted: make(chan Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: http.HandlerFunc(l.admit), ReadHeaderTimeout: 10 * time.Second}
	l.close = sync.OnceValue(func() error {
		close(l.closed)
		_ = tcp.Close() // the server may not have taken it over yet
		_ = server.Close()
		return nil
	})
	go func() { _ = server.Serve(tcp) }()
	return l, nil
}

func (l *WebSocketListener) admit(w http.ResponseWriter, r *http.Request) {
	token := cmp.Or(r.URL.Query().Get("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	switch {
	case l.Pages != nil && r.Header.Get("Upgrade") == "":
		l.Pages.ServeHTTP(w, r)
	case subtle.ConstantTimeCompare([]byte(token), []byte(l.Token)) != 1:
		http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
	case !l.allows(r):
		http.Error(w, "this origin may not connect", http.StatusForbidden)
	default:
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // allows has checked the origin
		if err != nil {
			return
		}
		select {
		case l.accepted <- newSocket(conn):
		case <-l.closed:
			_ = conn.CloseNow()
		}
	}
}

// Accept implements [Listener].
func (l *WebSocketListener) Accept() (Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Address implements [Listener].
func (l *WebSocketListener) Address() string {
	return "ws://" + l.Host + "/?token=" + url.QueryEscape(l.Token)
}

// Close implements [Listener].
func (l *WebSocketListener) Close() error { return l.close() }
