package webkit

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
)

// unseenPatience is how long a page that answers may take to see an event. Some events are never
// seen: those on a scroll bar, or in a frame that may run no scripts.
const unseenPatience = 40 * time.Millisecond

// barrier waits for one input event. Mouse events, key events and script messages reach a page
// through separate queues, so without it a key can overtake the click that focused its field.
type barrier struct {
	event string
	// left is how many of them the page has yet to see.
	left   *atomic.Int64
	lifted chan struct{}
}

// sawInput counts an event off each wait for its kind.
func (v *View) sawInput(event string) {
	v.barriers = slices.DeleteFunc(v.barriers, func(waiting barrier) bool {
		if event != waiting.event || waiting.left.Add(-1) > 0 {
			return false
		}
		close(waiting.lifted)
		return true
	})
}

// liftBarriers ends the waits for one kind of event, or with "" for all.
func (v *View) liftBarriers(event string) {
	v.barriers = slices.DeleteFunc(v.barriers, func(waiting barrier) bool {
		if event != "" && event != waiting.event {
			return false
		}
		close(waiting.lifted)
		return true
	})
}

func (v *View) heldByDialog() bool {
	for _, open := range v.prompts {
		if open.holdsPage {
			return true
		}
	}
	return false
}

// deliver sends input and waits until a frame's bridge reports the named event.
func (e *Engine) deliver(ctx context.Context, id, event string, send func(NativeView)) error {
	return e.deliverMany(ctx, id, event, 1, send)
}

func (e *Engine) deliverMany(ctx context.Context, id, event string, count int64, send func(NativeView)) error {
	waiting := barrier{event, new(atomic.Int64), make(chan struct{})}
	waiting.left.Store(count)
	err := e.withView(ctx, id, func(view *View) error {
		view.barriers = append(view.barriers, waiting)
		send(view.native)
		if view.main == nil || view.heldByDialog() {
			view.liftBarriers("")
		}
		return nil
	})
	if err != nil {
		return err
	}
	// A busy page is not a deaf one: the second wait starts only once it has answered.
	for idle := 0; idle < 2; idle++ {
		select {
		case <-waiting.lifted:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(unseenPatience):
		}
		if err := e.roundTrip(ctx, id, waiting.lifted); err != nil {
			return err
		}
		if left := waiting.left.Load(); left < count {
			count, idle = left, -1
		}
	}
	return e.withView(ctx, id, func(view *View) error {
		view.liftBarriers(event)
		return nil
	})
}

// roundTrip returns once the main frame has answered, or lifted is closed.
func (e *Engine) roundTrip(ctx context.Context, id string, lifted <-chan struct{}) error {
	answered := make(chan struct{})
	err := e.withView(ctx, id, func(view *View) error {
		if view.main == nil {
			close(answered)
		} else {
			view.send(view.main, "", func(string, error) { close(answered) })
		}
		return nil
	})
	if err != nil {
		return err
	}
	select {
	case <-answered:
	case <-lifted:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Mouse implements [engine.Engine].
func (e *Engine) Mouse(ctx context.Context, event engine.MouseEvent) error {
	return e.deliver(ctx, event.View, "pointer"+string(event.Action), func(native NativeView) { native.Mouse(event) })
}

// Wheel implements [engine.Engine].
func (e *Engine) Wheel(ctx context.Context, event engine.WheelEvent) error {
	return e.deliver(ctx, event.View, "wheel", func(native NativeView) { native.Wheel(event) })
}

// Key implements [engine.Engine].
func (e *Engine) Key(ctx context.Context, event engine.KeyEvent) error {
	key, ok := keys.Lookup(event.Key)
	if !ok {
		return fmt.Errorf("unknown key %q", event.Key)
	}
	name := "keyup"
	if event.Down {
		name = "keydown"
	}
	return e.deliver(ctx, event.View, name, func(native NativeView) { native.Key(event, key) })
}

// Keys implements [engine.KeyRunner]. WebKit queues key events, and passes each on once the last is handled.
func (e *Engine) Keys(ctx context.Context, run engine.KeyRun) error {
	var pressed []keys.Key
	var releases int64
	for _, event := range run.Events {
		key, ok := keys.Lookup(event.Key)
		if !ok {
			return fmt.Errorf("unknown key %q", event.Key)
		}
		if pressed = append(pressed, key); !event.Down {
			releases++
		}
	}
	return e.deliverMany(ctx, run.View, "keyup", releases, func(native NativeView) {
		for i, event := range run.Events {
			native.Key(event, pressed[i])
		}
	})
}

// InsertText implements [engine.Engine].
func (e *Engine) InsertText(ctx context.Context, insertion engine.Insertion) error {
	return e.deliver(ctx, insertion.View, "beforeinput", func(native NativeView) { native.InsertText(insertion.Text) })
}
