package pagewire

// Point is in CSS pixels from the top left of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is an area of a viewport, from its top left corner.
type Rect struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Matrix is a CSS transform.
type Matrix struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
	C float64 `json:"c"`
	D float64 `json:"d"`
	E float64 `json:"e"`
	F float64 `json:"f"`
}

// AimParams say what to aim at.
type AimParams struct {
	ID int `json:"id"`
	// Steady refuses a target that moves. It is false once the host has waited long enough.
	Steady bool `json:"steady"`
	// ForKeys says that the target gets keys, not a click.
	ForKeys bool `json:"forKeys,omitempty"`
	// First says that this is an action's first try.
	First bool `json:"first,omitempty"`
}

// AimThroughParams hold a point of a child frame.
type AimThroughParams struct {
	Point
	Token  string `json:"token"`
	Steady bool   `json:"steady"`
}

// Aimed is a point at which input reaches the target.
type Aimed struct {
	Point
	Scrolled bool `json:"scrolled"`
	// Hover says that the target shows only once the pointer is at this point, and must then be aimed at again.
	Hover bool `json:"hover,omitempty"`
}

// ControlRects are the places of a frame's controls.
type ControlRects struct {
	Areas []ControlRect `json:"areas"`
	// Frames are the tokens of the child frames.
	Frames []string `json:"frames"`
}

// ControlRect is the place of one control.
type ControlRect struct {
	Rect
	ID int `json:"id"`
}
