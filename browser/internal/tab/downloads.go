package tab

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

const maxDownloads = 100

// Transfer is a download, on its way or ended.
type Transfer struct {
	schema.Download
	// serial counts the tab's downloads, from 1.
	serial           int
	hasEnded, isTold bool
}

// IsDownloadingSince reports whether a download that began after an earlier state is still on its way.
func (s State) IsDownloadingSince(before State) bool {
	return slices.ContainsFunc(s.Transfers, func(each Transfer) bool { return !each.hasEnded && each.serial > before.transfersBegun })
}

// DownloadsSince counts those that began after an earlier state.
func (s State) DownloadsSince(before State) int { return s.transfersBegun - before.transfersBegun }

// SavedFiles returns those whose names fit a pattern. It returns none while a later download is on its
// way, which may be the file that is meant.
func (s State) SavedFiles(pattern string) (files []schema.Download) {
	isAwaited := false
	for _, each := range s.Transfers {
		if each.Path != "" && wildcard.Holds(filepath.Base(each.Path), pattern) {
			files, isAwaited = append(files, each.Download), false
		}
		isAwaited = isAwaited || !each.hasEnded
	}
	if isAwaited {
		return nil
	}
	return files
}

// noteDownload also tells the opener of a popup with no page, which was opened only for its file.
func (t *Tab) noteDownload(event engine.Event) {
	if t.opener != nil && t.State().URL == "about:blank" {
		t.opener.noteDownload(event)
	}
	file := schema.Download{URL: runes.Shorten(event.URL, weburl.MaxShown), Path: event.Path, Error: event.Text}
	if saved, err := os.Stat(event.Path); err == nil {
		file.Bytes = saved.Size()
	}
	t.update(func() { t.state.recordDownload(file, event.Kind == engine.DownloadEnded) })
}

// recordDownload replaces the list, which earlier copies of the state share.
func (s *State) recordDownload(file schema.Download, hasEnded bool) {
	list := slices.Clone(s.Transfers[max(0, len(s.Transfers)+1-maxDownloads):])
	at := slices.IndexFunc(list, func(each Transfer) bool { return !each.hasEnded && each.URL == file.URL })
	if at < 0 {
		// A redirect has changed its address.
		at = slices.IndexFunc(list, func(each Transfer) bool { return !each.hasEnded })
	}
	if at < 0 || !hasEnded {
		s.transfersBegun++
		at, list = len(list), append(list, Transfer{serial: s.transfersBegun})
	}
	list[at].Download, list[at].hasEnded = file, hasEnded
	s.Transfers, s.Download = list, &file
}

// failDownloads ends those on their way, of which an engine that has gone says no more.
func (s *State) failDownloads(cause string) {
	for _, each := range s.Transfers {
		if !each.hasEnded {
			s.recordDownload(schema.Download{URL: each.URL, Error: cause}, true)
		}
	}
}

// TakeDownloads returns the downloads that have ended since it was last called, and those that have
// begun since an earlier state.
func (t *Tab) TakeDownloads(before State) (files []schema.Download) {
	t.update(func() {
		t.state.Transfers = slices.Clone(t.state.Transfers)
		for i, each := range t.state.Transfers {
			if (each.hasEnded && !each.isTold) || each.serial > before.transfersBegun {
				files, t.state.Transfers[i].isTold = append(files, each.Download), each.hasEnded
			}
		}
	})
	return files
}
