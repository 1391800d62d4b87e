package route

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
)

// gate stands before a proxy, and hangs up on a tunnel to a host that is not allowed. WebKitGTK
// cannot give a proxy to some hosts and a dead end to the rest. The gate adds no login, so it lets
// nobody do more than the proxy would.
type gate struct {
	address, proxy *url.URL
	allowed        []engine.Origin
	stop           context.CancelFunc
}

var usualPorts = map[string]string{"http": "80", "https": "443", "socks": "1080", "socks5": "1080"}

func openGate(proxy *url.URL, allowed []engine.Origin) (*gate, error) {
	if usualPorts[proxy.Scheme] == "" {
		return nil, fmt.Errorf("allowedOrigins cannot be kept through a %s proxy; use http, https or socks5", proxy.Scheme)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	g := &gate{address: &url.URL{Scheme: "http", User: proxy.User, Host: listener.Addr().String()}, proxy: proxy, allowed: allowed, stop: stop}
	if strings.HasPrefix(proxy.Scheme, "socks") {
		g.address.Scheme = "socks5"
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go g.relay(ctx, client)
		}
	}()
	return g, nil
}

func (g *gate) Close() error {
	g.stop()
	return nil
}

func (g *gate) relay(ctx context.Context, client net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	dial := new(net.Dialer).DialContext
	if g.proxy.Scheme == "https" {
		dial = new(tls.Dialer).DialContext
	}
	proxy, err := dial(ctx, "tcp", net.JoinHostPort(g.proxy.Hostname(), cmp.Or(g.proxy.Port(), usualPorts[g.proxy.Scheme])))
	if err != nil {
		return
	}
	defer proxy.Close()
	go func() {
		defer hangUp()
		_, _ = io.Copy(client, proxy)
	}()
	from, admit := bufio.NewReader(client), g.admitHTTP
	if g.address.Scheme == "socks5" {
		admit = g.admitSOCKS
	}
	if admit(from, proxy) {
		_, _ = io.Copy(proxy, from)
	}
}

func (g *gate) allows(hostAndPort string) bool {
	return slices.ContainsFunc(g.allowed, func(origin engine.Origin) bool {
		return origin.Covers("https://"+hostAndPort) || origin.Covers("http://"+hostAndPort)
	})
}

// admitHTTP judges a connection by its first line. Only a tunnel names its host ahead of a request.
func (g *gate) admitHTTP(from *bufio.Reader, proxy io.Writer) bool {
	line, err := from.ReadSlice('\n')
	if words := strings.Fields(string(line)); err != nil || len(words) < 2 || (words[0] == "CONNECT" && !g.allows(words[1])) {
		return false
	}
	_, err = proxy.Write(line)
	return err == nil
}

// admitSOCKS passes on the greeting and the login of RFC 1928 and 1929, and judges the request.
func (g *gate) admitSOCKS(from *bufio.Reader, proxy io.Writer) bool {
	const loginVersion, ipv4, name, ipv6 = 1, 1, 3, 4
	var message bytes.Buffer
	var failed error
	take := func(count int) []byte {
		part := make([]byte, count)
		_, err := io.ReadFull(from, part)
		failed = cmp.Or(failed, err)
		message.Write(part)
		return part
	}
	counted := func() []byte { return take(int(take(1)[0])) }
	pass := func() bool {
		_, err := message.WriteTo(proxy)
		return cmp.Or(failed, err) == nil
	}
	take(1)
	if counted(); !pass() {
		return false
	}
	if take(1)[0] == loginVersion {
		counted()
		if counted(); !pass() {
			return false
		}
		take(1)
	}
	var host string
	switch kind := take(3)[2]; kind {
	case name:
		host = string(counted())
	case ipv4, ipv6:
		address, _ := netip.AddrFromSlice(take(4 * int(kind)))
		host = address.String()
	}
	port := strconv.Itoa(int(binary.BigEndian.Uint16(take(2))))
	return g.allows(net.JoinHostPort(host, port)) && pass()
}
