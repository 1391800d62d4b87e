// Package debug shows what a page sends and what is wrong with its layout, and changes what surrounds it.
package debug

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/netlog"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxListed    = 50
	maxListedURL = 300
)

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// Network is page.network. version is for a HAR file.
func Network(c tab.Call, params schema.NetworkParams, version string) (schema.Network, error) {
	t, hide := c.Tab, c.Tab.Storage.Secrets.Hide
	if t.State().Dialog == nil {
		// What the hooks told before this call has arrived once they answer.
		probe := c.Overtime(timeouts.Probe)
		for _, each := range t.Frames() {
			_, _ = tab.Get(probe.Ctx, each, pagewire.FlushTraffic)
		}
	}
	entries, dropped := t.Requests.Read(false)
	entries = slices.DeleteFunc(entries, func(each netlog.Entry) bool { return !isWanted(&each, params, hide) })
	found := schema.Network{Requests: []schema.NetworkRequest{}, Total: len(entries)}
	if params.Request != 0 && len(entries) == 0 {
		return found, fail.Invalid("the log holds no request %d; page.network lists those that it has", params.Request)
	}
	if params.HAR != "" {
		var err error
		if found.HAR, err = saveHAR(params.HAR, entries, hide, version); err != nil {
			return found, err
		}
	}
	if params.Clear {
		t.Requests.Read(true)
	}
	if params.Request != 0 {
		return detail(found, entries[0].Masked(hide)), nil
	}
	if !params.All {
		entries, found.Message = shortList(entries)
	}
	for _, each := range entries {
		each.URL = runes.Shorten(netlog.MaskFields(hide(each.URL)), maxListedURL)
		found.Requests = append(found.Requests, summary(each))
	}
	if dropped > 0 {
		found.Message = sentences(found.Message, fmt.Sprintf("%d requests were dropped: the log holds %d, and few of those that a loop repeats.", dropped, netlog.MaxEntries))
	}
	if !t.Storage.Choice.Driver.Can(engine.RequestLog) {
		found.Message = sentences(found.Message, "This engine tells only of the main documents, fetch, XHR and WebSockets; page.snapshot lists other resources.")
	}
	return found, nil
}

// isWanted searches masked text only, so that a caller cannot probe for a secret.
func isWanted(entry *netlog.Entry, params schema.NetworkParams, hide func(string) string) bool {
	if params.Request != 0 {
		return entry.ID == params.Request
	}
	if params.Failed && !entry.IsFailed() {
		return false
	}
	return params.Find == "" || wildcard.Holds(runes.Fold(fmt.Sprint(entry.Method, " ", netlog.MaskFields(hide(entry.URL)), " ", entry.Status, " ", entry.Type)), runes.Fold(params.Find))
}

// shortList leaves out the files that loaded well before anything else, unless they are all that there is.
func shortList(entries []netlog.Entry) (kept []netlog.Entry, note string) {
	if len(entries) <= maxListed {
		return entries, ""
	}
	var left []string
	if kept = slices.DeleteFunc(slices.Clone(entries), func(each netlog.Entry) bool { return each.IsRoutine() }); len(kept) == 0 {
		kept = entries
	} else if files := len(entries) - len(kept); files > 0 {
		left = append(left, fmt.Sprintf("%d scripts, styles, images and fonts that did not fail", files))
	}
	if older := len(kept) - maxListed; older > 0 {
		kept, left = kept[older:], append(left, fmt.Sprintf("%d older requests", older))
	}
	return kept, "Left out: " + strings.Join(left, ", and ") + ". Use find, or all."
}

func summary(entry netlog.Entry) schema.NetworkRequest {
	return schema.NetworkRequest{
		ID: entry.ID, Method: entry.Method, URL: entry.URL, Status: entry.Status, Type: cmp.Or(entry.Type, "other"), Error: entry.Error, Routed: entry.Routed,
		Ms: int(max(0, cmp.Or(entry.Ended, time.Now().UnixMilli())-entry.Started)),
	}
}

func detail(found schema.Network, entry netlog.Entry) schema.Network {
	found.Requests, found.Message, found.Messages = append(found.Requests, summary(entry)), entry.Missing(), entry.Messages
	found.RequestHeaders, found.RequestBody, found.ResponseHeaders = entry.RequestHeaders, entry.RequestBody, entry.ResponseHeaders
	if entry.ResponseBody != nil {
		found.ResponseBody = *entry.ResponseBody
	}
	return found
}

func saveHAR(file string, entries []netlog.Entry, hide func(string) string, version string) (string, error) {
	var masked []netlog.Entry
	for _, each := range entries {
		masked = append(masked, each.Masked(hide))
	}
	path, err := filepath.Abs(file)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		// It holds what a signed-in user was sent.
		err = os.WriteFile(path, netlog.HAR(masked, version), 0o600)
	}
	return path, err
}

// Downloads is page.downloads.
func Downloads(c tab.Call, _ schema.Call) (schema.DownloadList, error) {
	list := schema.DownloadList{Downloads: []schema.Download{}}
	for _, each := range c.Tab.State().Transfers {
		list.Downloads = append(list.Downloads, each.Download)
	}
	return list, nil
}
