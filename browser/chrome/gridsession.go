package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/rpc/transport"
)

// gridSession is one browser on a node of a grid.
type gridSession struct {
	grid         *grid
	SessionID    string
	Capabilities struct {
		CDP    string `json:"se:cdp"`
		Chrome struct{ UserDataDir string }
	}
	// isSilent says that its node has stopped answering.
	isSilent atomic.Bool
}

func (s *gridSession) path() string { return "session/" + url.PathEscape(s.SessionID) }

// end frees the session's slot, and says how the session ended.
func (s *gridSession) end() string {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	// The grid ends a session that this misses, once that has been idle for long enough.
	_ = s.grid.send(ctx, http.MethodDelete, s.path(), nil, nil)
	if s.isSilent.Load() {
		return fmt.Sprintf("its node of %s has not answered for %s", s.grid, timeouts.GridSilence)
	}
	return fmt.Sprintf("its session on %s has ended, or its node is lost", s.grid)
}

// onGrid gives a storage a browser of its own, so that the grid can spread them over its nodes.
func (e *chrome) onGrid(ctx context.Context, home *storage, flags []string) (*instance, error) {
	flags = slices.Concat(commonFlags, flags)
	if !e.settings.on("headed") {
		flags = append(flags, headlessFlags...)
	}
	if e.settings["sandbox"] == "off" {
		flags = append(flags, "--no-sandbox")
	}
	session, err := e.awaitSession(ctx, flags)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	var b *instance
	wire, err := session.dial(ctx)
	if err != nil {
		session.end()
	} else {
		b, err = e.connect(ctx, link{wire, session.end})
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	// The driver removes its own folder when the session ends.
	downloadDir := cmp.Or(session.Capabilities.Chrome.UserDataDir, "/tmp") + "/webskiff-downloads"
	e.locked(func() { b.downloadDir, b.owner = downloadDir, home })
	go session.keepAlive(b)
	return b, nil
}

// awaitSession waits in the grid's queue. A request cannot be taken out of that, so one that is given
// up stays open, and its session is ended as it comes.
func (e *chrome) awaitSession(ctx context.Context, flags []string) (*gridSession, error) {
	g, session := e.grid, &gridSession{grid: e.grid}
	answered, givenUp := make(chan error), make(chan struct{})
	defer close(givenUp)
	e.errands.Go(func() {
		unhurried, cancel := context.WithTimeout(context.WithoutCancel(ctx), g.patience+timeouts.GridAbandoned)
		defer cancel()
		err := g.send(unhurried, http.MethodPost, "session", g.request(flags), session)
		select {
		case answered <- err:
		case <-givenUp:
			if err == nil {
				session.end()
			}
		}
	})
	for slow, tooLate := time.After(timeouts.GridNotice), time.After(g.patience); ; {
		select {
		case err := <-answered:
			if err != nil {
				return nil, fmt.Errorf("the grid gave no browser: %w", err)
			}
			return session, nil
		case <-slow:
			if load, isFull := g.load(ctx); isFull {
				e.locked(func() {
					e.emit(engine.Event{Kind: engine.Notice, Text: fmt.Sprintf("waiting up to %s for a browser from %s%s", g.patience, g, load)})
				})
			}
		case <-tooLate:
			load, _ := g.load(ctx)
			return nil, fmt.Errorf("no browser came from the queue of %s in %s%s; remove a browser, add a node that has Chrome, or wait longer with -o grid-timeout=SECONDS", g, g.patience, load)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-e.closing.Done():
			return nil, e.closing.Err()
		}
	}
}

// dial first tries the socket at the grid's own address, since a grid in a cluster names one that
// only the cluster can reach. The login goes to no other host.
func (s *gridSession) dial(ctx context.Context) (transport.Conn, error) {
	told, err := url.Parse(s.Capabilities.CDP)
	if err != nil || told.Host == "" {
		return nil, fmt.Errorf("%s gave a session with no se:cdp address; it takes Selenium 4, and a Chrome node without --enable-cdp false", s.grid)
	}
	near := s.grid.address
	near.Scheme = strings.Replace(near.Scheme, "http", "ws", 1)
	near.Path, near.RawPath = strings.TrimSuffix(strings.TrimSuffix(near.Path, "/"), "/wd/hub")+"/"+s.path()+"/se/cdp", ""
	wire, err := transport.DialWebSocket(ctx, near.String(), s.grid.header)
	if err == nil {
		return wire, nil
	}
	var header http.Header
	if told.Host == near.Host && told.Scheme == near.Scheme {
		header = s.grid.header
	}
	return transport.DialWebSocket(ctx, told.String(), header)
}

// keepAlive keeps the grid from ending an idle session, and a proxy from closing its idle socket. It
// hangs up on a node that has gone silent, whose socket could stay open for good.
func (s *gridSession) keepAlive(b *instance) {
	for {
		time.Sleep(timeouts.GridPulse)
		ctx, cancel := context.WithTimeout(context.Background(), timeouts.GridSilence)
		err := b.Call(ctx, "", "Browser.getVersion", nil, nil)
		if err == nil {
			_ = s.grid.send(ctx, http.MethodGet, s.path()+"/timeouts", nil, nil)
		}
		if cancel(); err != nil {
			s.isSilent.Store(errors.Is(err, context.DeadlineExceeded))
			b.Close()
			return
		}
	}
}

// onLost ends the one storage that a grid's browser held. Those on other nodes go on.
func (b *instance) onLost(how string) {
	e := b.engine
	delete(e.storages, b.owner.Storage)
	e.emit(engine.Event{Kind: engine.Exited, Storage: b.owner.Storage, Text: how})
	for _, each := range e.views {
		if each.storage.browser == b {
			each.emit(engine.Event{Kind: engine.Crashed, Text: how})
			each.forget()
		}
	}
}
