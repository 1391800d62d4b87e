package timeouts

import "time"

// How long an extension in the user's browser may take.
const (
	// Extension is how long its background page may take to connect, or to come back.
	Extension = 20 * time.Second
	// ExtensionAsleep is the same where only an alarm wakes it. Safari's shortest is 30 seconds.
	ExtensionAsleep = 45 * time.Second
	// ExtensionPulse paces the calls that keep a background page from being unloaded as idle.
	ExtensionPulse = 10 * time.Second
	// Adopt is how long the user's tab may take to accept our scripts.
	Adopt = 5 * time.Second
	// Reattach paces the tries to get back a tab that Chrome has taken from its extension.
	Reattach = 500 * time.Millisecond
)

// How long a Selenium Grid may take.
const (
	// GridQueue is the usual wait for a free slot. It is below the five minutes after which a grid gives up itself.
	GridQueue = 2 * time.Minute
	// GridNotice is how long a session may take before the user is told that the grid is full.
	GridNotice = 2 * time.Second
	// GridAbandoned is how much longer a request that was given up stays open, to end the session that it may yet get.
	GridAbandoned = 10 * time.Minute
	// GridPulse paces the calls that keep an idle session alive, and so find a node that has gone silent.
	GridPulse = 5 * time.Second
	// GridSilence is how long a node may leave those unanswered before it counts as lost.
	GridSilence = 30 * time.Second
)
