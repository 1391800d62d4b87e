package objc

import (
	"cmp"
	"iter"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
	native "github.com/ebitengine/purego/objc"
)

var libraries = []string{
	"/usr/lib/libobjc.A.dylib",
	"/System/Library/Frameworks/AppKit.framework/AppKit",
	"/System/Library/Frameworks/WebKit.framework/WebKit",
	"/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics",
	"/System/Library/Frameworks/Carbon.framework/Carbon",
	"/System/Library/Frameworks/Network.framework/Network",
}

type system struct {
	send, sendStret   uintptr
	poolPush          func() uintptr
	poolPop           func(uintptr)
	copyBlock         func(Block) Block
	releaseBlock      func(Block)
	instanceMethod    func(ID, Selector) uintptr
	classMethod       func(ID, Selector) uintptr
	setImplementation func(method uintptr, implementation native.IMP) uintptr
}

// System loads the frameworks, and returns the system's runtime.
func System() (Runtime, error) {
	for _, library := range libraries {
		if _, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_GLOBAL); err != nil {
			return nil, err
		}
	}
	s := &system{}
	for symbol, function := range map[string]any{
		"objc_autoreleasePoolPush": &s.poolPush, "objc_autoreleasePoolPop": &s.poolPop,
		"_Block_copy": &s.copyBlock, "_Block_release": &s.releaseBlock,
		"class_getInstanceMethod": &s.instanceMethod, "class_getClassMethod": &s.classMethod,
		"method_setImplementation": &s.setImplementation,
	} {
		purego.RegisterLibFunc(function, purego.RTLD_DEFAULT, symbol)
	}
	var err error
	if s.send, err = purego.Dlsym(purego.RTLD_DEFAULT, "objc_msgSend"); err == nil && runtime.GOARCH == "amd64" {
		s.sendStret, err = purego.Dlsym(purego.RTLD_DEFAULT, "objc_msgSend_stret")
	}
	return s, err
}

func (s *system) Class(name string) ID          { return ID(native.GetClass(name)) }
func (s *system) Selector(name string) Selector { return Selector(native.RegisterName(name)) }
func (s *system) CopyBlock(block Block) Block   { return s.copyBlock(block) }
func (s *system) ReleaseBlock(block Block)      { s.releaseBlock(block) }

func (s *system) InPool(job func()) {
	defer s.poolPop(s.poolPush())
	job()
}

func (s *system) find(class ID, onClass bool, selector string) uintptr {
	if onClass {
		return s.classMethod(class, s.Selector(selector))
	}
	return s.instanceMethod(class, s.Selector(selector))
}

func (s *system) Implements(class ID, onClass bool, selector string) bool {
	return s.find(class, onClass, selector) != 0
}

// withParameters returns a function type whose first drop parameters are replaced.
func withParameters(signature reflect.Type, drop int, first ...reflect.Type) reflect.Type {
	return reflect.FuncOf(append(first, slices.Collect(signature.Ins())[drop:]...), slices.Collect(signature.Outs()), false)
}

// register binds with an exact type. Only then does purego pack small stack arguments as arm64 wants.
func register(signature reflect.Type, address uintptr) reflect.Value {
	function := reflect.New(signature)
	purego.RegisterFunc(function.Interface(), address)
	return function.Elem()
}

func (s *system) Method(selector string, signature reflect.Type) reflect.Value {
	const largestInRegisters = 16
	address := s.send
	if s.sendStret != 0 && signature.NumOut() == 1 && signature.Out(0).Kind() == reflect.Struct && signature.Out(0).Size() > largestInRegisters {
		address = s.sendStret
	}
	return s.withSelector(selector, signature, address)
}

// withSelector returns a function that calls address with the selector after the receiver.
func (s *system) withSelector(selector string, signature reflect.Type, address uintptr) reflect.Value {
	send := register(withParameters(signature, 1, reflect.TypeFor[ID](), reflect.TypeFor[Selector]()), address)
	name := reflect.ValueOf(s.Selector(selector))
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		return send.Call(slices.Concat(args[:1], []reflect.Value{name}, args[1:]))
	})
}

func (s *system) Function(symbol string, signature reflect.Type) (reflect.Value, error) {
	address, err := purego.Dlsym(purego.RTLD_DEFAULT, symbol)
	if err != nil {
		return reflect.Value{}, err
	}
	return register(signature, address), nil
}

// puregoTypes are the only types that purego encodes as objects and selectors. It spells any other
// uintptr as a bare "^", over which Foundation raises once it reads the signature.
var puregoTypes = map[reflect.Type]reflect.Type{
	reflect.TypeFor[ID]():       reflect.TypeFor[native.ID](),
	reflect.TypeFor[Selector](): reflect.TypeFor[native.SEL](),
	reflect.TypeFor[Block]():    reflect.TypeFor[native.Block](),
}

// asCallback gives a function purego's types, and at one position a parameter that it never sees.
func asCallback(function reflect.Value, at int, hidden reflect.Type) any {
	translate := func(kinds iter.Seq[reflect.Type]) (translated []reflect.Type) {
		for kind := range kinds {
			translated = append(translated, cmp.Or(puregoTypes[kind], kind))
		}
		return translated
	}
	own := function.Type()
	signature := reflect.FuncOf(slices.Insert(translate(own.Ins()), at, hidden), translate(own.Outs()), false)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		args = slices.Concat(args[:at], args[at+1:])
		for i, arg := range args {
			args[i] = arg.Convert(own.In(i))
		}
		results := function.Call(args)
		for i, result := range results {
			results[i] = result.Convert(signature.Out(i))
		}
		return results
	}).Interface()
}

func asImplementation(method reflect.Value) any {
	return asCallback(method, 1, reflect.TypeFor[native.SEL]())
}

// Define adopts no protocols: they may not exist at run time, and WebKit probes delegates by selector.
func (s *system) Define(name, super string, methods map[string]reflect.Value) (ID, error) {
	var definitions []native.MethodDef
	for selector, method := range methods {
		definitions = append(definitions, native.MethodDef{Cmd: native.RegisterName(selector), Fn: asImplementation(method)})
	}
	class, err := native.RegisterClass(name, native.GetClass(super), nil, nil, definitions)
	return ID(class), err
}

func (s *system) Replace(class ID, onClass bool, selector string, implementation reflect.Value) reflect.Value {
	former := s.setImplementation(s.find(class, onClass, selector), native.NewIMP(asImplementation(implementation)))
	return s.withSelector(selector, implementation.Type(), former)
}

func (s *system) MakeBlock(function reflect.Value) Block {
	body := asCallback(function, 0, reflect.TypeFor[native.Block]())
	growStack(0)
	return Block(native.NewBlock(body))
}

// growStack makes room beforehand. NewBlock gives C the address of a stack variable as an integer,
// which goes stale if the stack has to move on the way there.
//
//go:noinline
func growStack(at int) byte {
	var room [16 << 10]byte
	return room[at]
}

// BlockFunction reads the block's own function pointer, as purego can invoke only blocks that it made.
func (s *system) BlockFunction(block Block, signature reflect.Type) reflect.Value {
	type layout struct{ _, _, invoke uintptr }
	call := register(withParameters(signature, 0, reflect.TypeFor[Block]()), (*(**layout)(unsafe.Pointer(&block))).invoke)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		return call.Call(append([]reflect.Value{reflect.ValueOf(block)}, args...))
	})
}
