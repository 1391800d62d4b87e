package pagewire

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// SpanKind says whose words a span holds, and so how the host writes them.
type SpanKind string

// The kinds of span. One with no kind is the page's prose.
const (
	// CodeSpan is the page's code, which is given letter for letter.
	CodeSpan SpanKind = "code"
	// ValueSpan is what a field holds.
	ValueSpan SpanKind = "value"
	// OwnSpan is our own words, which are neither masked nor escaped.
	OwnSpan SpanKind = "own"
	// MarkSpan is a mark. That of a control has words, and any other has text.
	MarkSpan SpanKind = "mark"
	// BulletSpan is the dash before a list's item.
	BulletSpan SpanKind = "bullet"
	// BarSpan sets cells or options apart, and EqualsSpan a field's name from its value. Each has its spaces.
	BarSpan    SpanKind = "bar"
	EqualsSpan SpanKind = "equals"
)

// Values lists the kinds.
func (SpanKind) Values() []SpanKind {
	return []SpanKind{CodeSpan, ValueSpan, OwnSpan, MarkSpan, BulletSpan, BarSpan, EqualsSpan}
}

// Span is a stretch of one kind of text.
type Span struct {
	Text string   `json:"text"`
	Kind SpanKind `json:"kind,omitempty"`
	// ID is the control that a mark stands for.
	ID int `json:"id,omitempty"`
	// Words are that control's kind, unless it is a link, and then its states.
	Words []string `json:"words,omitempty"`
}

// UnmarshalJSON also takes the short forms of the two commonest spans, which make a long page's reading a third smaller:
// a string is prose, and a number is the mark of a link that has no states.
func (s *Span) UnmarshalJSON(data []byte) (err error) {
	type inFull Span
	switch {
	case data[0] == '{':
		err = json.Unmarshal(data, (*inFull)(s))
	case data[0] != '"':
		s.Kind = MarkSpan
		s.ID, err = strconv.Atoi(string(data))
	case slices.Contains(data, '\\'):
		err = json.Unmarshal(data, &s.Text)
	default: // A decoder for each of thousands of texts would double the time.
		s.Text = string(data[1 : len(data)-1])
	}
	return err
}

// Says returns a span's text, or the words of a control's mark.
func (s Span) Says() string { return s.Text + strings.Join(s.Words, " ") }

// Marks reports whether the span is the mark of a control of some kind.
func (s Span) Marks(kind string) bool { return len(s.Words) > 0 && s.Words[0] == kind }

// IsPageText reports whether the page chose the span's words.
func (s Span) IsPageText() bool { return s.Kind == "" || s.Kind == CodeSpan || s.Kind == ValueSpan }

// IsWording reports whether the span is the page's words, or a sign between them that a reader would quote with them.
func (s Span) IsWording() bool { return s.IsPageText() || s.Kind == BarSpan || s.Kind == EqualsSpan }

// Label is text that may name elements by their frame's own ids. Package outline writes it.
type Label = []Span

// IDs lists the elements that a label names, in order.
func IDs(l Label) (ids []int) {
	for _, span := range l {
		if span.ID != 0 {
			ids = append(ids, span.ID)
		}
	}
	return ids
}

// LineKind says what a line is, where that matters to the host.
type LineKind string

// The kinds of line. One with no kind is prose.
const (
	HeadingLine LineKind = "heading"
	RowLine     LineKind = "row"
	// CodeLine stands between two of FenceLine, and holds no marks.
	CodeLine  LineKind = "code"
	FenceLine LineKind = "fence"
	// OptionsLine lists the many options of the field before it.
	OptionsLine LineKind = "options"
	// FrameLine stands for a child frame's lines.
	FrameLine LineKind = "frame"
)

// Values lists the kinds.
func (LineKind) Values() []LineKind {
	return []LineKind{HeadingLine, RowLine, CodeLine, FenceLine, OptionsLine, FrameLine}
}

// Line is one line of a frame's reading.
type Line struct {
	Spans Label    `json:"spans"`
	Kind  LineKind `json:"kind,omitempty"`
	// Key is the line as it is compared: without its ids, and without what changes by itself.
	// A line with none is not compared.
	Key string `json:"key,omitempty"`
	// Frame is the child frame's token.
	Frame string `json:"frame,omitempty"`

	// Unread is set on a line that stands for what a skim left out. It is about how many characters that has.
	Unread int `json:"unread,omitempty"`

	// The rest says where a line of an outline starts, and what it holds.

	Landmark  Landmark `json:"landmark,omitempty"`
	Offscreen bool     `json:"offscreen,omitempty"`
	// Listed says that it is in one of many like rows or cards.
	Listed bool `json:"listed,omitempty"`
	// Skipped says that a skim of the page left it out.
	Skipped bool `json:"skipped,omitempty"`
	// Week says that it is a row of a calendar's days.
	Week bool `json:"week,omitempty"`
	// Level is a heading's, from 1.
	Level int `json:"level,omitempty"`
	// Fillable says that it has a field, and Operable that it has a field or a button.
	Fillable bool `json:"fillable,omitempty"`
	Operable bool `json:"operable,omitempty"`
}

// Landmark is a part of a page that has a known purpose.
type Landmark string

// The landmarks. Popup is a dialog, an alert, or a menu that lies over the page.
const (
	Main       Landmark = "main"
	Navigation Landmark = "navigation"
	Header     Landmark = "header"
	Footer     Landmark = "footer"
	Sidebar    Landmark = "sidebar"
	Popup      Landmark = "popup"
)

// Values lists the landmarks.
func (Landmark) Values() []Landmark {
	return []Landmark{Main, Navigation, Header, Footer, Sidebar, Popup}
}
