// Package daemon keeps the command line's browsers running between its calls, behind a private
// unix socket. There is at most one daemon for a state folder.
package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc"
	"github.com/webskiff/webskiff/rpc/internal/session"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

const (
	// handoverPatience is how long a daemon may take to leave or to arrive.
	handoverPatience = 20 * time.Second
	answerPatience   = 10 * time.Second
	statusPatience   = 3 * time.Second
	watchInterval    = 500 * time.Millisecond
	keepInterval     = 2 * time.Second
	pollInterval     = 4 * time.Millisecond
	socketDirPrefix  = "webskiff-socket-"
)

// Home is the state folder that a daemon serves.
type Home string

func (h Home) file(name string) string { return filepath.Join(string(h), "daemon", name) }

// Log is the path of the daemon's log.
func (h Home) Log() string { return h.file("log") }

// whereabouts is the file that tells clients where the socket is.
type whereabouts struct {
	Socket string `json:"socket"`
	PID    int    `json:"pid"`
}

func (h Home) socket() (string, error) {
	var at whereabouts
	err := state.Read(h.file("address.json"), &at)
	return at.Socket, err
}

// awaitLock takes a lock as soon as it is free.
func (h Home) awaitLock(ctx context.Context, name string) (release func(), err error) {
	if release, err = state.AwaitLock(ctx, h.file(name), handoverPatience); errors.Is(err, state.ErrLocked) {
		err = fmt.Errorf("another process holds %s and does not let go; see %s", h.file(name), h.Log())
		if name == "lock" {
			err = h.silence()
		}
	}
	return release, err
}

// silence is the error for a daemon that holds its lock and does not answer.
func (h Home) silence() error {
	var at whereabouts
	if state.Read(h.file("address.json"), &at) != nil {
		return fmt.Errorf("the daemon holds %s and does not answer; see %s", h.file("lock"), h.Log())
	}
	return fmt.Errorf("the daemon, process %d, does not answer; kill it, and its browsers will resume", at.PID)
}

// listen puts the socket in the state folder, or in a private temporary one if that path is too long.
func (h Home) listen() (listener transport.Listener, remove func(), err error) {
	removeDir := func(socket string) {
		if dir := filepath.Dir(socket); strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
			_, _ = os.Remove(socket), os.Remove(dir)
		}
	}
	if left, err := h.socket(); err == nil {
		removeDir(left)
	}
	path := h.file("socket")
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		if !transport.FitsSocket(path) && transport.FitsSocket(filepath.Join(parent, socketDirPrefix+"4294967295", "socket")) {
			dir, err := os.MkdirTemp(parent, socketDirPrefix)
			if err != nil {
				return nil, nil, err
			}
			path = filepath.Join(dir, "socket")
		}
	}
	if listener, err = transport.Listen("unix:"+path, ""); err == nil {
		err = state.Write(h.file("address.json"), whereabouts{path, os.Getpid()})
	}
	return listener, func() { removeDir(path) }, err
}

// Run is the daemon. It returns when it is stopped, or has been idle for the given time (0 is never).
func (h Home) Run(ctx context.Context, options browser.Options, idle time.Duration) error {
	release, err := h.awaitLock(ctx, "lock")
	if err != nil {
		return err
	}
	defer release()
	listener, remove, err := h.listen()
	if err != nil {
		return err
	}
	defer remove()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options.StateDir, options.Lasting, options.DefaultProfile = string(h), true, "default"
	d := &daemon{stop: stop, stopped: ctx.Err, lastUsed: time.Now(), info: schema.DaemonInfo{Version: options.Version, PID: os.Getpid(), IdleSeconds: idle.Seconds()}}
	options.Warn = d.warn
	d.pool = browser.NewPool(options)
	log.Printf("webskiff %s started as process %d", options.Version, os.Getpid())
	socket, _ := h.socket()
	go d.leaveWhenUnused(ctx, idle, socket, h.file("address.json"))
	var keeping sync.WaitGroup
	keeping.Go(func() { d.keepBrowsers(ctx) })
	transport.Each(ctx, listener, func(conn transport.Conn) {
		d.count(1)
		defer d.count(-1)
		rpc.Serve(ctx, d, conn)
	})
	stop()
	keeping.Wait()
	defer log.Print("stopped")
	return d.pool.Close()
}

type daemon struct {
	pool    *browser.Pool
	stop    func()
	stopped func() error
	info    schema.DaemonInfo

	// mu guards the fields below.
	mu       sync.Mutex
	clients  int
	wasMet   bool
	lastUsed time.Time
	warnings []string
}

func (d *daemon) count(change int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clients, d.wasMet = d.clients+change, true
}

// use restarts the idle time. Asking for the status does not, or a monitor would keep the daemon.
func (d *daemon) use() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastUsed = time.Now()
}

// leaveWhenUnused also leaves when one of the files that lead here is gone, as after a clean-up of
// temporary folders: no client could reach this daemon, and its lock would keep another out.
func (d *daemon) leaveWhenUnused(ctx context.Context, idle time.Duration, signposts ...string) {
	isGone := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, os.ErrNotExist)
	}
	for ticks := time.Tick(watchInterval); ctx.Err() == nil; <-ticks {
		if d.pool.Shows() {
			d.use()
		}
		isLost := slices.ContainsFunc(signposts, isGone)
		d.mu.Lock()
		// However short the idle time, the client that started the daemon gets to meet it.
		unused := time.Since(d.lastUsed)
		isIdle := idle > 0 && unused >= idle && (d.wasMet || unused >= handoverPatience)
		if d.clients == 0 && (isIdle || isLost) {
			d.stop()
		}
		d.mu.Unlock()
	}
}

// keepBrowsers saves, until the end and at it, what pages do between commands, such as a late login.
func (d *daemon) keepBrowsers(ctx context.Context) {
	for ticks := time.Tick(keepInterval); ctx.Err() == nil; {
		select {
		case <-ticks:
		case <-ctx.Done():
		}
		d.pool.Keep(context.WithoutCancel(ctx), "")
	}
}

// warn keeps a warning for the client too, as few people read a daemon's log.
func (d *daemon) warn(message string) {
	const most = 20
	log.Print(message)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.warnings = append(d.warnings[max(0, len(d.warnings)+1-most):], message)
}

func (d *daemon) passOnWarnings(ctx context.Context) {
	d.mu.Lock()
	warnings := d.warnings
	d.warnings = nil
	d.mu.Unlock()
	client, _ := session.ClientOf(ctx)
	for _, message := range warnings {
		_ = client.Notify(warningMethod, []string{message})
	}
}

const warningMethod = "daemon.warning"

func (d *daemon) Enqueue(method *schema.Method, params json.RawMessage) (browser.Job, error) {
	switch method {
	case schema.DaemonStatus.Method:
		return func(context.Context) (any, error) { return d.info, d.stopped() }, nil
	case schema.DaemonStop.Method:
		return func(ctx context.Context) (any, error) {
			// Whoever stops the daemon is the last who can hear that a login was not saved.
			d.pool.Keep(ctx, "")
			d.passOnWarnings(ctx)
			d.stop()
			return schema.None{}, nil
		}, nil
	}
	job, err := d.pool.Enqueue(method, params)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (any, error) {
		defer d.use()
		defer d.passOnWarnings(ctx)
		// Unlike an action, a script does not note where it has taken the page.
		if page := (schema.Call{}); method == schema.PageEval.Method && json.Unmarshal(params, &page) == nil {
			defer d.pool.Keep(ctx, page.Browser)
		}
		return job(ctx)
	}, nil
}
