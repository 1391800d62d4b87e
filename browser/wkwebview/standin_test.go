package wkwebview

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

// object is an instance or a class of the stand-in runtime.
type object struct {
	class   string
	isClass bool
	// owned counts the references that the engine must release.
	owned int
	// drained is set once the pool that the object was made in has drained.
	drained bool
	value   any
	// answers override what a selector returns.
	answers map[string]any
}

type block struct {
	function reflect.Value
	copies   int
	// handler names a completion handler that was given to the engine.
	handler string
	calls   int
}

type sent struct {
	receiver id
	selector string
	args     []any
}

// standIn is a strict Objective-C runtime. It knows only Apple's table, and records as a fault an
// unknown selector, a call off the main thread, a use after release, an unbalanced retain, and a
// completion handler that is called twice or never.
type standIn struct {
	withPrivate bool
	jobs        chan func()
	mainThread  string
	// results override what a C function returns.
	results map[string]func(args []any) any

	mu     sync.Mutex
	faults []string
	names  []string // selectors, by number

	objects map[id]*object
	classes map[string]id
	methods map[string]map[string]reflect.Value
	blocks  map[objc.Block]*block
	pools   [][]id
	last    uintptr
	log     []sent
}

func newStandIn(withPrivate bool) *standIn {
	return &standIn{
		withPrivate: withPrivate, jobs: make(chan func(), 1000), names: []string{""}, results: map[string]func([]any) any{},
		objects: map[id]*object{}, classes: map[string]id{}, methods: map[string]map[string]reflect.Value{"replaced": {}}, blocks: map[objc.Block]*block{},
	}
}

func goroutine() string {
	stack := make([]byte, 40)
	return string(bytes.Fields(stack[:runtime.Stack(stack, false)])[1])
}

func (s *standIn) fault(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, fmt.Sprintf(format, args...))
}

// make returns an object that lives until the present pool drains.
func (s *standIn) make(class string, value any, answers ...any) id {
	s.last++
	made := &object{class: class, value: value, answers: map[string]any{}}
	for i := 0; i < len(answers); i += 2 {
		made.answers[answers[i].(string)] = answers[i+1]
	}
	s.objects[id(s.last)] = made
	if len(s.pools) > 0 {
		s.pools[len(s.pools)-1] = append(s.pools[len(s.pools)-1], id(s.last))
	}
	return id(s.last)
}

func (s *standIn) text(text string) id { return s.make("NSString", text) }

func (s *standIn) InPool(job func()) {
	s.pools = append(s.pools, nil)
	job()
	for _, each := range s.pools[len(s.pools)-1] {
		s.objects[each].drained = !s.objects[each].isClass
	}
	s.pools = s.pools[:len(s.pools)-1]
}

func (s *standIn) Class(name string) id {
	if s.classes[name] == 0 {
		s.classes[name] = s.make(name, nil)
		s.objects[s.classes[name]].isClass = true
	}
	return s.classes[name]
}

func (s *standIn) Selector(name string) objc.Selector {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	return objc.Selector(slices.Index(s.names, name))
}

func (s *standIn) knows(class string, onClass bool, selector string) bool {
	row, ok := lookUp(strings.ReplaceAll(class, "WebskiffHiddenWindow", "NSWindow"), onClass, selector)
	return ok && (s.withPrivate || !row.private)
}

func (s *standIn) Implements(class id, onClass bool, selector string) bool {
	return s.knows(s.objects[class].class, onClass, selector)
}

