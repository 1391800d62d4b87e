package pagewire

import (
	"regexp"
	"strconv"
	"strings"
)

// Label is text that may name elements by their frame's own ids. The tab turns those into numbers.
type Label string

var idMark = regexp.MustCompile("\x01[0-9]+\x02")

// frameMark starts a line that stands for a child frame's lines. The frame's token follows.
const frameMark = "\x04"

func idIn(mark string) int {
	id, _ := strconv.Atoi(mark[1 : len(mark)-1])
	return id
}

// IDs lists the elements that the label names, in order.
func (l Label) IDs() (ids []int) {
	for _, mark := range idMark.FindAllString(string(l), -1) {
		ids = append(ids, idIn(mark))
	}
	return ids
}

// Numbered returns the text with a number for each id.
func (l Label) Numbered(numberOf func(id int) int) string {
	return idMark.ReplaceAllStringFunc(string(l), func(mark string) string { return strconv.Itoa(numberOf(idIn(mark))) })
}

// Unnumbered returns the text without its ids.
func (l Label) Unnumbered() string { return idMark.ReplaceAllString(string(l), "") }

// Frame returns the token of the child frame that a line stands for, if it does.
func (l Label) Frame() (token string, ok bool) { return strings.CutPrefix(string(l), frameMark) }

// Problem is an error that the page met: an exception, or a request that failed.
type Problem string

var failedRequest = regexp.MustCompile(`^\w+ (https?://\S+) failed`)

// FailedRequest returns the address of a request that got no answer, if that is the problem.
func (p Problem) FailedRequest() (address string, ok bool) {
	if parts := failedRequest.FindStringSubmatch(string(p)); parts != nil {
		return parts[1], true
	}
	return "", false
}
