package engine

import "context"

// KeyRuns takes many key events in one call, through [KeyRunner]. Long text is typed faster.
const KeyRuns Capability = "keyRuns"

// KeyRun is key events for one view, in order. Every key that goes down in it also comes up.
type KeyRun struct {
	View   string     `json:"view"`
	Events []KeyEvent `json:"events"`
}

// KeyRunner is an engine that declares [KeyRuns].
type KeyRunner interface {
	// Keys is Key for each event, but waits for the page only after the last.
	Keys(context.Context, KeyRun) error
}

// RunKeys calls Keys on an engine that has it.
func RunKeys(ctx context.Context, running Engine, run KeyRun) error {
	if runner, ok := running.(KeyRunner); ok {
		return runner.Keys(ctx, run)
	}
	return Unsupported(KeyRuns)
}
