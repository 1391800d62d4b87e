// Package netlog keeps a tab's requests. An engine tells of all that go out, and the page's hooks tell
// of those that scripts make, with their bodies. One request may so be told of twice, and is kept once.
package netlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/schema"
)

// The log's bounds.
const (
	MaxEntries  = 1000
	maxMessages = 100
	maxBytes    = 8 << 20
	maxURL      = 4000
	// maxGapMs is how far apart the engine and the hooks may say that one request began.
	maxGapMs = 2000
)

// ownAccept marks the requests by which we fetch source maps: see script/src/page/sources.ts.
const ownAccept = "*/*;for=source-map"

// Entry is all that is known of one request.
type Entry struct {
	ID                              int
	Method, URL, Type               string
	Status                          int
	Error                           string
	Started, Ended                  int64
	RequestHeaders, ResponseHeaders map[string]string
	RequestBody                     string
	// ResponseBody is nil where it was not kept.
	ResponseBody *string
	// Cut says that a body is only its start, and Emptied that the bodies made room for newer ones.
	Cut, Emptied    bool
	Messages        []schema.SocketMessage
	DroppedMessages int
	Routed          bool

	// engineKey and hookKey are the names that its two tellers have for it.
	engineKey, hookKey string
}

// IsFailed reports whether a request got no answer, or a bad one. One that the page gave up has not failed.
func (e *Entry) IsFailed() bool { return e.Status >= 400 || (e.Error != "" && e.Error != "aborted") }

// IsRoutine reports whether it is a file that loaded well, of which a page may have hundreds.
func (e *Entry) IsRoutine() bool {
	return !e.IsFailed() && slices.Contains([]string{"script", "stylesheet", "image", "font", "media"}, e.Type)
}

// IsScripted reports whether the hooks saw it, and so could keep its bodies.
func (e *Entry) IsScripted() bool { return e.hookKey != "" }

func (e *Entry) size() int {
	size := len(e.RequestBody)
	if e.ResponseBody != nil {
		size += len(*e.ResponseBody)
	}
	for _, each := range e.Messages {
		size += len(each.Data)
	}
	return size
}

// Log is empty as its zero value, and safe for concurrent use.
type Log struct {
	// mu guards the fields below.
	mu              sync.Mutex
	entries         []*Entry
	byKey           map[string]*Entry
	lastID, dropped int
	bytes           int
}

// IsRouted says whether a rule applies to a request that begins now.
type IsRouted func(method, address string) bool

// begin returns the entry of a new request: the one that the other teller has made, or else a new one.
func (l *Log) begin(key string, first Entry, isUntold func(*Entry) bool) *Entry {
	first.URL, _, _ = strings.Cut(runes.Shorten(first.URL, maxURL), "#")
	if !strings.HasPrefix(first.URL, "http") && !strings.HasPrefix(first.URL, "ws") && !strings.HasPrefix(first.URL, "file") {
		return nil
	}
	at := slices.IndexFunc(l.entries, func(each *Entry) bool {
		return max(each.Started-first.Started, first.Started-each.Started) <= maxGapMs && each.URL == first.URL && each.Method == first.Method && isUntold(each)
	})
	if at < 0 {
		l.makeRoom()
		l.lastID++
		first.ID, at, l.entries = l.lastID, len(l.entries), append(l.entries, &first)
	}
	if l.byKey == nil {
		l.byKey = map[string]*Entry{}
	}
	l.byKey[key] = l.entries[at]
	return l.entries[at]
}

// makeRoom drops a routine file before anything else, so that a development server's modules leave the API calls.
func (l *Log) makeRoom() {
	if len(l.entries) < MaxEntries {
		return
	}
	at := max(0, slices.IndexFunc(l.entries[:MaxEntries*9/10], (*Entry).IsRoutine))
	gone := l.entries[at]
	delete(l.byKey, gone.engineKey)
	delete(l.byKey, gone.hookKey)
	l.entries, l.bytes, l.dropped = slices.Delete(l.entries, at, at+1), l.bytes-gone.size(), l.dropped+1
}

// change keeps the count of bytes, and empties the oldest entries while there are too many.
func (l *Log) change(entry *Entry, apply func()) {
	l.bytes -= entry.size()
	apply()
	l.bytes += entry.size()
	for i := 0; l.bytes > maxBytes && i < len(l.entries); i++ {
		if old := l.entries[i]; old.size() > 0 {
			l.bytes, old.DroppedMessages = l.bytes-old.size(), old.DroppedMessages+len(old.Messages)
			old.RequestBody, old.ResponseBody, old.Messages, old.Emptied = "", nil, nil, true
		}
	}
}

// merged returns a new map, as copies of an entry share the old one.
func merged(old, added map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, old)
	for name, value := range added {
		all[strings.ToLower(name)] = value
	}
	return all
}

func couldBeScripted(kind string) bool { return kind == "" || kind == "fetch" || kind == "xhr" }

