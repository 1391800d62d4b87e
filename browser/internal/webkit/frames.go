package webkit

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
)

// frame is one document. WebKitGTK cannot run a script in a chosen frame, and both WebKits count a
// script run by the host as a user gesture. So each document's bridge (script/src/bridge.ts) keeps
// a message unanswered, and a command travels as that message's reply.
type frame struct {
	id     string
	handle FrameHandle
	// poll is the unanswered message, if the bridge is waiting.
	poll   Reply
	queued []string
	calls  map[string]func(string, error)
}

// SplitMessage returns the parts of what a bridge posted.
func SplitMessage(body string) (kind, frame, payload string) {
	kind, rest, _ := strings.Cut(body, " ")
	frame, payload, _ = strings.Cut(rest, " ")
	return kind, frame, payload
}

// Message takes what a bridge posted. handle is asked for the platform's
// reference to a new child frame, and may be nil.
func (v *View) Message(body string, handle func() FrameHandle, reply Reply) {
	kind, id, payload := SplitMessage(body)
	if kind == "hello" && !v.closed {
		v.addFrame(id, payload == "main", handle)
	}
	sender := v.frames[id]
	if sender == nil {
		reply("")
		return
	}
	switch kind {
	case "poll":
		sender.release()
		sender.poll = reply
		sender.answer(payload)
		sender.flush()
		return
	case "answer":
		sender.answer(payload)
	case "message":
		v.emit(engine.Event{Kind: engine.Message, Frame: id, Text: payload})
	case "saw":
		for event := range strings.FieldsSeq(payload) {
			v.sawInput(event)
		}
	case "bye":
		v.dropFrame(sender, engine.ErrGone)
	}
	reply("")
}

func (v *View) addFrame(id string, main bool, handle func() FrameHandle) {
	added := &frame{id: id, calls: map[string]func(string, error){}}
	if main {
		v.dropFrames(engine.ErrGone)
		v.main = added
	} else if handle != nil {
		added.handle = handle()
	}
	v.frames[id] = added
	v.emit(engine.Event{Kind: engine.FrameReady, Frame: id, Main: main})
}

func (v *View) dropFrame(gone *frame, cause error) {
	delete(v.frames, gone.id)
	if v.main == gone {
		v.main = nil
		v.liftBarriers("")
	}
	v.emit(engine.Event{Kind: engine.FrameGone, Frame: gone.id})
	gone.release()
	if gone.handle != nil {
		gone.handle.Release()
	}
	for _, done := range gone.calls {
		done("", cause)
	}
}

func (v *View) dropFrames(cause error) {
	for _, each := range v.frames {
		v.dropFrame(each, cause)
	}
}

// answer ends the call that a payload names, if it names any.
func (f *frame) answer(payload string) {
	call, kind, value := SplitMessage(payload)
	done := f.calls[call]
	if delete(f.calls, call); done != nil && kind == "error" {
		done("", fmt.Errorf("%w: %s", engine.ErrScript, value))
	} else if done != nil {
		done(value, nil)
	}
}

// release answers a waiting poll with nothing, which tells the bridge to stop.
func (f *frame) release() {
	if poll := f.poll; poll != nil {
		f.poll = nil
		poll("")
	}
}

func (f *frame) flush() {
	if f.poll == nil || len(f.queued) == 0 {
		return
	}
	poll, command := f.poll, f.queued[0]
	f.poll, f.queued = nil, f.queued[1:]
	poll(command)
}

// send passes a message to the frame's script. The bridge answers an empty one itself, with the
// document's size.
func (v *View) send(to *frame, message string, done func(string, error)) (call string) {
	call = strconv.Itoa(v.engine.nextID())
	to.calls[call] = done
	to.queued = append(to.queued, call+" "+message)
	to.flush()
	return call
}

// DocumentSize asks the main frame how large its document is.
func (v *View) DocumentSize(done func(width, height int, err error)) {
	if v.main == nil {
		done(0, 0, engine.ErrGone)
		return
	}
	v.send(v.main, "", func(answer string, err error) {
		var width, height int
		if err == nil {
			_, err = fmt.Sscan(answer, &width, &height)
		}
		done(width, height, err)
	})
}

// withdraw forgets a call whose caller has left, so that a busy page does not run it later.
func (f *frame) withdraw(call string) {
	delete(f.calls, call)
	for i, command := range f.queued {
		if strings.HasPrefix(command, call+" ") {
			f.queued = append(f.queued[:i], f.queued[i+1:]...)
			return
		}
	}
}

// Call implements [engine.Engine].
func (e *Engine) Call(ctx context.Context, call engine.Call) (string, error) {
	withdraw := func() {}
	result, err := onView(ctx, e, call.View, func(view *View, done func(string, error)) {
		to := view.frames[call.Frame]
		if to == nil {
			done("", engine.ErrGone)
			return
		}
		sent := view.send(to, call.Message, done)
		withdraw = func() { to.withdraw(sent) }
	})
	if ctx.Err() != nil {
		e.platform.Post(func() { withdraw() })
	}
	return result, err
}
