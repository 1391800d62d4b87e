package state

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// ErrLocked reports a lock that someone else holds.
var ErrLocked = errors.New("locked by another process")

// Lock takes a lock without waiting. The system releases it when this process ends, however it ends.
func Lock(path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lockFile(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}

// IsLocked reports whether someone holds a lock. It makes no file.
func IsLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(lockFile(file), ErrLocked)
}

// AwaitLock takes a lock as soon as it is free, or gives up with [ErrLocked].
func AwaitLock(ctx context.Context, path string, patience time.Duration) (release func(), err error) {
	for giveUp := time.Now().Add(patience); ; time.Sleep(4 * time.Millisecond) {
		if release, err = Lock(path); !errors.Is(err, ErrLocked) || ctx.Err() != nil || time.Now().After(giveUp) {
			return release, err
		}
	}
}
