package chrome

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

var snapCommand = lazy.Regexp(`/snap/bin/([a-z0-9-]+)`)

// snapFolder returns the folder in which a browser that is a snap can write, or "" for any other. Ubuntu's
// Chromium is one, and can open neither a hidden folder in the home nor the system's /tmp.
func snapFolder(browser string) string {
	evidence, _ := os.Readlink(browser)
	evidence = browser + " " + evidence
	// Ubuntu's chromium-browser is a short script that runs the snap.
	if file, err := os.Open(browser); err == nil {
		defer file.Close()
		if start, _ := io.ReadAll(io.LimitReader(file, 8<<10)); bytes.HasPrefix(start, []byte("#!")) {
			evidence += " " + string(start)
		}
	}
	home, err := os.UserHomeDir()
	if found := snapCommand().FindStringSubmatch(evidence); found != nil && err == nil {
		return filepath.Join(home, "snap", found[1], "common", "webskiff")
	}
	return ""
}

// withinSnap returns where a snap keeps a profile's data. A link in the profile's own folder leads
// there, so a profile that is removed and made again starts afresh.
func withinSnap(common, dataDir string) (string, error) {
	// The snap could reach this one, and has used it.
	if _, err := os.Stat(filepath.Join(dataDir, "Default")); err == nil {
		return dataDir, nil
	}
	link := filepath.Join(dataDir, "snap")
	if kept, err := os.Readlink(link); err == nil && strings.HasPrefix(kept, common) {
		return kept, nil
	}
	for _, dir := range []string{common, dataDir} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
	}
	made, err := os.MkdirTemp(common, "profile-")
	if err != nil {
		return "", err
	}
	_ = os.Remove(link) // it is from another home
	return made, os.Symlink(made, link)
}
