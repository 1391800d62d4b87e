package engine

// EventKind says what happened, and which fields of the [Event] apply.
type EventKind string

// The events of a view's main frame come as LoadStarted, then LoadCommitted or LoadFailed. A load
// that another replaces reports no end of its own.
const (
	// LoadStarted means that the main frame began to fetch a new document.
	LoadStarted EventKind = "loadStarted"
	// LoadCommitted means that the new document replaced the old: URL, and Status for HTTP.
	LoadCommitted EventKind = "loadCommitted"
	// LoadFailed means that the old document stays: URL, and Text with the cause. Text is empty when
	// nothing went wrong, as with a download or a 204.
	LoadFailed EventKind = "loadFailed"

	// FrameReady means that a document's isolated script can be called: Frame, and Main. Each
	// document has a Frame id of its own, and a main one ends all that came before it.
	FrameReady EventKind = "frameReady"
	// FrameGone means that a document has gone: Frame.
	FrameGone EventKind = "frameGone"
	// Message carries what an isolated script gave to webskiffSend: Frame, Text.
	Message EventKind = "message"
	// ScriptsLoading counts the script files in flight: Count. It is optional, and lets an action
	// wait for an import(), which no page script can see. A frame between two documents may count too.
	ScriptsLoading EventKind = "scriptsLoading"

	// RequestNews tells of a request of any frame: Request. It needs [RequestLog].
	RequestNews EventKind = "request"

	// Dialog is a prompt that holds the page: Prompt, Type, Text, Default.
	Dialog EventKind = "dialog"
	// DialogClosed means that a person answered the dialog.
	DialogClosed EventKind = "dialogClosed"
	// FileChooser is a prompt for files: Prompt, Multiple.
	FileChooser EventKind = "fileChooser"
	// Authentication is a prompt for HTTP credentials: Prompt, URL, and Retry after a wrong answer.
	Authentication EventKind = "authentication"

	// DownloadStarted gives URL.
	DownloadStarted EventKind = "downloadStarted"
	// DownloadEnded gives URL, and Path or else Text with the cause of the failure.
	DownloadEnded EventKind = "downloadEnded"

	// Popup means that the page opened the view named by Opened, in the same storage.
	Popup EventKind = "popup"
	// Closed means that the page closed its own view.
	Closed EventKind = "closed"
	// Crashed means that the page's process ended: Text. The view can navigate again.
	Crashed EventKind = "crashed"
	// Exited means that the engine itself ended, with all its views: Text. It has no View. With
	// Storage, only that storage and its views have ended: [Crashed] follows for each, and they can be opened again.
	Exited EventKind = "exited"
	// Notice is a sentence for the user, such as what the engine waits for: Text. It has no View.
	Notice EventKind = "notice"
)

// Event is something that happened in an engine.
type Event struct {
	Kind   EventKind `json:"kind"`
	View   string    `json:"view,omitempty"`
	Frame  string    `json:"frame,omitempty"`
	Main   bool      `json:"main,omitempty"`
	URL    string    `json:"url,omitempty"`
	Status int       `json:"status,omitempty"`
	Text   string    `json:"text,omitempty"`
	Count  int       `json:"count,omitempty"`
	// Prompt is what [Engine.Answer] takes.
	Prompt int `json:"prompt,omitempty"`
	// Type is "alert", "confirm", "prompt" or "beforeunload".
	Type     string `json:"type,omitempty"`
	Default  string `json:"default,omitempty"`
	Multiple bool   `json:"multiple,omitempty"`
	Retry    bool   `json:"retry,omitempty"`
	Path     string `json:"path,omitempty"`
	Opened   string `json:"opened,omitempty"`
	Storage  string `json:"storage,omitempty"`
	// File stands in for Path, from an engine on the network.
	File *File `json:"file,omitempty"`

	Request *Request `json:"request,omitempty"`
}
