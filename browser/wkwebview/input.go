package wkwebview

import (
	"math"
	"reflect"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/keys"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

// editCommands are the Command shortcuts, which AppKit leaves to a menu.
var editCommands = []struct{ title, key, action, name string }{
	{"Undo", "z", "undo:", "Undo"}, {"Redo", "Z", "redo:", "Redo"}, {"Cut", "x", "cut:", "Cut"},
	{"Copy", "c", "copy:", "Copy"}, {"Paste", "v", "paste:", "Paste"}, {"Select All", "a", "selectAll:", "SelectAll"},
}

func modifierFlags(modifiers engine.Modifiers) (flags uint64) {
	for modifier, flag := range map[engine.Modifiers]uint64{
		engine.Shift: nsEventModifierFlagShift, engine.Control: nsEventModifierFlagControl,
		engine.Alt: nsEventModifierFlagOption, engine.Meta: nsEventModifierFlagCommand,
	} {
		if modifiers&modifier != 0 {
			flags |= flag
		}
	}
	return flags
}

// inWindow turns CSS pixels into window points, which count from the bottom left. A shown window
// is no taller than the screen, so the view may be shorter than was asked.
func (v *view) inWindow(x, y float64) objc.Point {
	return objc.Point{X: x, Y: v.platform.ViewFrame(v.web).Height - y}
}

func (v *view) now() float64 { return v.platform.Uptime(v.platform.ProcessInfo()) }

type mouseRoute struct {
	kind uint64
	send func(view, event id)
}

func (v *view) route(input engine.MouseEvent) mouseRoute {
	if input.Button == "" {
		if v.platform.SimulateMouseMove != nil {
			return mouseRoute{nsEventTypeMouseMoved, v.platform.SimulateMouseMove}
		}
		return mouseRoute{nsEventTypeMouseMoved, v.platform.MouseMoved}
	}
	step := map[engine.MouseAction]int{engine.MouseDown: 0, engine.MouseMove: 1, engine.MouseUp: 2}[input.Action]
	switch input.Button {
	case engine.Right:
		return []mouseRoute{{nsEventTypeRightMouseDown, v.platform.RightMouseDown}, {nsEventTypeRightMouseDragged, v.platform.RightMouseDragged}, {nsEventTypeRightMouseUp, v.platform.RightMouseUp}}[step]
	case engine.Middle:
		return []mouseRoute{{nsEventTypeOtherMouseDown, v.platform.OtherMouseDown}, {nsEventTypeOtherMouseDragged, v.platform.OtherMouseDragged}, {nsEventTypeOtherMouseUp, v.platform.OtherMouseUp}}[step]
	default:
		return []mouseRoute{{nsEventTypeLeftMouseDown, v.platform.MouseDown}, {nsEventTypeLeftMouseDragged, v.platform.MouseDragged}, {nsEventTypeLeftMouseUp, v.platform.MouseUp}}[step]
	}
}

func (v *view) Mouse(input engine.MouseEvent) {
	var held uint64
	var pressure float32
	if input.Action != engine.MouseUp && input.Button != "" {
		held, pressure = map[engine.Button]uint64{engine.Left: 1, engine.Right: 2, engine.Middle: 4}[input.Button], 1
	}
	// WebKit may read the buttons later, once a text input context has let the event through. While
	// a window is shown they go back to being a person's as soon as none of ours is down.
	if v.platform.buttons = &held; held == 0 && v.platform.anyShown() {
		defer func() { v.platform.buttons = nil }()
	}
	route := v.route(input)
	event := v.platform.NewMouseEvent(route.kind, v.inWindow(input.X, input.Y), modifierFlags(input.Modifiers), v.now(), v.platform.WindowNumber(v.window), 0, 0, int64(input.Clicks), pressure)
	route.send(v.web, event)
}

func (v *view) Wheel(input engine.WheelEvent) {
	// WebKit drops a wheel event that comes before the page's layers have been shown.
	v.afterPresentation(func() {
		if v.web == 0 {
			return
		}
		const pixels, axes = 0, 2
		wheel := v.platform.NewWheelEvent(0, pixels, axes, int32(math.Round(-input.DeltaY)), int32(math.Round(-input.DeltaX)), 0)
		if wheel == 0 {
			return
		}
		defer v.platform.ReleaseCF(wheel)
		// A new event has the modifiers that the user is holding.
		v.platform.SetEventFlags(wheel, 0)
		// An event that belongs to no window has its screen point taken for the window's.
		at := v.inWindow(input.X, input.Y)
		if v.platform.EventInWindow != nil {
			at = v.platform.PointOnScreen(v.window, at)
		}
		v.platform.SetEventLocation(wheel, objc.Point{X: at.X, Y: v.platform.ScreenFrame(v.platform.firstScreen()).Height - at.Y})
		event := v.platform.EventFromCG(wheel)
		if v.platform.EventInWindow != nil {
			event = v.platform.EventInWindow(event, v.window)
		}
		v.platform.ScrollWheel(v.web, event)
	})
}

func (v *view) Key(input engine.KeyEvent, key keys.Key) {
	kind, send := uint64(nsEventTypeKeyUp), v.platform.KeyUp
	if key.Modifier != 0 {
		kind, send = nsEventTypeFlagsChanged, v.platform.FlagsChanged
	} else if input.Down {
		kind, send = nsEventTypeKeyDown, v.platform.KeyDown
	}
	text := v.platform.text(key.MacText)
	send(v.web, v.platform.NewKeyEvent(kind, objc.Point{}, modifierFlags(input.Modifiers), v.now(), v.platform.WindowNumber(v.window), 0, text, text, false, key.Mac))
}

// shieldKeyboard keeps hidden pages and the user's keyboard apart. With no input context, our keys
// pass no input method. WebKit also asks for the context just before it turns on Secure Input for a
// password field, which would hold for the whole Mac, so that is undone in the next turn.
func (p *platform) shieldKeyboard() {
	if p.InputContext == nil {
		return
	}
	var original func(id) id
	var isUndoing bool
	original = p.runtime.Replace(p.runtime.Class("WKWebView"), false, "_web_superInputContext", reflect.ValueOf(func(web id) id {
		if v := p.views[web]; v != nil && v.shown {
			return original(web)
		}
		if !isUndoing {
			isUndoing = true
			p.Post(func() {
				if isUndoing = false; !p.anyHasPerson() && p.IsSecureInputOn() {
					p.DisableSecureInput()
				}
			})
		}
		return 0
	})).Interface().(func(id) id)
}

// onKeyDown sees each key press before the application does. WebKit sends it those that a page left
// alone, so a shortcut that the page took is not run as well. Ours go no further: AppKit would give
// them to whichever window is really key, or beep.
func (p *platform) onKeyDown(event id) id {
	// Other events can pass the monitor's mask, and asking one for its characters raises.
	if p.EventType(event) != nsEventTypeKeyDown {
		return event
	}
	for _, v := range p.views {
		if p.WindowNumber(v.window) != p.EventWindowNumber(event) {
			continue
		}
		if v.hasPerson() {
			return event
		}
		const chord = nsEventModifierFlagCommand | nsEventModifierFlagControl | nsEventModifierFlagOption
		for _, command := range editCommands {
			if p.EventFlags(event)&chord == nsEventModifierFlagCommand && command.key == p.stringOf(p.EventText(event)) {
				v.edit(command.name, command.action, 0)
			}
		}
		return 0
	}
	return event
}

func (v *view) InsertText(text string) { v.edit("InsertText", "insertText:", v.platform.text(text)) }

func (v *view) edit(command, action string, argument id) {
	if v.platform.EditCommand == nil {
		v.platform.TryToPerform(v.web, v.platform.runtime.Selector(action), argument)
		return
	}
	v.platform.EditCommand(v.web, v.platform.text(command), argument, func(bool) {})
}
