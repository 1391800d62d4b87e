package pagewire

// The commands for editors, runs of keys and comboboxes.
var (
	Paste      = declare[PasteParams, bool]("paste", "Offers text to the focused editor as a paste, and says whether it took it.")
	Copy       = declare[None, Copied]("copy", "Asks the focused editor for the text that is selected, as a copy would.")
	GuardKeys  = declare[GuardKeysParams, None]("guardKeys", "Withholds all keys from the first that would miss the field that is being typed into.")
	KeysTaken  = declare[None, int]("keysTaken", "Ends guardKeys, and says how many keys reached the field.")
	BeginPick  = declare[Ref, Combobox]("beginPick", "Notes how the page is before a combobox is opened.")
	PickState  = declare[None, Combobox]("pickState", "Says how that combobox is now.")
	SeekOption = declare[SeekParams, Sought]("seekOption", "Looks for an option in that combobox's list.")
	LeavePick  = declare[None, None]("leavePick", "Takes the focus from that combobox.")
)

// Placement is where typed text goes.
type Placement string

// The places for text.
const (
	Replacing Placement = "replace"
	AtEnd     Placement = "end"
	AtCaret   Placement = "caret"
)

// Values lists the places.
func (Placement) Values() []Placement { return []Placement{Replacing, AtEnd, AtCaret} }

// Surface is how a field keeps its text.
type Surface string

// The ways to keep text.
const (
	// Plain is an input or a text area that holds its own value.
	Plain Surface = "plain"
	// Editable is content that can be edited in place.
	Editable Surface = "editable"
	// Painted is an editor that draws its text, and takes keys through a hidden field.
	Painted Surface = "painted"
	// Stream is a terminal: it takes keys, and holds nothing that could be replaced or read back.
	Stream Surface = "stream"
)

// Values lists the ways.
func (Surface) Values() []Surface { return []Surface{Plain, Editable, Painted, Stream} }

// Entered describes a field as typing comes to it.
type Entered struct {
	Surface Surface `json:"surface"`
	// Held is its text, where that is to stay.
	Held  string `json:"held"`
	Empty bool   `json:"empty"`
	// Selected says that the first key will replace some of it.
	Selected bool `json:"selected"`
}

// PasteParams hold plain text.
type PasteParams struct {
	Text string `json:"text"`
	// AsParagraphs offers it as HTML too, with a paragraph for each line.
	AsParagraphs bool `json:"asParagraphs,omitempty"`
}

// Copied is an editor's answer to a copy.
type Copied struct {
	// Text is left out if it gave none.
	Text *string `json:"text,omitempty"`
}

// GuardKeysParams say whose keys are to come.
type GuardKeysParams struct {
	// Own is false when they are meant for another frame.
	Own bool `json:"own"`
}

// Combobox is the state of a select that a page has built itself.
type Combobox struct {
	Expanded bool `json:"expanded"`
	// Shows is the text in and around its field, and Value that in the field alone.
	Shows string `json:"shows"`
	Value string `json:"value"`
	// Filter is the id of a field of its list's that takes text to narrow it.
	Filter int `json:"filter,omitempty"`
	// Marked says that the option which was found is marked as chosen.
	Marked bool `json:"marked"`
}

// SeekParams name an option.
type SeekParams struct {
	Text string `json:"text"`
	// Scroll moves the list on if the option is not among those drawn.
	Scroll bool `json:"scroll,omitempty"`
}

// Sought is what a list has for a text.
type Sought struct {
	// ID is the option's, if there is one, and Name its words.
	ID   int    `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Undoes says that the option is chosen already, and that a click would take it out again.
	Undoes bool `json:"undoes,omitempty"`
	// Scrolled says that there is more to look at, once the page has drawn it.
	Scrolled bool `json:"scrolled,omitempty"`
	// Seen are the first options that have come by, and Count is how many have.
	Seen  []string `json:"seen"`
	Count int      `json:"count"`
}
