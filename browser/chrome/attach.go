package chrome

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/rpc/transport"
)

// link is a connection to a browser, with whatever keeps that browser alive.
type link struct {
	wire transport.Conn
	// end releases the browser once wire is closed, and says how it ended.
	end func() string
}

func hungUp() string { return "the connection to the browser has ended" }

// reach connects to a browser that is running already, or that a service starts.
func reach(ctx context.Context, s settings) (link, error) {
	switch {
	case s.on("relay"):
		return awaitExtension(ctx)
	case s.on("cloud"):
		return rentBrowser(ctx, s)
	}
	address := strings.TrimSpace(s["cdp-url"])
	if _, isGiven := s["cdp-port"]; isGiven {
		port, err := strconv.ParseUint(strings.TrimSpace(s["cdp-port"]), 10, 16)
		if err != nil || port == 0 {
			return link{}, fmt.Errorf("cdp-port %q is not a port", s["cdp-port"])
		}
		address = fmt.Sprint("127.0.0.1:", port)
	}
	header, err := s.header("cdp-header")
	if err != nil {
		return link{}, err
	}
	wire, err := dial(ctx, address, header)
	if _, isUnreachable := errors.AsType[*net.OpError](err); isUnreachable {
		err = fmt.Errorf("%w; is the browser running with --remote-debugging-port and a --user-data-dir of its own?", err)
	}
	return link{wire, hungUp}, err
}

// header reads an option that has a header on each line.
func (s settings) header(option string) (http.Header, error) {
	header := http.Header{}
	for line := range strings.Lines(s[option]) {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, fmt.Errorf("%s is written 'Name: value'", option)
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

// dial asks an http address where its WebSocket is. No error quotes the path or the query, where
// services put their tokens.
func dial(ctx context.Context, address string, header http.Header) (transport.Conn, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	given, err := url.Parse(address)
	if err != nil || given.Host == "" {
		return nil, errors.New("cdp-url is not a URL")
	}
	if !strings.HasPrefix(given.Scheme, "http") {
		return transport.DialWebSocket(ctx, address, header)
	}
	given.Path = strings.TrimSuffix(strings.TrimSuffix(given.Path, "/"), "/json/version") + "/json/version"
	var version struct{ WebSocketDebuggerURL string }
	if err := exchange(ctx, http.MethodGet, given.String(), header, nil, &version); err != nil {
		if refused, ok := errors.AsType[*refusal](err); ok && refused.status == http.StatusNotFound {
			return dialInspected(ctx, *given, header)
		}
		return nil, err
	}
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return nil, fmt.Errorf("%s names no DevTools socket", transport.Shown(address))
	}
	// A browser behind a proxy names its own side of it, and knows nothing of the proxy's token.
	if name := socket.Hostname(); name == "localhost" || name == "127.0.0.1" || name == "0.0.0.0" || name == given.Hostname() {
		socket.Scheme, socket.Host, socket.User = strings.Replace(given.Scheme, "http", "ws", 1), given.Host, given.User
		socket.RawQuery = cmp.Or(socket.RawQuery, given.RawQuery)
	} else {
		header = nil
	}
	return transport.DialWebSocket(ctx, socket.String(), header)
}

// refusal is an HTTP error. Its message leaves the detail out, which may quote a token.
type refusal struct {
	address string
	status  int
	// Detail is where the cloud explains itself, and Value where a grid does.
	Detail json.RawMessage
	Value  struct{ Message string }
}

func (r *refusal) Error() string {
	return fmt.Sprintf("%s answered %d %s", transport.Shown(r.address), r.status, http.StatusText(r.status))
}

// exchange sends one JSON request.
func exchange(ctx context.Context, method, address string, header http.Header, body, result any) error {
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // maps of plain values
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content))
	if err != nil {
		return transport.Cause(err)
	}
	request.Header = header.Clone()
	response, err := transport.HTTPClient().Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", transport.Shown(address), transport.Cause(err))
	}
	defer response.Body.Close()
	content, _ = io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode >= 300 {
		failure := &refusal{address: address, status: response.StatusCode}
		_ = json.Unmarshal(content, failure)
		return failure
	}
	if err := json.Unmarshal(content, result); err != nil {
		return fmt.Errorf("%s did not answer with JSON", transport.Shown(address))
	}
	return nil
}
