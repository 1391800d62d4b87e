// Package live serves the loopback page on which a person watches a browser and takes over. The page's
// code is in script/src/viewer.
package live

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

//go:embed index.html live.css dist/live.js
var files embed.FS

// Screen is the browser that is shown.
type Screen interface {
	// Status and Steps answer at once, whatever the page is doing.
	Status() Status
	// Steps returns the steps that have changed since a revision, and the present one.
	Steps(since int) (changed []Step, revision int)
	// Picture returns nil while the page cannot be captured.
	Picture(context.Context) *Picture
	// Obey is given one input at a time, in order. It may wait for a prompt to be answered.
	Obey(context.Context, Input) error
	// Answer is called as an answer arrives, also during Obey.
	Answer(context.Context, Answer) error
	// Notify tells the person something in passing.
	Notify(text string)
}

// Server is a live view that is being served.
type Server struct {
	// Address holds the token.
	Address string
	Port    int

	screen   Screen
	inputs   *queue
	listener transport.Listener
	// ctx ends with the view.
	ctx     context.Context
	end     context.CancelFunc
	stopped chan struct{}
	// farewell is set before ctx ends.
	farewell string
	stopOnce sync.Once
}

// Serve starts a view. Port 0 is any free one.
func Serve(screen Screen, port int) (*Server, error) {
	listener, err := transport.ListenWebSocket(fmt.Sprintf("127.0.0.1:%d", port), transport.Guard{SameOrigin: true, Pages: http.HandlerFunc(servePage)})
	if err != nil {
		return nil, schema.Errorf(schema.InvalidParams, "the live view cannot listen: %v", err)
	}
	// A fragment reaches no log and no Referer header.
	s := &Server{Address: fmt.Sprintf("http://%s/#%s", listener.Host, listener.Token), screen: screen, inputs: newQueue(), listener: listener, stopped: make(chan struct{})}
	s.Port = int(netip.MustParseAddrPort(listener.Host).Port())
	s.ctx, s.end = context.WithCancel(context.Background())
	go s.inputs.run(s.ctx, screen, timeouts.ViewerPatience)
	go func() {
		defer close(s.stopped)
		transport.Each(s.ctx, listener, s.serveViewer)
	}()
	return s, nil
}

// Stop takes the view down. Without a farewell, viewers take that for a lost connection.
func (s *Server) Stop(farewell string) {
	s.stopOnce.Do(func() {
		s.farewell = farewell
		s.end()
		_ = s.listener.Close()
		select {
		case <-s.stopped:
		case <-time.After(timeouts.Probe):
		}
	})
}

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; connect-src 'self' ws:; frame-ancestors 'none'")
	http.FileServerFS(files).ServeHTTP(w, r)
}
