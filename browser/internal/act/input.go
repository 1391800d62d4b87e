package act

import (
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// press describes a click, apart from its place.
type press struct {
	button    engine.Button
	count     int
	modifiers engine.Modifiers
}

var plainClick = press{button: engine.Left, count: 1}

func sendMouse(c tab.Call, what engine.MouseAction, at pagewire.Point, with press) error {
	if err := c.Ctx.Err(); err != nil {
		return err
	}
	running, view := c.Tab.View()
	event := engine.MouseEvent{View: view, Action: what, X: at.X, Y: at.Y, Button: with.button, Clicks: with.count, Modifiers: with.modifiers}
	mouse := &c.Tab.Carried.Mouse
	switch mouse.At = at; what {
	case engine.MouseMove:
		event.Button, event.Clicks = mouse.Held, 0
	case engine.MouseDown:
		mouse.Held = with.button
		c.SetDelivered(true)
	case engine.MouseUp:
		*mouse = tab.Mouse{At: at}
	}
	return running.Engine.Mouse(c.Ctx, event)
}

// releaseMouse lets go of a button that an action left down.
func releaseMouse(c tab.Call) error {
	mouse := c.Tab.Carried.Mouse
	if mouse.Held == "" || mouse.Raw {
		return nil
	}
	return sendMouse(c, engine.MouseUp, mouse.At, press{button: mouse.Held, count: 1})
}

// moveMouse goes to a point with no button left down by an interrupted action.
func moveMouse(c tab.Call, at pagewire.Point, with press) error {
	if err := releaseMouse(c); err != nil {
		return err
	}
	return sendMouse(c, engine.MouseMove, at, with)
}

func sendWheel(c tab.Call, at pagewire.Point, deltaX, deltaY float64) error {
	running, view := c.Tab.View()
	c.SetDelivered(true)
	return running.Engine.Wheel(c.Ctx, engine.WheelEvent{View: view, X: at.X, Y: at.Y, DeltaX: deltaX, DeltaY: deltaY})
}

func sendChord(c tab.Call, chord keys.Chord) error {
	running, view := c.Tab.View()
	for _, event := range chord.Events(view) {
		if err := c.Ctx.Err(); err != nil {
			return err
		}
		c.SetDelivered(true)
		if err := running.Engine.Key(c.Ctx, event); err != nil {
			return err
		}
	}
	return nil
}

func sendKey(c tab.Call, name string) error {
	chord, err := keys.ParseChord(name)
	if err != nil {
		return err
	}
	return sendChord(c, chord)
}

func sendText(c tab.Call, text string) error {
	running, view := c.Tab.View()
	c.SetDelivered(true)
	return running.Engine.InsertText(c.Ctx, engine.Insertion{View: view, Text: text})
}
