package webext

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
)

// maxDialogs bounds those that wait to be told.
const maxDialogs = 8

// prompt is a dialog or a file chooser, with the number that its document gave it.
type prompt struct {
	in     *document
	number int
	// kind is a dialog's type.
	kind string
}

var errToldNo = fmt.Errorf("holding a dialog open is %w, so the page was told Cancel at once. Repeat the action: the same question will then get your answer", engine.ErrUnsupported)

func (v *view) onPrompt(got news) {
	in := v.documents[got.Document]
	if in == nil || (got.Kind == "dialog" && len(v.dialogs) == maxDialogs) {
		return
	}
	id := v.engine.nextID()
	v.prompts[id] = prompt{in, got.Prompt, got.Type}
	if got.Kind == "chooser" {
		v.emit(engine.Event{Kind: engine.FileChooser, Prompt: id, Multiple: got.Multiple})
	} else if v.dialogs = append(v.dialogs, engine.Event{Kind: engine.Dialog, Prompt: id, Type: got.Type, Text: got.Text, Default: got.Default}); len(v.dialogs) == 1 {
		v.emit(v.dialogs[0])
	}
}

func (e *webext) Answer(ctx context.Context, answer engine.Answer) error {
	v, err := e.view(answer.View)
	if err != nil {
		return err
	}
	var asked prompt
	e.locked(func() {
		asked = v.prompts[answer.Prompt]
		delete(v.prompts, answer.Prompt)
	})
	if asked.in == nil {
		return errors.New("that prompt is no longer open")
	}
	defer e.locked(func() {
		if len(v.dialogs) > 0 && v.dialogs[0].Prompt == answer.Prompt {
			if v.dialogs = slices.Delete(v.dialogs, 0, 1); len(v.dialogs) > 0 {
				v.emit(v.dialogs[0])
			}
		}
	})
	var contents []engine.File
	if answer.Accept {
		if contents, err = files.Load(answer.Files); err != nil {
			return err
		}
	}
	err = v.order(ctx, asked.in, "answer", params{"prompt": asked.number, "accept": answer.Accept, "text": answer.Text, "contents": contents}, false, nil)
	switch isQuestion := asked.kind == "confirm" || asked.kind == "prompt"; {
	case answer.Accept && isQuestion && errors.Is(err, engine.ErrGone):
		return unsupported("holding a dialog open, so the page was told Cancel at once and has since left,")
	case answer.Accept && isQuestion && err == nil:
		return errToldNo
	case errors.Is(err, engine.ErrGone):
		return nil
	}
	return err
}
