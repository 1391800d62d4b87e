package pagewire

// Begun describes a frame as its watch begins.
type Begun struct {
	URL string `json:"url"`
	// Frames are the tokens of the child frames that are shown.
	Frames []string `json:"frames"`
}

// WorkParams say what counts as work.
type WorkParams struct {
	// Resources makes images, styles and the like count.
	Resources bool `json:"resources"`
	// Staying says that a load which began has failed, or has become a download.
	Staying bool `json:"staying"`
}

// Awaited is a kind of work that has not ended.
type Awaited string

// The kinds of work.
const (
	AwaitsNothing   Awaited = ""
	AwaitsDocument  Awaited = "document"
	AwaitsResources Awaited = "resources"
	AwaitsRequest   Awaited = "request"
	AwaitsTimer     Awaited = "timer"
	AwaitsMotion    Awaited = "motion"
)

// Values lists the kinds.
func (Awaited) Values() []Awaited {
	return []Awaited{AwaitsNothing, AwaitsDocument, AwaitsResources, AwaitsRequest, AwaitsTimer, AwaitsMotion}
}

// Busy is what a frame still waits for.
type Busy struct {
	Awaits Awaited `json:"awaits"`
	// Mutated says that the action has changed the DOM.
	Mutated bool `json:"stirred"`
	// Blank says that the page shows nothing yet.
	Blank bool `json:"blank"`
	// Saving says that the action followed a link that saves a file.
	Saving bool `json:"saving"`
}

// EffectsParams say whether the watch goes on.
type EffectsParams struct {
	// Last ends the watch.
	Last bool `json:"last"`
}

// Line is one line of a frame's outline.
type Line struct {
	Text Label `json:"text"`
	// Key is the line without its numbers, and without what changes by itself.
	Key string `json:"key"`
}

// Changes are what happened in one frame during a watch.
type Changes struct {
	// Before and After hold the lines from the first that differs to the last that does.
	Before []Line `json:"before"`
	After  []Line `json:"after"`
	// Unwritten names the kinds of change that no line shows, such as canvas, media and style.
	Unwritten []string  `json:"unwritten"`
	Problems  []Problem `json:"problems"`
	Notes     []Label   `json:"notes"`
	Passwords []string  `json:"passwords"`
}
