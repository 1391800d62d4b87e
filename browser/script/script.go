// Package script holds the scripts that run in pages, bundled from the TypeScript in src.
package script

import (
	_ "embed"
)

//go:generate node build.mjs

// Bridge links a WebKit frame's isolated world to the host.
//
//go:embed dist/bridge.js
var Bridge string

// ChromeBridge does the same in Chrome.
//
//go:embed dist/chrome.js
var ChromeBridge string

// Unattended runs first in the page's own world, in a Chrome that no person can see.
//
//go:embed dist/unattended.js
var Unattended string

// Databases declares "databases", whose read and write move an origin's IndexedDB.
//
//go:embed dist/databases.js
var Databases string

var (
	//go:embed dist/page.js
	page string
	//go:embed dist/hooks.js
	hooks string
	//go:embed dist/evaluate.js
	evaluate string
)

// ForFrames returns the scripts for the isolated world and the page's own. The two find each other
// by an event name, which is new on each call so that no page can know it.
func ForFrames() (isolated, pageWorld string) {
	return NewSet().ForFrames()
}

// Unpaired returns the same scripts with no secret yet, for [Set.With].
func Unpaired() (isolated, pageWorld string) { return page, hooks }

// Evaluation returns a function body that runs the caller's own, with args in scope as JSON, and
// gives {"value":…} or {"error":…}. The caller's code stays outside the wrapper's strict mode.
func Evaluation(body, args string) string {
	return "return (function(){" + evaluate + "\nreturn wrapper})().run((async function(args){" + body + "\n}).bind(window," + args + "))"
}
