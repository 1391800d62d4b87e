package conformance

import (
	"embed"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net"
	"net/http"
	"sync"
)

//go:embed fixtures
var fixtures embed.FS

// site serves the fixtures on two origins. It is also a proxy, for any host.
type site struct {
	server     *http.Server
	url, other string
	// asked holds the host and path of every request.
	asked sync.Map
}

func serveFixtures() (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	s := &site{url: fmt.Sprintf("http://127.0.0.1:%d", port), other: fmt.Sprintf("http://localhost:%d", port)}
	files, _ := fs.Sub(fixtures, "fixtures")
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(files))
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<p>"+html.EscapeString(fmt.Sprintf("host=%s agent=%s cookies=%s.", r.Host, r.UserAgent(), r.Header.Get("Cookie"))))
	})
	routes.HandleFunc("/report.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		fmt.Fprint(w, "a,b\n")
	})
	routes.HandleFunc("/guarded", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "analytical" {
			w.Header().Set("WWW-Authenticate", `Basic realm="fixtures"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "guarded page")
	})
	routes.HandleFunc("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	s.server = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, listener.Addr().String())
			return
		}
		s.asked.Store(r.Host+r.URL.Path, true)
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	})}
	go func() { _ = s.server.Serve(listener) }()
	return s, nil
}

// tunnel answers a CONNECT, which macOS sends even for plain http. Whatever host was asked for, the
// far end is this site.
func tunnel(w http.ResponseWriter, own string) {
	far, err := net.Dial("tcp", own)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer near.Close()
		_, _ = io.Copy(near, far)
	}()
	_, _ = io.Copy(far, buffered)
}