func (s *standIn) Method(selector string, signature reflect.Type) reflect.Value {
	return s.function(signature, func(args []any) any {
		if selector == "performSelectorOnMainThread:withObject:waitUntilDone:" {
			s.jobs <- func() { s.tell("runPosted:", id(0)) }
			return nil
		}
		if goroutine() != s.mainThread {
			s.fault("%s was sent off the main thread", selector)
			return nil
		}
		receiver := args[0].(id)
		if receiver == 0 {
			return nil
		}
		for _, arg := range args {
			if used, ok := arg.(id); ok && used != 0 && s.objects[used].drained && s.objects[used].owned <= 0 {
				s.fault("%s uses a released %s", selector, s.objects[used].class)
			}
		}
		if self := s.objects[receiver]; !s.knows(self.class, self.isClass, selector) {
			s.fault("%s does not know %s", self.class, selector)
			return nil
		}
		s.log = append(s.log, sent{receiver, selector, args[1:]})
		return s.behave(receiver, selector, args[1:], signature.NumOut() == 1 && signature.Out(0) == reflect.TypeFor[id]())
	})
}

func (s *standIn) function(signature reflect.Type, body func([]any) any) reflect.Value {
	return reflect.MakeFunc(signature, func(values []reflect.Value) []reflect.Value {
		args := make([]any, len(values))
		for i, value := range values {
			args[i] = value.Interface()
			if given, ok := args[i].(objc.Block); ok {
				args[i] = s.blocks[given].function
			}
		}
		result := body(args)
		if signature.NumOut() == 0 {
			return nil
		}
		if result == nil {
			return []reflect.Value{reflect.Zero(signature.Out(0))}
		}
		return []reflect.Value{reflect.ValueOf(result).Convert(signature.Out(0))}
	})
}

// Function treats what a C function creates as owned, as Core Foundation's rule has it.
func (s *standIn) Function(symbol string, signature reflect.Type) (reflect.Value, error) {
	return s.function(signature, func(args []any) any {
		s.log = append(s.log, sent{0, symbol, args})
		if result := s.results[symbol]; result != nil {
			return result(args)
		}
		if symbol == "CFRelease" {
			s.objects[id(args[0].(objc.Pointer))].owned--
		}
		if !strings.Contains(strings.ToLower(symbol), "create") {
			return nil
		}
		made := s.make("NSObject", symbol)
		s.objects[made].owned, s.objects[made].drained = 1, true
		return made
	}), nil
}

func (s *standIn) Define(name, _ string, methods map[string]reflect.Value) (id, error) {
	s.methods[name] = methods
	return s.Class(name), nil
}

// Replace gives a former implementation that answers with its receiver.
func (s *standIn) Replace(class id, onClass bool, selector string, implementation reflect.Value) reflect.Value {
	if !s.Implements(class, onClass, selector) {
		s.fault("there is no method %s to replace", selector)
	}
	s.methods["replaced"][selector] = implementation
	return s.function(implementation.Type(), func(args []any) any { return args[0] })
}

func (s *standIn) MakeBlock(function reflect.Value) objc.Block {
	s.last++
	s.blocks[objc.Block(s.last)] = &block{function: function, copies: 1}
	return objc.Block(s.last)
}

func (s *standIn) CopyBlock(given objc.Block) objc.Block {
	s.blocks[given].copies++
	return given
}

func (s *standIn) ReleaseBlock(given objc.Block) { s.blocks[given].copies-- }

func (s *standIn) BlockFunction(given objc.Block, signature reflect.Type) reflect.Value {
	called := s.blocks[given]
	if called.calls++; called.calls > 1 || called.copies <= 0 || goroutine() != s.mainThread {
		s.fault("the handler of %s was called twice, after its release or off the main thread", called.handler)
	}
	return called.function.Convert(signature)
}

// tell sends the engine's delegate a message. A func argument becomes a completion handler.
func (s *standIn) tell(selector string, args ...any) (result any) {
	values := []reflect.Value{reflect.ValueOf(id(0))}
	for _, arg := range args {
		value := reflect.ValueOf(arg)
		if value.Kind() == reflect.Func {
			handler := s.MakeBlock(value)
			s.blocks[handler].handler = selector
			defer s.ReleaseBlock(handler)
			value = reflect.ValueOf(handler)
		}
		values = append(values, value)
	}
	for _, value := range s.methods["WebskiffDelegate"][selector].Call(values) {
		result = value.Interface()
	}
	return result
}

