package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/diff"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/internal/secret"
)

// Edits are lines that came and went, in reading order.
type Edits []edit

type edit struct {
	added bool
	line  line
	// hunk is the same for edits that no unchanged line lies between.
	hunk int
	// document is set on the lines of a whole new page, and grows with each.
	document int
}

// editsOf lists how two stretches of a frame's outline differ, and whether in more than their numbers.
func editsOf(c tab.Call, in *tab.Frame, between *pagewire.Difference) (edits Edits, changed bool) {
	if between == nil {
		return nil, false
	}
	isAmbient := func(each pagewire.Line) bool { return each.Key == "" }
	before, after := slices.DeleteFunc(between.Before, isAmbient), slices.DeleteFunc(between.After, isAmbient)
	taken := map[bool]int{}
	for _, step := range diff.Lines(identities(before), identities(after)) {
		source := before
		if step.Added {
			source = after
		}
		unchanged := step.Index - taken[step.Added]
		taken[step.Added]++
		switch each := source[step.Index]; {
		case each.Kind != pagewire.FrameLine:
			edits = append(edits, edit{added: step.Added, line: line{each, in.Writer()}, hunk: unchanged})
		case step.Added:
			edits = append(edits, wholeFrame(c, in.Child(each.Frame))...)
		}
	}
	return edits, !slices.EqualFunc(before, after, func(x, y pagewire.Line) bool { return x.Key == y.Key })
}

// identities tell a rebuilt line from its old self. That is no change, but the reader needs its new numbers.
func identities(lines []pagewire.Line) []string {
	all := make([]string, len(lines))
	for i, each := range lines {
		all[i] = fmt.Sprint(each.Key, pagewire.IDs(each.Spans))
	}
	return all
}

var unreadRest = pagewire.Line{Spans: pagewire.Label{{Text: "(more came, but could not be read: look at the page)", Kind: pagewire.OwnSpan}}}

// wholeFrame returns a new document's outline as added lines. One that has gone again has nothing to tell.
func wholeFrame(c tab.Call, in *tab.Frame) (edits Edits) {
	page, err := readFrame(c, in, firstReading(c))
	for _, each := range page.lines {
		came := edit{added: true, line: each}
		if in.IsMain {
			came.document = in.Serial
		}
		edits = append(edits, came)
	}
	// It is no line of the document, so a brief reply still tries to read that.
	if err != nil && !errors.Is(err, engine.ErrGone) {
		edits = append(edits, edit{added: true, line: line{unreadRest, in.Writer()}})
	}
	return edits
}

// without leaves out the edits that are told elsewhere.
func (e Edits) without(told Edits) Edits {
	known := map[string]bool{}
	for _, each := range told {
		known[fmt.Sprint(each.added, each.line.data.Spans)] = true
	}
	return slices.DeleteFunc(e, func(each edit) bool { return known[fmt.Sprint(each.added, each.line.data.Spans)] })
}

// Bounds say how much of a diff is written. What came matters more than what went.
type Bounds struct{ chars, removedLines int }

// The bounds of an action's own diff, and of what happened meanwhile.
var (
	ForDiff      = Bounds{chars: 3000, removedLines: 12}
	ForMeanwhile = Bounds{chars: 1200, removedLines: 4}
)

const (
	maxAddedLine   = 1000
	maxRemovedLine = 200
)

// Write returns the edits as text. Secrets are hidden before any line is cut.
func (e Edits) Write(bounds Bounds, secrets *secret.Set) string {
	var texts []string
	var written []line
	var chars, removed, moreAdded, moreRemoved int
	for _, each := range e {
		switch {
		case each.added && chars >= bounds.chars:
			moreAdded++
		case !each.added && (removed >= bounds.removedLines || chars >= bounds.chars):
			moreRemoved++
		default:
			sign, most := "+ ", maxAddedLine
			if !each.added {
				sign, most = "- ", maxRemovedLine
				removed++
			}
			text, isCut := each.line.shortened(most)
			if text = sign + text; each.added && isCut {
				text += " [cut: page.look has the rest of this line]"
			}
			texts, written, chars = append(texts, text), append(written, each.line), chars+len(text)
		}
	}
	if moreAdded > 0 && slices.ContainsFunc(e, func(each edit) bool { return each.line.data.Unread > 0 }) {
		texts = append(texts, "[cut: more lines came; page.look has the page]")
	} else if moreAdded+moreRemoved > 0 {
		texts = append(texts, fmt.Sprintf("[cut: %d more lines came and %d went; page.look has the page]", moreAdded, moreRemoved))
	}
	return maskAcross(secrets, written, strings.Join(texts, "\n"))
}

// Words returns the page's own words in each line that came, or in each that went, with secrets hidden.
func (e Edits) Words(added bool) (texts []string) {
	for _, each := range e {
		if each.added == added {
			texts = append(texts, each.line.writer.Mask(each.line.words()))
		}
	}
	return texts
}

// Prose keeps the lines that hold nothing but prose: no control, picture, cell or code.
func (e Edits) Prose() Edits {
	return slices.DeleteFunc(slices.Clone(e), func(each edit) bool {
		data := each.line.data
		// A heading's hashes and an item's dash come first, as our own words.
		isOther := func(span pagewire.Span) bool { return span.Kind != "" }
		spans := data.Spans
		for len(spans) > 1 && (spans[0].Kind == pagewire.OwnSpan || spans[0].Kind == pagewire.BulletSpan) {
			spans = spans[1:]
		}
		return data.Kind == pagewire.RowLine || slices.ContainsFunc(spans, isOther)
	})
}
