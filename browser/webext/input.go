package webext

import (
	"context"
	"errors"
	"maps"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
)

// maxDepth ends the way down, since a page can make its frames seem to hold each other.
const maxDepth = 32

// onward is a frame's answer to input that is not its own. With no Token, it is the parent's.
type onward struct {
	Token string
	X, Y  float64
}

func (e *webext) deliver(ctx context.Context, id, command string, input params) error {
	v, err := e.view(id)
	if err == nil {
		_, err = v.deliver(ctx, v.document(""), command, input, 0)
	}
	return err
}

// deliver takes input down through the frames to the one that it is for. A wheel that finds nothing to
// scroll there is left over, and comes back up.
func (v *view) deliver(ctx context.Context, to *document, command string, input params, depth int) (isLeftOver bool, err error) {
	var next *onward
	if err = v.order(ctx, to, command, input, true, &next); err != nil || next == nil {
		// A document that went away under the input has had it.
		if to != nil && errors.Is(err, engine.ErrGone) {
			err = nil
		}
		return false, err
	}
	if next.Token == "" {
		return true, nil
	}
	var child *document
	v.engine.locked(func() {
		for _, each := range v.documents {
			if each.token == next.Token && depth < maxDepth {
				child = each
			}
		}
	})
	inner := maps.Clone(input)
	inner["x"], inner["y"] = next.X, next.Y
	if isLeftOver, err = v.deliver(ctx, child, command, inner, depth+1); !isLeftOver {
		return false, err
	}
	input["isLeftOver"] = true
	return v.deliver(ctx, to, command, input, depth)
}

func flagsOf(down engine.Modifiers) params {
	return params{"altKey": down&engine.Alt != 0, "ctrlKey": down&engine.Control != 0, "metaKey": down&engine.Meta != 0, "shiftKey": down&engine.Shift != 0}
}

func (e *webext) Mouse(ctx context.Context, event engine.MouseEvent) error {
	return e.deliver(ctx, event.View, "mouse", params{"action": event.Action, "x": event.X, "y": event.Y, "button": event.Button, "clicks": event.Clicks, "modifiers": flagsOf(event.Modifiers)})
}

func (e *webext) Wheel(ctx context.Context, event engine.WheelEvent) error {
	return e.deliver(ctx, event.View, "wheel", params{"x": event.X, "y": event.Y, "deltaX": event.DeltaX, "deltaY": event.DeltaY})
}

func (e *webext) Key(ctx context.Context, event engine.KeyEvent) error {
	key, _ := keys.Lookup(event.Key)
	return e.deliver(ctx, event.View, "key", params{"down": event.Down, "key": event.Key, "code": key.Code, "keyCode": key.Windows, "modifiers": flagsOf(event.Modifiers)})
}

func (e *webext) InsertText(ctx context.Context, insertion engine.Insertion) error {
	return e.deliver(ctx, insertion.View, "insert", params{"text": insertion.Text})
}
