package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc/daemon"
	"github.com/webskiff/webskiff/schema"
)

// cli is what the commands of one process share. As a [schema.Caller] it is the daemon, which it
// starts on first use.
type cli struct {
	engine engineChoice
	link   *daemon.Link
	// latest is the browser that this process opened last.
	latest string
}

// params are a method's parameters, by name.
type params map[string]any

func daemonHome() (daemon.Home, error) {
	dir, err := state.Dir()
	return daemon.Home(dir), err
}

// connect finds or starts the daemon. idle, unless empty, is an idle timeout that it must have.
func (c *cli) connect(ctx context.Context, idle string) error {
	home, err := daemonHome()
	if err != nil || c.link != nil {
		return err
	}
	timeout, err := parseIdle(cmp.Or(idle, os.Getenv("WEBSKIFF_IDLE_TIMEOUT")))
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fits := func(info schema.DaemonInfo) bool {
		return info.Version == version && (idle == "" || info.IdleSeconds == timeout.Seconds())
	}
	// Each browser names its own engine, so the first caller's is not the daemon's.
	c.link, err = home.Connect(ctx, fits, exec.Command(self, "daemon", "run", "--engine=auto", "--idle-timeout="+timeout.String()), warn)
	return withSandboxAdvice(err)
}

// withSandboxAdvice explains what a coding agent's sandbox looks like from inside: a home folder that is
// read-only, and sockets that are denied. The daemon's own failure arrives as text.
func withSandboxAdvice(err error) error {
	for _, denial := range []error{syscall.EROFS, syscall.EPERM, syscall.EACCES} {
		if err != nil && strings.Contains(err.Error(), denial.Error()) {
			return fmt.Errorf("%w. In a sandbox, such as Codex's, ask to run this command outside it, or use 'webskiff mcp'", err)
		}
	}
	return err
}

// Call checks the parameters here, so that a mistake is a usage error and starts no daemon.
func (c *cli) Call(ctx context.Context, method *schema.Method, given json.RawMessage) (json.RawMessage, error) {
	if _, err := method.Decode(given); err != nil {
		return nil, usageError{err}
	}
	if err := c.connect(ctx, ""); err != nil {
		return nil, err
	}
	result, err := c.link.Call(ctx, method, given)
	if failure, ok := errors.AsType[*schema.Error](err); ok {
		failure.Message = commandWords.Replace(failure.Message)
	}
	return result, err
}

// commandWords turns advice for an RPC client into advice for a shell.
var commandWords = strings.NewReplacer("browser.list shows", "'webskiff list' shows", "set body and use return", "pass --body and use return")

func (c *cli) raw(ctx context.Context, method *schema.Method, given params) (result json.RawMessage, err error) {
	err = method.Invoke(ctx, c, given, &result)
	return result, err
}

// printResult prints a result's brief, or else the result as it is. A refusal fails the command.
func printResult(result json.RawMessage) error {
	var verdict struct{ OK *bool }
	if brief := decoded[struct{ Brief string }](result).Brief; brief != "" {
		printLine(brief)
	} else {
		printJSON(result)
	}
	return failUnless(json.Unmarshal(result, &verdict) != nil || verdict.OK == nil || *verdict.OK)
}

// printFailure is for commands that print JSON, whose reader expects some either way.
func printFailure(err error, browser string) error {
	failure, ok := errors.AsType[*schema.Error](err)
	if !ok || isUsage(err) {
		return err
	}
	printLine(plain.JSON(struct {
		OK        bool             `json:"ok"`
		Error     string           `json:"error"`
		Kind      schema.ErrorKind `json:"kind"`
		Reason    string           `json:"reason,omitempty"`
		Delivered bool             `json:"delivered,omitempty"`
		Browser   string           `json:"browser,omitempty"`
	}{false, failure.Message, failure.Kind, failure.Reason, failure.Delivered, cmp.Or(failure.Browser, browser)}))
	return errReported
}
