package schema

import (
	"encoding/json"
	"fmt"
)

// BrowseParams describe one visit.
type BrowseParams struct {
	// The address to open.
	URL string `json:"url" webskiff:"address"`
	// What to do there; text by default.
	Action string `json:"action,omitempty" jsonschema:"enum=text,enum=html,enum=screenshot,enum=evaluate,enum=click,enum=type,enum=scroll"`
	// A CSS selector: what to click or type into, or the part to read, capture or scroll to.
	Selector string `json:"selector,omitempty"`
	// What to type.
	Text string `json:"text,omitempty"`
	// The expression to evaluate.
	Script string `json:"script,omitempty"`
	// The only origins that the page may reach, as for browser.open.
	AllowedOrigins []string `json:"allowedOrigins,omitempty" jsonschema:"minItems=1"`
	EngineChoice
}

func (p BrowseParams) check() error {
	switch {
	case p.Selector == "" && (p.Action == "click" || p.Action == "type"):
		return fmt.Errorf("%s needs a selector", p.Action)
	case (p.Script != "") != (p.Action == "evaluate"):
		return fmt.Errorf("script goes with the action evaluate, which needs one")
	case p.Text != "" && p.Action != "type":
		return fmt.Errorf("text goes with the action type")
	}
	return nil
}

// Browsed is what one visit found.
type Browsed struct {
	// The action was not refused.
	OK    bool   `json:"ok"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// The HTTP status.
	Status int `json:"status,omitempty"`
	// The text or the HTML. After a click, typing or a scroll, the text as it is then.
	Content string `json:"content,omitempty"`
	// The script's result.
	Value      json.RawMessage `json:"value,omitempty"`
	Screenshot *File           `json:"screenshot,omitempty"`
	// What the click, the typing or the scroll did.
	Outcome *Outcome `json:"outcome,omitempty"`
}
