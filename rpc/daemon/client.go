package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// maxLog is the size past which a starting daemon begins a new log.
const maxLog = 1 << 20

// Link is a connection to a daemon, which stays while any is open.
type Link struct {
	*rpc.Client
	Info schema.DaemonInfo
}

// Dial connects to the daemon, or returns nil if none answers. warn gets the daemon's warnings.
func (h Home) Dial(ctx context.Context, warn func(string)) *Link {
	socket, err := h.socket()
	if errors.Is(err, state.ErrDamaged) {
		warn(err.Error())
	}
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	conn, err := transport.Dial(ctx, "unix:"+socket)
	if err != nil {
		return nil
	}
	link := &Link{Client: rpc.NewClient(conn, func(method string, params json.RawMessage) {
		var messages []string
		if method == warningMethod && json.Unmarshal(params, &messages) == nil {
			warn(strings.Join(messages, " "))
		}
	})}
	// The answer also shows that the daemon is not on its way out.
	if link.Info, err = schema.DaemonStatus.Call(ctx, link, schema.None{}); err != nil {
		link.Close()
		return nil
	}
	return link
}

// IsRunning reports whether there is a daemon. One that holds its place and does not answer is an error.
func (h Home) IsRunning(ctx context.Context, warn func(string)) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, statusPatience)
	defer cancel()
	// A daemon that is arriving or leaving does not answer either, for a moment.
	for ; ctx.Err() == nil; time.Sleep(pollInterval) {
		if link := h.Dial(ctx, warn); link != nil {
			link.Close()
			return true, nil
		}
		if !state.IsLocked(h.file("lock")) {
			return false, nil
		}
	}
	return false, h.silence()
}

// Connect returns a link to a daemon that fits, and for that replaces one that does not. start is the
// command that runs [Home.Run].
func (h Home) Connect(ctx context.Context, fits func(schema.DaemonInfo) bool, start *exec.Cmd, warn func(string)) (*Link, error) {
	if link := h.Dial(ctx, warn); link != nil {
		if fits(link.Info) {
			return link, nil
		}
		link.Close()
	}
	// Of many first calls, one starts the daemon and the rest find it.
	release, err := h.awaitLock(ctx, "starting")
	if err != nil {
		return nil, fmt.Errorf("the daemon cannot start in %s, the state folder (WEBSKIFF_DIR names another): %w", h, err)
	}
	defer release()
	link := h.Dial(ctx, warn)
	if link != nil && fits(link.Info) {
		return link, nil
	}
	if err := h.Stop(ctx, link); err != nil {
		return nil, err
	}
	return h.launch(ctx, start, warn)
}

// Stop ends the daemon, and waits until it has saved its browsers and gone. With a nil link it only
// waits, as a daemon that does not answer may still be there.
func (h Home) Stop(ctx context.Context, link *Link) error {
	if link != nil {
		_, _ = schema.DaemonStop.Call(ctx, link, schema.None{}) // it may go before it answers
		link.Close()
	} else if _, err := os.Stat(h.file("lock")); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	release, err := h.awaitLock(ctx, "lock")
	if err == nil {
		release()
	}
	return err
}

func (h Home) launch(ctx context.Context, command *exec.Cmd, warn func(string)) (*Link, error) {
	if info, err := os.Stat(h.Log()); err == nil && info.Size() > maxLog {
		_ = os.Rename(h.Log(), h.Log()+".old")
	}
	output, err := os.OpenFile(h.Log(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	command.Dir, command.Stdout, command.Stderr = string(h), output, output
	command.Env = append(command.Environ(), "WEBSKIFF_DIR="+string(h))
	proc.Detach(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- errors.Join(command.Wait(), errors.New(h.lastLogged())) }()
	for giveUp := time.After(handoverPatience); ; {
		if link := h.Dial(ctx, warn); link != nil {
			return link, nil
		}
		select {
		case why := <-exited:
			return nil, fmt.Errorf("the daemon did not start: %w", why)
		case <-giveUp:
			return nil, fmt.Errorf("the daemon does not answer; see %s", h.Log())
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

func (h Home) lastLogged() string {
	content, _ := os.ReadFile(h.Log())
	text := strings.TrimSpace(string(content))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
