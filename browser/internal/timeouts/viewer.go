package timeouts

import "time"

// The pace of the live view.
const (
	// ViewerFrame is the pause between two pictures, and between two looks at the status.
	ViewerFrame = 40 * time.Millisecond
	// ViewerStill is the pause between two captures of a page on which nothing has happened for a ViewerPulse.
	ViewerStill = 400 * time.Millisecond
	// ViewerPulse is the longest that a viewer hears nothing, so that it can tell a dead link from a still page.
	ViewerPulse = 2 * time.Second
	// ViewerPatience is how long a page that takes no input may hold up a command to the browser.
	ViewerPatience = 3 * time.Second
	// Person is how long browser.show waits for Done. A caller's own timeout replaces it.
	Person = 10 * time.Minute
)
