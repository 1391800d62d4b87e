package act

import (
	"os"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkFolder refuses a folder that cannot be given.
func checkFolder(c tab.Call, paths []string) error {
	if !slices.ContainsFunc(paths, isFolder) {
		return nil
	}
	if len(paths) > 1 {
		return fail.Invalid("files: give a folder by itself")
	}
	running, _ := c.Tab.View()
	return running.Need(engine.Folders)
}

func refuseFolder(target locate.Subject) error {
	return fail.Refuse("no_chooser", "%s opened no chooser for a folder. Aim at a folder field (webkitdirectory) or its button, or give the files one by one.", target.Label)
}

// expectFolder keeps a field for files from getting a folder, until done is called.
func expectFolder(c tab.Call, target locate.Subject, paths []string) (done func()) {
	if !isFolder(paths[0]) {
		return func() {}
	}
	_ = tab.Do(c.Ctx, target.Frame, pagewire.ExpectFolder, pagewire.ExpectFolderParams{On: true})
	return func() {
		_ = tab.Do(c.Overtime(timeouts.Probe).Ctx, target.Frame, pagewire.ExpectFolder, pagewire.ExpectFolderParams{})
	}
}
