package read

import (
	"errors"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// Changes are what happened to the page.
type Changes struct {
	Changed bool
	Edits   Edits
	// Meanwhile is what came and went for other causes.
	Meanwhile Edits
	// Notes tell of changes that no line shows, Problems of the page's own errors, and Requests of its writes.
	Notes, Problems, Requests []string
	// Heading is the main frame's, if the page has been asked nothing since.
	Heading *pagewire.PageHeading
}

var unwrittenNotes = map[pagewire.Unwritten]string{
	pagewire.Drawn:    "A canvas was drawn on; a screenshot shows it.",
	pagewire.Played:   "Playback started or stopped.",
	pagewire.Restyled: "The page's appearance changed, but not its text; a screenshot shows it.",
}

// Scope says where an action's effects are gathered.
type Scope struct {
	Frames []*tab.Frame
	// Whole says that the first frame is a new document, all of whose lines have come.
	Whole bool
	// Peek leaves the effects to be gathered again. Last ends the watch.
	Peek, Last bool
}

// Effects gathers what has changed since the watch began.
func Effects(c tab.Call, scope Scope) (found Changes, err error) {
	var unwritten []pagewire.Unwritten
	var passing Edits
	for _, each := range scope.Frames {
		got, err := tab.AskEffects(c.Ctx, each, pagewire.EffectsParams{Peek: scope.Peek, Last: scope.Last})
		if errors.Is(err, engine.ErrGone) && each != nil && !each.IsMain {
			continue
		} else if err != nil {
			return found, err
		}
		passing, unwritten = append(passing, found.addSignals(c, each, got)...), append(unwritten, got.Unwritten...)
		// Reading a whole frame, or a problem's source map, leaves the page time to move on.
		if !scope.Whole && len(got.Problems) == 0 && slices.Equal(c.Tab.Frames(), []*tab.Frame{each}) {
			found.Heading = got.Heading
		}
		caused, changed := editsOf(c, each, got.Caused)
		all, _ := editsOf(c, each, got.All)
		found.Changed, found.Edits, found.Meanwhile = found.Changed || changed, append(found.Edits, caused...), append(found.Meanwhile, all.without(caused)...)
	}
	if scope.Whole {
		found.Edits = wholeFrame(c, scope.Frames[0])
	}
	found.addPassing(passing)
	for _, effect := range unwritten {
		if note := unwrittenNotes[effect]; note != "" && (effect != pagewire.Restyled || (len(found.Edits) == 0 && !found.Changed)) {
			found.Notes = append(found.Notes, note)
		}
	}
	found.Changed = found.Changed || len(unwritten) > 0 || len(found.Requests) > 0
	return found, nil
}

// News gathers all that the caller has not been told, whatever caused it. A document that the caller
// has not read is news as a whole if it has replaced another, or if orWhole is set. last ends any watch.
func News(c tab.Call, orWhole, last bool) (found Changes, err error) {
	main, known := c.Main(), c.Tab.Carried.Told
	var passing Edits
	isNew := known != nil && known != main
	err = tab.EachFrame(main, func(each *tab.Frame) ([]string, error) {
		got, err := tab.Ask(c.Ctx, each, pagewire.News, pagewire.NewsParams{Last: last})
		if err != nil {
			return nil, err
		}
		passing = append(passing, found.addSignals(c, each, got)...)
		edits, changed := editsOf(c, each, got.All)
		found.Changed, found.Edits = found.Changed || changed, append(found.Edits, edits...)
		isNew = isNew || (each.IsMain && got.All == nil && orWhole)
		return got.Frames, nil
	})
	if c.Tab.Carried.Told = main; isNew {
		found.Changed, found.Edits = true, wholeFrame(c, main)
	}
	found.addPassing(passing)
	return found, err
}

// Meanwhile returns what a frame says that the caller has missed, as its watch begins.
func Meanwhile(c tab.Call, in *tab.Frame, missed *pagewire.Difference) Edits {
	if known := c.Tab.Carried.Told; in.IsMain && known != nil && known != in {
		return wholeFrame(c, in)
	}
	edits, _ := editsOf(c, in, missed)
	return edits
}

// addSignals takes in what no line of a frame shows, and returns the words that came and went again.
func (ch *Changes) addSignals(c tab.Call, in *tab.Frame, got pagewire.Changes) (passing Edits) {
	c.Tab.Storage.Secrets.AddPasswords(got.Passwords...)
	ch.Problems = append(ch.Problems, explain(c, in, got.Problems)...)
	for _, note := range got.Notes {
		ch.Notes = append(ch.Notes, in.Text(note))
	}
	ch.Requests = append(ch.Requests, got.Requests...)
	for _, text := range got.Passing {
		passing = append(passing, edit{added: true, line: line{pagewire.Line{Spans: pagewire.Label{{Text: text}}}, in.Writer()}})
	}
	return passing
}

// addPassing makes passing words the diff if they are all that happened, and else a note.
func (ch *Changes) addPassing(passing Edits) {
	if len(passing) > 0 && !ch.Changed {
		ch.Changed, ch.Edits = true, slices.Concat(ch.Edits, passing)
		ch.Notes = append(ch.Notes, "This showed for a moment, and is gone again.")
		return
	}
	for _, each := range passing {
		ch.Notes = append(ch.Notes, fmt.Sprintf("%q showed for a moment, and is gone again.", each.line.writer.Line(each.line.data)))
	}
}
