// Package capture makes screenshots and PDFs of a page, unless it shows a secret.
package capture

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/picture"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// A capture's bounds: engines fail on longer sides, and memory on more pixels.
const (
	maxCaptureSide   = 32_000
	maxCapturePixels = 64_000_000
)

func imageFormat(params schema.ScreenshotParams) (string, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(params.Path), "."))
	switch cmp.Or(params.Format, extension, "png") {
	case "png":
		return "png", nil
	case "jpg", "jpeg":
		return "jpeg", nil
	}
	return "", fail.Invalid("a screenshot is a .png or a .jpg file, not .%s", extension)
}

// Screenshot is page.screenshot.
func Screenshot(c tab.Call, params schema.ScreenshotParams) (schema.File, error) {
	if err := refuseShownSecret(c); err != nil {
		return schema.File{}, err
	}
	format, err := imageFormat(params)
	if err != nil {
		return schema.File{}, err
	}
	usual := timeouts.Call
	if params.FullPage {
		usual = timeouts.Navigation
	}
	timed := c.Allowing(usual)
	encoded, err := tab.Read(timed, func(main *tab.Frame) ([]byte, error) { return take(timed, main, params, format) })
	if err != nil {
		return schema.File{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return schema.File{}, err
	}
	file := schema.File{Data: encoded, MimeType: "image/" + format, Width: size.Width, Height: size.Height}
	if params.FullPage && params.Target == nil {
		file.Message = unseenPanes(timed)
	}
	return deliverFile(file, params.Path)
}

// unseenPanes names the panes that scroll by themselves, of which a picture holds only what shows.
func unseenPanes(c tab.Call) string {
	const most = 5
	page, _ := read.Snapshot(c, schema.SnapshotParams{Fields: []string{"actions"}})
	var numbers []string
	for _, each := range page.Actions {
		if each.Kind == "scroll" && len(numbers) < most {
			numbers = append(numbers, strconv.Itoa(each.Index))
		}
	}
	if len(numbers) == 0 {
		return ""
	}
	return "The picture is cut where a pane scrolls by itself: " + strings.Join(numbers, ", ") + ". Scroll that and take another, or make the browser taller."
}

func take(c tab.Call, main *tab.Frame, params schema.ScreenshotParams, format string) ([]byte, error) {
	size := c.Tab.Size()
	var crop image.Rectangle
	whole := params.FullPage
	if params.Target != nil {
		var err error
		if crop, err = frameTarget(c, *params.Target); err != nil {
			return nil, err
		}
		whole = !crop.In(image.Rect(-1, -1, size.Width+1, size.Height+1))
	}
	var origin image.Point
	if whole {
		page, err := main.Heading(c.Ctx)
		if err == nil && (max(page.FullWidth, page.FullHeight) > maxCaptureSide || page.FullWidth*page.FullHeight > maxCapturePixels) {
			err = schema.Errorf(schema.TooLarge, "the page is %dx%d pixels, past the %d a side or %d in all that can be captured; scroll and capture the viewport", page.FullWidth, page.FullHeight, maxCaptureSide, maxCapturePixels)
		}
		if err != nil {
			return nil, err
		}
		origin = image.Pt(int(page.ScrollX), int(page.ScrollY))
	}
	var labels []picture.Label
	if params.Annotate {
		var err error
		if labels, err = labelsOf(c, main); err != nil {
			return nil, err
		}
	}
	running, view := c.Tab.View()
	encoded, err := running.Engine.Capture(c.Ctx, engine.Capture{View: view, FullPage: whole})
	if err != nil || (format == "png" && params.Target == nil && !params.Annotate) {
		return encoded, err
	}
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	if params.Target == nil {
		crop = decoded.Bounds().Sub(origin)
	}
	if crop = crop.Intersect(decoded.Bounds().Sub(origin)); crop.Empty() {
		return nil, fail.Refuse("hidden", "The target has no area on the page.")
	}
	return picture.Encode(picture.Compose(decoded, origin, crop, labels), format)
}

// PDF is page.pdf.
func PDF(c tab.Call, params schema.PDFParams) (schema.File, error) {
	if err := refuseShownSecret(c); err != nil {
		return schema.File{}, err
	}
	slow := c.Allowing(timeouts.Navigation)
	running, view := c.Tab.View()
	if err := cmp.Or(running.Need(engine.PDF), slow.Ready()); err != nil {
		return schema.File{}, err
	}
	document, err := running.Engine.PrintPDF(slow.Ctx, engine.ViewRef{View: view})
	if err != nil {
		return schema.File{}, err
	}
	return deliverFile(schema.File{Data: document, MimeType: "application/pdf"}, params.Path)
}

// refuseShownSecret withholds a picture in which a declared secret could be read.
func refuseShownSecret(c tab.Call) error {
	secrets := c.Tab.Storage.Secrets
	if !secrets.HasDeclared() {
		return nil
	}
	texts, err := tab.Read(c, func(main *tab.Frame) (texts []string, err error) {
		err = tab.EachFrame(main, func(in *tab.Frame) ([]string, error) {
			got, err := tab.Get(c.Ctx, in, pagewire.Legible)
			texts = append(texts, got.Text)
			return got.Frames, err
		})
		return texts, err
	})
	if err == nil && slices.ContainsFunc(texts, func(text string) bool { return secrets.HideDeclared(text) != text }) {
		return fail.Refuse("secret_shown", "The page shows a secret, so no picture of it is made.")
	}
	return err
}

// deliverFile saves the file if there is a path, making its folder.
func deliverFile(file schema.File, path string) (schema.File, error) {
	if path == "" {
		return file, nil
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, file.Data, 0o644)
	}
	file.Path, file.Data = path, nil
	return file, err
}
