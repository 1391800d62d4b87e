package mcp

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	_ "image/png" // screenshots come as PNG

	"github.com/webskiff/webskiff/schema"
)

const (
	// maxImageBytes is under 5 MiB as base64. Hosts hang up on a message of 10, and models refuse an image of 5.
	maxImageBytes = 3_500_000
	// maxImageSide is the most pixels that Claude takes on a side.
	maxImageSide = 8000
)

// fitted returns a screenshot that hosts and models take, and how many CSS pixels a pixel of it is across.
func fitted(file schema.File) (_ schema.File, scale int, err error) {
	if len(file.Data) <= maxImageBytes && max(file.Width, file.Height) <= maxImageSide {
		return file, 1, nil
	}
	decoded, _, err := image.Decode(bytes.NewReader(file.Data))
	if err != nil {
		return file, 0, err
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, picture.Rect.Min, draw.Src)
	for scale = 1; ; scale, picture = scale*2, halved(picture) {
		size := picture.Rect.Size()
		if max(size.X, size.Y) > maxImageSide {
			continue
		}
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, nil); err != nil || encoded.Len() <= maxImageBytes {
			return schema.File{Data: encoded.Bytes(), MimeType: "image/jpeg", Width: size.X, Height: size.Y}, scale, err
		}
	}
}

// halved averages each square of four pixels.
func halved(from *image.RGBA) *image.RGBA {
	last := from.Rect.Max.Sub(image.Pt(1, 1))
	to := image.NewRGBA(image.Rect(0, 0, last.X/2+1, last.Y/2+1))
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			for channel := range 4 {
				sum := 0
				for corner := range 4 {
					sum += int(from.Pix[from.PixOffset(min(2*x+corner%2, last.X), min(2*y+corner/2, last.Y))+channel])
				}
				to.Pix[to.PixOffset(x, y)+channel] = uint8(sum / 4)
			}
		}
	}
	return to
}
