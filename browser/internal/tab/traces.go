package tab

import (
	"context"
	"errors"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/stack"
	"github.com/webskiff/webskiff/browser/internal/weburl"
)

// maxMaps bounds the source maps that a document keeps.
const maxMaps = 16

// Trace is the stack of an error. It is taken through source maps only when it is asked for, by the
// call whose turn it is.
type Trace struct {
	in     *Frame
	origin string
	frames []stack.Frame
	// mapped counts the frames, from the innermost, that have been through their maps.
	mapped int
}

// NewTrace returns the trace of a stack as an engine wrote it in this frame.
func (f *Frame) NewTrace(text string) *Trace { return newTrace(f, f.tab.State().URL, text) }

func newTrace(in *Frame, pageURL, text string) *Trace {
	return &Trace{in: in, origin: weburl.Origin(pageURL), frames: stack.Parse(text)}
}

// sourceMap returns nil for a script that has none, and once the document has gone, since the script
// may have been built anew. It fails only when time runs out.
func (f *Frame) sourceMap(ctx context.Context, script string) (*stack.Map, error) {
	if known, ok := f.maps[script]; ok || !strings.HasPrefix(script, "http") {
		return known, nil
	}
	found, err := Ask(ctx, f, pagewire.SourceMap, pagewire.SourceMapParams{URL: script})
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return nil, err
	}
	if f.maps == nil || len(f.maps) >= maxMaps {
		f.maps = map[string]*stack.Map{}
	}
	f.maps[script] = stack.ParseMap(found.URL, found.JSON)
	return f.maps[script], nil
}

// frame returns a frame as far as it is known. A library is left as it is: its map is large, and says little.
func (t *Trace) frame(ctx context.Context, i int) stack.Frame {
	if t.mapped == i && t.frames[i].IsLibrary() {
		t.mapped++
	} else if t.mapped == i {
		if found, err := t.in.sourceMap(ctx, t.frames[i].URL); err == nil {
			t.frames[i] = found.Original(t.frames[i])
			t.mapped++
		}
	}
	return t.frames[i]
}

// Place returns the innermost frame in the author's own code, or else the innermost. It is empty if there is none.
func (t *Trace) Place(ctx context.Context) (place string) {
	for i := range t.frames {
		if frame := t.frame(ctx, i); !frame.IsLibrary() {
			return frame.Format(t.origin)
		} else if i == 0 {
			place = frame.Format(t.origin)
		}
	}
	return place
}

// Lines returns every frame, innermost first.
func (t *Trace) Lines(ctx context.Context) (lines []string) {
	for i := range t.frames {
		lines = append(lines, t.frame(ctx, i).Format(t.origin))
	}
	return lines
}
