package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/script"
)

// document is a frame's isolated world. Its id is that context's unique one.
type document struct {
	session *session
	id      string
	// context is the number by which its session's events name it.
	context int
	frame   string
	// isAnnounced says that its script has spoken, and so can be called.
	isAnnounced bool
	gone        chan struct{}
}

func (v *view) hasFrame(frame string) bool {
	return v.findDocument(func(each *document) bool { return each.frame == frame }) != nil
}

func (v *view) findDocument(matches func(*document) bool) *document {
	for _, each := range v.documents {
		if matches(each) {
			return each
		}
	}
	return nil
}

func (v *view) dropDocuments(isGone func(*document) bool) {
	for id, each := range v.documents {
		if isGone(each) {
			delete(v.documents, id)
			close(each.gone)
			v.emit(engine.Event{Kind: engine.FrameGone, Frame: id})
		}
	}
}

func (s *session) onScriptEvent(event cdp.Event) {
	got := decoded[struct {
		Context struct {
			ID             int
			UniqueID, Name string
			AuxData        struct {
				FrameID   string
				IsDefault bool
			}
		}
		Frame                    struct{ ID string }
		ExecutionContextID       int
		ExecutionContextUniqueID string
		Name, Payload, Type      string
	}](event)
	switch made, frame := got.Context, got.Context.AuxData.FrameID; event.Method {
	case "Runtime.executionContextCreated":
		if made.AuxData.IsDefault {
			s.pageWorlds[frame] = made.UniqueID
		} else if made.Name == s.view.engine.world {
			s.view.dropDocuments(func(each *document) bool { return each.frame == frame })
			s.view.documents[made.UniqueID] = &document{session: s, id: made.UniqueID, context: made.ID, frame: frame, gone: make(chan struct{})}
		}
	case "Runtime.executionContextDestroyed":
		maps.DeleteFunc(s.pageWorlds, func(_, id string) bool { return id == got.ExecutionContextUniqueID })
		s.view.dropDocuments(func(each *document) bool { return each.id == got.ExecutionContextUniqueID })
	case "Runtime.executionContextsCleared":
		clear(s.pageWorlds)
		s.view.dropDocuments(func(each *document) bool { return each.session == s })
	case "Runtime.bindingCalled":
		sender := s.view.findDocument(func(each *document) bool { return each.session == s && each.context == got.ExecutionContextID })
		if sender != nil && got.Name == binding && s.view.hasDocument {
			s.view.onMessage(sender, got.Payload)
		}
	case "Page.documentOpened":
		s.rerun(got.Frame.ID, false)
	case "Page.frameNavigated":
		if got.Type == "BackForwardCacheRestore" && !s.view.hasFrame(got.Frame.ID) {
			s.join()
		}
		s.rerun(got.Frame.ID, true)
	}
}

// rerun runs our script again in a world that has lost its listeners, or outlived its document. The
// first is document.open(). The second is a new frame or popup whose first page has its own origin.
func (s *session) rerun(frame string, isNew bool) {
	kept := s.view.findDocument(func(each *document) bool { return each.frame == frame && each.session == s })
	if kept == nil {
		return
	}
	if isNew {
		s.view.dropDocuments(func(each *document) bool { return each == kept })
		s.view.documents[kept.id] = &document{session: s, id: kept.id, context: kept.context, frame: frame, gone: make(chan struct{})}
	}
	s.start("Runtime.evaluate", cdp.Params{"expression": script.ChromeBridge + s.view.engine.config.IsolatedScript, "uniqueContextId": kept.id})
}

func (v *view) onMessage(sender *document, payload string) {
	if !sender.isAnnounced {
		sender.isAnnounced = true
		defer v.countScript(sender.frame, false)
		v.emit(engine.Event{Kind: engine.FrameReady, Frame: sender.id, Main: sender.frame == v.target})
		// A main document ends all before it, but the frames of a page from the cache may have spoken first.
		for _, each := range slices.Collect(maps.Values(v.documents)) {
			if sender.frame == v.target && each != sender && each.isAnnounced {
				each.session.rerun(each.frame, true)
			}
		}
	}
	switch kind, text, _ := strings.Cut(payload, " "); kind {
	case "message":
		v.emit(engine.Event{Kind: engine.Message, Frame: sender.id, Text: text})
	case "download":
		v.expectDownload(text)
	}
}

// run evaluates an expression that gives a string, in the frame's isolated world or in its own.
func (e *chrome) run(ctx context.Context, id, frame string, isolated bool, expression string) (string, error) {
	v, err := e.view(id)
	if err != nil {
		return "", err
	}
	var in *document
	var where string
	e.locked(func() {
		in = v.findDocument(func(each *document) bool { return each.id == frame || (frame == "" && each.frame == v.target) })
		if in != nil {
			where = map[bool]string{true: in.id, false: in.session.pageWorlds[in.frame]}[isolated]
		}
	})
	if where == "" {
		return "", engine.ErrGone
	}
	var got struct {
		Result           struct{ Value string }
		ExceptionDetails *struct {
			Text      string
			Exception struct{ Description string }
		}
	}
	bounded, cancel := until(ctx, in.gone)
	defer cancel()
	err = v.storage.browser.Call(bounded, in.session.id, "Runtime.evaluate", cdp.Params{"expression": expression, "uniqueContextId": where, "awaitPromise": true, "returnByValue": true, "silent": true}, &got)
	if _, isRefusal := errors.AsType[*cdp.Error](err); isRefusal || (errors.Is(err, context.Canceled) && ctx.Err() == nil) {
		return "", fmt.Errorf("%w (%v)", engine.ErrGone, err) //nolint:errorlint // the cause must not pass for a cancellation
	}
	if thrown := got.ExceptionDetails; thrown != nil {
		return "", fmt.Errorf("%w: %s", engine.ErrScript, cmp.Or(thrown.Exception.Description, thrown.Text))
	}
	return got.Result.Value, err
}

// until returns a context that also ends when a channel closes.
func until(ctx context.Context, closed <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-closed:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

func (e *chrome) Call(ctx context.Context, call engine.Call) (string, error) {
	// Chrome holds every command for a page back while a server has yet to answer.
	if call.EndsLoad {
		_ = e.call(ctx, call.View, "Page.stopLoading", nil, nil)
	}
	literal, _ := json.Marshal(call.Message) // strings always encode
	return e.run(ctx, call.View, call.Frame, true, "webskiffReceive("+string(literal)+")")
}

func (e *chrome) Evaluate(ctx context.Context, evaluation engine.Evaluation) (string, error) {
	return e.run(ctx, evaluation.View, evaluation.Frame, false, "(async function(){"+evaluation.Body+"\n})()")
}
