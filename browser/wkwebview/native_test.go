//go:build standin

// These tests cross into C for real: see internal/standin. Both sides write down every value that
// they give or get, and the two transcripts must be the same.

package wkwebview

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
	"github.com/webskiff/webskiff/internal/mainthread"
)

// rounds is enough for each BOOL to be seen both ways.
const rounds = 8

func TestMain(m *testing.M) { mainthread.Run(m.Run) }

// crossing is one thread's view of the C stand-in.
type crossing struct {
	*testing.T
	system objc.Runtime
	random *rand.Rand
	noted  string
	c      struct {
		Transcript func() string `c:"standin_transcript"`
		Tell       func(string)  `c:"standin_tell"`
		Complete   func()        `c:"standin_complete"`
		Blocks     func() int32  `c:"standin_blocks"`
		Pools      func() int32  `c:"standin_pools"`
		UseRunLoop func()        `c:"standin_use_run_loop"`
	}
}

func newCrossing(t *testing.T) *crossing {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	x := &crossing{T: t, random: rand.New(rand.NewPCG(1, 2))}
	var err error
	x.system, err = objc.System()
	x.must(err)
	x.must(objc.Bind(x.system, &x.c))
	x.c.Transcript()
	return x
}

func (x *crossing) must(err error) {
	x.Helper()
	if err != nil {
		x.Fatal(err)
	}
}

func (x *crossing) note(values ...reflect.Value) {
	for _, value := range values {
		var raw []byte
		var err error
		switch value.Kind() {
		case reflect.Func:
			continue
		case reflect.String:
			raw = []byte(value.String())
		case reflect.Uintptr:
			raw = binary.LittleEndian.AppendUint64(nil, value.Uint())
		default:
			raw, err = binary.Append(nil, binary.LittleEndian, value.Interface())
		}
		x.must(err)
		x.noted += fmt.Sprintf("%x ", raw)
	}
}

// madeUp fills every bit of a value. A func notes its arguments, and makes up its results.
func (x *crossing) madeUp(kind reflect.Type) reflect.Value {
	value := reflect.New(kind).Elem()
	switch {
	case kind.Kind() == reflect.Func:
		return reflect.MakeFunc(kind, x.answer(kind))
	case kind.Kind() == reflect.Pointer:
		return reflect.New(kind.Elem())
	case kind.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			field.Set(x.madeUp(field.Type()))
		}
	case kind.Kind() == reflect.String:
		value.SetString(fmt.Sprint("café ", x.random.Int()))
	case kind.Kind() == reflect.Bool:
		value.SetBool(x.random.IntN(2) == 0)
	case value.CanFloat():
		value.SetFloat(x.random.NormFloat64())
	case value.CanInt():
		value.SetInt(int64(x.random.Uint64()))
	default:
		value.SetUint(x.random.Uint64())
	}
	return value
}

func (x *crossing) answer(kind reflect.Type) func([]reflect.Value) []reflect.Value {
	return func(args []reflect.Value) (results []reflect.Value) {
		if x.c.Pools() != 1 {
			x.Errorf("a %s runs in %d pools", kind, x.c.Pools())
		}
		deepen(200)
		for result := range kind.Outs() {
			results = append(results, x.madeUp(result))
		}
		x.note(append(args, results...)...)
		return results
	}
}

// deepen makes Go move the stack while C is on it.
func deepen(frames int) byte {
	var room [512]byte
	if frames > 0 {
		room[frames%len(room)] = deepen(frames - 1)
	}
	return room[frames/2]
}

func (x *crossing) call(function reflect.Value) {
	var args []reflect.Value
	for kind := range function.Type().Ins() {
		args = append(args, x.madeUp(kind))
	}
	// The sender puts blocks in the place of funcs.
	results := function.Call(append([]reflect.Value(nil), args...))
	x.note(append(args, results...)...)
}

func (x *crossing) agree(name string) {
	x.Helper()
	if theirs := x.c.Transcript(); theirs != x.noted {
		x.Errorf("%s:\n Go has %s\n  C has %s", name, x.noted, theirs)
	}
	if x.noted = ""; x.c.Blocks() != 0 || x.c.Pools() != 0 {
		x.Fatalf("%s leaves %d blocks and %d pools", name, x.c.Blocks(), x.c.Pools())
	}
}

