// Package read joins what the frames say into readings of the page, and into diffs between them.
package read

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// line is a line of some frame, with what writes it as text.
type line struct {
	data   pagewire.Line
	writer outline.Writer
}

func (l line) words() string { return outline.Words(l.data.Spans) }

// shortened writes the start of a line, apart from its place.
func (l line) shortened(most int) (text string, isCut bool) {
	whole := l.writer.Masked(l.data.Spans)
	l.data.Spans = outline.Shorten(whole, most)
	return l.writer.Apart(l.data), outline.Size(whole) > most
}

// reading is the lines of a frame and of the frames in it, in reading order.
type reading struct {
	lines []line
	// contents holds all that each frame said.
	contents map[*tab.Frame]pagewire.PageContent
	// blank says why the outermost frame shows nothing.
	blank string
}

var unreadableFrame = pagewire.Line{Spans: pagewire.Label{{Text: "(this frame has not loaded, or cannot be read)", Kind: pagewire.OwnSpan}}}

func readFrame(c tab.Call, in *tab.Frame, params pagewire.ContentParams) (reading, error) {
	whole := reading{contents: map[*tab.Frame]pagewire.PageContent{}}
	params.Placed = params.Placed || wantsBrief(c) || c.Tab.Audience() != nil
	err := whole.add(c, in, params)
	whole.blank = whole.contents[in].Blank
	return whole, err
}

func (r *reading) add(c tab.Call, in *tab.Frame, params pagewire.ContentParams) error {
	got, err := tab.Ask(c.Ctx, in, pagewire.Content, params)
	if err != nil {
		return err
	}
	c.Tab.Storage.Secrets.AddPasswords(got.Passwords...)
	in.Retire(got.Retired)
	r.contents[in], params.Within, params.Skim = got, 0, false
	writer := in.Writer()
	r.lines = slices.Grow(r.lines, len(got.Lines))
	for _, each := range got.Lines {
		from := len(r.lines)
		if each.Kind != pagewire.FrameLine {
			r.lines = append(r.lines, line{each, writer})
		} else if err := r.add(c, in.Child(each.Frame), params); errors.Is(err, engine.ErrGone) {
			r.lines = append(r.lines, line{unreadableFrame, writer})
		} else if err != nil {
			return err
		}
		// A frame's lines lie where the frame does.
		for i := from; i < len(r.lines); i++ {
			inner := &r.lines[i].data
			inner.Landmark, inner.Offscreen = cmp.Or(inner.Landmark, each.Landmark), inner.Offscreen || each.Offscreen
		}
	}
	return nil
}

// place says where the tab is. A page of several frames is asked again, as it may have moved on while they were read.
func (r reading) place(c tab.Call) schema.Place {
	if got, ok := r.contents[c.Main()]; ok && len(r.contents) == 1 {
		return c.PlaceOf(got.Heading)
	}
	return c.Place()
}

// plain writes Markdown or plain text, with its secrets still in it.
func (r reading) plain(separator string) string {
	texts := make([]string, len(r.lines))
	for i, each := range r.lines {
		texts[i] = outline.Plain(each.data)
	}
	return strings.Join(texts, separator)
}

// outline writes the lines, and so gives their controls numbers.
func (r reading) outline() []string {
	texts := make([]string, len(r.lines))
	for i, each := range r.lines {
		texts[i] = each.writer.Line(each.data)
	}
	return texts
}

// maskAcross removes from a text the secrets that run over several of its spans or lines, and so
// escaped the masking of each.
func maskAcross(secrets *secret.Set, lines []line, text string) string {
	if !secrets.HasDeclared() {
		return text
	}
	var words strings.Builder
	for _, each := range lines {
		for _, span := range each.data.Spans {
			if span.IsWording() {
				words.WriteString(secrets.Hide(span.Text))
			}
		}
		words.WriteByte('\n')
	}
	if secrets.HideDeclared(words.String()) == words.String() {
		return text
	}
	return secrets.HideDeclared(text)
}

// inScope runs a read on the page, or on one part of it. The whole page has the id 0.
func inScope[R any](c tab.Call, within *schema.Target, read func(scope tab.Element) (R, error)) (R, error) {
	return tab.Read(c, func(main *tab.Frame) (none R, _ error) {
		if within == nil {
			return read(tab.Element{Frame: main})
		}
		scope, err := locate.Resolve(c, *within, locate.Mode{AsScope: true})
		if err != nil {
			return none, err
		}
		return read(scope.Element)
	})
}

// readPage reads the page, or one part of it.
func readPage(c tab.Call, params pagewire.ContentParams, within *schema.Target) (reading, error) {
	return inScope(c, within, func(scope tab.Element) (reading, error) {
		if params.Within = scope.ID; params.Told {
			c.Tab.Carried.Told = scope.Frame
		}
		return readFrame(c, scope.Frame, params)
	})
}

// Words returns the page's text on one line, with secrets hidden.
func Words(c tab.Call) (string, error) {
	page, err := readPage(c, pagewire.ContentParams{Format: pagewire.Text}, nil)
	return c.Tab.Storage.Secrets.Hide(page.plain(" ")), err
}

// NumberControls gives the controls that have no number yet theirs, in the outline's order.
func NumberControls(c tab.Call) error {
	page, err := readPage(c, pagewire.ContentParams{Format: pagewire.Outline, Unfolded: true}, nil)
	page.outline()
	return err
}
