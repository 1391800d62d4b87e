// Package timeouts holds every length of time that the host waits, each with its reason.
package timeouts

import (
	"context"
	"time"
)

// How long a call may take. A caller's own timeout replaces these.
const (
	// Call is for a call that loads nothing.
	Call = 5 * time.Second
	// Navigation is for a load, and for work of that size: a whole-page picture, a PDF, an export.
	Navigation = 15 * time.Second
	// Extract is for scrolling through a list, or through its pages.
	Extract = 5 * time.Minute
	// Download is for a checkpoint on a download that has begun.
	Download = 2 * time.Minute
)

// How long an action waits for its target. A caller's own timeout replaces Cover, and Steady between presses.
const (
	// Steady is how long a target may keep moving before it is aimed at regardless. The guard then
	// catches a press that misses.
	Steady = 2500 * time.Millisecond
	// Cover is how long a cover gets to go away by itself.
	Cover = 500 * time.Millisecond
)

// How long an action waits for what it started. A long poll looks like any slow request, so each
// wait is bounded.
const (
	// Settle is for work in the same document. A caller's own timeout replaces it.
	Settle = 3 * time.Second
	// SettleLoaded counts from the end of parsing, for a new page that already shows something.
	SettleLoaded = 2 * time.Second
	// SettleBlank is for a new page that shows nothing yet.
	SettleBlank = 10 * time.Second
	// Handover is the gap between two steps of the engine's: a popup and its load, a frame's old
	// document and its new one.
	Handover = 300 * time.Millisecond
	// DownloadStart is how long the engine may take to announce a download that is expected.
	DownloadStart = time.Second
	// SameDocument is how long a move within a document may take to show, as no event tells of it.
	SameDocument = time.Second
	// Report is for reading an action's effects, after its own deadline.
	Report = 3 * time.Second
)

// How long a page may take to answer.
const (
	// Probe is how long a page may take to show that it is not stuck.
	Probe = 500 * time.Millisecond
	// ChildFrame bounds a command to a child frame, so that one which is stuck, or which left without
	// a word, cannot hold up the page.
	ChildFrame = 2 * time.Second
	// Render bounds the wait for a rendered frame, which a sleeping display never gives.
	Render = 100 * time.Millisecond
	// MinRender keeps a page that answers at once, having no scripts or no document, from being spun on.
	MinRender = 2 * time.Millisecond
	// Poll paces the checks that no event announces.
	Poll = 25 * time.Millisecond
)

// How long an engine may take.
const (
	// Start is apart from a call's timeout, as a cold disk can make a first start slow.
	Start = 30 * time.Second
	// Cleanup bounds calls that release things, which no caller waits for.
	Cleanup = 3 * time.Second
)

// Pause waits for a while, or until the context ends.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
