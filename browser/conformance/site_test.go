package conformance

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/internal/verdict"
)

func TestTheProxyTunnelsToItself(t *testing.T) {
	fixtures := verdict.Must(serveFixtures())
	defer fixtures.server.Close()
	conn := verdict.Must(net.Dial("tcp", strings.TrimPrefix(fixtures.url, "http://")))
	defer conn.Close()
	fmt.Fprint(conn, "CONNECT proxied.invalid:80 HTTP/1.1\r\nHost: proxied.invalid:80\r\n\r\nGET /echo HTTP/1.1\r\nHost: proxied.invalid\r\n\r\n")
	answers := bufio.NewReader(conn)
	opened := verdict.Must(http.ReadResponse(answers, nil))
	body := verdict.Must(io.ReadAll(verdict.Must(http.ReadResponse(answers, nil)).Body))
	if opened.StatusCode != http.StatusOK || !strings.Contains(string(body), "host=proxied.invalid") {
		t.Errorf("got %s, then %s", opened.Status, body)
	}
}