func TestNativeSends(t *testing.T) {
	x := newCrossing(t)
	var bound api
	x.must(objc.Bind(x.system, &bound))
	if _, missing, fallbacks := audit(x.system); len(missing)+len(fallbacks) > 0 {
		t.Fatalf("the stand-in lacks %v and %v", missing, fallbacks)
	}
	for range rounds {
		for _, binding := range objc.Bindings(reflect.TypeFor[api]()) {
			if binding.Selector != "" {
				x.note(reflect.ValueOf(binding.Selector))
			}
			if binding.OnClass && !binding.AnyClass {
				x.note(reflect.ValueOf(x.system.Class(binding.Owner)))
			}
			x.call(reflect.ValueOf(bound).FieldByIndex(binding.Field.Index))
			// A block is called after the send has returned, and Go has let go of it.
			if x.c.Blocks() > 0 {
				runtime.GC()
			}
			x.c.Complete()
			x.agree(binding.Field.Name)
		}
	}
}

func TestNativeDelegates(t *testing.T) {
	x := newCrossing(t)
	for _, declared := range []reflect.Type{reflect.TypeFor[delegate](), reflect.TypeFor[keyKeeper](), reflect.TypeFor[hiddenWindow]()} {
		var handlers []reflect.Value
		methods := reflect.New(declared).Elem()
		for _, method := range methods.Fields() {
			method.Set(reflect.MakeFunc(method.Type(), func(args []reflect.Value) []reflect.Value {
				if last := args[len(args)-1]; last.Kind() == reflect.Func {
					handlers = append(handlers, last)
				}
				return x.answer(method.Type())(args)
			}))
		}
		_, err := objc.Define(x.system, "Test"+declared.Name(), "NSObject", methods.Interface())
		x.must(err)
		for range rounds {
			for _, binding := range objc.Bindings(declared) {
				x.c.Tell(binding.Selector)
				// By now the block that C gave is gone from its stack.
				for ; len(handlers) > 0; handlers = handlers[1:] {
					x.call(handlers[0])
				}
				x.agree(binding.Field.Name)
			}
		}
	}
}

func TestNativeReplacedMethod(t *testing.T) {
	x := newCrossing(t)
	var bound api
	x.must(objc.Bind(x.system, &bound))
	var former func(id) id
	former = x.system.Replace(x.system.Class("WKWebView"), false, "_web_superInputContext", reflect.ValueOf(func(web id) id {
		return former(web+1) + 1
	})).Interface().(func(id) id)
	x.note(reflect.ValueOf("_web_superInputContext"), reflect.ValueOf(id(8)), reflect.ValueOf(bound.InputContext(7)-1))
	x.agree("the former implementation")
}

// The engine's own code runs here on made-up answers, with a real main thread and run loop.
func TestNativeEngine(t *testing.T) {
	x := newCrossing(t)
	x.c.UseRunLoop()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	running, err := start(ctx, objc.System, mainthread.Give, engine.Config{}, func(engine.Event) {})
	x.must(err)
	x.must(running.OpenStorage(ctx, engine.StorageOptions{Storage: "s", Dir: t.TempDir(), Proxy: "https://ann:pw@proxy.test"}))
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			for range 10 {
				view := fmt.Sprint("view", i)
				for _, err := range []error{
					running.OpenView(ctx, engine.ViewOptions{View: view, Storage: "s", Width: 800, Height: 600}),
					running.Navigate(ctx, engine.Navigation{View: view, URL: "https://shop.test/"}),
					running.Mouse(ctx, engine.MouseEvent{View: view, Action: engine.MouseDown, Button: engine.Left}),
					running.Key(ctx, engine.KeyEvent{View: view, Down: true, Key: "a"}),
					running.CloseView(ctx, engine.ViewRef{View: view}),
				} {
					if err != nil {
						t.Error(err)
					}
				}
			}
			runtime.GC()
		})
	}
	callers.Wait()
	x.must(running.Close())
}
