package pagewire

// The commands for a person in the live view.
var (
	Attend      = declare[AttendParams, None]("attend", "Says whether input is a person's, who is then offered what the system would draw.")
	Pick        = declare[PickParams, None]("pick", "Gives the field of the latest picker what the person chose.")
	PersonPaste = declare[PersonPasteParams, PersonPasted]("personPaste", "Sends a paste event to what has the keyboard.")
	SwipeAt     = declare[SwipeParams, Swiped]("swipeAt", "Says whether a finger that moves from a point drags or scrolls.")
)

// AttendParams say whose input comes next.
type AttendParams struct {
	Person bool `json:"person"`
}

// ForPerson is what a frame tells the person who attends it. One field is set.
type ForPerson struct {
	Picker *Picker `json:"picker,omitempty"`
	// Copied is what the page put on the clipboard.
	Copied string `json:"copied,omitempty"`
	// Invalid is why a form was not sent, which a browser would say in a bubble.
	Invalid string `json:"invalid,omitempty"`
}

// Picker is a menu or a picker that the system would have drawn.
type Picker struct {
	// Type is "menu"; "suggestions", for a menu that leaves the keyboard to the page; or else the type of an input.
	Type  string `json:"type"`
	Label string `json:"label"`
	// Area is the field's place, in the main frame only.
	Area    *Rect    `json:"area,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
	// Value, Min, Max and Step are those of an input.
	Value string `json:"value,omitempty"`
	Min   string `json:"min,omitempty"`
	Max   string `json:"max,omitempty"`
	Step  string `json:"step,omitempty"`
}

// Choice is one line of a menu.
type Choice struct {
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// PickParams hold the place of a choice in its menu, or else an input's value.
type PickParams struct {
	Index int    `json:"index"`
	Value string `json:"value"`
}

// PersonPasteParams hold the text of the person's clipboard.
type PersonPasteParams struct {
	Text string `json:"text"`
}

// PersonPasted is what became of a paste event.
type PersonPasted struct {
	// Frame is the token of the child frame that has the keyboard. No event was sent here.
	Frame string `json:"frame,omitempty"`
	// Insert is the text that the page left to the browser.
	Insert string `json:"insert,omitempty"`
}

// SwipeParams say where a finger began, and which way it goes.
type SwipeParams struct {
	Point
	Sideways bool `json:"sideways"`
}

// Swiped says what a finger does.
type Swiped struct {
	Drags bool `json:"drags"`
	// Frame is the token of the child frame to ask instead, about the point Inner.
	Frame string `json:"frame,omitempty"`
	Inner *Point `json:"inner,omitempty"`
}
