package schema

import (
	"errors"
	"strings"
)

// NetworkParams choose requests from the log.
type NetworkParams struct {
	Call
	// Only those whose method, address, status or type holds this text, in which * stands for anything.
	Find string `json:"find,omitempty"`
	// Only those that got no answer, or a status from 400.
	Failed bool `json:"failed,omitempty"`
	// Give this request with its headers, bodies and WebSocket messages.
	Request int `json:"request,omitempty" jsonschema:"minimum=1"`
	// List every match. By default a long list is cut to 50.
	All bool `json:"all,omitempty"`
	// Also save every match to this file, as HAR 1.2.
	HAR string `json:"har,omitempty" webskiff:"local"`
	// Forget all requests afterwards.
	Clear bool `json:"clear,omitempty"`
}

// Network lists requests, oldest first. Cookies, tokens and passwords are masked.
type Network struct {
	Requests []NetworkRequest `json:"requests"`
	// How many match.
	Total int `json:"total"`
	// What was cut, dropped or never kept, and how to get it.
	Message string `json:"message,omitempty"`
	// This and the next four are given for one request.
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	RequestBody     string            `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	ResponseBody    string            `json:"responseBody,omitempty"`
	// A WebSocket's latest messages.
	Messages []SocketMessage `json:"messages,omitempty"`
	// The absolute path of the HAR file.
	HAR string `json:"har,omitempty" webskiff:"verbatim"`
}

// NetworkRequest is one request. With neither status nor error, it is under way.
type NetworkRequest struct {
	ID     int    `json:"id"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	// One of document, fetch, xhr, websocket, eventsource, script, stylesheet, image, font, media and other.
	Type string `json:"type" webskiff:"verbatim"`
	// How long it took, or has taken so far.
	Ms    int    `json:"ms"`
	Error string `json:"error,omitempty"`
	// A rule of page.route applied to it.
	Routed bool `json:"routed,omitempty"`
}

// SocketMessage is one message on a WebSocket.
type SocketMessage struct {
	// The page sent it. Otherwise the page received it.
	Sent bool `json:"sent,omitempty"`
	// Milliseconds since the socket was opened.
	Ms int `json:"ms"`
	// Its text, or the size of binary data.
	Data string `json:"data"`
}

// RouteParams add or remove one rule. With no url, the rules are only listed.
type RouteParams struct {
	Call
	// How the address ends, with or without its query, as in /api/cart. * stands for anything.
	URL string `json:"url,omitempty"`
	// Only requests with this method.
	Method string `json:"method,omitempty"`
	// Answer with this, and do not ask the server.
	Fulfill *Fulfillment `json:"fulfill,omitempty"`
	// Fail as a lost connection does.
	Abort bool `json:"abort,omitempty"`
	// Hold the request this long first. Alone, it then goes to the server.
	DelayMs int `json:"delayMs,omitempty" jsonschema:"minimum=0,maximum=600000"`
	// Remove the rules for url, or with no url all rules.
	Remove bool `json:"remove,omitempty"`
}

func (p RouteParams) check() error {
	hasURL, hasRule := strings.TrimSpace(p.URL) != "", p.Fulfill != nil || p.Abort || p.DelayMs > 0
	switch {
	case count(p.Fulfill != nil, p.Abort) > 1 || (p.Remove && hasRule):
		return errors.New("give only one of fulfill, abort and remove")
	case hasRule && !hasURL:
		return errors.New("give the url to match")
	case hasURL && !hasRule && !p.Remove:
		return errors.New("give fulfill, abort, delayMs or remove")
	}
	return nil
}

// Fulfillment is a response that no server gave.
type Fulfillment struct {
	// 200 by default.
	Status int `json:"status,omitempty" jsonschema:"minimum=200,maximum=599"`
	// Content-Type is by default JSON, HTML or plain text, as the body looks.
	Headers map[string]string `json:"headers,omitempty"`
	// Text, of at most 1 MiB.
	Body string `json:"body,omitempty"`
}

// Routes are a browser's rules. The first that matches a request decides.
type Routes struct {
	// Each as in "POST /api/cart: 503", newest first.
	Routes []string `json:"routes"`
	// Which requests the engine leaves out.
	Message string `json:"message,omitempty"`
}

// Emulation is how a browser differs from the machine that it runs on.
type Emulation struct {
	ColorScheme   string `json:"colorScheme,omitempty" jsonschema:"enum=light,enum=dark"`
	ReducedMotion *bool  `json:"reducedMotion,omitempty"`
	Offline       *bool  `json:"offline,omitempty"`
	// An IANA name, such as Asia/Tokyo.
	Timezone string `json:"timezone,omitempty"`
	// The position that pages get. It is granted, unless permissions is given without it.
	Geolocation *Geolocation `json:"geolocation,omitempty"`
	// All that pages are granted. An empty list takes them back.
	Permissions []string `json:"permissions,omitzero" jsonschema:"enum=geolocation,enum=notifications,enum=clipboard-read,enum=clipboard-write"`
	// Extra request headers, in place of earlier ones. They go only to headerOrigins.
	Headers map[string]string `json:"headers,omitzero"`
	// Written as for allowedOrigins; by default the origin of the present page.
	HeaderOrigins []string `json:"headerOrigins,omitempty"`
	// Sets the size, the pixel ratio, touch and the user agent.
	Device string `json:"device,omitempty" jsonschema:"enum=iphone,enum=iphone-se,enum=android,enum=ipad,enum=desktop"`
	// A virtual authenticator makes and gives passkeys, with no person.
	Passkeys *bool `json:"passkeys,omitempty"`
}

// Geolocation is a position, in degrees.
type Geolocation struct {
	Latitude  float64 `json:"latitude" jsonschema:"minimum=-90,maximum=90"`
	Longitude float64 `json:"longitude" jsonschema:"minimum=-180,maximum=180"`
}

// EmulateParams change what they give, and leave the rest.
type EmulateParams struct {
	Call
	Emulation
	// First undo all earlier emulation.
	Reset bool `json:"reset,omitempty"`
}

// Emulated is all the emulation that now holds. The values of headers are masked.
type Emulated struct {
	Emulation
	// Where the engine's emulation stops short.
	Message string `json:"message,omitempty"`
	// After a change of device, what page.layout would say, if there are faults.
	Layout string `json:"layout,omitempty" webskiff:"verbatim"`
}

// Layout is what is wrong with a page at its present size.
type Layout struct {
	// One fault a line, or that there is none.
	Layout string `json:"layout" webskiff:"verbatim"`
}

// DownloadList holds a browser's latest 100 downloads, oldest first.
type DownloadList struct {
	Downloads []Download `json:"downloads"`
}
