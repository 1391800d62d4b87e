package timeouts

import "time"

// How long source maps may take to fetch. Without them, an error names its place in the bundle.
const (
	// SourceMaps is for the errors of an action, whose outcome should not wait for a large map.
	SourceMaps = time.Second
	// ConsoleMaps is for page.console, which was asked for them.
	ConsoleMaps = 4 * time.Second
)
