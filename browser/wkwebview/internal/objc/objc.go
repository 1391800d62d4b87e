// Package objc binds typed Go functions to Objective-C. All but the [Runtime] itself is portable, so
// that a stand-in runtime can run it on any system.
package objc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// The runtime's own types.
type (
	// ID is an object or a class.
	ID uintptr
	// Selector is a SEL.
	Selector uintptr
	// Block is a block object.
	Block uintptr
	// Pointer is any other address, such as a Core Foundation reference.
	Pointer uintptr
	// Point is a CGPoint.
	Point struct{ X, Y float64 }
	// Size is a CGSize.
	Size struct{ Width, Height float64 }
	// Rect is a CGRect.
	Rect struct{ X, Y, Width, Height float64 }
	// Range is an NSRange.
	Range struct{ Location, Length uint64 }
)

// Runtime is the Objective-C runtime. A method's signature has the receiver first, and no selector.
type Runtime interface {
	// Class returns 0 for a class that does not exist.
	Class(name string) ID
	Selector(name string) Selector
	// Implements reports whether instances of a class, or with onClass the class itself, have a method.
	Implements(class ID, onClass bool, selector string) bool
	// Method returns a function that sends a message.
	Method(selector string, signature reflect.Type) reflect.Value
	// Function returns a C function.
	Function(symbol string, signature reflect.Type) (reflect.Value, error)
	// Define registers a class.
	Define(name, super string, methods map[string]reflect.Value) (ID, error)
	// Replace gives a method that exists another implementation, and returns the one that it had.
	Replace(class ID, onClass bool, selector string, implementation reflect.Value) reflect.Value
	// MakeBlock returns a block that the caller must release.
	MakeBlock(function reflect.Value) Block
	// BlockFunction returns a function that calls any block.
	BlockFunction(block Block, signature reflect.Type) reflect.Value
	CopyBlock(Block) Block
	ReleaseBlock(Block)
	// InPool runs job in an autorelease pool.
	InPool(job func())
}

// Binding is one field of a struct of bindings, read from its tag: `objc:"Owner -selector"`, with
// + for a class method, or `c:"symbol"`. A last word "private" marks what Apple does not publish.
// A class method's function takes no receiver, unless the last word is "anyclass". A func parameter
// is a block.
type Binding struct {
	Field           reflect.StructField
	Owner, Selector string
	Symbol          string
	OnClass         bool
	Private         bool
	AnyClass        bool
}

// Bindings lists the bindings that a struct type declares.
func Bindings(declared reflect.Type) (all []Binding) {
	for field := range declared.Fields() {
		binding := Binding{Field: field}
		binding.Symbol, binding.Private = strings.CutSuffix(field.Tag.Get("c"), " private")
		if words := strings.Fields(field.Tag.Get("objc")); len(words) >= 2 {
			binding.Owner, binding.Selector = words[0], words[1][1:]
			binding.OnClass = words[1][0] == '+'
			binding.Private, binding.AnyClass = slices.Contains(words[2:], "private"), slices.Contains(words[2:], "anyclass")
		}
		all = append(all, binding)
	}
	return all
}

// Exists reports whether the runtime has what a method binding names.
func (b Binding) Exists(runtime Runtime) bool {
	class := runtime.Class(b.Owner)
	return class != 0 && runtime.Implements(class, b.OnClass, b.Selector)
}

// nativeSignature is a Go function's type as the runtime sees it, with blocks for funcs.
func nativeSignature(declared reflect.Type, in ...reflect.Type) reflect.Type {
	for parameter := range declared.Ins() {
		if parameter.Kind() == reflect.Func {
			parameter = reflect.TypeFor[Block]()
		}
		in = append(in, parameter)
	}
	var out []reflect.Type
	for result := range declared.Outs() {
		out = append(out, result)
	}
	return reflect.FuncOf(in, out, false)
}

// Bind fills a struct of bindings. A private one that this system lacks stays nil, so that using it
// without a check fails in Go, not as an Objective-C exception, which nothing could catch.
func Bind(runtime Runtime, into any) error {
	target := reflect.ValueOf(into).Elem()
	for _, binding := range Bindings(target.Type()) {
		field := target.FieldByIndex(binding.Field.Index)
		switch {
		case binding.Symbol != "":
			function, err := runtime.Function(binding.Symbol, field.Type())
			if err == nil {
				field.Set(function)
			} else if !binding.Private {
				return err
			}
		case binding.Private && !binding.Exists(runtime):
		case runtime.Class(binding.Owner) == 0:
			return fmt.Errorf("this system has no class %s", binding.Owner)
		default:
			field.Set(sender(runtime, binding))
		}
	}
	return nil
}

func sender(runtime Runtime, binding Binding) reflect.Value {
	var receiver []reflect.Value
	var receiverType []reflect.Type
	if binding.OnClass && !binding.AnyClass {
		receiver, receiverType = []reflect.Value{reflect.ValueOf(runtime.Class(binding.Owner))}, []reflect.Type{reflect.TypeFor[ID]()}
	}
	send := runtime.Method(binding.Selector, nativeSignature(binding.Field.Type, receiverType...))
	return reflect.MakeFunc(binding.Field.Type, func(args []reflect.Value) []reflect.Value {
		for i, arg := range args {
			if arg.Kind() != reflect.Func {
				continue
			}
			block := runtime.MakeBlock(reflect.MakeFunc(arg.Type(), func(given []reflect.Value) (results []reflect.Value) {
				runtime.InPool(func() { results = arg.Call(given) })
				return results
			}))
			// The receiver keeps a copy of its own.
			defer runtime.ReleaseBlock(block)
			args[i] = reflect.ValueOf(block)
		}
		return send.Call(append(receiver[:len(receiver):len(receiver)], args...))
	})
}

// Define registers a class whose methods are the fields of a struct of bindings. Each takes the
// receiver first. A func parameter is a completion handler, which may be called later and must be
// called exactly once.
func Define(runtime Runtime, name, super string, methods any) (ID, error) {
	source := reflect.ValueOf(methods)
	implementations := map[string]reflect.Value{}
	for _, binding := range Bindings(source.Type()) {
		method := source.FieldByIndex(binding.Field.Index)
		implementations[binding.Selector] = reflect.MakeFunc(nativeSignature(method.Type()), func(args []reflect.Value) (results []reflect.Value) {
			for i, arg := range args {
				if wanted := method.Type().In(i); wanted.Kind() == reflect.Func {
					args[i] = completion(runtime, arg.Interface().(Block), wanted)
				}
			}
			runtime.InPool(func() { results = method.Call(args) })
			return results
		})
	}
	return runtime.Define(name, super, implementations)
}

func completion(runtime Runtime, block Block, signature reflect.Type) reflect.Value {
	// The block may live on the caller's stack, so only the copy can be kept.
	kept := runtime.CopyBlock(block)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		defer runtime.ReleaseBlock(kept)
		return runtime.BlockFunction(kept, signature).Call(args)
	})
}
