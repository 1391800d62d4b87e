package brief

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxVisits bounds the addresses whose lines are remembered.
	maxVisits = 50
	// leastRepeated is how many characters must be as before for folding them to be worth a look that it may cost.
	leastRepeated = 600
)

// visit holds the lines of the content that an address last had, each with whether the reader has seen it.
type visit map[uint64]bool

func addressOf(url string) string {
	address, _, _ := strings.Cut(url, "#")
	return address
}

// placesOf names each line by its text and by what it follows, so that one that was moved or added twice is new.
func placesOf(lines []Line) []uint64 {
	places, counts, previous := make([]uint64, len(lines)), map[string]int{}, ""
	for i, each := range lines {
		pair := previous + "\n" + each.likeness()
		counts[pair]++
		places[i], previous = hash(fmt.Sprint(pair, counts[pair])), each.likeness()
	}
	return places
}

// foldRepeats is for a page that has changed since the reader saw it, as after a form is sent. The change is
// the news then, so the rest is folded, but for the lines next to the change. A page that is the same as
// before was loaded for its controls, and is shown again.
func (before visit) foldRepeats(lines []Line, fates []fate) {
	places, isNew := placesOf(lines), make([]bool, len(lines)+1)
	for i, each := range lines {
		_, wasThere := before[places[i]]
		isNew[i] = !wasThere && isContent(each.Landmark)
	}
	if !slices.Contains(isNew, true) {
		return
	}
	var repeats []int
	size := 0
	for i, each := range lines {
		if fates[i] == shown && before[places[i]] && !isNew[i+1] {
			repeats, size = append(repeats, i), size+each.size()
		}
	}
	if size >= leastRepeated {
		for _, i := range repeats {
			fates[i] = repeated
		}
	}
}

func (r *Reader) noteVisit(address string, lines []Line, fates []fate) {
	if len(r.visits) >= maxVisits || r.visits == nil {
		r.visits = map[string]visit{}
	}
	r.visits[address] = visit{}
	for i, place := range placesOf(lines) {
		r.visits[address][place] = fates[i] != folded
	}
}
