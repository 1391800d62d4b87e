package webkitgtk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// stage puts files in the one folder that a storage's sandboxed pages can read, and returns their
// paths there. They stay until the storage closes, as a page may read them at any time.
func stage(uploads string, paths []string) (copies []string, err error) {
	for _, path := range paths {
		dir, err := os.MkdirTemp(uploads, "")
		if err != nil {
			return nil, err
		}
		staged := filepath.Join(dir, filepath.Base(path))
		if err := copyFile(path, staged); err != nil {
			return nil, err
		}
		copies = append(copies, staged)
	}
	return copies, nil
}

// copyFile also copies a folder, without its links, which would lead outside the sandbox.
func copyFile(from, to string) error {
	if entries, err := os.ReadDir(from); err == nil {
		err = os.Mkdir(to, 0o700)
		for _, each := range entries {
			if err == nil && (each.IsDir() || each.Type().IsRegular()) {
				err = copyFile(filepath.Join(from, each.Name()), filepath.Join(to, each.Name()))
			}
		}
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
