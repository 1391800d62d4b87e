package brief

import (
	"hash/maphash"
	"slices"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

const (
	lookSize = 3600
	// maxRemembered bounds the lines that a reader is known to have seen.
	maxRemembered = 5000
)

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, text) }

// firstLook maps a page that has just loaded.
func (r *Reader) firstLook(lines []Line, path string) []string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(each Line) bool { return each.Kind == pagewire.FenceLine })
	if len(r.seen) > maxRemembered || r.seen == nil {
		r.seen = map[uint64]string{}
	}
	fates, isTop := make([]fate, len(lines)), true
	for i, each := range lines {
		where, isSeen := r.seen[hash(each.likeness())]
		// Many sites do not mark their header. It is the controls that other pages began with too.
		isTop = isTop && isSeen && (furniture[each.Landmark] != "" || (where != path && each.controls() > 0 && !each.Fillable))
		if isTop || (isSeen && furniture[each.Landmark] != "") {
			fates[i] = familiar
		}
	}
	choose(lines, fates, lookSize)
	texts := fold(lines, fates, func(i int) string { return lines[i].bare() })
	r.unseen = nil
	r.remember(lines, fates)
	for i, each := range lines {
		if _, isSeen := r.seen[hash(each.likeness())]; fates[i] == shown && !isSeen {
			r.seen[hash(each.likeness())] = path
		}
	}
	return texts
}

// remember keeps track of the lines of this page that the reader has yet to see.
func (r *Reader) remember(lines []Line, fates []fate) {
	if r.unseen == nil {
		r.unseen = map[uint64]bool{}
	}
	for i, each := range lines {
		if fates[i] == folded {
			r.unseen[hash(each.identity())] = true
		} else {
			delete(r.unseen, hash(each.identity()))
		}
	}
}

// HasUnseen reports whether any of this page's lines were folded.
func (r *Reader) HasUnseen() bool { return len(r.unseen) > 0 }

// Revealed returns the folded lines that are now on the screen, as lines that came.
func (r *Reader) Revealed(page []Line) (edits []Edit) {
	for _, each := range page {
		if !each.Offscreen && r.unseen[hash(each.identity())] {
			edits = append(edits, Edit{Line: each, Added: true})
		}
	}
	return edits
}

// HasMoved reports whether an address is news to the reader.
func (r *Reader) HasMoved(url string) bool { return url != r.url }
