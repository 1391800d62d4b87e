// Package state keeps webskiff's own files: where they live, their format version and their locks.
package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Format is the version of every file written here. A change that older files cannot meet needs a
// new number and a migration in [Read].
const Format = 1

// ErrDamaged reports a file that could not be understood, and that was set aside.
var ErrDamaged = errors.New("is damaged")

type envelope struct {
	Format int             `json:"format"`
	Data   json.RawMessage `json:"data"`
}

// Read loads a file that [Write] made. A file from a later release is left as it is.
func Read(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file envelope
	err = json.Unmarshal(content, &file)
	if err == nil && file.Format > Format {
		return &os.PathError{Op: "read", Path: path, Err: fmt.Errorf("it has format %d, from a later webskiff; update this one", file.Format)}
	}
	if err == nil {
		err = json.Unmarshal(file.Data, into)
	}
	if err == nil {
		return nil
	}
	aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().Unix())
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	return fmt.Errorf("%s %w (%w), and was set aside as %s", path, ErrDamaged, err, filepath.Base(aside))
}

// Write saves a value as JSON, privately and atomically.
func Write(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	content, err := json.Marshal(envelope{Format, data})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Replace(path, append(content, '\n'), 0o600)
}

// Replace writes a file so that a reader, a kill or a power cut finds either the old content or the new.
func Replace(path string, content []byte, mode os.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := cmp.Or(err, file.Sync(), file.Close(), os.Chmod(file.Name(), mode)); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// This makes the new name last. Windows and some file systems cannot, and the file is whole either way.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}
