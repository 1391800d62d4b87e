package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// ScratchVariable tells a child where its scratch folder is. A child that outlives its parent
// removes the folder itself; otherwise the parent does.
const ScratchVariable = "WEBSKIFF_SCRATCH"

const (
	// maxSocketDir leaves room for the sockets that engines make: a socket's path holds about 100 bytes.
	maxSocketDir = 55
	// socketLink leads from a scratch folder to its socket folder, where that is elsewhere.
	socketLink   = "sockets"
	socketPrefix = "/tmp/webskiff-sockets-"
)

// Scratch returns a new scratch folder, inside the one that this process's parent made, if any. The
// caller removes it.
func Scratch() (string, error) {
	if parents := os.Getenv(ScratchVariable); parents != "" {
		return os.MkdirTemp(parents, "")
	}
	return os.MkdirTemp("", "webskiff-")
}

// SocketDir returns a folder whose path is short enough for sockets, and that [RemoveScratch] removes
// with the scratch folder.
func SocketDir(scratch string) (string, error) {
	if len(scratch) <= maxSocketDir || runtime.GOOS == "windows" {
		return scratch, nil
	}
	dir, err := os.MkdirTemp(filepath.Dir(socketPrefix), filepath.Base(socketPrefix))
	if err != nil {
		return "", fmt.Errorf("TMPDIR is too long to hold a socket, and /tmp cannot stand in: %w", err)
	}
	return dir, os.Symlink(dir, filepath.Join(scratch, socketLink))
}

// RemoveScratch removes a scratch folder, with its socket folder and those of the child that it was for.
func RemoveScratch(scratch string) {
	inside, _ := os.ReadDir(scratch)
	removeSocketDir(scratch)
	for _, each := range inside {
		removeSocketDir(filepath.Join(scratch, each.Name()))
	}
	_ = os.RemoveAll(scratch)
}

func removeSocketDir(scratch string) {
	if dir, err := os.Readlink(filepath.Join(scratch, socketLink)); err == nil && strings.HasPrefix(filepath.Clean(dir), socketPrefix) {
		_ = os.RemoveAll(dir)
	}
}

// ReleaseScratch removes the folder that the parent made, for when the parent was killed.
func ReleaseScratch() {
	if dir := os.Getenv(ScratchVariable); dir != "" {
		_ = os.Remove(dir)
	}
}
