// Package node runs a script under Node, with the SDK built in and its browsers served by the caller.
package node

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/rpc/transport"
)

const (
	// maxOutput is how much of a script's output is kept, from its end.
	maxOutput = 8000
)

// sdk lets a script import webskiff where only the binary is installed.
//
//go:embed sdk.gen.mjs
var sdk []byte

//go:embed player.mjs
var player []byte

// Node is an installed Node.
type Node struct {
	path  string
	major int
}

// Launch describes one run of a script.
type Launch struct {
	Source []byte
	Args   []string
	// Folder gets the copy of the script, and Scratch the socket. Dir is the working folder; by default Folder.
	Folder, Scratch, Dir string
	// Confined code gets a bare environment, and no files but those in Folder.
	Confined bool
	// Secrets name the variables that are set to a [Token].
	Secrets []string
	// Timeout is 0 for none.
	Timeout time.Duration
	// Serve answers the script's JSON-RPC.
	Serve func(context.Context, transport.Conn)
}

// Token is what a script's environment holds in place of a secret.
func Token(name string) string { return "(the secret " + name + ")" }

// Find says what would keep any script from running.
func Find(ctx context.Context) (found Node, err error) {
	if found.path, err = exec.LookPath("node"); err != nil {
		return found, errors.New("scripts need Node 20 or later, and there is no node on the PATH")
	}
	version, _ := exec.CommandContext(ctx, found.path, "--version").Output()
	if _, err := fmt.Sscanf(string(version), "v%d", &found.major); err != nil || found.major < 20 {
		return found, fmt.Errorf("scripts need Node 20 or later, and %s is %q", found.path, strings.TrimSpace(string(version)))
	}
	return found, nil
}

// confinement is Node's permission model: no files but the run's own, and no other processes.
func (n Node) confinement(folder string) []string {
	flags := []string{"--experimental-permission", "--no-warnings", "--allow-fs-read=" + folder, "--allow-fs-write=" + folder}
	if n.major > 22 {
		flags[0] = "--permission"
	}
	if n.major >= 25 {
		flags = append(flags, "--allow-net")
	}
	return flags
}

// environment has no keys in it for confined code: it is built up, not filtered.
func environment(launch Launch) (variables []string) {
	for _, each := range os.Environ() {
		name, _, _ := strings.Cut(each, "=")
		if !launch.Confined || slices.Contains([]string{"PATH", "LANG", "TZ", "SYSTEMROOT"}, strings.ToUpper(name)) {
			variables = append(variables, each)
		}
	}
	for _, name := range launch.Secrets {
		variables = append(variables, name+"="+Token(name))
	}
	return variables
}

// Run runs the script as a command. It returns the end of its output, and why it did not exit cleanly, if so.
func (n Node) Run(ctx context.Context, launch Launch) (output, failure string, err error) {
	return n.run(ctx, launch, "script.mjs")
}

// Play imports the script and calls its default export, if it has one. It also returns what that returned, as JSON.
func (n Node) Play(ctx context.Context, launch Launch, flags map[string]string) (returned []byte, output, failure string, err error) {
	if err := os.WriteFile(filepath.Join(launch.Folder, "player.mjs"), player, 0o600); err != nil {
		return nil, "", "", err
	}
	if launch.Args = []string{"{}"}; flags != nil {
		launch.Args[0] = plain.JSON(flags)
	}
	output, failure, err = n.run(ctx, launch, "player.mjs")
	returned, _ = os.ReadFile(filepath.Join(launch.Folder, "returned.json"))
	return returned, output, failure, err
}

func (n Node) run(ctx context.Context, launch Launch, entry string) (output, failure string, err error) {
	folder := launch.Folder
	module := filepath.Join(folder, "node_modules", "webskiff")
	defer os.RemoveAll(filepath.Dir(module))
	defer os.Remove(filepath.Join(folder, "script.mjs"))
	if err := cmp.Or(os.MkdirAll(module, 0o700), os.WriteFile(filepath.Join(module, "index.mjs"), sdk, 0o600),
		os.WriteFile(filepath.Join(module, "package.json"), []byte(`{"exports":"./index.mjs"}`), 0o600), os.WriteFile(filepath.Join(folder, "script.mjs"), launch.Source, 0o600)); err != nil {
		return "", "", err
	}
	// Node has no unix sockets on Windows.
	address := "unix:" + filepath.Join(launch.Scratch, "gate")
	if runtime.GOOS == "windows" || !transport.FitsSocket(address) {
		address = "ws://127.0.0.1:0"
	}
	listener, err := transport.Listen(address, "")
	if err != nil {
		return "", "", err
	}
	ctx, stop := context.WithTimeout(ctx, cmp.Or(launch.Timeout, math.MaxInt64))
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() { transport.Each(ctx, listener, func(conn transport.Conn) { launch.Serve(ctx, conn) }) })

	var flags []string
	if launch.Confined {
		flags = n.confinement(folder)
	}
	command := exec.CommandContext(ctx, n.path, slices.Concat(flags, []string{filepath.Join(folder, entry)}, launch.Args)...)
	command.Dir, command.Env = cmp.Or(launch.Dir, folder), append(environment(launch), "WEBSKIFF_CONNECT="+listener.Address())
	output, err = proc.Run(command, maxOutput)
	switch exit, didExit := errors.AsType[*exec.ExitError](err); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return output, fmt.Sprint("the script was stopped after ", launch.Timeout), nil
	case didExit:
		return output, "the script ended with " + exit.String(), nil
	}
	return output, "", err
}
