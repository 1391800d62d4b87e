package brief

import (
	"cmp"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/lazy"
)

const maxName = 48

// unquotable is what a shell would not take as it is between double quotes, or could pass for a mark.
var unquotable = lazy.Regexp(`[^\pL\pM\pN.,:?&/'()-]+`)

// nameOf makes words fit to stand in a command.
func nameOf(words string) string {
	name := strings.Trim(unquotable().ReplaceAllString(words, " "), " -")
	if end := runes.Offset(name, maxName); end < len(name) {
		name = name[:cmp.Or(max(0, strings.LastIndex(name[:end], " ")), end)]
	}
	return name
}

// section is a heading's lines, or those of a landmark that come before any heading.
type section struct {
	name string
	// level is the heading's, or 0.
	level int
	start int
}

// sectionsOf gives each line its section. One goes on after a landmark that lies inside it.
func sectionsOf(lines []Line) []section {
	sections, open := make([]section, len(lines)), map[pagewire.Landmark]section{}
	for i, each := range lines {
		_, isOpen := open[each.Landmark]
		if name := nameOf(each.words()); each.Kind == pagewire.HeadingLine && name != "" {
			open[each.Landmark] = section{name, each.Level, i}
		} else if !isOpen || (!isContent(each.Landmark) && lines[i-1].Landmark != each.Landmark) {
			open[each.Landmark] = section{string(each.Landmark), 0, i}
		}
		sections[i] = open[each.Landmark]
	}
	return sections
}

func isContent(landmark pagewire.Landmark) bool { return landmark == "" || landmark == pagewire.Main }

// Section returns the places of the lines that a cut's name stands for: those of each heading of that
// name with its subheadings, or else those of a landmark.
func Section(lines []Line, name string) (places []int) {
	name = runes.Fold(nameOf(name))
	var inLandmark []int
	// within holds, for each landmark, the level of the heading whose lines are being taken.
	within := map[pagewire.Landmark]int{}
	for i, at := range sectionsOf(lines) {
		landmark := lines[i].Landmark
		if at.start == i && (at.level <= within[landmark] || within[landmark] == 0) {
			if within[landmark] = 0; runes.Fold(at.name) == name {
				within[landmark] = at.level
			}
		}
		if within[landmark] > 0 {
			places = append(places, i)
		}
		if name != "" && string(landmark) == name {
			inLandmark = append(inLandmark, i)
		}
	}
	if places == nil {
		return inLandmark
	}
	return places
}