// resultClasses says what the properties return that the engine goes on to use.
var resultClasses = map[string]string{
	"preferences": "WKPreferences", "httpCookieStore": "WKHTTPCookieStore", "addItemWithTitle:action:keyEquivalent:": "NSMenuItem",
	"beginActivityWithOptions:reason:": "NSObject", "_eventRelativeToWindow:": "NSEvent", "addLocalMonitorForEventsMatchingMask:handler:": "NSObject",
}

// behave is as much of Foundation as the engine relies on.
func (s *standIn) behave(receiver id, selector string, args []any, returnsObject bool) any {
	self := s.objects[receiver]
	if answer, ok := self.answers[selector]; ok {
		return answer
	}
	switch selector {
	case "run":
		for job := range s.jobs {
			job()
		}
	case "alloc":
		made := s.make(self.class, nil)
		s.objects[made].owned, s.objects[made].drained = 1, true
		return made
	case "retain":
		self.owned++
		return receiver
	case "release":
		if self.owned--; self.owned < 0 {
			s.fault("a %s was released too often", self.class)
		}
	case "isKindOfClass:":
		return self.class == s.objects[args[0].(id)].class
	case "UTF8String":
		return self.value
	case "absoluteString", "base64EncodedStringWithOptions:":
		return s.text(s.stringIn(receiver))
	case "screens":
		return s.make("NSArray", []id{s.make("NSScreen", nil, "frame", objc.Rect{Width: 1920, Height: 1080})})
	case "addObject:":
		items, _ := self.value.([]id)
		self.value = append(items, args[0].(id))
	case "count":
		items, _ := self.value.([]id)
		return len(items)
	case "objectAtIndex:":
		return self.value.([]id)[args[0].(uint64)]
	case "setObject:forKey:":
		self.answers[s.stringIn(args[1].(id))] = args[0]
	case "objectForKey:":
		found, _ := self.answers[s.stringIn(args[0].(id))].(id)
		if self.class == "NSMapTable" && found != 0 && s.objects[found].owned == 0 {
			return nil // it holds weakly
		}
		return found
	case "cookiesWithResponseHeaderFields:forURL:":
		return s.make("NSArray", []id{s.make("NSHTTPCookie", args[0])})
	case "convertPointToScreen:":
		return args[0]
	case "frame", "contentLayoutRect":
		return self.value.([]any)[0] // as it was made
	case "windowNumber":
		return receiver
	case "objectForInfoDictionaryKey:":
		return s.text("26.1")
	case "backingScaleFactor":
		return 2
	case "representationUsingType:properties:":
		return s.make("NSData", "UE5H")
	}
	switch {
	case strings.HasPrefix(strings.TrimPrefix(selector, "_"), "init"):
		self.value = args
		return receiver
	case returnsObject && (self.isClass || resultClasses[selector] != ""):
		return s.make(cmp.Or(resultClasses[selector], self.class), append(args, nil)[0])
	}
	return nil
}

// stringIn follows an object to the text that it was made from.
func (s *standIn) stringIn(start id) string {
	if start == 0 {
		return ""
	}
	if inner, ok := s.objects[start].value.(id); ok {
		return s.stringIn(inner)
	}
	text, _ := s.objects[start].value.(string)
	return text
}

// leaks lists what a closed engine still holds, beyond what lives as long as the process.
func (s *standIn) leaks() (found []string) {
	for _, each := range s.objects {
		lasting := slices.Contains([]string{"WebskiffDelegate", "WebskiffKeyKeeper", "WKContentWorld", "WKProcessPool", "NSMapTable"}, each.class) || (each.class == "NSObject" && reflect.TypeOf(each.value) == reflect.TypeFor[uint64]())
		if each.owned != 0 && !lasting {
			found = append(found, fmt.Sprintf("a %s has %d references left", each.class, each.owned))
		}
	}
	for _, each := range s.blocks {
		if each.copies != 0 || (each.handler != "" && each.calls == 0) {
			found = append(found, fmt.Sprintf("the block of %q has %d copies left, and was called %d times", each.handler, each.copies, each.calls))
		}
	}
	return found
}
