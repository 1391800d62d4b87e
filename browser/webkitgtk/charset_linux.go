package webkitgtk

import (
	"bytes"
	"io"
	"net/url"
	"os"
	"unicode/utf8"
)

const (
	webCharset   = "iso-8859-1"
	sampledBytes = 1 << 20
)

// defaultCharset is for a page that names none. A local file has no header to name it, and is taken
// for UTF-8 if it is valid as that, as in Chrome.
func defaultCharset(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return webCharset
	}
	if info, err := os.Stat(parsed.Path); err != nil || !info.Mode().IsRegular() {
		return webCharset
	}
	file, err := os.Open(parsed.Path)
	if err != nil {
		return webCharset
	}
	defer file.Close()
	sample, _ := io.ReadAll(io.LimitReader(file, sampledBytes))
	// The sample may end within a character.
	if len(sample) == sampledBytes {
		sample = bytes.TrimRight(sample, string(utf8.RuneError))
	}
	if utf8.Valid(sample) {
		return "utf-8"
	}
	return webCharset
}
