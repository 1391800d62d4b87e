package pagewire

// Begun describes a frame as its watch begins.
type Begun struct {
	URL string `json:"url"`
	// Frames are the tokens of the child frames that are shown.
	Frames []string `json:"frames"`
	// Meanwhile is what changed since the caller last saw the frame.
	Meanwhile *Difference `json:"meanwhile,omitempty"`
	// Retired are ids that the frame will never name again.
	Retired []int `json:"retired,omitempty"`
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
	// AwaitsLater may never come to anything: a long timer, or a message that needs no answer.
	AwaitsLater Awaited = "later"
)

// Values lists the kinds.
func (Awaited) Values() []Awaited {
	return []Awaited{AwaitsNothing, AwaitsDocument, AwaitsResources, AwaitsRequest, AwaitsTimer, AwaitsMotion, AwaitsLater}
}

// Busy is what a frame still waits for.
type Busy struct {
	Awaits Awaited `json:"awaits"`
	// Version grows whenever the DOM changes.
	Version int `json:"version"`
	// Blank says that the page shows nothing yet.
	Blank bool `json:"blank"`
	// Saving counts the links that the action followed which save a file.
	Saving int `json:"saving"`
}

// EffectsParams say whether the watch goes on.
type EffectsParams struct {
	// Peek leaves the effects to be asked for again. Without it, the caller is taken to have been told.
	Peek bool `json:"peek,omitempty"`
	// Last ends the watch.
	Last bool `json:"last,omitempty"`
}

// NewsParams say whether a watch that was left open goes on.
type NewsParams struct {
	Last bool `json:"last,omitempty"`
}

// Difference holds two outlines, from the first line that differs to the last that does.
type Difference struct {
	Before []Line `json:"before"`
	After  []Line `json:"after"`
}

// Unwritten is a kind of change that no line shows.
type Unwritten string

// The kinds of change that no line shows.
const (
	Scrolled    Unwritten = "scroll"
	Drawn       Unwritten = "canvas"
	Retitled    Unwritten = "title"
	Played      Unwritten = "media"
	FilesChosen Unwritten = "files"
	Selected    Unwritten = "selection"
	Restyled    Unwritten = "style"
)

// Values lists the kinds.
func (Unwritten) Values() []Unwritten {
	return []Unwritten{Scrolled, Drawn, Retitled, Played, FilesChosen, Selected, Restyled}
}

// Problem is an error that the page met: an exception, or a request that failed.
type Problem struct {
	Text string `json:"text"`
	// Request is the address of the request.
	Request string `json:"request,omitempty"`
	// Body is the start of its response.
	Body string `json:"body,omitempty"`
	// Stack is the exception's, as the engine wrote it.
	Stack string `json:"stack,omitempty"`
}

// Changes are what happened in one frame.
type Changes struct {
	// Caused is what the action changed. All is what changed for any cause, where that is more.
	Caused    *Difference `json:"caused,omitempty"`
	All       *Difference `json:"all,omitempty"`
	Unwritten []Unwritten `json:"unwritten,omitempty"`
	// Passing holds words that showed for a while, and are gone again.
	Passing  []string  `json:"passing,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	Notes    []Label   `json:"notes,omitempty"`
	// Requests are the writes that the action sent.
	Requests  []string `json:"requests,omitempty"`
	Passwords []string `json:"passwords,omitempty"`
	// Heading comes with an action's effects, which spares a question.
	Heading *PageHeading `json:"heading,omitempty"`
	// Frames are the tokens of the child frames, for news.
	Frames []string `json:"frames,omitempty"`
}
