package conformance

import (
	"bytes"
	"image"
	"image/png"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

var captureChecks = []check{
	{"screenshots line up", func(t *trial) {
		t.open("/colours.html")
		picture := t.capture(false)
		verdict.Expect(picture.Bounds().Size() == image.Pt(1280, 720), "the picture is %v", picture.Bounds().Size())
		expectRed(picture, image.Rect(200, 100, 260, 140))
		for _, corner := range [][2]float64{{201, 101}, {258, 138}} {
			outcome := act(t, schema.PageClick, schema.ClickParams{TargetParams: t.at(schema.Target{X: &corner[0], Y: &corner[1]})})
			verdict.Expect(outcome.Changed, "a click at %v missed the red box", corner)
		}
	}},
	{"full-page screenshots", func(t *trial) {
		t.open("/colours.html")
		act(t, schema.PageScroll, schema.ScrollParams{Call: t.page, DeltaY: 200})
		picture := t.capture(true)
		verdict.Expect(picture.Bounds().Dy() == 2000, "the picture is %v", picture.Bounds().Size())
		expectRed(picture, image.Rect(200, 1800, 260, 1840))
	}},
	{"resize", func(t *trial) {
		t.open("/colours.html")
		call(t, schema.BrowserResize, schema.ResizeParams{Call: t.page, Width: 500, Height: 400})
		t.evaluates("[innerWidth, innerHeight]", []int{500, 400})
		size := t.capture(false).Bounds().Size()
		verdict.Expect(size == image.Pt(500, 400), "the picture is %v", size)
	}},
	{"pdf", func(t *trial) {
		t.open("/links.html")
		file, err := schema.PagePDF.Call(t.ctx, t.bench.pool, schema.PDFParams{Call: t.page})
		t.needs(engine.PDF, err)
		verdict.Expect(bytes.HasPrefix(file.Data, []byte("%PDF-")), "the file is no PDF")
	}},
}

func (t *trial) capture(fullPage bool) image.Image {
	file := call(t, schema.PageScreenshot, schema.ScreenshotParams{Call: t.page, FullPage: fullPage})
	return verdict.Must(png.Decode(bytes.NewReader(file.Data)))
}

// expectRed checks the pixels on both sides of a box's corners. Colour management may tint them.
func expectRed(picture image.Image, box image.Rectangle) {
	for _, at := range []image.Point{box.Min, box.Min.Sub(image.Pt(1, 1)), box.Max.Sub(image.Pt(1, 1)), box.Max} {
		red, green, _, _ := picture.At(at.X, at.Y).RGBA()
		verdict.Expect((red > 0xc000 && green < 0x6000) == at.In(box), "the red box is not at %v in the picture: see the pixel %v", box, at)
	}
}
