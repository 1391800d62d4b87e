package script

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"strings"
)

//go:embed dist/overrides.js
var overrides string

// Set is the scripts of one engine. They find each other by an event name that no page can know.
type Set struct{ secret string }

// NewSet returns scripts with a new secret.
func NewSet() Set { return Set{rand.Text()} }

// With gives a script this set's secret.
func (s Set) With(source string) string {
	return strings.ReplaceAll(source, "__WEBSKIFF_SECRET__", s.secret)
}

// ForFrames returns the scripts for the isolated world and the page's own.
func (s Set) ForFrames() (isolated, pageWorld string) { return s.With(page), s.With(hooks) }

// Overrides returns the script that stands in for what an engine cannot emulate, with its settings.
func (s Set) Overrides(settings json.RawMessage) string {
	return "(function(settings){" + s.With(overrides) + "\n})(" + string(settings) + ");"
}
