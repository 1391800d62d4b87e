package read

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/secret"
)

// A diff's bounds. What came matters more than what went.
const (
	maxDiffChars    = 3000
	maxAddedLine    = 1000
	maxRemovedLine  = 200
	maxRemovedLines = 12
)

// Diff writes the lines that came and went, with secrets hidden before any line is cut.
func (ch *Changes) Diff(secrets *secret.Set) string {
	var lines []string
	var chars, removed, moreAdded, moreRemoved int
	for _, each := range ch.edits {
		switch {
		case each.added && chars >= maxDiffChars:
			moreAdded++
		case !each.added && (removed >= maxRemovedLines || chars >= maxDiffChars):
			moreRemoved++
		default:
			sign, most := "+ ", maxAddedLine
			if !each.added {
				sign, most = "- ", maxRemovedLine
				removed++
			}
			text := sign + cutLine(secrets.Hide(each.frame.Number(each.text)), most)
			lines, chars = append(lines, text), chars+len(text)
		}
	}
	if moreAdded+moreRemoved > 0 {
		lines = append(lines, fmt.Sprintf("[cut: %d more lines came and %d went; page.look has the page]", moreAdded, moreRemoved))
	}
	return strings.Join(lines, "\n")
}

// cutLine shortens a line, but never inside a number's brackets.
func cutLine(text string, most int) string {
	short := runes.Shorten(text, most)
	if open := strings.LastIndex(short, "["); short != text && open > strings.LastIndex(short, "]") {
		return short[:open] + "…"
	}
	return short
}

var (
	plainAddedLine = regexp.MustCompile(`(?m)^\+ (?:#+ |- )?(\pL[^\[\n|•…*\\\x60]{3,80})$`)
	removedLine    = regexp.MustCompile(`(?m)^- .*`)
)

// PlainLines returns the first short lines of a diff that came with no control in them, and all that went.
func PlainLines(diff string) (came []string, went string) {
	for _, found := range plainAddedLine.FindAllStringSubmatch(diff, 20) {
		came = append(came, found[1])
	}
	return came, strings.Join(removedLine.FindAllString(diff, -1), " ")
}
