package agent

import (
	"context"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

// fileOf returns the local file that an address names, or "".
func fileOf(address string) string {
	if !strings.HasPrefix(address, "file:") {
		return ""
	}
	return addressOnly(address)
}

// refuseForeignFile ends a run that has come to another local file than the one it began at. Engines keep web
// pages from files, but a local page may link to any, and a caller's browser may have one in its history.
func (r *run) refuseForeignFile(ctx context.Context) error {
	if r.homeFile != "" {
		_ = r.locate(ctx) // the last known address will do
	}
	if r.isOnForeignFile() {
		return end(schema.Blocked, "the page led to a local file, which a run may not read")
	}
	return nil
}

func (r *run) isOnForeignFile() bool {
	file := fileOf(r.url)
	return file != "" && file != r.homeFile
}
