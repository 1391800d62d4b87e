package webext

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
)

// document is a frame's script, or stands in for one in a page that the extension cannot enter.
type document struct {
	id string
	// frame is the browser's number for its frame. The main one is 0.
	frame int
	// token is how its parent's script knows it.
	token string
	// barred is why there is no script, in a stand-in.
	barred error
	alive  context.Context
	end    context.CancelFunc
}

func (v *view) addDocument(id string, frame int) *document {
	v.dropDocuments(func(each *document) bool { return frame == 0 || each.frame == frame })
	added := &document{id: id, frame: frame}
	added.alive, added.end = context.WithCancel(context.Background())
	if v.documents[id] = added; frame == 0 {
		v.main = added
	}
	v.emit(engine.Event{Kind: engine.FrameReady, Frame: id, Main: frame == 0})
	return added
}

func (v *view) dropDocuments(isGone func(*document) bool) {
	for id, each := range v.documents {
		if isGone(each) {
			if delete(v.documents, id); each == v.main {
				v.main = nil
			}
			each.end()
			v.emit(engine.Event{Kind: engine.FrameGone, Frame: id})
		}
	}
}

func (v *view) onDocumentNews(got news) {
	switch sender := v.documents[got.Document]; {
	case got.Kind == "hello" && sender == nil && !v.isNew:
		if got.Frame == 0 {
			// The news of its response may come later.
			v.status = cmp.Or(v.status, got.Status)
			v.commit(got.URL)
		}
		v.addDocument(got.Document, got.Frame)
	case got.Kind == "bye":
		v.dropDocuments(func(each *document) bool { return each == sender })
	case got.Kind == "message" && sender != nil:
		var message struct{ Token string }
		_ = json.Unmarshal([]byte(got.Text), &message)
		sender.token = cmp.Or(message.Token, sender.token)
		v.emit(engine.Event{Kind: engine.Message, Frame: sender.id, Text: got.Text})
	}
}

// bar gives the view a main document whose every call fails with the cause, where there would be none to ask.
func (v *view) bar(cause error) {
	standIn := v.addDocument(fmt.Sprint("barred-", v.engine.nextID()), 0)
	standIn.barred = cause
	announcement, _ := json.Marshal(pagewire.Message{Token: standIn.id})
	v.emit(engine.Event{Kind: engine.Message, Frame: standIn.id, Text: string(announcement)})
}

// noAccess is the error for a page that the extension may not enter.
type noAccess struct {
	address string
	browser Browser
}

func (n noAccess) Error() string {
	site := "that site"
	if n.address != "" && !isWeb(n.address) {
		return n.browser.title + " lets no extension into this page"
	} else if origin, err := engine.ParseOrigin(strings.Join(strings.SplitN(n.address+"///", "/", 4)[:3], "/")); err == nil {
		site = runes.Shorten(origin.Host, 200)
	}
	return fmt.Sprintf("webskiff has no access to %s. %s, then try again. No extension can enter a PDF, or a page of the browser's own", site, n.browser.grant)
}

func (noAccess) Unwrap() error { return engine.ErrUnsupported }

// inspect has the tab's documents say hello, and returns a [noAccess] if none can.
func (v *view) inspect(ctx context.Context) error {
	var isJoined bool
	var address string
	err := v.call(ctx, "join", params{}, &isJoined)
	if err != nil || isJoined {
		return err
	}
	if err = v.call(ctx, "address", params{}, &address); err != nil {
		return err
	}
	return noAccess{address, v.engine.browser}
}

// order runs a command in a document. A page that is leaving may never answer.
func (v *view) order(ctx context.Context, in *document, command string, given any, isInput bool, result any) error {
	if in == nil {
		return engine.ErrGone
	}
	if in.barred != nil {
		// The user may have granted access since.
		if v.inspect(ctx) == nil {
			return engine.ErrGone
		}
		return in.barred
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(in.alive, cancel)()
	err := v.call(bounded, "order", params{"frame": in.frame, "document": in.id, "command": command, "params": given, "isInput": isInput}, result)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return engine.ErrGone
	}
	return err
}

// document finds one by its id. An empty one is the main document's.
func (v *view) document(id string) (found *document) {
	v.engine.locked(func() {
		if found = v.documents[id]; id == "" {
			found = v.main
		}
	})
	return found
}

func (e *webext) Call(ctx context.Context, call engine.Call) (answer string, err error) {
	v, err := e.view(call.View)
	if err == nil {
		err = v.order(ctx, v.document(call.Frame), "call", call.Message, false, &answer)
	}
	return answer, err
}

// Evaluate goes through the hooks, since an extension can run no text as code. The page's policy applies to them.
func (e *webext) Evaluate(ctx context.Context, evaluation engine.Evaluation) (string, error) {
	message, err := pagewire.Evaluate.Encode(pagewire.EvaluateParams{Body: evaluation.Body})
	if err != nil {
		return "", err
	}
	answer, err := e.Call(ctx, engine.Call{View: evaluation.View, Frame: evaluation.Frame, Message: message})
	if err != nil {
		return "", err
	}
	result, refusal, err := pagewire.Evaluate.Decode(answer)
	switch {
	case refusal == nil:
		return result, err
	case refusal.Reason == "unsupported":
		return "", unsupported("a script in a page whose content security policy forbids eval")
	}
	return "", fmt.Errorf("%w: %s", engine.ErrScript, refusal.Message[0].Text)
}
