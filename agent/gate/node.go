package gate

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/rpc/transport"
)

const (
	usualTimeout = 5 * time.Minute
	// maxOutput is how much of a script's output is kept, from its end.
	maxOutput = 8000
)

// sdk lets a script import webskiff where only the binary is installed.
//
//go:embed sdk.gen.mjs
var sdk []byte

type node struct {
	path  string
	major int
}

// Ready says what would keep any script from running.
func Ready(ctx context.Context) error {
	_, err := findNode(ctx)
	return err
}

func findNode(ctx context.Context) (found node, err error) {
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
func (n node) confinement(folder string) []string {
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
func environment(options Options) (variables []string) {
	for _, each := range os.Environ() {
		name, _, _ := strings.Cut(each, "=")
		if !options.Confined || slices.Contains([]string{"PATH", "LANG", "TZ", "SYSTEMROOT"}, strings.ToUpper(name)) {
			variables = append(variables, each)
		}
	}
	for _, each := range options.Secrets {
		variables = append(variables, each.Name+"="+token(each.Name))
	}
	return variables
}

// run returns the end of the script's output, and why it did not exit cleanly, if so.
func (n node) run(ctx context.Context, o *observer, source []byte, dir, scratch string) (output, failure string, err error) {
	folder := filepath.Join(dir, "work")
	module := filepath.Join(folder, "node_modules", "webskiff")
	defer os.RemoveAll(filepath.Dir(module))
	defer os.Remove(filepath.Join(folder, "script.mjs"))
	if err := cmp.Or(os.MkdirAll(module, 0o700), os.WriteFile(filepath.Join(module, "index.mjs"), sdk, 0o600),
		os.WriteFile(filepath.Join(module, "package.json"), []byte(`{"exports":"./index.mjs"}`), 0o600), os.WriteFile(filepath.Join(folder, "script.mjs"), source, 0o600)); err != nil {
		return "", "", err
	}
	// Node has no unix sockets on Windows.
	address := "unix:" + filepath.Join(scratch, "gate")
	if runtime.GOOS == "windows" || !transport.FitsSocket(address) {
		address = "ws://127.0.0.1:0"
	}
	listener, err := transport.Listen(address, "")
	if err != nil {
		return "", "", err
	}
	timeout := cmp.Or(o.options.Timeout, usualTimeout)
	ctx, stop := context.WithTimeout(ctx, timeout)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() { transport.Each(ctx, listener, func(conn transport.Conn) { o.options.Serve(ctx, o, conn) }) })

	var flags []string
	if o.options.Confined {
		flags = n.confinement(folder)
	}
	command := exec.CommandContext(ctx, n.path, slices.Concat(flags, []string{"script.mjs"}, o.options.Args)...)
	command.Dir, command.Env = folder, append(environment(o.options), "WEBSKIFF_CONNECT="+listener.Address())
	output, err = proc.Run(command, maxOutput)
	switch exit, didExit := errors.AsType[*exec.ExitError](err); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return output, fmt.Sprint("the script was stopped after ", timeout), nil
	case didExit:
		return output, "the script ended with " + exit.String(), nil
	}
	return output, "", err
}
