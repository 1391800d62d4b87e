//go:build unix

package chrome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSnapFolder(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	for name, content := range map[string]string{
		"ubuntu": "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n",
		"debian": "#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n",
		"binary": "\x7fELF /snap/bin/chromium",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("/snap/bin/brave", filepath.Join(dir, "linked")); err != nil {
		t.Fatal(err)
	}
	for browser, wanted := range map[string]string{
		dir + "/ubuntu": home + "/snap/chromium/common/webskiff", dir + "/linked": home + "/snap/brave/common/webskiff",
		"/snap/bin/chromium": home + "/snap/chromium/common/webskiff", dir + "/debian": "", dir + "/binary": "",
	} {
		if got := snapFolder(browser); got != wanted {
			t.Errorf("%s: got %q, want %q", browser, got, wanted)
		}
	}
}

func TestProfileWithinSnap(t *testing.T) {
	common, dataDir := filepath.Join(t.TempDir(), "common"), filepath.Join(t.TempDir(), "data")
	place := func() string {
		dir, err := withinSnap(common, dataDir)
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	first := place()
	if !strings.HasPrefix(first, common) || place() != first {
		t.Errorf("a profile is at %s, and then at %s", first, place())
	}
	if _ = os.RemoveAll(dataDir); place() == first {
		t.Error("a profile that was removed has its old data")
	}
	if _ = os.Mkdir(filepath.Join(dataDir, "Default"), 0o700); place() != dataDir {
		t.Error("a profile that has data in its own folder was moved")
	}
}
