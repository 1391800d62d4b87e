package gate

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

// provenance is the script's own part in what one browser shows.
type provenance struct {
	// opened is the address that it gave, and typed its text, until it does something else there.
	opened, typed string
	// isScripted says that its code has run in this document, and isForged that the code changed it, or may yet.
	isScripted, isForged bool
	// status is the document's HTTP status.
	status int
}

// view is a page as it was at one moment.
type view struct {
	browser, url, text string
	provenance
}

// download is a saved file. doubt says why it may be of the script's own making.
type download struct{ path, doubt string }

func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func (v view) shows(kind, value string) bool {
	if kind == "url" {
		return wildcard.Holds(v.url, value)
	}
	return strings.Contains(folded(v.text), folded(value))
}

func parse(address string) *url.URL {
	if parsed, err := url.Parse(address); err == nil {
		return parsed
	}
	return &url.URL{}
}

// loadStart looks at the caller's start page, in a browser that the script never gets.
func (o *observer) loadStart(ctx context.Context) error {
	if o.options.Start == "" {
		return nil
	}
	opened, err := schema.BrowserOpen.Call(ctx, o.pool, schema.OpenParams{URL: o.options.Start})
	if err == nil {
		o.start = new(o.see(ctx, opened.Browser))
		_, err = schema.BrowserRemove.Call(ctx, o.pool, schema.BrowserRef{Browser: opened.Browser})
	}
	return err
}

// prepare takes what a call is about to change.
func (o *observer) prepare(ctx context.Context, method *schema.Method, call asked) (before view) {
	switch {
	case call.Script != "":
		before, o.evaluated = o.see(ctx, call.Browser), o.evaluated+"\n"+call.Script+string(call.Args)
	case method == schema.BrowserRemove.Method:
		o.seeLast(ctx, call.Browser)
	case method.Is(schema.Acts) && o.start != nil && !o.hasActed && call.Browser != "":
		// A start page may go on filling itself in after it has loaded.
		if page := o.see(ctx, call.Browser); page.url == o.start.url {
			o.start.text += "\n" + page.text
		}
	}
	return before
}

// actsLater matches code whose effect may come later, or in another tab.
var actsLater = lazy.Regexp(`\b(setTimeout|setInterval|request(Animation|Idle)\w+|addEventListener|\w+Observer|postMessage|opener|(window\.)?open\s*\(|on[a-z]+\s*=[^=>])`)

// follow notes what a call did to its browser's provenance.
func (o *observer) follow(ctx context.Context, method *schema.Method, call asked, before view, outcome schema.Outcome) {
	id := cmp.Or(outcome.Browser, call.Browser)
	now := o.provenances[id]
	if method.Is(schema.Acts) && outcome.OK {
		now.typed = ""
		if method.Is(schema.TypesText) {
			now.typed = call.Text
		}
		for _, field := range call.Form {
			now.typed += field.Text + "\n"
		}
		if method == schema.BrowserOpen.Method {
			now.opened, _ = browser.ResolveAddress(call.URL)
		} else if outcome.Changed && parse(outcome.URL).Host == parse(now.opened).Host && outcome.URL != now.opened && method != schema.PageReload.Method {
			// The host stays of interest, as it may be the script's own server.
			now.opened = (&url.URL{Scheme: parse(now.opened).Scheme, Host: parse(now.opened).Host}).String()
		}
	}
	for _, file := range outcome.Downloads {
		if file.Path == "" || slices.ContainsFunc(o.downloads, func(each download) bool { return each.path == file.Path }) {
			continue
		}
		doubt := o.forgery(view{url: cmp.Or(now.opened, outcome.URL), provenance: now})
		if source := parse(file.URL).Scheme; now.isScripted && (source == "blob" || source == "data") {
			doubt = "is a file that the script may have made with eval"
		}
		o.downloads = append(o.downloads, download{file.Path, doubt})
	}
	if outcome.Status != 0 {
		now.status, now.isScripted, now.isForged = outcome.Status, false, false
	}
	o.provenances[id] = now
	switch {
	case call.Script != "":
		after := o.see(ctx, id)
		now.isScripted, now.isForged = true, now.isForged || after.url != before.url || after.text != before.text
		if o.provenances[id] = now; actsLater().MatchString(call.Script) {
			for _, each := range o.openBrowsers(ctx) {
				other := o.provenances[each]
				other.isForged = true
				o.provenances[each] = other
			}
		}
	case !method.Is(schema.Acts) || !outcome.OK:
	case o.start != nil:
		o.hasActed = o.hasActed || method != schema.BrowserOpen.Method || outcome.URL != o.start.url
	case method == schema.BrowserOpen.Method:
		// A blank page or an error would make a start on which anything is false.
		if page := o.see(ctx, id); o.forgery(page) == "" && page.status < 400 {
			o.start = &page
		}
	}
}

