package webkitgtk

import (
	"maps"
	"slices"

	"github.com/webskiff/webskiff/browser/internal/webkit"
)

// answerPrefix tells an answer from a real error, in script/src/bridge.ts.
const answerPrefix = "webskiff-answer "

// family is a view with its popups. WebKitGTK gives them one message handler, and does not say
// which view a message came from. So where there are several, a new frame's messages wait until a
// view claims it as its main frame, or a main frame claims it as its child.
type family struct {
	content ptr
	// preloaded is the emulation's script, or 0.
	preloaded ptr
	views     []*view
	owners    map[string]*view // by frame
	held      map[string][]message
}

type message struct {
	body  string
	reply webkit.Reply
}

func (s *storage) newFamily() *family {
	f := &family{content: c.WebkitUserContentManagerNew(), owners: map[string]*view{}, held: map[string][]message{}}
	c.WebkitUserContentManagerAddScript(f.content, s.platform.isolatedScript)
	c.WebkitUserContentManagerAddScript(f.content, s.platform.pageScript)
	if s.filter != 0 {
		c.WebkitUserContentManagerAddFilter(f.content, s.filter)
	}
	connect(f.content, "script-message-with-reply-received::"+webkit.World, f.onMessage)
	c.WebkitUserContentManagerRegisterScriptMessageHandlerWithReply(f.content, webkit.World, webkit.World)
	return f
}

// onMessage answers through a reply's error, which is plain text. WebKit reads a reply's value in a
// JavaScript context that it replaces after 10 idle seconds, and a value from the old one corrupts
// the heap. A reply that is released unanswered gives undefined.
func (f *family) onMessage(value, reply, _ ptr) ptr {
	c.WebkitScriptMessageReplyRef(reply)
	f.route(message{takeString(c.JscValueToString(value)), func(answer string) {
		if answer != "" {
			c.WebkitScriptMessageReplyReturnErrorMessage(reply, answerPrefix+answer)
		}
		c.WebkitScriptMessageReplyUnref(reply)
	}})
	return handled
}

func (f *family) route(next message) {
	kind, frame, payload := webkit.SplitMessage(next.body)
	if kind == "hello" && len(f.views) == 1 {
		f.owners[frame] = f.views[0]
	}
	owner := f.owners[frame]
	switch {
	case owner != nil:
		owner.host.Message(next.body, nil, next.reply)
		if kind == "child" {
			f.claim(payload, owner)
		}
	case len(f.views) > 0 && (kind == "hello" || f.held[frame] != nil):
		f.held[frame] = append(f.held[frame], next)
		if kind == "hello" && payload == "main" {
			f.askViews()
		}
	default:
		next.reply("")
	}
	if kind == "bye" {
		f.forget(frame)
	}
}

func (f *family) askViews() {
	for _, each := range f.views {
		each.run(webkit.World, "return globalThis.webskiffFrame", func(frame string, err error) {
			if err == nil && slices.Contains(f.views, each) {
				f.claim(frame, each)
			}
		})
	}
}

func (f *family) claim(frame string, owner *view) {
	waiting := f.held[frame]
	if waiting == nil {
		return
	}
	delete(f.held, frame)
	f.owners[frame] = owner
	for _, each := range waiting {
		f.route(each)
	}
}

func (f *family) forget(frame string) {
	for _, each := range f.held[frame] {
		each.reply("")
	}
	delete(f.held, frame)
	delete(f.owners, frame)
}

func (f *family) leave(member *view) {
	f.views = slices.DeleteFunc(f.views, func(each *view) bool { return each == member })
	maps.DeleteFunc(f.owners, func(_ string, owner *view) bool { return owner == member })
	if len(f.views) > 0 {
		return
	}
	for frame := range f.held {
		f.forget(frame)
	}
	f.preload("")
	c.GObjectUnref(f.content)
}
