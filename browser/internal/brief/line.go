package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/internal/lazy"
)

const (
	// maxLine is the most characters of one line that are given.
	maxLine = 1200
	// maxOptions is the same for a long list of options, from which a caller fills by name.
	maxOptions = 120
	// leastShared is how many characters of a name are worth leaving out.
	leastShared = 20
)

// Line is a line of some frame, with what writes it. Its secrets are masked, so it can be cut anywhere.
type Line struct {
	pagewire.Line
	number func(id int) int
}

// NewLine masks a line. A control gets its number only when it is written.
func NewLine(data pagewire.Line, writer outline.Writer) Line {
	data.Spans = writer.Masked(data.Spans)
	// A mark sets an item apart as well as a bullet does.
	if len(data.Spans) > 1 && data.Spans[0].Kind == pagewire.BulletSpan && data.Spans[1].Kind == pagewire.MarkSpan {
		data.Spans = data.Spans[1:]
	}
	for i, span := range data.Spans {
		switch {
		case span.Kind == pagewire.BulletSpan: // A dash at the start of a line says that the line went.
			data.Spans[i].Text = "* "
		case span.Marks("combobox"): // Every one is closed until it says otherwise.
			data.Spans[i].Words = slices.DeleteFunc(slices.Clone(span.Words), func(word string) bool { return word == "collapsed" })
		case span.Marks("menuitem"), span.Marks("option"), span.Marks("button") && unfolds(span): // It is clicked, like a link.
			data.Spans[i].Words = span.Words[1:]
		}
	}
	line := Line{data, writer.Number}
	if !data.Listed {
		return line
	}
	// That each row or cell of a list lights up under the pointer is not worth a number each.
	return line.with(slices.DeleteFunc(data.Spans, func(span pagewire.Span) bool { return span.Marks("hover") && len(span.Words) == 1 }))
}

func unfolds(mark pagewire.Span) bool {
	return slices.Contains(mark.Words, "collapsed") || slices.Contains(mark.Words, "expanded")
}

// saysNothing holds for a fence, and for a row that has only its bars.
func (l Line) saysNothing() bool {
	isMark := func(span pagewire.Span) bool { return span.Kind == pagewire.MarkSpan }
	return l.Kind == pagewire.FenceLine || (l.Kind == pagewire.RowLine && len(l.eachWord()) == 0 && !slices.ContainsFunc(l.Spans, isMark))
}

func (l Line) with(spans pagewire.Label) Line {
	l.Spans = nil
	for _, span := range spans {
		// Prose is defused span by span, so what has come to lie together must be one span.
		if last := len(l.Spans) - 1; last >= 0 && span.Kind == "" && l.Spans[last].Kind == "" {
			l.Spans[last].Text += span.Text
		} else {
			l.Spans = append(l.Spans, span)
		}
	}
	return l
}

// below leaves out the words with which a row's checkbox begins as that of the row above does.
func (l Line) below(above Line) Line {
	nameAt := func(row Line) int {
		at := slices.IndexFunc(row.Spans, func(span pagewire.Span) bool { return span.Kind == pagewire.MarkSpan })
		if row.Kind != pagewire.RowLine || at < 0 || at == len(row.Spans)-1 || !row.Spans[at].Marks("toggle") || row.Spans[at+1].Kind != "" {
			return -1
		}
		return at + 1
	}
	mine, theirs := nameAt(l), nameAt(above)
	if mine < 0 || theirs < 0 {
		return l
	}
	name, shared := l.Spans[mine].Text, 0
	for word := range strings.SplitAfterSeq(name, " ") {
		if end := shared + len(word); end == len(name) || !strings.HasPrefix(above.Spans[theirs].Text, name[:end]) {
			break
		}
		shared += len(word)
	}
	if shared < leastShared {
		return l
	}
	return l.with(slices.Concat(l.Spans[:mine], pagewire.Label{own("…"), {Text: name[shared:]}}, l.Spans[mine+1:]))
}

// apartFromToolbar splits off the many buttons that stand before a line's first field, so that they can be folded.
func (l Line) apartFromToolbar() []Line {
	at := slices.IndexFunc(l.Spans, func(span pagewire.Span) bool { return span.Marks("fill") })
	if at < 0 || l.Kind != "" || len(pagewire.IDs(l.Spans[:at])) < toolbarControls {
		return []Line{l}
	}
	bar := l.with(l.Spans[:at])
	bar.Fillable = false
	return []Line{bar, l.with(l.Spans[at:])}
}

func (l Line) isDisabledItem() bool {
	return l.Landmark == pagewire.Popup && l.controls() == 1 && slices.Equal(l.Spans[0].Words, []string{"disabled"})
}

func own(text string) pagewire.Span { return pagewire.Span{Text: text, Kind: pagewire.OwnSpan} }

func (l Line) words() string { return strings.TrimSpace(outline.Words(l.Spans)) }

func (l Line) eachWord() (words []string) {
	for _, span := range l.Spans {
		if span.IsPageText() {
			words = append(words, strings.Fields(span.Text)...)
		}
	}
	return words
}

func (l Line) controls() int { return len(pagewire.IDs(l.Spans)) }

// likeness is the same for a line on another page, where its controls have other numbers.
func (l Line) likeness() string {
	var all strings.Builder
	for _, span := range l.Spans {
		all.WriteString(span.Says() + "\x00")
	}
	return all.String()
}

func (l Line) identity() string { return fmt.Sprint(l.likeness(), pagewire.IDs(l.Spans)) }

func (l Line) limit() int {
	if l.Kind == pagewire.OptionsLine {
		return maxOptions
	}
	return maxLine
}

func (l Line) size() int { return cmp.Or(l.Unread, min(outline.Size(l.Spans), l.limit())+1) }

func (l Line) shortened(most int) Line { return l.with(outline.Shorten(l.Spans, most)) }

// tight takes the spaces from around a row's bars. Each that stands before a figure would be a token.
func (l Line) tight() Line {
	if l.Kind != pagewire.RowLine {
		return l
	}
	l.Spans = slices.Clone(l.Spans)
	for i, span := range l.Spans {
		switch {
		case span.Kind != pagewire.BarSpan:
		case i > 0 && l.Spans[i-1].Kind == "" && strings.HasSuffix(l.Spans[i-1].Text, `\`):
			l.Spans[i].Text = " |" // After a backslash it would pass for a bar of the page's own.
		default:
			l.Spans[i].Text = "|"
		}
	}
	return l
}

// text writes a line that follows a sign.
func (l Line) text() string {
	l = l.tight()
	writer := outline.Writer{Number: l.number, Mask: func(masked string) string { return masked }}
	if size := outline.Size(l.Spans); size > l.limit() {
		return fmt.Sprintf("%s [cut: %d more characters; look]", writer.Apart(l.shortened(l.limit()).Line), size-l.limit())
	}
	return writer.Apart(l.Line)
}

// ownLine matches the start of every line that a reply has of its own.
var ownLine = lazy.Regexp(`^[\s\pZ\pC\pM]*(?:[-+](?:\s|$)|(?:ok|unchanged|pending)\W*$|refused \S+:|at \S+:|[A-Z]+ (?:/|\w+://)|(?:` + strings.Join(factNames(), "|") + `):)`)

// bare writes a line that follows no sign, and so must not pass for one of the reply's own.
func (l Line) bare() string {
	switch text := l.text(); {
	case !ownLine().MatchString(text):
		return text
	case l.Kind == pagewire.CodeLine:
		return "`" + text + "`"
	default:
		return `\` + text
	}
}
