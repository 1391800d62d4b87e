package pagewire

import (
	"github.com/webskiff/webskiff/schema"
)

// Ref names an element by its frame's id for it. Ids start at 1.
type Ref struct {
	ID int `json:"id"`
}

// FrameRef names a child frame.
type FrameRef struct {
	Token string `json:"token"`
}

// Query is a target, as one frame searches for it.
type Query struct {
	Selector string `json:"selector,omitempty"`
	Name     string `json:"name,omitempty"`
	Role     string `json:"role,omitempty"`
	Text     string `json:"text,omitempty"`
	// Within is the id of the element to search in.
	Within int `json:"within,omitempty"`
	// AsScope says that the match is a place to search in, so a name may also be a region's, or mere text.
	AsScope bool `json:"asScope,omitempty"`
	// ShownOnly keeps a selector from falling back on elements that are hidden.
	ShownOnly bool `json:"shownOnly,omitempty"`
}

// Found is what one frame has for a query.
type Found struct {
	// Rank is higher for a looser match. Only the best rank counts, across all frames.
	Rank    int     `json:"rank"`
	Matches []Match `json:"matches"`
	Near    []Label `json:"near"`
	// Frames are the tokens of the child frames to search next.
	Frames []string `json:"frames"`
}

// Match is an element that a query names.
type Match struct {
	ID    int   `json:"id"`
	Label Label `json:"label"`
}

// Hit is the element at a point.
type Hit struct {
	ID    int   `json:"id"`
	Label Label `json:"label"`
	// Frame is the token of the child frame that is there. X and Y are then the point within it.
	Frame string  `json:"frame,omitempty"`
	X     float64 `json:"x,omitempty"`
	Y     float64 `json:"y,omitempty"`
}

// InspectParams name the element to inspect.
type InspectParams struct {
	ID int `json:"id"`
	// Fresh asks for a new reading first, by which an id may go stale.
	Fresh bool `json:"fresh"`
}

// Entry is how an element takes a value.
type Entry string

// The ways to take a value.
const (
	TextEntry   Entry = "text"
	ValueEntry  Entry = "value"
	SliderEntry Entry = "slider"
	FileEntry   Entry = "file"
	NoEntry     Entry = "none"
)

// Values lists the ways.
func (Entry) Values() []Entry { return []Entry{TextEntry, ValueEntry, SliderEntry, FileEntry, NoEntry} }

// Blocked is why an element takes no input.
type Blocked string

// The reasons to take no input.
const (
	Disabled Blocked = "disabled"
	Inert    Blocked = "inert"
)

// Values lists the reasons.
func (Blocked) Values() []Blocked { return []Blocked{Disabled, Inert} }

// Facts are what an action must know of its target.
type Facts struct {
	Label   Label   `json:"label"`
	Entry   Entry   `json:"entry"`
	Blocked Blocked `json:"blocked,omitempty"`
	// Checked is there for a toggle only.
	Checked  *bool `json:"checked,omitempty"`
	ReadOnly bool  `json:"readOnly"`
	Radio    bool  `json:"radio"`
	Multiple bool  `json:"multiple"`
	Password bool  `json:"password"`
	Shown    bool  `json:"shown"`
	// Picker says that a click would open a native menu or picker.
	Picker    bool `json:"picker"`
	Multiline bool `json:"multiline"`
	// Combobox says that it is a select which the page has built itself.
	Combobox bool `json:"combobox"`
}

// Described is a description whose label is yet to be written.
type Described struct {
	Label Label              `json:"label"`
	Facts schema.Description `json:"facts"`
}

// StableTargetParams name the element that needs a lasting name.
type StableTargetParams struct {
	ID int `json:"id"`
	// Hint holds the words by which the caller named the row.
	Hint string `json:"hint,omitempty"`
}

// Named is a target that names an element alone in its frame, if there is one.
type Named struct {
	Target *schema.Target `json:"target,omitempty"`
	// Frames are the tokens of the child frames.
	Frames []string `json:"frames"`
}

// Focused is what has the keyboard.
type Focused struct {
	ID int `json:"id,omitempty"`
	// Frame is the token of the child frame that holds the focus.
	Frame     string `json:"frame,omitempty"`
	Label     Label  `json:"label"`
	TakesText bool   `json:"takesText"`
	// Menu says that it is a select, which some keys would open as a native menu.
	Menu bool `json:"menu,omitempty"`
	// Entered is set when typing has just come to this field.
	Entered *Entered `json:"entered,omitempty"`
	// Guards says that the frame hears keys, and so can withhold them.
	Guards bool `json:"guards,omitempty"`
}
