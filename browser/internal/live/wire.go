package live

import (
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

//go:generate go run ./generate

// News is a message to the viewer. An empty one says that the server is still there.
type News struct {
	Status *Status `json:"status,omitempty"`
	// Steps are those that are new, or have changed.
	Steps   []Step   `json:"steps,omitempty"`
	Picture *Picture `json:"picture,omitempty"`
	// Received is the serial of an input that has arrived.
	Received int `json:"received,omitempty"`
	// Farewell says why the view has ended for good.
	Farewell string `json:"farewell,omitempty"`
}

// Status is what the viewer shows around the picture.
type Status struct {
	Tabs []Tab `json:"tabs"`
	// Front is the id of the tab that is pictured.
	Front   string `json:"front"`
	Loading bool   `json:"loading,omitempty"`
	// Trouble is why the front tab has no page, or not the one that was asked for.
	Trouble string `json:"trouble,omitempty"`
	// TakenOver says that the agent's actions are refused. Request is what it has asked of the person.
	TakenOver bool   `json:"takenOver,omitempty"`
	Request   string `json:"request,omitempty"`
	// Fitted says that the page has the size of the person's screen.
	Fitted bool    `json:"fitted,omitempty"`
	Prompt *Prompt `json:"prompt,omitempty"`
	Notice *Notice `json:"notice,omitempty"`
}

// Tab is one of the strip.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Agents says that the agent's latest call was to this tab.
	Agents   bool `json:"agents,omitempty"`
	Closable bool `json:"closable,omitempty"`
}

// Prompt is a question that a browser would put in a window of its own.
type Prompt struct {
	// ID is what an answer must name, so that it can never settle the next prompt.
	ID   string `json:"id"`
	Kind string `json:"kind" jsonschema:"enum=alert,enum=confirm,enum=prompt,enum=beforeunload,enum=login,enum=files,enum=picker"`
	// From is the origin that asks.
	From    string `json:"from"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
	// Multiple and MaxBytes say what files may be chosen.
	Multiple bool             `json:"multiple,omitempty"`
	MaxBytes int              `json:"maxBytes,omitempty"`
	Picker   *pagewire.Picker `json:"picker,omitempty"`
}

// Notice is the latest thing that the person is told in passing.
type Notice struct {
	Serial int    `json:"serial"`
	Text   string `json:"text"`
	// Copied says that the text is for the person's clipboard.
	Copied bool `json:"copied,omitempty"`
}

// Step is one call of the agent's, or a change of hands.
type Step struct {
	Serial int `json:"serial"`
	// Time is in Unix milliseconds.
	Time   int64  `json:"time"`
	Tab    string `json:"tab"`
	Verb   string `json:"verb"`
	Target string `json:"target,omitempty"`
	// Detail is the text, key or address that was given.
	Detail string `json:"detail,omitempty"`
	State  string `json:"state" jsonschema:"enum=running,enum=done,enum=unchanged,enum=pending,enum=refused,enum=failed,enum=read,enum=person"`
	// Outcome is what came of it, in a few lines.
	Outcome string `json:"outcome,omitempty"`
	// Area is where its target was.
	Area *pagewire.Rect `json:"area,omitempty"`
}

// Picture is a tab's viewport.
type Picture struct {
	Tab string `json:"tab"`
	PNG []byte `json:"png"`
}

// Input is a message from the viewer.
type Input struct {
	// Viewer names one load of the page, and Serial counts its inputs. One that is sent again is obeyed once.
	Viewer string `json:"viewer,omitempty"`
	Serial int    `json:"serial,omitempty"`
	Kind   string `json:"kind" jsonschema:"enum=drawn,enum=answer,enum=move,enum=down,enum=up,enum=wheel,enum=swipe,enum=lift,enum=key,enum=text,enum=paste,enum=open,enum=travel,enum=front,enum=close,enum=fit,enum=take,enum=done"`
	// Tab is the one that the person saw, or chose.
	Tab string `json:"tab,omitempty"`
	// X and Y are a point of the picture, or with fit its size. A swipe moves by the deltas to that point.
	X         float64          `json:"x,omitempty"`
	Y         float64          `json:"y,omitempty"`
	DeltaX    float64          `json:"deltaX,omitempty"`
	DeltaY    float64          `json:"deltaY,omitempty"`
	Button    engine.Button    `json:"button,omitempty"`
	Clicks    int              `json:"clicks,omitempty"`
	Modifiers engine.Modifiers `json:"modifiers,omitempty"`
	// Text is a chord, text to insert or an address.
	Text string `json:"text,omitempty"`
	// Step is -1 for back, 1 for forward and 0 to reload.
	Step   int     `json:"step,omitempty"`
	Answer *Answer `json:"answer,omitempty"`

	Arrived time.Time `json:"-"`
}

// IsForPage reports whether the input goes to the page itself, and not to the browser around it.
func (in Input) IsForPage() bool {
	switch in.Kind {
	case "move", "down", "up", "wheel", "swipe", "lift", "key", "text", "paste":
		return true
	}
	return false
}

// Answer settles a prompt.
type Answer struct {
	Prompt string `json:"prompt"`
	Accept bool   `json:"accept,omitempty"`
	// Text is a prompt's answer, a picker's value or a password.
	Text     string `json:"text,omitempty"`
	Username string `json:"username,omitempty"`
	// Index is the place of a choice in its menu.
	Index int           `json:"index,omitempty"`
	Files []engine.File `json:"files,omitempty"`
}
