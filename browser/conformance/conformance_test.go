package conformance_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/conformance"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/remote"
	"github.com/webskiff/webskiff/browser/webkitgtk"
	"github.com/webskiff/webskiff/browser/wkwebview"
)

// webkit is this system's WebKit, in a child process of a freshly built binary.
var webkit engine.Driver

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return // every test here starts a browser
	}
	dir, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-trimpath", "-tags=nethttpomithttp2", "-ldflags=-s -w", "-o", dir, "../../cmd/webskiff")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if printed, err := build.CombinedOutput(); err != nil {
		panic(string(printed))
	}
	webkit = map[string]engine.Driver{"linux": webkitgtk.Driver(nil), "darwin": wkwebview.Driver()}[runtime.GOOS]
	webkit = remote.InChild(webkit, filepath.Join(dir, "webskiff"), "engine", "serve", "--engine", webkit.Name)
	m.Run()
}

func TestWebKit(t *testing.T) { conformance.Test(t, webkit, conformance.Options{}) }

type dropsClicks struct{ engine.Engine }

func (dropsClicks) Mouse(context.Context, engine.MouseEvent) error { return nil }

type forgesClicks struct{ engine.Engine }

func (e forgesClicks) Mouse(ctx context.Context, event engine.MouseEvent) error {
	for _, name := range map[engine.MouseAction][]string{engine.MouseDown: {"pointerdown", "mousedown"}, engine.MouseUp: {"pointerup", "mouseup", "click"}}[event.Action] {
		body := fmt.Sprintf("document.elementFromPoint(%g, %g).dispatchEvent(new PointerEvent(%q, {bubbles: true})); return ''", event.X, event.Y, name)
		if _, err := e.Evaluate(ctx, engine.Evaluation{View: event.View, Body: body}); err != nil {
			return err
		}
	}
	return nil
}

type shiftsPictures struct{ engine.Engine }

func (e shiftsPictures) Capture(ctx context.Context, capture engine.Capture) ([]byte, error) {
	encoded, err := e.Engine.Capture(ctx, capture)
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	shifted := image.NewRGBA(picture.Bounds())
	draw.Draw(shifted, shifted.Bounds(), picture, image.Pt(0, 1), draw.Src)
	var out bytes.Buffer
	err = png.Encode(&out, shifted)
	return out.Bytes(), err
}

type ignoresRules struct{ engine.Engine }

func (e ignoresRules) OpenStorage(ctx context.Context, options engine.StorageOptions) error {
	options.AllowedOrigins = nil
	return e.Engine.OpenStorage(ctx, options)
}

func wrapped(wrap func(engine.Engine) engine.Engine) engine.Driver {
	driver := webkit
	driver.Start = func(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
		honest, err := webkit.Start(ctx, config, emit)
		return wrap(honest), err
	}
	return driver
}

func declaring(capabilities ...engine.Capability) engine.Driver {
	driver := webkit
	driver.Capabilities = capabilities
	return driver
}

func TestLyingEnginesFail(t *testing.T) {
	for name, lie := range map[string]struct {
		driver              engine.Driver
		check, status, says string
	}{
		"drops clicks":              {wrapped(func(e engine.Engine) engine.Engine { return dropsClicks{e} }), "trusted clicks", "fail", "not_delivered"},
		"sends untrusted clicks":    {wrapped(func(e engine.Engine) engine.Engine { return forgesClicks{e} }), "trusted clicks", "fail", "click"},
		"shifts screenshots":        {wrapped(func(e engine.Engine) engine.Engine { return shiftsPictures{e} }), "screenshots line up", "fail", "red box"},
		"ignores declared rules":    {wrapped(func(e engine.Engine) engine.Engine { return ignoresRules{e} }), "content rules", "fail", "localhost"},
		"declares what it lacks":    {declaring(engine.Attach), "the user's tabs", "fail", "is declared"},
		"does what it has not said": {declaring(), "crash recovery", "fail", "not-supported"},
		"is honest about a lack":    {declaring(), "pdf", "skip", "not declared"},
	} {
		t.Run(name, func(t *testing.T) {
			results := slices.Collect(conformance.Run(t.Context(), lie.driver, conformance.Options{Only: []string{lie.check}}))
			if len(results) != 2 || results[1].Status != lie.status || !strings.Contains(results[1].Detail, lie.says) {
				t.Errorf("want %s with %q, got %v", lie.status, lie.says, results)
			}
		})
	}
}
