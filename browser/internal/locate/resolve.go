// Package locate turns a caller's target into an element, and an element into a point or a lasting name.
package locate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Match is an element that a target names.
type Match struct {
	Element tab.Element
	// At is set when the target was a point.
	At     *pagewire.Point
	label  pagewire.Label
	writer outline.Writer
}

// Label describes the match as the search saw it. One that was named by number has none.
func (m Match) Label() string { return m.writer.Label(m.label) }

// IsExactPoint reports a point that is on no control, as on a canvas or a map.
func (m Match) IsExactPoint() bool { return m.At != nil && len(pagewire.IDs(m.label)) == 0 }

// Mode says what a search may match.
type Mode struct {
	// AsScope asks for a place to read or search in.
	AsScope bool
	// ShownOnly keeps a selector from falling back on hidden elements.
	ShownOnly bool
}

// Resolve finds the one element that a target names, waiting for it to appear.
func Resolve(c tab.Call, target schema.Target, mode Mode) (Match, error) {
	var missing error
	for {
		found, err := ResolveNow(c, target, mode)
		isSought := target.Index == 0 && target.X == nil
		switch {
		case errors.Is(err, context.DeadlineExceeded) && missing != nil:
			return found, missing
		case isSought && fail.ReasonOf(err) == "not_found":
			missing = err
		case !isSought || !errors.Is(err, engine.ErrGone):
			return found, err
		}
		if err := timeouts.Pause(c.Ctx, timeouts.Poll); errors.Is(err, context.Canceled) {
			return found, err
		}
	}
}

// ResolveNow is Resolve without the wait.
func ResolveNow(c tab.Call, target schema.Target, mode Mode) (Match, error) {
	switch {
	case target.Index != 0:
		found, err := c.Tab.Element(target.Index)
		return Match{Element: found}, err
	case target.X != nil:
		return byPoint(c, pagewire.Point{X: *target.X, Y: *target.Y})
	}
	matches, near, err := search(c, target, mode)
	if err != nil {
		return Match{}, err
	}
	return pick(target, matches, near)
}

// pick takes the one match that a target means, or says why there is none.
func pick(target schema.Target, matches, near []Match) (Match, error) {
	switch {
	case target.Nth != nil && *target.Nth < len(matches):
		return matches[*target.Nth], nil
	case target.Nth != nil && len(matches) > 0:
		return Match{}, fail.Refuse("not_found", "%s has %d matches, and nth counts from 0.", describeTarget(target), len(matches))
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Match{}, fail.Refuse("ambiguous", "%s has %d matches. Choose by number, within or nth: %s", describeTarget(target), len(matches), listed(matches))
	case len(near) > 0:
		return Match{}, fail.Refuse("not_found", "Nothing matches %s. The nearest are: %s.", describeTarget(target), listed(near))
	}
	return Match{}, fail.Refuse("not_found", "Nothing matches %s. Look at the page to see what is there.", describeTarget(target))
}

func listed(matches []Match) string {
	const most = 10
	var labels []string
	for _, each := range matches[:min(most, len(matches))] {
		labels = append(labels, each.Label())
	}
	if len(matches) > most {
		labels = append(labels, "…")
	}
	return strings.Join(labels, "; ")
}

func describeTarget(target schema.Target) string {
	var parts []string
	for _, part := range [][2]string{{"role", target.Role}, {"name", target.Name}, {"selector", target.Selector}, {"text", target.Text}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %.200q", part[0], part[1]))
		}
	}
	if target.Index != 0 {
		parts = append(parts, fmt.Sprintf("number %d", target.Index))
	}
	if target.Within != nil {
		parts = append(parts, "within "+describeTarget(*target.Within))
	}
	return strings.Join(parts, " ")
}

func byPoint(c tab.Call, at pagewire.Point) (Match, error) {
	if size := c.Tab.Size(); at.X < 0 || at.Y < 0 || at.X >= float64(size.Width) || at.Y >= float64(size.Height) {
		return Match{}, fail.Invalid("the point (%g, %g) is outside the %dx%d viewport", at.X, at.Y, size.Width, size.Height)
	}
	in, local := c.Main(), at
	for {
		hit, err := tab.Ask(c.Ctx, in, pagewire.HitTest, local)
		if err != nil {
			return Match{}, err
		}
		child := in.Child(hit.Frame)
		if child == nil {
			return Match{Element: tab.Element{Frame: in, ID: hit.ID}, At: &at, label: hit.Label, writer: in.Writer()}, nil
		}
		in, local = child, pagewire.Point{X: hit.X, Y: hit.Y}
	}
}

func queryFor(target schema.Target, mode Mode) pagewire.Query {
	return pagewire.Query{Selector: target.Selector, Name: target.Name, Role: target.Role, Text: target.Text, AsScope: mode.AsScope, ShownOnly: mode.ShownOnly}
}

// search returns the best matches in all frames, or else the nearest names.
func search(c tab.Call, target schema.Target, mode Mode) (matches, near []Match, err error) {
	from, query := c.Main(), queryFor(target, mode)
	if target.Within != nil {
		scope, err := ResolveNow(c, *target.Within, Mode{AsScope: true})
		if err != nil {
			return nil, nil, err
		}
		from, query.Within = scope.Element.Frame, scope.Element.ID
	}
	var best int
	err = tab.EachFrame(from, func(in *tab.Frame) ([]string, error) {
		found, err := tab.Ask(c.Ctx, in, pagewire.Find, query)
		query.Within = 0
		if len(found.Matches) > 0 && (len(matches) == 0 || found.Rank < best) {
			matches, best = nil, found.Rank
		}
		for _, each := range found.Matches {
			if found.Rank == best {
				matches = append(matches, Match{Element: tab.Element{Frame: in, ID: each.ID}, label: each.Label, writer: in.Writer()})
			}
		}
		for _, label := range found.Near {
			near = append(near, Match{Element: tab.Element{Frame: in}, label: label, writer: in.Writer()})
		}
		return found.Frames, err
	})
	return matches, near, err
}
