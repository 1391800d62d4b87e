package route

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/engine"
)

func origins(t *testing.T, list string) (parsed []engine.Origin) {
	for text := range strings.FieldsSeq(list) {
		origin, err := engine.ParseOrigin(text)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, origin)
	}
	return parsed
}

func TestRoutes(t *testing.T) {
	const local = "localhost 127.0.0.0/8 ::1"
	type env = map[string]string
	for _, each := range []struct {
		name, proxy, allowed string
		env                  env
		want                 string
	}{
		{"no proxy", "", "", nil, "<nil> <nil> [" + local + "]"},
		{"a variable spares loopback", "", "", env{"HTTP_PROXY": "p.test:1", "no_proxy": "a.test, .B.test"}, "http://p.test:1 http://p.test:1 [a.test .b.test " + local + "]"},
		{"a given proxy spares nothing", "socks5://p.test", "", env{"no_proxy": "*"}, "socks5://p.test socks5://p.test []"},
		{"a fence", "", "a.test localhost:81", nil, "refused: refused: [a.test localhost:81]"},
		{"a fence round what needs no proxy", "", "127.0.0.1:81 *.b.test", env{"all_proxy": "p.test", "no_proxy": "b.test"}, "refused: refused: [127.0.0.1:81 b.test]"},
		{"a name's end is not its domain", "", "https://ab.test", env{"all_proxy": "p.test", "no_proxy": "b.test"}, "refused: gate []"},
		{"a fence with a proxy for https alone", "", "a.test", env{"HTTPS_PROXY": "p.test"}, "refused: gate [a.test:80]"},
		{"a fence with a given proxy", "http://p.test", "localhost:81", nil, "gate gate []"},
	} {
		routes, err := For(engine.StorageOptions{Proxy: each.proxy, AllowedOrigins: origins(t, each.allowed)}, func(name string) string { return each.env[name] })
		if err != nil {
			t.Fatal(err)
		}
		var got []any
		for _, scheme := range Schemes {
			if proxy := routes.Proxies[scheme]; proxy != nil && proxy.Hostname() == "127.0.0.1" {
				got = append(got, "gate")
			} else {
				got = append(got, proxy)
			}
		}
		routes.Close()
		if said := fmt.Sprintf("%v %v %v", got[0], got[1], routes.Direct); said != each.want {
			t.Errorf("%s: got %s, want %s", each.name, said, each.want)
		}
	}
}

func TestGateKeepsOtherHostsFromTheProxy(t *testing.T) {
	g := &gate{allowed: origins(t, "a.test [::1]:81")}
	const greeting, login = "\x05\x02\x00\x02", "\x01\x03ann\x02pw"
	for _, each := range []struct {
		before, request string
		isAdmitted      bool
	}{
		{"", "CONNECT a.test:443 HTTP/1.1\r\n", true},
		{"", "CONNECT a.test:444 HTTP/1.1\r\n", false},
		{"", "CONNECT b.a.test:443 HTTP/1.1\r\n", false},
		{greeting, "\x05\x01\x00\x03\x06a.test\x01\xbb", true},
		{greeting + login, "\x05\x01\x00\x03\x06a.test\x00\x50", true},
		{greeting + login, "\x05\x01\x00\x03\x06b.test\x01\xbb", false},
		{greeting, "\x05\x01\x00\x04" + strings.Repeat("\x00", 15) + "\x01\x00\x51", true},
		{greeting, "\x05\x01\x00\x01\x7f\x00\x00\x01\x00\x51", false},
		{greeting, "\x05\x01\x00\x03\x06a.te", false},
	} {
		admit, want := g.admitSOCKS, each.before
		if each.before == "" {
			admit = g.admitHTTP
		}
		if each.isAdmitted {
			want += each.request
		}
		var proxy bytes.Buffer
		if got := admit(bufio.NewReader(strings.NewReader(each.before+each.request)), &proxy); got != each.isAdmitted || proxy.String() != want {
			t.Errorf("%q: admitted %v, and the proxy got %q", each.request, got, proxy.String())
		}
	}
}
