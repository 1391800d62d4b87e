package record

import (
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/lazy"
)

var (
	figure = lazy.Regexp(`\S*\d\S*`)
	// sentence is short, and has nothing in it that a script would have to escape or that was masked or cut.
	sentence = lazy.Regexp(`^\pL[^\[|•…*\\\x60]{3,80}$`)
)

// firstNewWords finds a line of prose that came, and so can serve as a checkpoint. More than its
// figures must be new, as those differ from run to run.
func firstNewWords(came, went []string, firstText string) (words string, familiar []string) {
	came = slices.DeleteFunc(came[:min(len(came), 50)], func(line string) bool { return !sentence().MatchString(line) })
	if len(came) == 0 {
		return "", nil
	}
	old := runes.Fold(firstText + " " + strings.Join(went, " "))
	for _, line := range came {
		if slices.ContainsFunc(figure().Split(line, -1), func(part string) bool { return !strings.Contains(old, runes.Fold(part)) }) {
			return strings.TrimSpace(line), familiarParts(line, old)
		}
	}
	return "", nil
}

// familiarParts returns the longest runs of a line's words that a folded text holds. A script cuts its
// parameters out of the line, and must know whether what is left is new.
func familiarParts(line, old string) (parts []string) {
	words, end := strings.Fields(runes.Fold(runes.Shorten(line, 500))), 0
	for start := range words {
		last := max(end, start)
		for end = last; end < len(words) && strings.Contains(old, strings.Join(words[start:end+1], " ")); {
			end++
		}
		if part := strings.Join(words[start:end], " "); end > last && len(part) > 2 {
			parts = append(parts, part)
		}
	}
	return parts
}
