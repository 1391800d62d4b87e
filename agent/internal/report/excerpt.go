package report

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

const (
	linesAround = 2
	maxLine     = 300
)

// Excerpt is the part of a script around one line.
type Excerpt struct {
	Name, Source string
	// Line counts from 1. With 0 there is no excerpt.
	Line int
}

// Node names the copy of the script in a stack's frame, or else above a syntax error.
var (
	stackFrame  = lazy.Regexp(`(?m)^\s+at .*[/\\]script\.mjs:(\d+):\d+\)?( \{)?\r?$`)
	syntaxFault = lazy.Regexp(`(?m)^file:.*/script\.mjs:(\d+)\r?$`)
	stackStart  = lazy.Regexp(`(?m)^\w*Error\b`)
)

// FailedLine returns the line at which Node says that a script died, or 0.
func FailedLine(output string) int {
	last := output
	// The script may have printed errors that it went on from.
	if starts := stackStart().FindAllStringIndex(output, -1); starts != nil {
		last = output[starts[len(starts)-1][0]:]
	}
	found := stackFrame().FindStringSubmatch(last)
	if found == nil {
		found = syntaxFault().FindStringSubmatch(output)
	}
	if found == nil {
		return 0
	}
	line, _ := strconv.Atoi(found[1])
	return line
}

// ErrorLine picks the message out of what Node prints for an uncaught error.
func ErrorLine(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range slices.Backward(lines) {
		if name, _, _ := strings.Cut(line, ": "); strings.HasSuffix(name, "Error") && !strings.HasPrefix(name, " ") {
			return line
		}
	}
	return lines[len(lines)-1]
}

// CheckpointLine returns the one line of a script that names a checkpoint, or 0.
func CheckpointLine(source, name string) (found int) {
	call := regexp.MustCompile(`\bcheckpoint\(\s*['"` + "`]" + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `['"` + "`]")
	if calls := call.FindAllStringIndex(source, 2); len(calls) == 1 {
		return 1 + strings.Count(source[:calls[0][0]], "\n")
	}
	return 0
}

// lines yields the lines by their numbers. Secrets are hidden before any is cut.
func (e Excerpt) lines(hide func(string) string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range strings.Split(strings.TrimRight(e.Source, "\r\n"), "\n") {
			if number := i + 1; number >= e.Line-linesAround && number <= e.Line+linesAround && !yield(number, Clip(hide(strings.TrimRight(line, "\r")), maxLine)) {
				return
			}
		}
	}
}

// Clip cuts text to a number of characters, and marks the cut.
func Clip(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}
