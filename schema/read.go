package schema

import "encoding/json"

// LookParams page through the outline, or narrow it.
type LookParams struct {
	Call
	// The most characters to return; 20,000 by default, and 0 for no limit.
	MaxChars *int `json:"maxChars,omitempty" jsonschema:"minimum=0"`
	// Where to go on from: an earlier result's next.
	Offset int `json:"offset,omitempty" jsonschema:"minimum=0"`
	// Only the lines that hold this text, in any case, with their neighbours and heading.
	Find string `json:"find,omitempty"`
	// Only this part of the page.
	Within *Target `json:"within,omitempty"`
	// Only what is on the screen.
	Viewport bool `json:"viewport,omitempty"`
	// Show the addresses of links.
	Links bool `json:"links,omitempty"`
}

// Look is the page's outline, or a part of it.
type Look struct {
	Place
	Outline string `json:"outline" webskiff:"verbatim"`
	// Why the outline is empty.
	Message string `json:"message,omitempty"`
	// The outline goes on: pass this as offset.
	Next int `json:"next,omitempty"`
	// A dialog holds the page, which cannot be read until page.dialog answers it.
	Dialog *Dialog `json:"dialog,omitempty"`
	Words  *Words  `json:"words,omitempty"`
}

// Words are what the page itself says in the lines that a reply was written from: no marks, and nothing
// folded or cut. A call with forModel has them, to hold a model's quotes against.
type Words struct {
	// Each has lines that stand together on the page.
	Passages []string `json:"passages,omitempty"`
	// The lines that went.
	Gone []string `json:"gone,omitempty"`
	// What fields have come to hold.
	Values []string `json:"values,omitempty"`
}

// SnapshotParams choose what a snapshot holds.
type SnapshotParams struct {
	Call
	// The fields to return; by default all but htmlBytes.
	Fields []string `json:"fields,omitempty" jsonschema:"enum=browser,enum=title,enum=url,enum=text,enum=actions,enum=resources,enum=resourceCount,enum=loading,enum=resourcesLoading,enum=progress,enum=htmlBytes"`
	// Give each action its tag and a CSS selector.
	Selectors bool `json:"selectors,omitempty"`
}

// Snapshot is the page as data. Its text and actions are whole, or the call fails as too_large.
type Snapshot struct {
	Browser *string `json:"browser,omitempty" webskiff:"verbatim"`
	Title   *string `json:"title,omitempty"`
	URL     *string `json:"url,omitempty"`
	// Markdown, with inline links.
	Text    *string  `json:"text,omitempty"`
	Actions []Action `json:"actions,omitzero"`
	// The first 250 that the main document loaded.
	Resources     []Resource `json:"resources,omitzero"`
	ResourceCount *int       `json:"resourceCount,omitempty"`
	// The document has not finished loading.
	Loading *bool `json:"loading,omitempty"`
	// The document, an image or a font has not finished loading.
	ResourcesLoading *bool `json:"resourcesLoading,omitempty"`
	// The share of the document and its known resources that has loaded, from 0 to 1.
	Progress *float64 `json:"progress,omitempty"`
	// The size of the document's present HTML.
	HTMLBytes *int `json:"htmlBytes,omitempty"`
	// The browser was opened again from what was saved.
	Resumed bool `json:"resumed,omitempty"`
}

