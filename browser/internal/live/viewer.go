package live

import (
	"bytes"
	"context"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/rpc/transport"
)

// viewer is one connection.
type viewer struct {
	server *Server
	peer   transport.Objects
	// drawn is signalled when the last picture is on the person's screen.
	drawn chan struct{}
	// lastActivity is when something last happened that may change the picture, in Unix nanoseconds.
	lastActivity atomic.Int64
}

func (s *Server) serveViewer(conn transport.Conn) {
	v := &viewer{server: s, peer: transport.Objects{Conn: conn}, drawn: make(chan struct{}, 1)}
	ctx, leave := context.WithCancel(s.ctx)
	defer leave()
	go func() {
		defer leave()
		v.receive()
	}()
	go v.sendPictures(ctx)
	v.sendStatus(ctx)
	if s.ctx.Err() != nil {
		v.send(News{Farewell: s.farewell})
	}
}

// send ignores a failure, which also ends receive.
func (v *viewer) send(news News) { _ = v.peer.WriteObject(news) }

func (v *viewer) noteActivity() { v.lastActivity.Store(time.Now().UnixNano()) }

func (v *viewer) receive() {
	for s := v.server; ; {
		var input Input
		if v.peer.ReadObject(&input) != nil {
			return
		}
		if input.Kind == "drawn" {
			signal(v.drawn)
			continue
		}
		v.noteActivity()
		switch input.Arrived = time.Now(); {
		case !s.inputs.admit(input):
		case input.Answer == nil:
			s.inputs.add(input)
		default:
			// The queue may be waiting for this very answer.
			if err := s.screen.Answer(s.ctx, *input.Answer); err != nil {
				s.screen.Notify(err.Error())
			}
		}
		v.send(News{Received: input.Serial})
	}
}

// sendStatus never waits for the page, so a dialog shows at once, though it holds up the picture.
func (v *viewer) sendStatus(ctx context.Context) {
	var last Status
	var revision int
	var sent time.Time
	for ; ctx.Err() == nil; _ = timeouts.Pause(ctx, timeouts.ViewerFrame) {
		var news News
		if status := v.server.screen.Status(); !reflect.DeepEqual(status, last) {
			news.Status, last = &status, status
		}
		if news.Steps, revision = v.server.screen.Steps(revision); news.Status != nil || news.Steps != nil {
			v.noteActivity()
		} else if time.Since(sent) < timeouts.ViewerPulse {
			continue
		}
		v.send(news)
		sent = time.Now()
	}
}

// sendPictures captures the next picture only once the last is drawn. So a slow link gets fewer
// pictures instead of late ones, and a viewer in the background costs nothing.
func (v *viewer) sendPictures(ctx context.Context) {
	var last Picture
	var captured time.Time
	for rest := time.Duration(0); timeouts.Pause(ctx, rest) == nil; {
		if rest = timeouts.ViewerFrame; time.Since(time.Unix(0, v.lastActivity.Load())) > timeouts.ViewerPulse && time.Since(captured) < timeouts.ViewerStill {
			continue
		}
		began := time.Now()
		picture := v.server.screen.Picture(ctx)
		// On a slow machine, the page keeps half of the time for itself.
		rest = min(max(rest, time.Since(began)), timeouts.ViewerStill)
		if captured = time.Now(); picture == nil || (picture.Tab == last.Tab && bytes.Equal(picture.PNG, last.PNG)) {
			continue
		}
		last = *picture
		v.noteActivity()
		v.send(News{Picture: picture})
		select {
		case <-v.drawn:
		case <-ctx.Done():
		}
	}
}

// signal marks a channel of one place, unless it is marked.
func signal(flag chan struct{}) {
	select {
	case flag <- struct{}{}:
	default:
	}
}
