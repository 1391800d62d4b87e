package brief

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

const (
	// cutSize is about what a cut's own line takes, so nothing shorter is worth folding.
	cutSize = 70
	// longList is how many characters of a list must lie off the screen for them to be folded.
	longList = 400
	// Past manyCuts, subsections share their section's cut. Past maxCuts, all the rest share one.
	manyCuts, maxCuts = 12, 24
)

// fate is what becomes of a line.
type fate int

const (
	folded fate = iota
	shown
	// familiar lines were shown on an earlier page.
	familiar
	// repeated lines were shown when this address was last loaded.
	repeated
)

// choose shows as many of the folded lines as fit: first what has opened over the page, then what is on
// the screen, then the rest of the content. A section is shown from its start, and off the screen only whole,
// within farRoom.
func choose(lines []Line, fates []fate, room, farRoom int) {
	sections := sectionsOf(lines)
	showWhere := func(wanted func(i int) bool) {
		for i, each := range lines {
			if fates[i] != folded || each.Unread > 0 || !wanted(i) {
				continue
			}
			if each.size() > room {
				return
			}
			fates[i], room = shown, room-each.size()
		}
	}
	far := map[section]int{}
	for i, each := range lines {
		if fates[i] == folded && each.Listed && each.Offscreen {
			far[sections[i]] += each.size()
		}
	}
	isFarInList := func(i int) bool { return lines[i].Listed && lines[i].Offscreen && far[sections[i]] >= longList }
	showWhere(func(i int) bool { return lines[i].Landmark == pagewire.Popup && !isFarInList(i) })
	showWhere(func(i int) bool { return !lines[i].Offscreen && isContent(lines[i].Landmark) })
	showWhere(func(i int) bool { return !lines[i].Offscreen })

	rests := map[section][]int{}
	var order []section
	for i, each := range lines {
		if at := sections[i]; fates[i] == folded && isContent(each.Landmark) && !isFarInList(i) {
			if rests[at] = append(rests[at], i); len(rests[at]) == 1 {
				order = append(order, at)
			}
		}
	}
	room = min(farRoom, room-cutSize*min(len(order), manyCuts)/2)
	for _, at := range order {
		// A heading that is followed at once by a folded subsection goes into its cut.
		if next := at.start + 1; at.level > 0 && next < len(lines) && sections[next].level > at.level && fates[next] == folded && sizeOf(lines, rests[sections[next]]) > room {
			continue
		}
		size := sizeOf(lines, rests[at])
		for _, i := range rests[at] {
			// The fields and buttons after a long text are what a page is for.
			if size <= room || (lines[i].Operable && lines[i].size() <= room) {
				fates[i], room, size = shown, room-lines[i].size(), size-lines[i].size()
			}
		}
	}
}

// sizeOf is the room that some lines need. What was not read never fits.
func sizeOf(lines []Line, places []int) (size int) {
	for _, i := range places {
		if size += lines[i].size(); lines[i].Unread > 0 {
			size += lookSize
		}
	}
	return size
}

// run is a stretch of lines with one fate, and if they are folded, of one section.
type run struct {
	fate     fate
	section  section
	from, to int
}

func runsOf(lines []Line, fates []fate) []run {
	var runs []run
	for i, at := range sectionsOf(lines) {
		runs = append(runs, run{fates[i], at, i, i + 1})
	}
	runs = joined(runs, func(last, next run) bool { return last.fate != folded || last.section == next.section })
	if countCuts(runs) > manyCuts {
		runs = joined(runs, func(last, next run) bool { return last.section.level > 1 && next.section.level > last.section.level })
	}
	for cuts, i := 0, 0; i < len(runs); i++ {
		if runs[i].fate != folded {
			continue
		}
		if cuts++; cuts == maxCuts && i < len(runs)-1 {
			// What is on the screen may lie further on.
			for j := i; j < len(runs); j++ {
				runs[j].section = section{}
			}
			return joined(runs, func(last, next run) bool { return last.section == section{} && next.section == section{} })
		}
	}
	return runs
}

func countCuts(runs []run) int {
	return len(slices.DeleteFunc(slices.Clone(runs), func(each run) bool { return each.fate != folded }))
}

func joined(runs []run, belongs func(last, next run) bool) (kept []run) {
	for _, each := range runs {
		if last := len(kept) - 1; last >= 0 && kept[last].fate == each.fate && belongs(kept[last], each) {
			kept[last].to = each.to
		} else {
			kept = append(kept, each)
		}
	}
	return kept
}

// fold writes the lines that are shown, and one line for each run of the others. It changes the fate of
// a run that is shorter than its cut would be.
func (r *Reader) fold(lines []Line, fates []fate, write func(i int) string) (texts []string) {
	for _, each := range runsOf(lines, fates) {
		size, controls, isRead := 0, 0, true
		for _, line := range lines[each.from:each.to] {
			size, controls, isRead = size+line.size(), controls+line.controls(), isRead && line.Unread == 0
		}
		switch {
		case !isRead:
			texts = append(texts, cut(each, "about "+counted(size, "character")))
		case each.fate == shown || size <= cutSize:
			for i := each.from; i < each.to; i++ {
				fates[i], texts = shown, append(texts, write(i))
			}
		case each.fate == familiar:
			way := "; aim by name"
			if r.knowsNames {
				way = ""
			}
			texts = append(texts, fmt.Sprintf("[cut: %s as before%s]", cmp.Or(furniture[lines[each.from].Landmark], counted(controls, "control")), way))
			r.knowsNames = true
		case each.fate == repeated:
			texts = append(texts, fmt.Sprintf("[cut: %s as before; aim by name, or look]", counted(each.to-each.from, "line")))
		case controls > 0:
			texts = append(texts, cut(each, counted(each.to-each.from, "line")+", "+counted(controls, "control")))
		default:
			texts = append(texts, cut(each, counted(each.to-each.from, "line")))
		}
	}
	return texts
}

// furniture names the landmarks that a site repeats on its pages.
var furniture = map[pagewire.Landmark]string{
	pagewire.Navigation: "navigation", pagewire.Header: "header", pagewire.Footer: "footer", pagewire.Sidebar: "sidebar",
}

func cut(of run, size string) string {
	way := "look"
	if of.section.name != "" {
		way += ` --within "` + of.section.name + `"`
	}
	return fmt.Sprintf("[cut: %s; %s]", size, way)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
