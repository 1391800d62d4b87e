package webkitgtk

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/webskiff/webskiff/browser/engine"
)

// headersOf takes SoupMessageHeaders, which an address without HTTP does not have.
func headersOf(native ptr) map[string]string {
	headers := map[string]string{}
	if native == 0 {
		return headers
	}
	var iterator [3]ptr
	var name, value *byte
	for c.SoupMessageHeadersIterInit(&iterator, native); c.SoupMessageHeadersIterNext(&iterator, &name, &value); {
		headers[strings.ToLower(unix.BytePtrToString(name))] = unix.BytePtrToString(value)
	}
	return headers
}

// destinations are the types that Sec-Fetch-Dest tells. "empty" is a fetch, an XHR or an event source.
var destinations = map[string]string{
	"document": "document", "iframe": "document", "frame": "document", "script": "script", "worker": "script",
	"style": "stylesheet", "image": "image", "font": "font", "audio": "media", "video": "media",
}

// repeats counts each address within one second. While a page loads, WebKit answers a repeat from memory, so
// a poll becomes a loop of thousands a second. Following each of those would leave no time for calls.
type repeats struct {
	since  time.Time
	counts map[string]int
}

func (r *repeats) areTooMany(address string) bool {
	const most = 50
	if time.Since(r.since) > time.Second {
		r.since, r.counts = time.Now(), map[string]int{}
	}
	r.counts[address]++
	return r.counts[address] > most
}

// followResource reports a request, and each step of its redirects.
func (v *view) followResource(resource, request ptr) {
	address := c.WebkitURIRequestGetURI(request)
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file") {
		return
	}
	if c.WebkitURIRequestGetHTTPMethod(request) == "GET" && v.repeats.areTooMany(address) {
		return
	}
	var id string
	var hasResponse bool
	begin := func(request ptr) {
		v.requests++
		id = fmt.Sprint(v.requests)
		headers := headersOf(c.WebkitURIRequestGetHTTPHeaders(request))
		v.host.RequestNews(engine.Request{
			ID: id, Method: cmp.Or(c.WebkitURIRequestGetHTTPMethod(request), "GET"), URL: c.WebkitURIRequestGetURI(request),
			Type: destinations[headers["sec-fetch-dest"]], RequestHeaders: headers,
		})
	}
	answer := func(response ptr, hasEnded bool) {
		v.host.RequestNews(engine.Request{
			ID: id, Status: int(c.WebkitURIResponseGetStatusCode(response)), ResponseHeaders: headersOf(c.WebkitURIResponseGetHTTPHeaders(response)), Ended: hasEnded,
		})
	}
	begin(request)
	connect(resource, "sent-request", func(next, redirect, _ ptr) ptr {
		if redirect != 0 {
			answer(redirect, true)
			begin(next)
		}
		return 0
	})
	notify(resource, "notify::response", func() {
		hasResponse = true
		answer(c.WebkitWebResourceGetResponse(resource), false)
	})
	var cause string
	connect(resource, "failed", func(failure, _, _ ptr) ptr {
		const cancelled, interruptedByPolicy = 302, 102
		if said := at[gError](failure); said.code != cancelled && said.code != interruptedByPolicy {
			cause = unix.BytePtrToString(said.message)
		} else if !hasResponse {
			cause = "aborted"
		}
		return 0
	})
	notify(resource, "failed-with-tls-errors", func() { cause = "certificate invalid" })
	notify(resource, "finished", func() { v.host.RequestNews(engine.Request{ID: id, Error: cause, Ended: true}) })
}
