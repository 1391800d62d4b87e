// Package wkwebview drives macOS's WKWebView, with no cgo. Only internal/objc/system_darwin.go is
// particular to macOS: the rest is tested on any system, against a stand-in runtime.
package wkwebview

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
	"github.com/webskiff/webskiff/internal/mainthread"
)

const oldestSystem = 14

// Driver describes the engine. It needs a process of its own: see remote.InChild.
func Driver() engine.Driver {
	return engine.Driver{
		Name: "wkwebview",
		Capabilities: append([]engine.Capability{
			engine.Profiles, engine.Proxy, engine.ContentRules, engine.Downloads, engine.PDF, engine.NativeWindow, engine.FrameScripts, engine.Killing, engine.KeyRuns, engine.Folders,
		}, emulated...),
		Check: check,
		Start: func(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
			if err := check(); err != nil {
				return nil, err
			}
			return start(ctx, objc.System, mainthread.Give, config, emit)
		},
	}
}

func check() error {
	if runtime.GOOS != "darwin" {
		return fmt.Errorf("%w: WKWebView exists on macOS only", engine.ErrUnavailable)
	}
	version := systemVersion()
	major, _, _ := strings.Cut(version, ".")
	if number, err := strconv.Atoi(major); err == nil && number < oldestSystem {
		return fmt.Errorf("%w: this is macOS %s; update to %d or later", engine.ErrUnavailable, version, oldestSystem)
	}
	return nil
}

// Audit holds the engine's bindings against the live runtime. A public one that is missing is a
// fault; a private one only means that its fallback is used. It loads WebKit into this process.
func Audit() (total int, missing, fallbacks []string, err error) {
	system, err := objc.System()
	if err != nil {
		return 0, nil, nil, err
	}
	total, missing, fallbacks = audit(system)
	return total, missing, fallbacks, nil
}

func audit(system objc.Runtime) (total int, missing, fallbacks []string) {
	bindings := append(objc.Bindings(reflect.TypeFor[api]()), objc.Bindings(reflect.TypeFor[hiddenWindow]())...)
	for _, binding := range bindings {
		switch name := binding.Owner + " " + binding.Selector; {
		case binding.Symbol != "":
			if _, err := system.Function(binding.Symbol, binding.Field.Type); err != nil && binding.Private {
				fallbacks = append(fallbacks, binding.Symbol)
			} else if err != nil {
				missing = append(missing, binding.Symbol)
			}
		case binding.Exists(system):
		case binding.Private:
			fallbacks = append(fallbacks, name)
		default:
			missing = append(missing, name)
		}
	}
	return len(bindings), missing, fallbacks
}
