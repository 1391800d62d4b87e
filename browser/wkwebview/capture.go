package wkwebview

import (
	"encoding/base64"
	"errors"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

// presentationPatience bounds the wait for a frame, which a sleeping display never gives.
const presentationPatience = 60 * time.Millisecond

// afterPresentation runs job once the page has been drawn, or has had time to be.
func (v *view) afterPresentation(job func()) {
	once := sync.OnceFunc(job)
	time.AfterFunc(presentationPatience, func() { v.Post(once) })
	if v.AfterPresentation != nil {
		v.AfterPresentation(v.web, once)
	}
}

func (v *view) Capture(fullPage bool, done func([]byte, error)) {
	if !fullPage {
		v.snapshot(v.host.Options.Width, done)
		return
	}
	// A snapshot cannot reach outside the view, so the view grows to the document for a moment.
	v.host.DocumentSize(func(width, height int, err error) {
		if err != nil {
			done(nil, err)
			return
		}
		width, height = max(width, v.host.Options.Width), max(height, v.host.Options.Height)
		// A view as large as its document is scrolled to the top.
		v.callHelper("saveScroll()", func(string) {
			v.Resize(width, height)
			// AppKit limits a window's size, but not a view's.
			v.SetViewSize(v.web, objc.Size{Width: float64(width), Height: float64(height)})
			v.afterPresentation(func() {
				v.snapshot(width, func(png []byte, err error) { v.shrinkBack(func() { done(png, err) }) })
			})
		})
	})
}

func (v *view) shrinkBack(done func()) {
	v.Resize(v.host.Options.Width, v.host.Options.Height)
	area := v.ContentArea(v.window)
	v.SetViewSize(v.web, objc.Size{Width: area.Width, Height: area.Height})
	v.afterPresentation(func() { v.callHelper("restoreScroll()", func(string) { done() }) })
}

func (v *view) snapshot(width int, done func([]byte, error)) {
	if v.web == 0 {
		done(nil, engine.ErrGone)
		return
	}
	// The width is in points, and WebKit multiplies it by the page's scale.
	scale := 1.0
	if v.SetDeviceScale == nil || v.shown {
		scale = v.WindowScale(v.window)
	}
	settings := v.Init(v.alloc("WKSnapshotConfiguration"))
	defer v.Release(settings)
	v.SetSnapshotWidth(settings, v.NewNumber(float64(width)/scale))
	v.TakeSnapshot(v.web, settings, func(image, failure id) {
		pixels := v.CGImage(image, 0, 0, 0)
		if pixels == 0 {
			done(nil, errors.Join(errors.New("WebKit gave no picture"), v.errorOf(failure)))
			return
		}
		bitmap := v.InitBitmap(v.alloc("NSBitmapImageRep"), pixels)
		defer v.Release(bitmap)
		done(v.bytesOf(v.EncodeBitmap(bitmap, nsBitmapImageFileTypePNG, v.EmptyDictionary()), 0))
	})
}

func (v *view) PrintPDF(done func([]byte, error)) {
	v.CreatePDF(v.web, 0, func(data, failure id) { done(v.bytesOf(data, failure)) })
}

// bytesOf copies through base64, which spares a raw pointer into memory that Go does not own.
func (p *platform) bytesOf(data, failure id) ([]byte, error) {
	if data == 0 {
		return nil, errors.Join(errors.New("WebKit gave no data"), p.errorOf(failure))
	}
	return base64.StdEncoding.DecodeString(p.stringOf(p.Base64(data, 0)))
}
