package browser

import (
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/weburl"
)

// ResolveAddress turns what a person types into a URL: an address, a bare domain, localhost:3000 or
// the path of a file, relative to the current folder.
func ResolveAddress(typed string) (string, error) { return weburl.Resolve(typed) }

// IsWebAddress reports whether [ResolveAddress] takes the text for something other than a local
// file or one of the engine's own pages.
func IsWebAddress(typed string) bool { return weburl.IsWeb(typed) }

// IsID reports whether text has the form of a browser's id.
func IsID(text string) bool { return store.IsID(text) }
