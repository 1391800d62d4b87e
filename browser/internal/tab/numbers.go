package tab

import (
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

// Element is something in a frame, by the id that the frame's script gave it.
type Element struct {
	Frame *Frame
	ID    int
}

// Index returns the number of an element of the frame. Numbers only count up, so none is ever used again.
func (f *Frame) Index(id int) int {
	t := f.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	index, known := f.indexes[id]
	if !known {
		t.lastIndex++
		index = t.lastIndex
		f.indexes[id] = index
		if t.frames[f.ID] != nil {
			t.refs[index] = Element{f, id}
		}
	}
	return index
}

// Retire forgets the numbers of elements that are gone for good, so that a page that lives long takes no more room.
func (f *Frame) Retire(ids []int) {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	for _, id := range ids {
		delete(f.tab.refs, f.indexes[id])
		delete(f.indexes, id)
	}
}

// Writer returns what writes the frame's lines with the tab's numbers, and without its secrets.
func (f *Frame) Writer() outline.Writer {
	return outline.Writer{Number: f.Index, Mask: f.tab.Storage.Secrets.Hide}
}

// Text writes a label of the frame's.
func (f *Frame) Text(label pagewire.Label) string { return f.Writer().Label(label) }

// Element returns the element that has a number.
func (t *Tab) Element(index int) (Element, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if found, ok := t.refs[index]; ok {
		return found, nil
	}
	if index > t.lastIndex {
		return Element{}, fail.Refuse("not_found", "No action has had the number %d. Look at the page to get its numbers.", index)
	}
	return Element{}, fail.Refuse("stale", "Number %d belonged to an element, page or frame that has since been replaced. Look at the page again.", index)
}
