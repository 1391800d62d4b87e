// Package textfile reads text as people save it.
package textfile

import (
	"errors"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/webskiff/webskiff/internal/lazy"
)

// Decode takes UTF-8, or what a byte order mark announces, as Windows editors and shells write one.
func Decode(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // bad bytes become U+FFFD
	return string(text)
}

// DecodeChecked is [Decode] for text whose every character counts. It returns the text with its error.
func DecodeChecked(content []byte) (string, error) {
	text := Decode(content)
	if strings.Contains(text, "\x00") || (strings.ContainsRune(text, utf8.RuneError) && !utf8.Valid(content)) {
		return text, errors.New("the text is not UTF-8; save it in that encoding")
	}
	return text, nil
}

var lineEnd = lazy.Regexp(`\r\n?|\n`)

// Lines splits a text at the line ends of any system.
func Lines(text string) []string { return lineEnd().Split(text, -1) }

// Read returns a file's text.
func Read(path string) (string, error) {
	content, err := os.ReadFile(path)
	return Decode(content), err
}
