package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/diff"
	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

const (
	// contextChars is how much is kept on each side of a change in prose.
	contextChars = 20
	// leastElided is the shortest unchanged stretch that is left out.
	leastElided = 24
	// maxNameChars is how much of the text after a mark is taken for the control's name.
	maxNameChars = 60
)

// piece is a word, or a control with its name and value.
type piece struct {
	spans     pagewire.Label
	isControl bool
}

func piecesOf(line Line) (pieces []piece) {
	for _, span := range line.Spans {
		parts := []string{span.Text}
		if span.Kind == "" {
			parts = strings.SplitAfter(span.Text, " ")
		}
		for _, part := range parts {
			each, last := span, len(pieces)-1
			each.Text = part
			switch {
			case part == "" && span.Kind == "":
			case span.ID == 0 && last >= 0 && pieces[last].isControl && span.Kind != pagewire.BarSpan &&
				(span.Kind == pagewire.ValueSpan || span.Kind == pagewire.EqualsSpan || outline.Size(pieces[last].spans) < maxNameChars) && !endsInValue(pieces[last], part):
				pieces[last].spans = append(pieces[last].spans, each)
			default:
				pieces = append(pieces, piece{pagewire.Label{each}, span.ID != 0})
			}
		}
	}
	return pieces
}

// endsInValue reports that a control is complete, as a select's options follow its value.
func endsInValue(control piece, next string) bool {
	return next != " " && slices.ContainsFunc(control.spans, func(span pagewire.Span) bool { return span.Kind == pagewire.ValueSpan })
}

func keysOf(pieces []piece) []string {
	keys := make([]string, len(pieces))
	for i, each := range pieces {
		for _, span := range each.spans {
			if span.ID != 0 {
				keys[i] += fmt.Sprint(span.ID, "\x00")
			}
			keys[i] += span.Says()
		}
		keys[i] = strings.TrimSpace(keys[i])
	}
	return keys
}

// narrowed leaves out of a line the long stretches that it had before. Of a line that has only lost
// controls, it returns those.
func narrowed(old, now Line) (line Line, shrank bool) {
	before, after := piecesOf(old), piecesOf(now)
	steps := diff.Lines(keysOf(before), keysOf(after))
	if len(steps) == 0 || len(after) == 0 || now.Kind == pagewire.CodeLine {
		return now, false
	}
	keep := make([]bool, len(after))
	var lost pagewire.Label
	shrank = true
	for shift, i := 0, 0; i < len(steps); i++ {
		at := steps[i].Index
		if steps[i].Added {
			shift, shrank = shift+1, false
		} else {
			lost, shrank = append(lost, before[at].spans...), shrank && before[at].isControl
			// The space after a cell's last name is its bar's.
			if at+1 < len(before) && before[at+1].spans[0].Kind == pagewire.BarSpan {
				lost = append(lost, pagewire.Span{Text: " "})
			}
			wasControl := before[at].isControl
			if at, shift = min(at+shift, len(after)-1), shift-1; wasControl {
				continue
			}
		}
		keep[at] = true
		if !after[at].isControl {
			keepAround(after, keep, at)
		}
	}
	if shrank {
		return old.with(lost), true
	}
	if now.Kind == pagewire.RowLine {
		// A row is known by its start.
		keep[0] = true
		keepAround(after, keep, 0)
	}
	return now.with(elided(after, keep)), false
}

func keepAround(pieces []piece, keep []bool, at int) {
	for _, step := range []int{-1, 1} {
		for i, chars := at+step, 0; i >= 0 && i < len(pieces) && chars < contextChars; i += step {
			keep[i], chars = true, chars+outline.Size(pieces[i].spans)
		}
	}
}

func elided(pieces []piece, keep []bool) (spans pagewire.Label) {
	for from := 0; from < len(pieces); {
		var stretch pagewire.Label
		to := from
		for ; to < len(pieces) && keep[to] == keep[from]; to++ {
			stretch = append(stretch, pieces[to].spans...)
		}
		if !keep[from] && outline.Size(stretch) >= leastElided {
			if stretch = (pagewire.Label{own("…")}); to < len(pieces) {
				stretch[0].Text += " "
			}
		}
		spans, from = append(spans, stretch...), to
	}
	return spans
}
