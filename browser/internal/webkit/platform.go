// Package webkit is all that the two WebKit engines share: the main-thread hand-over, frame
// routing, input barriers, load state, prompts and content rules. Each engine adds only a
// [Platform]. All state here belongs to the main thread, so none of it is locked.
package webkit

import (
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
)

// World names the isolated world, and the message handler in it.
const World = "webskiff"

// BlankPage stands in for a response where a navigation asks for an empty document.
const BlankPage = "<!doctype html>"

// Platform is a native WebKit. Only Post and Shutdown are called off the main thread. Here and in
// the interfaces below, a done function is called once, on the main thread.
type Platform interface {
	// Post runs job on the main thread, after all jobs posted before it.
	Post(job func())
	// NewStorage makes a storage. rules is a content rule list as JSON, or empty.
	NewStorage(options engine.StorageOptions, rules string, done func(Storage, error))
	// Shutdown releases what is left once every view and storage is closed.
	Shutdown()
}

// Storage is a native website data store.
type Storage interface {
	// NewView makes a native view that reports to host.
	NewView(host *View) NativeView
	Cookies(done func([]engine.Cookie, error))
	AddCookie(cookie engine.Cookie, done func(error))
	ClearCookies(done func(error))
	Close()
}

// NativeView is a native web view in its window.
type NativeView interface {
	Load(url string)
	LoadBlank(url string)
	// Travel reports whether there was an entry to move to.
	Travel(step int, done func(moved bool))
	// Evaluate runs a function body in the page's world. frame came with the frame's first
	// message, and is nil for the main frame.
	Evaluate(frame FrameHandle, body string, done func(string, error))
	Mouse(event engine.MouseEvent)
	Wheel(event engine.WheelEvent)
	Key(event engine.KeyEvent, key keys.Key)
	InsertText(text string)
	Capture(fullPage bool, done func([]byte, error))
	PrintPDF(done func([]byte, error))
	Resize(width, height int)
	Show(visible bool) error
	Kill() error
	// Emulate applies the view's [View.Emulation], which needs no more than Emulates lists.
	Emulate()
	Emulates() []engine.Capability
	// Attend says that the view is about to be worked on.
	Attend()
	Close()
}

// FrameHandle is a platform's own reference to a frame.
type FrameHandle interface {
	Release()
}

// Reply answers one script message. It must be called exactly once.
type Reply func(answer string)
