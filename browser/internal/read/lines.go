// Package read joins what the frames say into readings of the page, and into diffs between them.
package read

import (
	"errors"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// walker reads a frame and the frames in it.
type walker struct {
	// seen, if set, gets each frame's whole content first.
	seen func(*tab.Frame, pagewire.PageContent)
	// take gets each line, in reading order.
	take func(from *tab.Frame, line pagewire.Label)
}

func (w walker) walk(c tab.Call, in *tab.Frame, params pagewire.ContentParams) error {
	got, err := tab.Ask(c.Ctx, in, pagewire.Content, params)
	if err != nil {
		return err
	}
	c.Tab.Storage.Secrets.AddPasswords(got.Passwords...)
	if w.seen != nil {
		w.seen(in, got)
	}
	params.Within = 0
	for _, line := range got.Lines {
		token, isFrame := line.Frame()
		if !isFrame {
			w.take(in, line)
		} else if err := w.walk(c, in.Child(token), params); errors.Is(err, engine.ErrGone) {
			w.take(in, "(this frame has not loaded, or cannot be read)")
		} else if err != nil {
			return err
		}
	}
	return nil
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

// numberedLines reads the page, or one part of it.
func numberedLines(c tab.Call, params pagewire.ContentParams, within *schema.Target) ([]string, error) {
	return inScope(c, within, func(scope tab.Element) (lines []string, err error) {
		params.Within = scope.ID
		err = walker{take: func(in *tab.Frame, line pagewire.Label) { lines = append(lines, in.Number(line)) }}.walk(c, scope.Frame, params)
		return lines, err
	})
}

// Words returns the page's text on one line, with secrets hidden.
func Words(c tab.Call) (string, error) {
	lines, err := numberedLines(c, pagewire.ContentParams{Format: pagewire.Text}, nil)
	return c.Tab.Storage.Secrets.Hide(strings.Join(lines, " ")), err
}

// NumberControls gives the controls that have no number yet theirs, in the outline's order.
func NumberControls(c tab.Call) error {
	_, err := numberedLines(c, pagewire.ContentParams{Format: pagewire.Outline}, nil)
	return err
}
