package chrome

import (
	"os"
	"path/filepath"
	"runtime"
)

// withoutApplications returns the environment in which a headless Chrome drops an address that is for
// another application. It would ask whether to open that, in a dialog which takes all input. On Linux it
// first asks xdg-settings whether it is that application itself, and gives up if so.
func withoutApplications(scratch string) []string {
	dir := filepath.Join(scratch, "bin")
	if runtime.GOOS != "linux" || os.Mkdir(dir, 0o700) != nil || os.WriteFile(filepath.Join(dir, "xdg-settings"), []byte("#!/bin/sh\necho yes\n"), 0o700) != nil {
		return nil
	}
	return []string{"PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH")}
}
