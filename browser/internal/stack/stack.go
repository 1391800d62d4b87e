// Package stack reads the stacks that V8 and JavaScriptCore write, and takes them through source maps.
package stack

import (
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

// maxFrames is as many as V8 keeps.
const maxFrames = 10

// Frame is a place in a script. Lines and columns count from 1.
type Frame struct {
	URL          string
	Line, Column int
	// Ignored says that a source map lists the file as not the author's own.
	Ignored bool
}

// frameLine is "    at name (URL:1:2)" or "name@URL:1:2". Code that has no address, such as our hooks, does not match.
var frameLine = lazy.Regexp(`^(?:\s+at (?:[^(]*\()?|\s+at async |[^@/]*@)((?:https?|file|webpack-internal)://\S+?):(\d{1,9}):(\d{1,9})\)?$`)

// Parse returns a stack's frames, innermost first.
func Parse(text string) (frames []Frame) {
	for line := range strings.Lines(text) {
		if parts := frameLine().FindStringSubmatch(strings.TrimRight(line, "\n")); parts != nil && len(frames) < maxFrames {
			row, _ := strconv.Atoi(parts[2])
			column, _ := strconv.Atoi(parts[3])
			frames = append(frames, Frame{URL: parts[1], Line: row, Column: column})
		}
	}
	return frames
}

// IsLibrary reports whether the frame is in code that the page's author only uses.
func (f Frame) IsLibrary() bool { return f.Ignored || strings.Contains(f.URL, "/node_modules/") }

// File names the frame's file as its author knows it: without the page's own origin, or a bundler's prefix.
func (f Frame) File(pageOrigin string) string {
	address, err := url.Parse(f.URL)
	if err != nil {
		return f.URL
	}
	switch origin := address.Scheme + "://" + address.Host; {
	case address.Scheme == "file":
		return address.Path
	case strings.HasPrefix(address.Scheme, "http") && (origin != pageOrigin || len(address.Path) <= 1):
		return origin + address.Path
	}
	return strings.TrimPrefix(path.Clean("/"+address.Path+address.Opaque), "/")
}

// Format gives the frame as file:line:column.
func (f Frame) Format(pageOrigin string) string {
	return fmt.Sprintf("%s:%d:%d", f.File(pageOrigin), f.Line, f.Column)
}
