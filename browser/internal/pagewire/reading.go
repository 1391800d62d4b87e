package pagewire

import (
	"github.com/webskiff/webskiff/schema"
)

// PageHeading is where a document is, and how large, in CSS pixels.
type PageHeading struct {
	Title      string  `json:"title"`
	URL        string  `json:"url"`
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	FullWidth  int     `json:"fullWidth"`
	FullHeight int     `json:"fullHeight"`
	ScrollX    float64 `json:"scrollX"`
	ScrollY    float64 `json:"scrollY"`
}

// Format is a way to write a reading.
type Format string

// The formats.
const (
	Outline  Format = "outline"
	Markdown Format = "markdown"
	Text     Format = "text"
)

// Values lists the formats.
func (Format) Values() []Format { return []Format{Outline, Markdown, Text} }

// ContentParams say what to read, and how to write it.
type ContentParams struct {
	Format Format `json:"format"`
	// Within is the id of the element to read.
	Within   int  `json:"within,omitempty"`
	Links    bool `json:"links,omitempty"`
	Viewport bool `json:"viewport,omitempty"`
	// Actions asks for the controls as data, and Details for their tags and selectors too.
	Actions bool `json:"actions,omitempty"`
	Details bool `json:"details,omitempty"`
	// Unfolded lists like cells one by one, however many there are.
	Unfolded bool `json:"unfolded,omitempty"`
	// Skim lets a large page that has not been read yet leave out what is far from the screen.
	Skim bool `json:"skim,omitempty"`
	// Placed asks where each line lies and what it holds, which only a brief reply needs.
	Placed bool `json:"placed,omitempty"`
	// Told says that the caller gets these lines, so that later changes are news from here on.
	Told bool `json:"told,omitempty"`
}

// PageContent is one frame's reading.
type PageContent struct {
	Lines []Line `json:"lines"`
	// Actions are in the outline's order, so that both number them alike.
	Actions   []FrameAction `json:"actions,omitempty"`
	Passwords []string      `json:"passwords"`
	// Cut says that the page was too large or too deep to read whole.
	Cut bool `json:"cut"`
	// Blank says why there are no lines.
	Blank string `json:"blank,omitempty"`
	// Retired are ids that the frame will never name again.
	Retired []int `json:"retired,omitempty"`
	// Heading spares a question.
	Heading PageHeading `json:"heading"`
}

// FrameAction is a control with its frame's id for it, or else the token of a child frame.
type FrameAction struct {
	ID     int            `json:"id,omitempty"`
	Action *schema.Action `json:"action,omitempty"`
	Frame  string         `json:"frame,omitempty"`
}

// HTMLParams say whose markup is wanted.
type HTMLParams struct {
	// Within is the id of an element. Without it, the document is meant.
	Within int `json:"within,omitempty"`
}

// Markup is HTML, and the passwords that were left out of it.
type Markup struct {
	HTML      string   `json:"html"`
	Passwords []string `json:"passwords"`
}

// LegibleText is a frame's text and values.
type LegibleText struct {
	Text string `json:"text"`
	// Frames are the tokens of the child frames.
	Frames []string `json:"frames"`
}

// LoadedResources is what a document has fetched.
type LoadedResources struct {
	List         []schema.Resource `json:"list"`
	Count        int               `json:"count"`
	PendingCount int               `json:"pendingCount"`
	Loading      bool              `json:"loading"`
}

// EvaluateParams hold the body of a function that returns a string.
type EvaluateParams struct {
	Body string `json:"body"`
}

// WriteStorageParams hold the items to set, and the names of those to remove.
type WriteStorageParams struct {
	Items   []schema.StorageItem `json:"items,omitempty"`
	Removed []string             `json:"removed,omitempty"`
}
