// Package picture crops, numbers and encodes screenshots. Drawing here leaves the page untouched.
package picture

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"strconv"
)

// Label marks an area with a number.
type Label struct {
	Number int
	Area   image.Rectangle
}

// digits are 5 by 7 dots, a row to each byte. With fewer, 6, 8 and 9 look alike.
var digits = [10]uint64{
	0x0e11111111110e, 0x040c040404040e, 0x0e11010204081f, 0x1e01010e01011e, 0x02060a121f0202,
	0x1f101e0101110e, 0x0608101e11110e, 0x1f010204080808, 0x0e11110e11110e, 0x0e11110f01020c,
}

const (
	dot         = 2
	digitWidth  = 6 * dot
	badgeHeight = 9 * dot
)

var ink = image.NewUniform(color.RGBA{R: 200, B: 90, A: 255})

// Compose returns part of a capture, with labels. Both are in the coordinates of a viewport whose
// top left lies at origin in the capture.
func Compose(capture image.Image, origin image.Point, part image.Rectangle, labels []Label) image.Image {
	canvas := image.NewRGBA(part)
	draw.Draw(canvas, part, capture, part.Min.Add(origin), draw.Src)
	for _, label := range labels {
		outer, inner := label.Area, label.Area.Inset(1)
		for _, edge := range []image.Rectangle{
			{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {image.Pt(outer.Min.X, inner.Max.Y), outer.Max},
			{outer.Min, image.Pt(inner.Min.X, outer.Max.Y)}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
		} {
			fill(canvas, edge, ink)
		}
	}
	labels = slices.DeleteFunc(slices.Clone(labels), func(label Label) bool { return !label.Area.Overlaps(part) })
	for i, badge := range placeBadges(labels, part) {
		drawBadge(canvas, strconv.Itoa(labels[i].Number), badge)
	}
	return canvas
}

func fill(canvas *image.RGBA, area image.Rectangle, with image.Image) {
	draw.Draw(canvas, area, with, image.Point{}, draw.Src)
}

// placeBadges puts each number beside its area, on the side where it hides least. What is hidden counts as
// a share of each control or badge, so the small ones are spared first.
func placeBadges(labels []Label, view image.Rectangle) (badges []image.Rectangle) {
	var taken []image.Rectangle
	for _, label := range labels {
		taken = append(taken, label.Area)
	}
	hidden := func(badge image.Rectangle) (shares float64) {
		for _, area := range taken {
			if under := area.Intersect(badge); !under.Empty() {
				shares += float64(under.Dx()*under.Dy()) / float64(area.Dx()*area.Dy())
			}
		}
		return shares
	}
	for _, label := range labels {
		size, area := image.Pt(len(strconv.Itoa(label.Number))*digitWidth+dot, badgeHeight), label.Area
		var places []image.Rectangle
		for _, at := range []image.Point{{area.Min.X, area.Min.Y - size.Y}, {area.Min.X - size.X, area.Min.Y}, {area.Max.X, area.Min.Y}, {area.Min.X, area.Max.Y}} {
			at = image.Pt(max(min(at.X, view.Max.X-size.X), view.Min.X), max(min(at.Y, view.Max.Y-size.Y), view.Min.Y))
			places = append(places, image.Rectangle{at, at.Add(size)})
		}
		best := slices.MinFunc(places, func(a, b image.Rectangle) int { return cmp.Compare(hidden(a), hidden(b)) })
		badges, taken = append(badges, best), append(taken, best)
	}
	return badges
}

func drawBadge(canvas *image.RGBA, text string, badge image.Rectangle) {
	corner := badge.Min
	fill(canvas, badge, ink)
	for place, digit := range text {
		for bit := range 5 * 7 {
			column, row := bit%5, bit/5
			if digits[digit-'0']>>((6-row)*8+4-column)&1 == 1 {
				at := corner.Add(image.Pt(place*digitWidth+(column+1)*dot, (row+1)*dot))
				fill(canvas, image.Rect(0, 0, dot, dot).Add(at), image.White)
			}
		}
	}
}

// Encode writes "png" or "jpeg".
func Encode(picture image.Image, format string) ([]byte, error) {
	var encoded bytes.Buffer
	var err error
	if format == "jpeg" {
		err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	}
	return encoded.Bytes(), err
}
