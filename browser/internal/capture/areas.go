package capture

import (
	"image"
	"math"

	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/picture"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// pixels returns the whole pixels that an area touches.
func pixels(a pagewire.Rect) image.Rectangle {
	return image.Rect(int(math.Floor(a.X)), int(math.Floor(a.Y)), int(math.Ceil(a.X+a.Width)), int(math.Ceil(a.Y+a.Height)))
}

// around returns the area that holds a frame's own, however the frame is turned.
func around(m pagewire.Matrix, inner pagewire.Rect) pagewire.Rect {
	x, y := inner.X+inner.Width/2, inner.Y+inner.Height/2
	width := math.Abs(m.A)*inner.Width + math.Abs(m.C)*inner.Height
	height := math.Abs(m.B)*inner.Width + math.Abs(m.D)*inner.Height
	corner := pagewire.Point{X: m.A*x + m.C*y + m.E - width/2, Y: m.B*x + m.D*y + m.F - height/2}
	return pagewire.Rect{Point: corner, Width: width, Height: height}
}

// placer returns a function from a frame's coordinates to the viewport's.
func placer(c tab.Call, in *tab.Frame) (func(pagewire.Rect) image.Rectangle, error) {
	var outwards []pagewire.Matrix
	var err error
	for parent, token := in.Parent(); parent != nil && err == nil; parent, token = parent.Parent() {
		var at pagewire.Matrix
		at, err = tab.Ask(c.Ctx, parent, pagewire.PlaceFrame, pagewire.FrameRef{Token: token})
		outwards = append(outwards, at)
	}
	return func(local pagewire.Rect) image.Rectangle {
		for _, at := range outwards {
			local = around(at, local)
		}
		return pixels(local)
	}, err
}

// frameTarget scrolls to a target, and returns its place in the viewport.
func frameTarget(c tab.Call, target schema.Target) (image.Rectangle, error) {
	found, err := locate.Find(c, target)
	if err == nil {
		err = locate.Reveal(c, found)
	}
	if err != nil {
		return image.Rectangle{}, err
	}
	return AreaOf(c, found.Element())
}

// AreaOf returns an element's place in the viewport.
func AreaOf(c tab.Call, found tab.Element) (image.Rectangle, error) {
	local, err := tab.Ask(c.Ctx, found.Frame, pagewire.Area, pagewire.Ref{ID: found.ID})
	if err != nil {
		return image.Rectangle{}, err
	}
	place, err := placer(c, found.Frame)
	return place(local), err
}

func labelsOf(c tab.Call, main *tab.Frame) (labels []picture.Label, err error) {
	if err := read.NumberControls(c); err != nil {
		return nil, err
	}
	err = tab.EachFrame(main, func(in *tab.Frame) ([]string, error) {
		found, err := tab.Get(c.Ctx, in, pagewire.ControlAreas)
		if err != nil {
			return nil, err
		}
		place, err := placer(c, in)
		for _, each := range found.Areas {
			labels = append(labels, picture.Label{Number: in.Index(each.ID), Area: place(each.Rect)})
		}
		return found.Frames, err
	})
	return labels, err
}
