package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

// Edit is a line that came or went.
type Edit struct {
	Line
	Added bool
	// Hunk is the same for edits that no unchanged line lies between.
	Hunk int
}

const (
	diffSize, meanwhileSize = 2400, 600
	// The reader has seen the lines that went, so their starts are enough, and of a long run the first.
	goneChars, goneRun, maxGone = 24, 3, 6
	// maxReplaced stands for maxGone where many lines have come, which make the change plain.
	maxReplaced = 1
	// farSize is the room for what came off the screen.
	farSize = 600
	// maxPaired bounds the search for the old self of a line.
	maxPaired     = 40
	echoChars     = 40
	leastBlock    = 4
	leastDisabled = 2
)

// changes says each thing once: what went, and then what came or changed.
func (r *Reader) changes(edits []Edit, room int, typed typing) []string {
	edits = slices.DeleteFunc(slices.Clone(edits), func(each Edit) bool { return each.saysNothing() })
	var came, went []Edit
	for _, each := range edits {
		if each.Added {
			came = append(came, each)
		} else {
			went = append(went, each)
		}
	}
	earlier, isPaired := pair(went, came)
	var lost []Edit
	var lines []Line
	// blocks holds each line's hunk, or for one that only changed, a number of its own.
	var blocks []int
	for i, each := range came {
		line, block := each.Line, each.Hunk
		if old, ok := earlier[i]; ok {
			block = -1 - i
			var shrank bool
			if line, shrank = narrowed(old, line); shrank {
				lost = append(lost, Edit{Line: line, Hunk: block})
				continue
			}
		}
		if typed == typedAsGiven {
			line = withShortValues(line)
		}
		lines, blocks = append(lines, line), append(blocks, block)
	}
	lines, blocks = joinDisabled(lines, blocks)
	var gone []Edit
	for i, each := range went {
		if !isPaired[i] && each.words() != "" {
			gone = append(gone, each)
		}
	}
	fates := make([]fate, len(lines))
	choose(lines, fates, room, farSize)
	for i, each := range lines {
		// Whoever types a date has no use for the calendar that opens.
		if typed != notTyped && each.Week && !each.Fillable {
			fates[i] = folded
		}
	}
	texts := append(departures(append(gone, lost...), len(lines) > 2*leastBlock), r.fold(lines, fates, func(i int) string {
		if i > 0 && fates[i-1] == shown && continuesBlock(blocks, i) {
			return lines[i].bare()
		}
		return "+ " + lines[i].text()
	})...)
	r.remember(lines, fates)
	return texts
}

// joinDisabled puts the names in a run of a menu's disabled items on one line. They get their numbers when they can be used.
func joinDisabled(lines []Line, blocks []int) (kept []Line, keptBlocks []int) {
	for from := 0; from < len(lines); {
		to := from
		for to < len(lines) && blocks[to] == blocks[from] && lines[to].isDisabledItem() {
			to++
		}
		line := lines[from]
		if to-from < leastDisabled {
			to = from + 1
		} else {
			spans := pagewire.Label{own("(disabled: ")}
			for _, each := range lines[from:to] {
				spans = append(append(spans, each.Spans[1:]...), own("; "))
			}
			spans[len(spans)-1] = own(")")
			line = line.with(spans)
		}
		kept, keptBlocks, from = append(kept, line), append(keptBlocks, blocks[from]), to
	}
	return kept, keptBlocks
}

// continuesBlock holds for a line after the first of many that came together. Those share one sign.
func continuesBlock(blocks []int, i int) bool {
	from, to := i, i
	for from > 0 && i-from < leastBlock && blocks[from-1] == blocks[i] {
		from--
	}
	for to < len(blocks) && to-i < leastBlock && blocks[to] == blocks[i] {
		to++
	}
	return from < i && to-from >= leastBlock
}

// pair finds what each line that came was before: a line with one of its controls, or else one in the same
// place with most of its words.
func pair(went, came []Edit) (earlier map[int]Line, isPaired map[int]bool) {
	earlier, isPaired = map[int]Line{}, map[int]bool{}
	byLikeness, byControl, byHunk := map[string][]int{}, map[int][]int{}, map[int][]int{}
	for i, each := range went {
		byLikeness[each.likeness()], byHunk[each.Hunk] = append(byLikeness[each.likeness()], i), append(byHunk[each.Hunk], i)
		for _, id := range pagewire.IDs(each.Spans) {
			byControl[id] = append(byControl[id], i)
		}
	}
	for _, candidates := range []func(Edit) []int{
		func(now Edit) (all []int) {
			for _, id := range pagewire.IDs(now.Spans) {
				all = append(all, byControl[id]...)
			}
			return all
		},
		func(now Edit) []int { return byLikeness[now.likeness()] },
		func(now Edit) []int {
			if len(byHunk[now.Hunk]) > maxPaired {
				return nil
			}
			return slices.DeleteFunc(slices.Clone(byHunk[now.Hunk]), func(i int) bool { return !areAlike(went[i].Line, now.Line) })
		},
	} {
		for i, now := range came {
			if _, has := earlier[i]; has {
				continue
			}
			all := candidates(now)
			if free := slices.IndexFunc(all, func(old int) bool { return !isPaired[old] }); free >= 0 {
				earlier[i], isPaired[all[free]] = went[all[free]].Line, true
			}
		}
	}
	return earlier, isPaired
}

// areAlike holds for lines that begin with the same word and share half of them. A row that another has
// replaced begins differently.
func areAlike(old, now Line) bool {
	before, after := old.eachWord(), now.eachWord()
	if len(before) == 0 || len(after) == 0 || before[0] != after[0] {
		return false
	}
	known, shared := map[string]bool{}, 0
	for _, word := range before {
		known[word] = true
	}
	for _, word := range after {
		if known[word] {
			shared++
		}
	}
	return 2*shared >= max(len(before), len(after))
}

func withShortValues(line Line) Line {
	spans := slices.Clone(line.Spans)
	for i, span := range spans {
		if span.Kind == pagewire.ValueSpan {
			spans[i] = line.with(spans[i : i+1]).shortened(echoChars).Spans[0]
		}
	}
	return line.with(spans)
}

func departures(gone []Edit, isReplaced bool) (texts []string) {
	most := maxGone
	if isReplaced {
		most = maxReplaced
	}
	for from := 0; from < len(gone); {
		to := from + 1
		for to < len(gone) && gone[to].Hunk == gone[from].Hunk {
			to++
		}
		if len(texts) >= most {
			to = len(gone)
		}
		if to-from > goneRun || (to-from > 1 && (gone[from].Landmark == pagewire.Popup || len(texts) >= most)) {
			texts = append(texts, fmt.Sprintf("- %s (+%s)", gist(gone[from].Line), counted(to-from-1, "line")))
		} else {
			for _, each := range gone[from:to] {
				texts = append(texts, "- "+gist(each.Line))
			}
		}
		from = to
	}
	return texts
}

// gist is the start of a line's words. Its numbers are of no more use.
func gist(line Line) string {
	words := slices.DeleteFunc(slices.Clone(line.Spans), func(span pagewire.Span) bool { return span.Kind == pagewire.MarkSpan })
	return strings.TrimSpace(line.with(words).shortened(goneChars).text())
}
