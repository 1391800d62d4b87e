package chrome

import (
	"context"
	"errors"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
)

func (v *view) prompt(event engine.Event, settle func(context.Context, engine.Answer) error) int {
	event.Prompt = v.engine.nextID()
	v.prompts[event.Prompt] = settle
	v.emit(event)
	return event.Prompt
}

func (e *chrome) Answer(ctx context.Context, answer engine.Answer) error {
	v, err := e.view(answer.View)
	if err != nil {
		return err
	}
	var settle func(context.Context, engine.Answer) error
	e.locked(func() {
		settle = v.prompts[answer.Prompt]
		if delete(v.prompts, answer.Prompt); answer.Prompt == v.dialog {
			v.release()
		}
	})
	if settle == nil {
		return errors.New("that prompt is no longer open")
	}
	return settle(ctx, answer)
}

// release notes that no dialog holds the page.
func (v *view) release() {
	if v.dialog != 0 {
		delete(v.prompts, v.dialog)
		v.dialog, v.held = 0, make(chan struct{})
	}
}

func (s *session) onDialog(event cdp.Event) {
	got := decoded[struct{ Type, Message, DefaultPrompt string }](event)
	if event.Method == "Page.javascriptDialogClosed" {
		// If it is still ours to answer, a person was quicker.
		if s.view.dialog != 0 {
			s.view.release()
			s.view.emit(engine.Event{Kind: engine.DialogClosed})
		}
		s.view.expectRequest(requestPatience)
		return
	}
	s.view.release()
	s.view.dialog = s.view.prompt(engine.Event{Kind: engine.Dialog, Type: got.Type, Text: got.Message, Default: got.DefaultPrompt}, func(ctx context.Context, answer engine.Answer) error {
		if got.Type == "beforeunload" && !answer.Accept {
			s.view.engine.locked(func() { s.view.failLoad("") })
		}
		return s.view.storage.browser.Call(ctx, s.id, "Page.handleJavaScriptDialog", cdp.Params{"accept": answer.Accept, "promptText": answer.Text}, nil)
	})
	close(s.view.held)
}

func (s *session) onChooser(event cdp.Event) {
	got := decoded[struct {
		FrameID, Mode string
		BackendNodeID int
	}](event)
	in := s.view.findDocument(func(each *document) bool { return each.frame == got.FrameID })
	s.view.prompt(engine.Event{Kind: engine.FileChooser, Multiple: got.Mode == "selectMultiple"}, func(ctx context.Context, answer engine.Answer) error {
		switch {
		case in == nil:
			return nil
		case !answer.Accept:
			return s.sendFiles(ctx, in, got.BackendNodeID, nil)
		case len(s.view.engine.settings.sources()) > 0:
			return s.sendFiles(ctx, in, got.BackendNodeID, answer.Files)
		}
		return s.view.storage.browser.Call(ctx, s.id, "DOM.setFileInputFiles", cdp.Params{"backendNodeId": got.BackendNodeID, "files": answer.Files}, nil)
	})
}

// sendFiles gives a field the files' bytes. A browser elsewhere would take a path without complaint,
// and upload nothing.
func (s *session) sendFiles(ctx context.Context, in *document, node int, paths []string) error {
	contents, err := files.Load(paths)
	if err != nil {
		return err
	}
	var field struct{ Object struct{ ObjectID string } }
	if err := s.view.storage.browser.Call(ctx, s.id, "DOM.resolveNode", cdp.Params{"backendNodeId": node, "executionContextId": in.context}, &field); err != nil {
		return err
	}
	return s.view.storage.browser.Call(ctx, s.id, "Runtime.callFunctionOn", cdp.Params{
		"objectId": field.Object.ObjectID, "functionDeclaration": "webskiffChoose", "arguments": []cdp.Params{{"value": contents}},
	}, nil)
}
