// Package proc runs helper processes so that none outlives its use, and none leaves files behind.
package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const exitPatience = 5 * time.Second

// Pipes connect a parent and its child.
type Pipes struct {
	ToChild, FromChild *os.File
	ChildIn, ChildOut  *os.File
}

// NewPipes makes both directions.
func NewPipes() (*Pipes, error) {
	var p Pipes
	var inErr, outErr error
	p.ChildIn, p.ToChild, inErr = os.Pipe()
	p.FromChild, p.ChildOut, outErr = os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		closeAll(p.ChildIn, p.ToChild, p.FromChild, p.ChildOut)
		return nil, err
	}
	return &p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Child is a running process, in a process group of its own.
type Child struct {
	command *exec.Cmd
	pipes   *Pipes
	stderr  tail
	exited  chan struct{}
}

// Start runs command, which takes over the child's ends of pipes. Its standard error is kept for
// [Child.Stop], and shown as well when WEBSKIFF_DEBUG is set.
func Start(command *exec.Cmd, pipes *Pipes) (*Child, error) {
	defer closeAll(pipes.ChildIn, pipes.ChildOut)
	child := &Child{command: command, pipes: pipes, stderr: tail{stopsAtDump: true}, exited: make(chan struct{})}
	scratch, err := Scratch()
	if err == nil {
		command.Env = append(command.Environ(), ScratchVariable+"="+scratch)
		command.Stderr = &child.stderr
		if os.Getenv("WEBSKIFF_DEBUG") != "" {
			command.Stderr = io.MultiWriter(&child.stderr, os.Stderr)
		}
		// A grandchild may hold standard error open.
		command.WaitDelay = 200 * time.Millisecond
		isolate(command)
		err = command.Start()
	}
	if err != nil {
		closeAll(pipes.ToChild, pipes.FromChild)
		RemoveScratch(scratch)
		return nil, err
	}
	go func() {
		_ = command.Wait()
		killGroup(command.Process)
		RemoveScratch(scratch)
		close(child.exited)
	}()
	return child, nil
}

// Stop ends the child's input, waits for it to leave, kills it if it does not, and says how it ended.
func (c *Child) Stop() string {
	closeAll(c.pipes.ToChild)
	select {
	case <-c.exited:
	case <-time.After(exitPatience):
		killGroup(c.command.Process)
		<-c.exited
	}
	closeAll(c.pipes.FromChild)
	if printed := c.stderr.String(); printed != "" {
		return fmt.Sprintf("%s; it last printed: %s", c.command.ProcessState, printed)
	}
	return c.command.ProcessState.String()
}

// Run waits for a command, ends whatever it left running, and returns the end of its output.
func Run(command *exec.Cmd, most int) (string, error) {
	output := &tail{most: most}
	command.Stdout, command.Stderr, command.WaitDelay = output, output, 200*time.Millisecond
	isolate(command)
	if err := command.Start(); err != nil {
		return "", err
	}
	err := command.Wait()
	if killGroup(command.Process); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return strings.TrimPrefix(output.String()+"\n", "\n"), err
}