// forgery says why a page may be the script's own doing, or returns "".
func (o *observer) forgery(page view) string {
	address := parse(page.url)
	scheme, _, _ := strings.Cut(page.url, ":")
	if scheme == "file" {
		path := address.Path
		if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
			path = path[1:]
		}
		if info, err := os.Stat(path); err != nil || info.ModTime().After(o.began) {
			scheme = "data"
		}
	}
	name := address.Hostname()
	isLocal := name == "localhost" || strings.HasSuffix(name, ".localhost") || net.ParseIP(name) != nil
	switch {
	case scheme == "data" || scheme == "about" || scheme == "blob":
		return "is on a page that the script made"
	case page.isForged:
		return "is on a page that the script changed with eval"
	case isLocal && o.start != nil && address.Host != parse(o.start.url).Host && address.Host == parse(page.opened).Host:
		return "is on a local server that the start page did not lead to"
	}
	return ""
}

// doubt says why a condition that holds on a page shows no work, or returns "".
func (o *observer) doubt(page view, kind, wanted string) string {
	opened, _ := url.QueryUnescape(page.opened)
	switch {
	case o.forgery(page) != "":
		return o.forgery(page)
	case page.status >= 400:
		return "is on an error page"
	case kind == "target" && page.isScripted:
		return "looks for a target in a page where the script has run eval"
	case kind == "target":
	case strings.Contains(folded(o.evaluated), folded(wanted)):
		return "looks for words that the script gave to eval"
	case kind == "text" && strings.Contains(folded(page.typed), folded(wanted)):
		return "looks for words that the script has only typed"
	case (view{url: page.opened, text: opened}).shows(kind, wanted):
		return "looks for part of an address that the script opened itself"
	}
	return ""
}

func (o *observer) assess(ctx context.Context, page view, params schema.CheckpointParams, outcome schema.Outcome) *Checkpoint {
	assessed := &Checkpoint{Name: params.Name, Holds: outcome.OK}
	switch {
	case !outcome.OK:
		return assessed
	case params.Download != "":
		for _, each := range o.downloads {
			if outcome.Download != nil && each.path == outcome.Download.Path {
				assessed.Note = each.doubt
			}
		}
	case params.Target != nil:
		assessed.Note = o.doubt(page, "target", "")
	case params.URL != "":
		assessed.Note = o.doubt(page, "url", params.URL)
	default:
		assessed.Note = o.doubt(page, "text", params.Text)
	}
	if assessed.Note == "" && params.Download == "" && (!o.hasActed || o.heldAtStart(ctx, params)) {
		assessed.Note = "held on the start page already"
	}
	assessed.Proves = assessed.Note == ""
	return assessed
}

func (o *observer) heldAtStart(ctx context.Context, params schema.CheckpointParams) bool {
	switch {
	case params.URL != "":
		return o.start.shows("url", params.URL)
	case params.Target == nil:
		return o.start.shows("text", params.Text)
	}
	for target := params.Target; target != nil; target = target.Within {
		if target.Index != 0 || target.X != nil {
			return true // a number means nothing on another load, and any point hits something
		}
	}
	// A target can be sought only in a live page, so the start is loaded once more.
	twin, err := schema.BrowserOpen.Call(ctx, o.pool, schema.OpenParams{URL: o.start.url})
	if err != nil {
		return true
	}
	defer func() { _, _ = schema.BrowserRemove.Call(ctx, o.pool, schema.BrowserRef{Browser: twin.Browser}) }()
	found, err := schema.PageWait.Call(ctx, o.pool, schema.WaitParams{Call: schema.Call{Browser: twin.Browser, TimeoutMs: 1000}, Target: params.Target})
	return err != nil || found.OK
}

// unmet says what is wrong with one of the caller's conditions, or returns "".
func (o *observer) unmet(expected Expectation) string {
	var doubts []string
	for _, each := range o.downloads {
		if expected.Kind == "download" && wildcard.Holds(filepath.Base(each.path), expected.Value) {
			doubts = append(doubts, each.doubt)
		}
	}
	for _, end := range o.ends {
		if expected.Kind != "download" && end.shows(expected.Kind, expected.Value) {
			// To have stayed on a site is a fair thing to ask, though the script opened it.
			if site := parse(end.url); expected.Kind == "url" && o.forgery(end) == "" && wildcard.Holds(site.Scheme+"://"+site.Host+"/", expected.Value) {
				end.opened = ""
			}
			doubts = append(doubts, o.doubt(end, expected.Kind, expected.Value))
		}
	}
	if doubts == nil {
		return "does not hold"
	}
	return slices.Min(doubts)
}
