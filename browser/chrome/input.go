package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
)

// deliver returns once the page has handled the input, which it cannot while a dialog is open.
// The port's modifier bits are Chrome's own.
func (e *chrome) deliver(ctx context.Context, id, method string, events ...cdp.Params) error {
	v, err := e.view(id)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	var held chan struct{}
	e.locked(func() { held, v.storage.lastTouched = v.held, v })
	bounded, cancel := until(ctx, held)
	defer cancel()
	var waits []cdp.Wait
	for _, params := range events {
		waits = append(waits, v.main.start(method, params))
	}
	for _, wait := range waits {
		err = cmp.Or(err, wait(bounded, nil))
	}
	if errors.Is(err, context.Canceled) {
		return ctx.Err()
	}
	return err
}

func (e *chrome) Mouse(ctx context.Context, event engine.MouseEvent) error {
	params := cdp.Params{
		"type": map[engine.MouseAction]string{engine.MouseMove: "mouseMoved", engine.MouseDown: "mousePressed", engine.MouseUp: "mouseReleased"}[event.Action],
		"x":    event.X, "y": event.Y, "button": cmp.Or(event.Button, "none"), "clickCount": event.Clicks, "modifiers": event.Modifiers,
	}
	if event.Action != engine.MouseUp && event.Button != "" {
		params["buttons"], params["force"] = map[engine.Button]int{engine.Left: 1, engine.Right: 2, engine.Middle: 4}[event.Button], 0.5
	}
	return e.deliver(ctx, event.View, "Input.dispatchMouseEvent", params)
}

func (e *chrome) Wheel(ctx context.Context, event engine.WheelEvent) error {
	return e.deliver(ctx, event.View, "Input.dispatchMouseEvent", cdp.Params{"type": "mouseWheel", "x": event.X, "y": event.Y, "deltaX": event.DeltaX, "deltaY": event.DeltaY})
}

// macCommands are the shortcuts that macOS, not the page's process, turns into editing.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}

func (e *chrome) Key(ctx context.Context, event engine.KeyEvent) error {
	return e.Keys(ctx, engine.KeyRun{View: event.View, Events: []engine.KeyEvent{event}})
}

func (e *chrome) Keys(ctx context.Context, run engine.KeyRun) error {
	var events []cdp.Params
	for _, event := range run.Events {
		key, ok := keys.Lookup(event.Key)
		if !ok {
			return fmt.Errorf("there is no key %q", event.Key)
		}
		events = append(events, keyParams(event, key))
	}
	return e.deliver(ctx, run.View, "Input.dispatchKeyEvent", events...)
}

func keyParams(event engine.KeyEvent, key keys.Key) cdp.Params {
	params := cdp.Params{"type": "keyUp", "key": key.Value, "code": key.Code, "windowsVirtualKeyCode": key.Windows, "modifiers": event.Modifiers}
	if event.Down {
		params["type"] = "rawKeyDown"
		if key.Value == "Enter" {
			params["type"], params["text"] = "keyDown", "\r"
		} else if key.IsCharacter() && event.Modifiers&^engine.Shift == 0 {
			params["type"], params["text"] = "keyDown", key.Value
		} else if command := macCommands[key.Value]; command != "" && runtime.GOOS == "darwin" && event.Modifiers&^engine.Shift == engine.Meta {
			params["commands"] = []string{command}
		}
	}
	return params
}

func (e *chrome) InsertText(ctx context.Context, insertion engine.Insertion) error {
	return e.deliver(ctx, insertion.View, "Input.insertText", cdp.Params{"text": insertion.Text})
}