// FromEngine takes an engine's news.
func (l *Log) FromEngine(news engine.Request, isRouted IsRouted) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key, headers := "engine "+news.ID, merged(nil, news.RequestHeaders)
	entry := l.byKey[key]
	if entry == nil && headers["accept"] != ownAccept {
		first := Entry{Method: news.Method, URL: news.URL, Type: news.Type, Started: news.At, Routed: isRouted(news.Method, news.URL)}
		entry = l.begin(key, first, func(each *Entry) bool {
			// One that had ended by then never went out.
			wasAnsweredBefore := each.Routed && each.Ended > 0 && each.Ended < news.At
			return each.engineKey == "" && couldBeScripted(news.Type) && !wasAnsweredBefore
		})
	}
	if entry == nil {
		return
	}
	l.change(entry, func() {
		entry.engineKey, entry.Status, entry.Error = key, cmp.Or(entry.Status, news.Status), cmp.Or(news.Error, entry.Error)
		entry.RequestHeaders, entry.ResponseHeaders = merged(entry.RequestHeaders, headers), merged(entry.ResponseHeaders, news.ResponseHeaders)
		entry.RequestBody, entry.Type = cmp.Or(entry.RequestBody, news.RequestBody), cmp.Or(entry.Type, typeOf(entry.ResponseHeaders["content-type"]))
		if news.Ended {
			entry.Ended = news.At
		}
	})
}

// typeOf is for an engine that does not say what asked.
func typeOf(contentType string) string {
	for _, each := range [][2]string{
		{"html", "document"}, {"javascript", "script"}, {"css", "stylesheet"}, {"image/", "image"}, {"font", "font"},
		{"audio/", "media"}, {"video/", "media"}, {"event-stream", "eventsource"},
	} {
		if strings.Contains(contentType, each[0]) {
			return each[1]
		}
	}
	return ""
}

func parseHeaders(lines string) map[string]string {
	headers := map[string]string{}
	for line := range strings.Lines(lines) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			headers[strings.ToLower(name)] = strings.TrimSpace(value)
		}
	}
	return headers
}

// FromHooks takes the news of one document's hooks.
func (l *Log) FromHooks(document int, news pagewire.Traffic, isRouted IsRouted) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if news.ID == 0 {
		l.dropped += news.Skipped
		return
	}
	key := fmt.Sprint("hooks ", document, " ", news.ID)
	entry := l.byKey[key]
	if entry == nil && slices.Contains([]string{"fetch", "xhr", "websocket"}, news.Type) {
		method := runes.Shorten(strings.ToUpper(news.Method), 20)
		entry = l.begin(key, Entry{Method: method, URL: news.URL, Started: news.At}, func(each *Entry) bool {
			return each.hookKey == "" && couldBeScripted(each.Type)
		})
	}
	if entry == nil {
		return
	}
	l.change(entry, func() {
		if entry.hookKey == "" {
			entry.hookKey, entry.Type, entry.Routed = key, news.Type, news.Type != "websocket" && isRouted(entry.Method, entry.URL)
		}
		// The engine's headers are those on the wire, and its words for a failure name the cause.
		entry.RequestHeaders = merged(parseHeaders(news.RequestHeaders), entry.RequestHeaders)
		entry.ResponseHeaders = merged(parseHeaders(news.ResponseHeaders), entry.ResponseHeaders)
		entry.Status, entry.Error = cmp.Or(entry.Status, news.Status), cmp.Or(entry.Error, news.Error)
		entry.RequestBody, entry.ResponseBody = cmp.Or(news.RequestBody, entry.RequestBody), cmp.Or(news.ResponseBody, entry.ResponseBody)
		entry.Cut, entry.DroppedMessages = entry.Cut || news.Cut, entry.DroppedMessages+news.Skipped
		if news.Status != 0 || news.Error != "" {
			entry.Ended = cmp.Or(entry.Ended, news.At)
		}
		if news.Message != nil {
			excess := max(0, len(entry.Messages)+1-maxMessages)
			entry.Messages = append(entry.Messages[excess:], schema.SocketMessage{Sent: news.Sent, Ms: int(news.At - entry.Started), Data: *news.Message})
			entry.DroppedMessages += excess
		}
	})
}

// Read returns the entries, oldest first, and how many have been dropped. It may then forget them.
func (l *Log) Read(thenClear bool) (entries []Entry, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range l.entries {
		entries = append(entries, *each)
	}
	if dropped = l.dropped; thenClear {
		l.entries, l.byKey, l.dropped, l.bytes = nil, nil, 0, 0
	}
	return entries, dropped
}

// Missing says what the entry lacks, and why.
func (e *Entry) Missing() string {
	switch {
	case e.DroppedMessages > 0:
		return fmt.Sprintf("%d earlier messages were dropped.", e.DroppedMessages)
	case e.Emptied:
		return "Its bodies were dropped, to make room for newer ones."
	case e.Cut:
		return "A body was too long or too slow, and only its start was kept."
	case e.ResponseBody != nil || e.Status == 0 || e.Type == "websocket":
		return ""
	case e.IsScripted():
		return "The response's body was not kept: it is not text, or the page reads it as a stream."
	}
	return "A response's body is kept only for a page's own fetch and XHR."
}
