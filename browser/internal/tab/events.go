package tab

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/schema"
)

const maxConsoleMessages = 200

// handle takes an event in. It runs on the engine's goroutine, so calls to the engine start their own.
func (t *Tab) handle(from *store.Host, event engine.Event) {
	switch event.Kind {
	case engine.Popup:
		t.adoptPopup(from, event.Opened)
	case engine.DownloadStarted, engine.DownloadEnded:
		t.noteDownload(event)
	case engine.RequestNews:
		t.logRequest(from, event.Request)
	case engine.Closed:
		t.update(func() {
			t.state.Ended = fail.ErrClosed
			t.interruptCall(fail.ErrClosed)
		})
		go t.Set.Discard(t, fail.ErrClosed)
	default:
		t.update(func() { t.record(from, event) })
	}
}

// record runs under the tab's lock.
func (t *Tab) record(from *store.Host, event engine.Event) {
	switch event.Kind {
	case engine.LoadStarted:
		t.state.Loading, t.state.Challenge = true, nil
		t.state.LoadsStarted++
	case engine.LoadCommitted:
		t.logLoad(from, event)
		t.state.Loading, t.state.Failure, t.state.Crashed, t.state.ScriptsLoading = false, nil, nil, 0
		t.state.URL, t.state.Title, t.state.Status = event.URL, "", event.Status
		t.state.LoadsEnded++
		t.state.Commits++
		t.dismissesDialogs = false
		t.state.Chooser = nil
	case engine.LoadFailed:
		t.logLoad(from, event)
		t.state.Loading, t.state.Failure = false, &event
		t.state.LoadsEnded++
	case engine.ScriptsLoading:
		t.state.ScriptsLoading = event.Count
	case engine.FrameReady:
		t.addFrame(event.Frame, event.Main)
	case engine.FrameGone:
		t.dropFrame(event.Frame)
	case engine.Message:
		t.takeMessage(event)
	case engine.Dialog:
		t.noteDialog(from, event)
	case engine.DialogClosed:
		t.state.Dialog = nil
	case engine.FileChooser:
		t.answerChooser(from, event)
	case engine.Authentication:
		t.answerChallenge(from, event)
	case engine.Crashed:
		t.state.Crashed = fmt.Errorf("%w: %s; page.reload or browser.open revives this browser", engine.ErrCrashed, event.Text)
		t.state.Loading, t.state.Dialog = false, nil
		t.state.failDownloads(event.Text)
		t.dropFrames()
		t.interruptCall(t.state.Crashed)
	}
}

// takeMessage reads what a frame's script sent of its own accord.
func (t *Tab) takeMessage(event engine.Event) {
	var message pagewire.Message
	sender := t.frames[event.Frame]
	if sender == nil || json.Unmarshal([]byte(event.Text), &message) != nil {
		return
	}
	if message.Token != "" {
		sender.token = message.Token
		if sender.IsMain {
			t.state.Main = sender
			t.Storage.NoteOrigin(message.Origin)
		}
	}
	t.takeDebugging(sender, message)
	if audience := t.Audience(); audience != nil && message.ForPerson != nil {
		audience.Hear(t, sender, *message.ForPerson)
	}
	t.console.Total += message.Dropped
	if message.Level != "" {
		kept := t.console.Messages[max(0, len(t.console.Messages)+1-maxConsoleMessages):]
		t.console.Messages = append(kept, schema.ConsoleMessage{Level: message.Level, Text: message.Console})
		t.traces = append(t.traces[len(t.traces)-len(kept):], newTrace(sender, t.state.URL, message.Stack))
		t.console.Total++
	}
}

// Console returns what the tab's pages have logged, and may then forget it. ctx bounds the source maps.
func (t *Tab) Console(ctx context.Context, thenClear bool) schema.Console {
	t.mu.Lock()
	traces := t.traces
	copied := schema.Console{Messages: append([]schema.ConsoleMessage{}, t.console.Messages...), Total: t.console.Total}
	if thenClear {
		t.console, t.traces = schema.Console{}, nil
	}
	t.mu.Unlock()
	for i, trace := range traces {
		copied.Messages[i].Stack = strings.Join(trace.Lines(ctx), "\n")
	}
	return copied
}
