package pagewire

// GuardParams name the element that the press is meant for.
type GuardParams struct {
	// ID is left out when the press is meant for another frame.
	ID int `json:"id,omitempty"`
}

// PressVerdict is what became of a guarded press.
type PressVerdict string

// The verdicts.
const (
	PressUnseen PressVerdict = "unseen"
	PressHit    PressVerdict = "hit"
	PressMissed PressVerdict = "missed"
)

// Values lists the verdicts.
func (PressVerdict) Values() []PressVerdict {
	return []PressVerdict{PressUnseen, PressHit, PressMissed}
}

// FocusParams name the element that gets the keyboard.
type FocusParams struct {
	ID int `json:"id"`
	// Text is what will be typed, when the element is to be filled.
	Text *string `json:"text,omitempty"`
}

// ReadyForKeyParams describe the text that is being typed.
type ReadyForKeyParams struct {
	// Secret makes the field count as a password field from now on.
	Secret bool      `json:"secret"`
	Place  Placement `json:"place"`
	// First says that no field has had any of the text yet.
	First bool `json:"first"`
}

// Typed is what the fields that were typed into hold.
type Typed struct {
	Values []string `json:"values"`
	// Limit is the last field's maxlength, if it is full.
	Limit    *int `json:"limit,omitempty"`
	Password bool `json:"password"`
	// Focused says that the last field still has the focus, and Overflows that it is taller than the viewport or its pane.
	Focused   bool `json:"focused"`
	Overflows bool `json:"overflows"`
}

// AssignParams hold a field's new value.
type AssignParams struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

// Assigned is what a field holds after assign.
type Assigned struct {
	Kept  bool    `json:"kept"`
	Value *string `json:"value,omitempty"`
}

// Slider is the state of an ARIA slider.
type Slider struct {
	Now float64  `json:"now"`
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// GiveFilesParams hold files, whose data is in base64.
type GiveFilesParams struct {
	ID    int        `json:"id"`
	Files []SentFile `json:"files"`
}

// SentFile is a file's content.
type SentFile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// DragResult is how an HTML drag ended.
type DragResult string

// The ends of a drag.
const (
	NoDrag   DragResult = ""
	Dropped  DragResult = "dropped"
	Rejected DragResult = "rejected"
)

// Values lists the ends.
func (DragResult) Values() []DragResult { return []DragResult{NoDrag, Dropped, Rejected} }
