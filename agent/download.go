package agent

import (
	"context"
	"slices"

	"github.com/webskiff/webskiff/schema"
)

func (r *run) noteDownloads(files []schema.Download) {
	for _, file := range files {
		if file.Path != "" && !slices.Contains(r.result.Downloads, file) {
			r.result.Downloads = append(r.result.Downloads, file)
		}
	}
}

// collectDownload finds a file that a page sent between steps, and lets one that is on its way arrive
// before its browser closes. The caller's own browser is left out, as its latest may predate the run.
func (r *run) collectDownload(ctx context.Context) {
	for _, id := range r.opened {
		latest := schema.CheckpointParams{Call: schema.Call{Browser: id, TimeoutMs: 1}, Name: "download", Download: "*"}
		if outcome, err := schema.PageCheckpoint.Call(ctx, r.browsers, latest); err == nil {
			r.noteDownloads(outcome.Downloads)
		}
	}
}