// Action is something on the page that can be acted on.
type Action struct {
	// Its number, which never comes to mean another thing.
	Index int `json:"index"`
	// One of link, button, fill, toggle, select, upload, form, drag, drop, scroll and hover.
	Kind string `json:"kind" webskiff:"verbatim"`
	// Its accessible name, or else the best hint that there is.
	Text string `json:"text"`
	// Its ARIA role, where that says more than its kind.
	Role string `json:"role,omitempty" webskiff:"verbatim"`
	// The input's type, where that decides the form of its value.
	Type string `json:"type,omitempty" webskiff:"verbatim"`
	Href string `json:"href,omitempty"`
	// A password shows as dots.
	Value    *string  `json:"value,omitempty"`
	Checked  *bool    `json:"checked,omitempty"`
	Expanded *bool    `json:"expanded,omitempty"`
	Options  []string `json:"options,omitempty"`
	Selected bool     `json:"selected,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	ReadOnly bool     `json:"readOnly,omitempty"`
	Required bool     `json:"required,omitempty"`
	Invalid  bool     `json:"invalid,omitempty"`
	Tag      string   `json:"tag,omitempty"`
	// A CSS selector within the element's own document or shadow root.
	Selector string `json:"selector,omitempty"`
}

// Resource is a file that the page loaded.
type Resource struct {
	Index int `json:"index"`
	// What asked for it: img, script, link, css, fetch, iframe and so on.
	Type string `json:"type" webskiff:"verbatim"`
	URL  string `json:"url"`
}

// ContentParams page through text or HTML.
type ContentParams struct {
	Call
	// Only this part of the page.
	Within *Target `json:"within,omitempty"`
	// The most characters to return; by default there is no limit.
	MaxChars int `json:"maxChars,omitempty" jsonschema:"minimum=0"`
	// Where to go on from: an earlier result's next.
	Offset int `json:"offset,omitempty" jsonschema:"minimum=0"`
}

// Content is the page's text or HTML, or a part of it.
type Content struct {
	Place
	Content string `json:"content"`
	// Why the text is empty.
	Message string `json:"message,omitempty"`
	// The content goes on: pass this as offset.
	Next int `json:"next,omitempty"`
}

// ConsoleParams choose what happens to the messages.
type ConsoleParams struct {
	Call
	// Forget the messages once they are returned.
	Clear bool `json:"clear,omitempty"`
}

// Console holds the latest 200 messages, oldest first.
type Console struct {
	Messages []ConsoleMessage `json:"messages"`
	// How many there were in all.
	Total int `json:"total"`
}

// ConsoleMessage is one message, of at most 2,000 characters.
type ConsoleMessage struct {
	// One of debug, log, info, warn and error.
	Level string `json:"level" webskiff:"verbatim"`
	Text  string `json:"text"`
	// An error's frames, innermost first and one a line, as file:line:column. They go through source maps.
	Stack string `json:"stack,omitempty"`
}

// EvalParams give a script.
type EvalParams struct {
	Call
	// An expression, or with body a function body.
	Script string `json:"script"`
	// The script is a function body, which gives its result with return.
	Body bool `json:"body,omitempty"`
	// Any JSON value, which the script sees as args.
	Args json.RawMessage `json:"args,omitempty"`
	// Run in the child frame whose address holds this text.
	Frame string `json:"frame,omitempty"`
}

// Evaluated is a script's result.
type Evaluated struct {
	// The result as JSON; undefined becomes null.
	Value json.RawMessage `json:"value"`
}

// ScreenshotParams say what to capture, and where to put it.
type ScreenshotParams struct {
	Call
	// Save to this file. Left out, the image comes back as data.
	Path string `json:"path,omitempty" webskiff:"local=leave it out to get the data"`
	// By default the path's extension, or else png.
	Format   string  `json:"format,omitempty" jsonschema:"enum=png,enum=jpeg,enum=jpg"`
	FullPage bool    `json:"fullPage,omitempty"`
	Target   *Target `json:"target,omitempty"`
	// Draw each action's number on the image.
	Annotate bool `json:"annotate,omitempty"`
}

// PDFParams say where to put the PDF.
type PDFParams struct {
	Call
	// Save to this file. Left out, the PDF comes back as data.
	Path string `json:"path,omitempty" webskiff:"local=leave it out to get the data"`
}

// File is a saved file, or its bytes.
type File struct {
	// The absolute path.
	Path string `json:"path,omitempty" webskiff:"verbatim"`
	// Base64.
	Data     []byte `json:"data,omitempty" webskiff:"verbatim"`
	MimeType string `json:"mimeType"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`
	// What a picture of the full page does not hold.
	Message string `json:"message,omitempty"`
}
