// Package outline writes the page script's lines as text. It is the one place where the page's words
// meet our marks, so it masks secrets in them first, and keeps them from passing for a mark.
package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
)

const maxValue = 1000

// Writer writes the lines of one frame.
type Writer struct {
	// Number gives the number of the element that has an id.
	Number func(id int) int
	// Mask removes secrets from the page's words.
	Mask func(string) string
}

// Label writes spans as the outline does. No mark is ever inside backticks or a value's quotes.
func (w Writer) Label(spans pagewire.Label) string { return strings.Join(w.parts(spans), "") }

func (w Writer) parts(spans pagewire.Label) []string {
	hasCode := slices.ContainsFunc(spans, func(span pagewire.Span) bool { return span.Kind == pagewire.CodeSpan })
	out := make([]string, len(spans))
	for i, span := range spans {
		switch span.Kind {
		case pagewire.OwnSpan, pagewire.BulletSpan, pagewire.BarSpan, pagewire.EqualsSpan:
			out[i] = span.Text
		case pagewire.MarkSpan:
			out[i] = w.mark(span)
		case pagewire.ValueSpan:
			out[i] = quoted(w.Mask(span.Text))
		case pagewire.CodeSpan:
			out[i] = backticked(w.Mask(span.Text))
		default:
			text := Defuse(w.Mask(span.Text))
			// A backtick in prose could open a stretch of code, and so turn the next one into prose.
			if hasCode || strings.Contains(text, "```") {
				text = strings.ReplaceAll(text, "`", "\\`")
			}
			out[i] = text
		}
	}
	return out
}

// Line writes a line in its place, where code stands between its fences.
func (w Writer) Line(line pagewire.Line) string {
	if line.Kind == pagewire.CodeLine {
		return w.Mask(Words(line.Spans))
	}
	return w.Label(line.Spans)
}

// Apart writes a line for a diff or a search, where code has no fences to set it apart from marks.
func (w Writer) Apart(line pagewire.Line) string {
	text := w.Line(line)
	if line.Kind == pagewire.CodeLine && (Defuse(text) != text || strings.Contains(text, "`")) {
		return backticked(text)
	}
	return text
}

func (w Writer) mark(span pagewire.Span) string {
	if span.ID == 0 {
		return "[" + span.Text + "]"
	}
	return "[" + strings.TrimSpace(strconv.Itoa(w.Number(span.ID))+" "+span.Says()) + "]"
}

// Plain writes a line of Markdown or plain text, which has no marks to protect.
func Plain(line pagewire.Line) string {
	var out strings.Builder
	for _, span := range line.Spans {
		if span.Kind == pagewire.CodeSpan && line.Kind != pagewire.CodeLine {
			span.Text = backticked(span.Text)
		}
		out.WriteString(span.Text)
	}
	return out.String()
}

// Words returns what the page itself says in some spans.
func Words(spans pagewire.Label) string {
	var out strings.Builder
	for _, span := range spans {
		if span.IsWording() {
			out.WriteString(span.Text)
		}
	}
	return out.String()
}

func quoted(value string) string {
	short := runes.Shorten(value, maxValue)
	if short == value {
		return plain.JSON(value)
	}
	return fmt.Sprintf("%s [cut: page.snapshot has all %d characters]", plain.JSON(short), utf8.RuneCountInString(value))
}

// backticked follows Markdown: the backticks around code outnumber any run of them inside it.
func backticked(code string) string {
	if strings.TrimSpace(code) == "" {
		return code
	}
	edge := "`"
	for strings.Contains(code, edge) {
		edge += "`"
	}
	if len(edge) > 1 {
		code = " " + code + " "
	}
	return edge + code + edge
}

var (
	rounded   = strings.NewReplacer("[", "(", "]", ")")
	bracketed = lazy.Regexp(`\[[^\[\]]*\]?`)
	markStart = lazy.Regexp(`(?i)^\[(\p{Nd}|(end)?(modal|frame|dialog|selection)(\PL|$)|cut(\PL|$))`)
)

func takesNoRoom(char rune) bool {
	return unicode.In(char, unicode.White_Space, unicode.C, unicode.M, unicode.Other_Default_Ignorable_Code_Point)
}

// Defuse turns the square brackets of prose that could pass for a mark into round ones.
func Defuse(prose string) string {
	if !strings.Contains(prose, "[") {
		return prose
	}
	return bracketed().ReplaceAllStringFunc(prose, func(found string) string {
		if !markStart().MatchString(strings.Join(strings.FieldsFunc(found, takesNoRoom), "")) {
			return found
		}
		return rounded.Replace(found)
	})
}
