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
	time.AfterFunc(presentationPatience, func() { v.platform.Post(once) })
	if v.platform.AfterPresentation != nil {
		v.platform.AfterPresentation(v.web, once)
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
			v.platform.SetViewSize(v.web, objc.Size{Width: float64(width), Height: float64(height)})
			v.afterPresentation(func() {
				v.snapshot(width, func(png []byte, err error) { v.shrinkBack(func() { done(png, err) }) })
			})
		})
	})
}

func (v *view) shrinkBack(done func()) {
	v.Resize(v.host.Options.Width, v.host.Options.Height)
	area := v.platform.ContentArea(v.window)
	v.platform.SetViewSize(v.web, objc.Size{Width: area.Width, Height: area.Height})
	v.afterPresentation(func() { v.callHelper("restoreScroll()", func(string) { done() }) })
}

func (v *view) snapshot(width int, done func([]byte, error)) {
	if v.web == 0 {
		done(nil, engine.ErrGone)
		return
	}
	// The width is in points, and WebKit multiplies it by the page's scale.
	scale := 1.0
	if v.platform.SetDeviceScale == nil || v.shown {
		scale = v.platform.WindowScale(v.window)
	}
	settings := v.platform.Init(v.platform.alloc("WKSnapshotConfiguration"))
	defer v.platform.Release(settings)
	v.platform.SetSnapshotWidth(settings, v.platform.NewNumber(float64(width)/scale))
	v.platform.TakeSnapshot(v.web, settings, func(image, failure id) {
		pixels := v.platform.CGImage(image, 0, 0, 0)
		if pixels == 0 {
			done(nil, errors.Join(errors.New("WebKit gave no picture"), v.platform.errorOf(failure)))
			return
		}
		bitmap := v.platform.InitBitmap(v.platform.alloc("NSBitmapImageRep"), pixels)
		defer v.platform.Release(bitmap)
		done(v.platform.bytesOf(v.platform.EncodeBitmap(bitmap, nsBitmapImageFileTypePNG, v.platform.EmptyDictionary()), 0))
	})
}

func (v *view) PrintPDF(done func([]byte, error)) {
	v.platform.CreatePDF(v.web, 0, func(data, failure id) { done(v.platform.bytesOf(data, failure)) })
}

// bytesOf copies through base64, which spares a raw pointer into memory that Go does not own.
func (p *platform) bytesOf(data, failure id) ([]byte, error) {
	if data == 0 {
		return nil, errors.Join(errors.New("WebKit gave no data"), p.errorOf(failure))
	}
	return base64.StdEncoding.DecodeString(p.stringOf(p.Base64(data, 0)))
}
