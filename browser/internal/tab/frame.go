package tab

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/stack"
)

// Frame is one document.
type Frame struct {
	// These are fixed. Serial counts the tab's frames, from 1.
	ID     string
	IsMain bool
	Serial int
	tab    *Tab
	// maps has no lock: only the call whose turn it is may touch it.
	maps map[string]*stack.Map

	// The tab's lock guards the fields below.

	// token is how the parent's script knows this frame.
	token string
	// parent is set once a reading has passed through it.
	parent  *Frame
	indexes map[int]int // by the script's own id
}

func (t *Tab) addFrame(id string, isMain bool) {
	if isMain {
		t.dropFrames()
	}
	t.state.FramesMade++
	t.frames[id] = &Frame{ID: id, IsMain: isMain, Serial: t.state.FramesMade, tab: t, indexes: map[int]int{}}
}

func (t *Tab) dropFrame(id string) {
	gone := t.frames[id]
	if gone == nil {
		return
	}
	delete(t.frames, id)
	for _, index := range gone.indexes {
		delete(t.refs, index)
	}
	if t.state.Main == gone {
		t.state.Main = nil
	}
}

func (t *Tab) dropFrames() {
	for id := range t.frames {
		t.dropFrame(id)
	}
}

// Frames lists the frames, oldest first.
func (t *Tab) Frames() []*Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedFunc(maps.Values(t.frames), func(a, b *Frame) int { return a.Serial - b.Serial })
}

// holds reports whether another frame is this one or inside it. A page must not make a loop of them.
func (f *Frame) holds(other *Frame) bool {
	for other != nil && other != f {
		other = other.parent
	}
	return other == f
}

// Child returns the frame that this one knows by a token, or nil.
func (f *Frame) Child(token string) *Frame {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	for _, each := range f.tab.frames {
		if token != "" && each.token == token && !each.IsMain && !each.holds(f) {
			each.parent = f
			return each
		}
	}
	return nil
}

// Parent returns the frame's parent, and its token there. The token is empty until its script has run.
func (f *Frame) Parent() (parent *Frame, token string) {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return f.parent, f.token
}

// UntilGone waits until the document has left the tab.
func (f *Frame) UntilGone(ctx context.Context) error {
	return f.tab.Until(ctx, func(State) bool { return f.tab.frames[f.ID] == nil })
}

// EachFrame visits a frame, then the frames whose tokens the visitor returns, in document order.
// A child that has gone is passed over.
func EachFrame(from *Frame, visit func(*Frame) (tokens []string, err error)) error {
	tokens, err := visit(from)
	if err != nil {
		return err
	}
	for _, token := range tokens {
		if child := from.Child(token); child != nil {
			if err := EachFrame(child, visit); err != nil && !errors.Is(err, engine.ErrGone) {
				return err
			}
		}
	}
	return nil
}
