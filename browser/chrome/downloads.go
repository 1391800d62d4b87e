package chrome

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
)

// responsePatience is how long the server of a download link may take to answer.
const responsePatience = 10 * time.Second

type download struct {
	view          *view
	address, name string
	// isOnItsWay says that the file is being fetched from a grid.
	isOnItsWay bool
}

// expectDownload reports a download link's file at once. Chrome does only when its server has answered.
func (v *view) expectDownload(address string) {
	if v.engine.settings.attaches() {
		return
	}
	v.emit(engine.Event{Kind: engine.DownloadStarted, URL: address})
	expected := v.engine.nextID()
	v.expected = append(v.expected, expected)
	time.AfterFunc(responsePatience, func() {
		v.engine.locked(func() {
			if len(v.expected) > 0 && v.expected[0] <= expected {
				v.expected = v.expected[1:]
				v.emit(engine.Event{Kind: engine.DownloadEnded, URL: address, Text: "the download never began"})
			}
		})
	})
}

// cancelDownloads is for a view that the host closes. A popup that closes itself leaves its file to arrive.
func (v *view) cancelDownloads() {
	for id, each := range v.storage.browser.downloads {
		if each.view == v {
			v.storage.browser.Start("", "Browser.cancelDownload", v.storage.scoped(cdp.Params{"guid": id}))
		}
	}
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func isPDF(headers []header) bool {
	return slices.ContainsFunc(headers, func(each header) bool {
		return strings.EqualFold(each.Name, "Content-Type") && strings.HasPrefix(strings.ToLower(each.Value), "application/pdf")
	})
}

// asAttachment makes a response a download, under the name that it gives.
func asAttachment(headers []header) []header {
	const name = "Content-Disposition"
	at := slices.IndexFunc(headers, func(each header) bool { return strings.EqualFold(each.Name, name) })
	if at < 0 {
		return append(headers, header{name, "attachment"})
	}
	if kind, rest, _ := strings.Cut(headers[at].Value, ";"); strings.Contains(kind, "=") {
		headers[at].Value = "attachment;" + headers[at].Value
	} else {
		headers[at].Value = "attachment;" + rest
	}
	return headers
}

func (b *instance) onDownload(event cdp.Event) {
	got := decoded[struct{ GUID, FrameID, URL, SuggestedFilename, State string }](event)
	if owner := b.viewOf(got.FrameID); owner != nil && event.Method == "Browser.downloadWillBegin" {
		b.downloads[got.GUID] = &download{view: owner, address: got.URL, name: got.SuggestedFilename}
		if len(owner.expected) > 0 {
			owner.expected = owner.expected[1:]
		} else {
			owner.emit(engine.Event{Kind: engine.DownloadStarted, URL: got.URL})
		}
	}
	d := b.downloads[got.GUID]
	if d == nil || (got.State != "completed" && got.State != "canceled") {
		return
	}
	if got.State == "completed" && b.owner != nil {
		if !d.isOnItsWay {
			d.isOnItsWay = true
			go b.bringHome(got.GUID, d)
		}
		return
	}
	ended := engine.Event{Kind: engine.DownloadEnded, URL: d.address, Text: "the download failed"}
	if got.State == "completed" {
		// Chrome saves under the id, so that it overwrites nothing.
		path, err := files.DownloadPath(d.view.storage.DownloadDir, d.name, func(string) bool { return false })
		if err == nil {
			err = os.Rename(filepath.Join(cmp.Or(b.downloadDir, d.view.storage.DownloadDir), got.GUID), path)
		}
		if ended.Path, ended.Text = path, ""; err != nil {
			ended.Path, ended.Text = "", err.Error()
		}
	}
	b.endDownload(got.GUID, ended)
}

func (b *instance) endDownload(id string, ended engine.Event) {
	d := b.downloads[id]
	if d == nil {
		return
	}
	delete(b.downloads, id)
	if d.view.emit(ended); d.view.awaitsDownload {
		d.view.onClosed()
	}
}
