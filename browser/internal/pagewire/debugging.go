package pagewire

import (
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// The commands that help to debug a page.
var (
	SourceMap     = declare[SourceMapParams, FoundMap]("sourceMap", "Fetches a script's source map, as the page itself could.")
	LayoutFaults  = declare[None, Faults]("layoutFaults", "Says what overflows sideways, and which controls are cut off or covered.")
	AnswerPasskey = declare[PasskeyAnswer, None]("answerPasskey", "Settles the page's request for a passkey.")
	ReadSession   = declare[None, Session]("readSession", "Lists the frame's session storage.")
	ExpectFolder  = declare[ExpectFolderParams, None]("expectFolder", "Keeps a field that takes no folder from opening its chooser.")
	FlushTraffic  = declare[None, None]("flushTraffic", "Sends the WebSocket messages that were held back, and the count of requests that were left out.")
	KnownZone     = declare[ZoneParams, string]("knownZone", "Returns a time zone's name as the engine spells it, or refuses it.")
)

// ZoneParams name a time zone.
type ZoneParams struct {
	Name string `json:"name"`
}

// ExpectFolderParams begin or end the expectation.
type ExpectFolderParams struct {
	On bool `json:"on"`
}

// SourceMapParams name a script.
type SourceMapParams struct {
	URL string `json:"url"`
}

// FoundMap is a source map, without the sources' text. It is empty where there is none.
type FoundMap struct {
	// URL is what its sources are relative to.
	URL  string `json:"url,omitempty"`
	JSON string `json:"json,omitempty"`
}

// Faults are those of one frame's layout.
type Faults struct {
	Lines []Label `json:"lines"`
	// Frames are the tokens of the child frames that are shown.
	Frames []string `json:"frames"`
}

// Traffic is news of a request that a script made, or of a WebSocket. The first has Method and URL.
type Traffic struct {
	// ID is unique in its document.
	ID int `json:"id"`
	// At is the time of the news, in Unix milliseconds.
	At     int64  `json:"at"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Type   string `json:"type,omitempty"`
	// The headers are one a line, as in HTTP.
	RequestHeaders  string `json:"requestHeaders,omitempty"`
	ResponseHeaders string `json:"responseHeaders,omitempty"`
	RequestBody     string `json:"requestBody,omitempty"`
	// ResponseBody may be empty, and is left out where it was not read.
	ResponseBody *string `json:"responseBody,omitempty"`
	// Cut says that the body in this news is only the start.
	Cut    bool   `json:"cut,omitempty"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	// Message is one on a WebSocket, which the page received unless Sent is set.
	Message *string `json:"message,omitempty"`
	Sent    bool    `json:"sent,omitempty"`
	// Skipped counts the messages before it that were not passed on. With no ID, it counts requests.
	Skipped int `json:"skipped,omitempty"`
}

// Overrides are the settings of the script that stands in for what an engine cannot emulate.
type Overrides struct {
	Routes []engine.Route `json:"routes,omitempty"`
	// Allowed is a regular expression for the addresses that a route may answer for.
	Allowed string            `json:"allowed,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// HeadersFor is a regular expression for the addresses that get Headers.
	HeadersFor  string              `json:"headersFor,omitempty"`
	Offline     bool                `json:"offline,omitempty"`
	Timezone    string              `json:"timezone,omitempty"`
	Scale       float64             `json:"scale,omitempty"`
	Touch       bool                `json:"touch,omitempty"`
	Geolocation *schema.Geolocation `json:"geolocation,omitempty"`
	Permissions []string            `json:"permissions,omitempty"`
	Passkeys    bool                `json:"passkeys,omitempty"`
	// Sessions hold session storage to start with.
	Sessions []Session `json:"sessions,omitempty"`
}

// Session is one origin's session storage.
type Session struct {
	Origin string               `json:"origin"`
	Items  []schema.StorageItem `json:"items"`
}

// PasskeyRequest is a call of navigator.credentials. Bytes are base64url, here and in the answer.
type PasskeyRequest struct {
	ID int `json:"id"`
	// Origin is set by the isolated world, so a page cannot choose it.
	Origin    string `json:"origin"`
	Create    bool   `json:"create,omitempty"`
	RPID      string `json:"rpId,omitempty"`
	Challenge string `json:"challenge"`
	User      string `json:"user,omitempty"`
	// Algorithms are those that a new key may have, by their COSE numbers.
	Algorithms []int `json:"algorithms,omitempty"`
	// Listed are the credentials to exclude from making, or to allow for signing.
	Listed []string `json:"listed,omitempty"`
}

// PasskeyAnswer is a credential, or else the name and message of a DOMException.
type PasskeyAnswer struct {
	ID                int    `json:"id"`
	Error             string `json:"error,omitempty"`
	Message           string `json:"message,omitempty"`
	Credential        string `json:"credential,omitempty"`
	ClientDataJSON    string `json:"clientDataJSON,omitempty"`
	AuthenticatorData string `json:"authenticatorData,omitempty"`
	AttestationObject string `json:"attestationObject,omitempty"`
	PublicKey         string `json:"publicKey,omitempty"`
	Signature         string `json:"signature,omitempty"`
	UserHandle        string `json:"userHandle,omitempty"`
}
