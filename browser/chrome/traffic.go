package chrome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
)

const (
	// maxPostData is the largest form that Chrome tells of.
	maxPostData = 64 << 10
	// maxFlights bounds the requests that are followed. Chrome never tells the end of some.
	maxFlights = 2000
)

// flight is a request under way. The headers on the wire, with the cookies, come from another process,
// and so before or after the step of a redirect that they belong to.
type flight struct {
	steps          int
	sent, received int
	early          []engine.Request
	isFile         bool
	hasResponse    bool
}

type networkResponse struct {
	Status  int
	Headers map[string]string
}

var fileTypes = []string{"script", "stylesheet", "image", "font", "media"}

func (v *view) tellRequest(id string, step int, news engine.Request) {
	news.ID, news.At = fmt.Sprint(id, " ", step), time.Now().UnixMilli()
	v.emit(engine.Event{Kind: engine.RequestNews, Request: &news})
}

// onTraffic reports the events of the Network domain.
func (v *view) onTraffic(event cdp.Event) {
	name, _ := strings.CutPrefix(event.Method, "Network.")
	if !strings.HasPrefix(name, "requestWill") && !strings.HasPrefix(name, "responseReceived") && !strings.HasPrefix(name, "loading") {
		return
	}
	got := decoded[struct {
		RequestID, Type, ErrorText, BlockedReason string
		Canceled                                  bool
		Headers                                   map[string]string
		Request                                   struct {
			URL, Method, PostData string
			Headers               map[string]string
		}
		Response, RedirectResponse networkResponse
		CORSErrorStatus            struct{ CORSError string }
	}](event)
	id := got.RequestID
	if len(v.flights) >= maxFlights || v.flights == nil {
		v.flights = map[string]*flight{}
	}
	f := cmp.Or(v.flights[id], &flight{})
	v.flights[id] = f
	onWire := func(step *int, news engine.Request) {
		if *step++; *step > f.steps {
			f.early = append(f.early, news)
		} else if !f.isFile {
			v.tellRequest(id, *step, news)
		}
	}
	switch kind := strings.ToLower(got.Type); name {
	case "requestWillBeSent":
		if from := got.RedirectResponse; from.Status != 0 {
			v.tellRequest(id, f.steps, engine.Request{Status: from.Status, ResponseHeaders: from.Headers, Ended: true})
		}
		// Chrome asks for the icon of its own accord.
		if f.steps++; strings.HasPrefix(got.Request.URL, "data:") || (kind == "other" && strings.HasSuffix(got.Request.URL, "/favicon.ico")) {
			return
		}
		if f.isFile = slices.Contains(fileTypes, kind); !f.isFile && !slices.Contains([]string{"document", "fetch", "xhr", "eventsource"}, kind) {
			kind = "other"
		}
		news := engine.Request{Method: got.Request.Method, URL: got.Request.URL, Type: kind, RequestHeaders: lowerNames(got.Request.Headers), RequestBody: got.Request.PostData, ResponseHeaders: map[string]string{}}
		for _, each := range f.early {
			maps.Copy(news.RequestHeaders, lowerNames(each.RequestHeaders))
			maps.Copy(news.ResponseHeaders, each.ResponseHeaders)
		}
		f.early = nil
		v.tellRequest(id, f.steps, news)
	case "requestWillBeSentExtraInfo":
		onWire(&f.sent, engine.Request{RequestHeaders: got.Headers})
	case "responseReceivedExtraInfo":
		onWire(&f.received, engine.Request{ResponseHeaders: got.Headers})
	case "responseReceived":
		f.hasResponse = true
		v.tellRequest(id, f.steps, engine.Request{Status: got.Response.Status, ResponseHeaders: got.Response.Headers})
	case "loadingFinished", "loadingFailed":
		delete(v.flights, id)
		news := engine.Request{Ended: true}
		switch {
		// A body that nobody reads is cancelled.
		case name == "loadingFinished" || (got.Canceled && f.hasResponse):
		case got.CORSErrorStatus.CORSError != "":
			news.Error = "refused by CORS: " + got.CORSErrorStatus.CORSError
		case got.BlockedReason != "":
			news.Error = "blocked: " + got.BlockedReason
		default:
			news.Error = inWords(got.ErrorText)
		}
		v.tellRequest(id, f.steps, news)
	}
}
