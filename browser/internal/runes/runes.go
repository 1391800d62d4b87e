// Package runes cuts and compares text by characters, not bytes.
package runes

import "strings"

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, most int) string {
	if end := Offset(text, most); end < len(text) {
		return text[:end] + "…"
	}
	return text
}

// Offset returns where the nth character starts, or the text's length.
func Offset(text string, n int) int {
	for at := range text {
		if n--; n < 0 {
			return at
		}
	}
	return len(text)
}

// Fold is text as it is searched: in lower case, with single spaces.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}
