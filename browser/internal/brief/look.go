package brief

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

const (
	lookSize = 3600
	// toolbarControls is how many controls on one line make it a toolbar.
	toolbarControls = 10
	// maxRemembered bounds the lines that a reader is known to have seen.
	maxRemembered = 5000
)

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, text) }

// firstLook maps a page that has just loaded.
func (r *Reader) firstLook(page []Line, url string) []string {
	address := addressOf(url)
	path, _, _ := strings.Cut(address, "?")
	var lines []Line
	for _, each := range page {
		if !each.saysNothing() {
			lines = append(lines, each.apartFromToolbar()...)
		}
	}
	if len(r.seen) > maxRemembered || r.seen == nil {
		r.seen = map[uint64]string{}
	}
	fates := r.recognise(lines, path)
	choose(lines, fates, lookSize, lookSize)
	r.visits[address].foldRepeats(lines, fates)
	texts := r.fold(lines, fates, func(i int) string {
		if i > 0 && fates[i-1] == shown {
			return lines[i].below(lines[i-1]).bare()
		}
		return lines[i].bare()
	})
	r.isSeen = nil
	r.noteVisit(address, lines, fates)
	r.remember(lines, fates)
	for i, each := range lines {
		if _, isSeen := r.seen[siteKey(each)]; fates[i] == shown && !isSeen {
			r.seen[siteKey(each)] = path
		}
	}
	return texts
}

// siteKey is the same for a line on each page of a site. A footer's figures, such as the time a page took, do not count.
func siteKey(line Line) uint64 {
	if line.Landmark == pagewire.Footer {
		return hash(strings.Join(strings.FieldsFunc(line.likeness(), unicode.IsDigit), ""))
	}
	return hash(line.likeness())
}

// recognise finds the lines that a site repeats on its pages, and that the reader has been shown.
func (r *Reader) recognise(lines []Line, path string) []fate {
	fates := make([]fate, len(lines))
	// Many sites do not mark all of their header. It is the controls that this page begins with as others did:
	// those of other addresses, and those above a menu.
	top, isTop := 0, true
	for i, each := range lines {
		where, isSeen := r.seen[siteKey(each)]
		isFurniture, isBar := furniture[each.Landmark] != "", each.controls() > 0 && !each.Fillable
		if isTop = isTop && isSeen && (isFurniture || isBar); isTop && (isFurniture || where != path) {
			top = i + 1
		}
		if isSeen && (isFurniture || (isBar && each.controls() >= toolbarControls && each.Kind != pagewire.RowLine)) {
			fates[i] = familiar
		}
	}
	for i := range top {
		fates[i] = familiar
	}
	return fates
}

// remember keeps track of the lines of this page that the reader has yet to see.
func (r *Reader) remember(lines []Line, fates []fate) {
	if r.isSeen == nil {
		r.isSeen = map[uint64]bool{}
	}
	for i, each := range lines {
		if key := hash(each.identity()); fates[i] == folded || (each.Skipped && len(r.isSeen) < maxRemembered) {
			r.isSeen[key] = fates[i] != folded
		} else {
			delete(r.isSeen, key)
		}
	}
}

// HasUnseen reports whether any of this page's lines were folded.
func (r *Reader) HasUnseen() bool { return len(r.isSeen) > 0 }

// Revealed returns the folded lines that are now on the screen and that a reply does not tell yet, as lines that came.
func (r *Reader) Revealed(page []Line, reply Reply) (edits []Edit) {
	told := map[string]bool{}
	for _, each := range slices.Concat(reply.Caused.Edits, reply.Meanwhile.Edits) {
		told[each.identity()] = true
	}
	for _, each := range page {
		if each.Offscreen || told[each.identity()] {
			continue
		}
		if isSeen, isKnown := r.isSeen[hash(each.identity())]; !isSeen && (isKnown || each.Skipped) {
			edits = append(edits, Edit{Line: each, Added: true})
		}
	}
	return edits
}

// HasMoved reports whether an address is news to the reader.
func (r *Reader) HasMoved(url string) bool { return url != r.url }
