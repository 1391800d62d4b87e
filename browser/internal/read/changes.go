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
)

// Changes are what happened to the page's content.
type Changes struct {
	Changed bool
	// Notes tell of changes that no line shows, and Problems of the page's own errors.
	Notes, Problems []string
	edits           []edit
}

// edit is a line that came or went.
type edit struct {
	added bool
	frame *tab.Frame
	text  pagewire.Label
}

var unwrittenNotes = map[string]string{
	"canvas": "A canvas was drawn on; a screenshot shows it.",
	"media":  "Playback started or stopped.",
	"style":  "The page's appearance changed, but not its text; a screenshot shows it.",
}

// Scope says where an action's effects are gathered.
type Scope struct {
	Frames []*tab.Frame
	// Whole says that the first frame is a new document, all of whose lines have come.
	Whole bool
	// Last ends the watch.
	Last bool
}

// Effects gathers what has changed since the watch began.
func Effects(c tab.Call, scope Scope) (found Changes, err error) {
	var unwritten []string
	for _, each := range scope.Frames {
		got, err := tab.Ask(c.Ctx, each, pagewire.Effects, pagewire.EffectsParams{Last: scope.Last})
		if errors.Is(err, engine.ErrGone) && each != nil && !each.IsMain {
			continue
		} else if err != nil {
			return found, err
		}
		c.Tab.Storage.Secrets.AddPasswords(got.Passwords...)
		unwritten = append(unwritten, got.Unwritten...)
		for _, problem := range got.Problems {
			text := string(problem)
			if address, ok := problem.FailedRequest(); ok {
				text = c.Tab.Storage.Policy.ExplainRequest(address, text)
			}
			found.Problems = append(found.Problems, text)
		}
		for _, note := range got.Notes {
			found.Notes = append(found.Notes, each.Number(note))
		}
		found.compare(c, each, got.Before, got.After)
	}
	if scope.Whole {
		found.edits = wholeFrame(c, scope.Frames[0])
	}
	for _, effect := range unwritten {
		if note := unwrittenNotes[effect]; note != "" && (effect != "style" || (len(found.edits) == 0 && !found.Changed)) {
			found.Notes = append(found.Notes, note)
		}
	}
	found.Changed = found.Changed || len(unwritten) > 0
	return found, nil
}

// OrPassing falls back on an effect that was gone again by the end, such as a "Copied" note.
func (ch *Changes) OrPassing(passing *Changes) {
	if !ch.Changed && passing != nil && passing.Changed {
		ch.Changed, ch.edits = true, passing.edits
		ch.Notes = append(ch.Notes, "This showed for a moment, and is gone again.")
	}
}

// Added returns the lines that came, without numbers.
func (ch *Changes) Added() (lines []string) {
	for _, each := range ch.edits {
		if each.added {
			lines = append(lines, each.text.Unnumbered())
		}
	}
	return lines
}

func (ch *Changes) compare(c tab.Call, in *tab.Frame, before, after []pagewire.Line) {
	isAmbient := func(each pagewire.Line) bool { return strings.Trim(each.Key, " |-#") == "" }
	before, after = slices.DeleteFunc(before, isAmbient), slices.DeleteFunc(after, isAmbient)
	ch.Changed = ch.Changed || !slices.EqualFunc(before, after, func(x, y pagewire.Line) bool { return x.Key == y.Key })
	for _, step := range diff.Lines(identities(before), identities(after)) {
		source := before
		if step.Added {
			source = after
		}
		text := source[step.Index].Text
		token, isFrame := text.Frame()
		switch {
		case !isFrame:
			ch.edits = append(ch.edits, edit{step.Added, in, text})
		case step.Added:
			if child := in.Child(token); child != nil {
				ch.edits = append(ch.edits, wholeFrame(c, child)...)
			}
		}
	}
}

// identities tell a rebuilt line from its old self. That is no change, but the reader needs its new numbers.
func identities(lines []pagewire.Line) []string {
	all := make([]string, len(lines))
	for i, each := range lines {
		all[i] = fmt.Sprint(each.Key, each.Text.IDs())
	}
	return all
}

// wholeFrame returns a new document's outline as added lines.
func wholeFrame(c tab.Call, in *tab.Frame) (edits []edit) {
	add := func(from *tab.Frame, line pagewire.Label) { edits = append(edits, edit{true, from, line}) }
	_ = walker{take: add}.walk(c, in, pagewire.ContentParams{Format: pagewire.Outline})
	return edits
}

// Baseline is the main frame's outline at one moment. It needs no watch, so all changes count.
type Baseline struct {
	main  *tab.Frame
	lines []pagewire.Line
}

// NewBaseline reads the page as it is now.
func NewBaseline(c tab.Call) Baseline {
	base := Baseline{main: c.Main()}
	got, _ := tab.Ask(c.Ctx, base.main, pagewire.Content, pagewire.ContentParams{Format: pagewire.Outline})
	for _, line := range got.Lines {
		base.lines = append(base.lines, pagewire.Line{Text: line, Key: line.Unnumbered()})
	}
	return base
}

// Since returns what has changed since the baseline, which it uses up. An empty baseline gives nothing.
func (b Baseline) Since(c tab.Call) (found Changes) {
	switch main := c.Main(); b.main {
	case nil:
	case main:
		found.compare(c, main, b.lines, NewBaseline(c).lines)
	default:
		found.Changed, found.edits = true, wholeFrame(c, main)
	}
	return found
}
