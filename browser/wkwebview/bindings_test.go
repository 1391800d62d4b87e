package wkwebview

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

// appleRow is one method, as Apple's headers declare it.
type appleRow struct {
	owner, scope, selector, returns, args, since string
	private                                      bool
}

func readTable(name string) (rows [][]string) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	for _, line := range strings.Split(strings.TrimRight(string(content), "\n"), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

var (
	apple = map[string]appleRow{}
	// functions holds each C function's signature, by its symbol.
	functions = map[string]string{}
	// supers also holds the classes that the table has no row of.
	supers = map[string]string{"NSView": "NSResponder"}
)

func init() {
	for _, row := range readTable("apple-functions.tsv") {
		functions[row[0]] = row[1] + "(" + row[2] + ")"
	}
	for _, row := range readTable("apple-api.tsv") {
		apple[row[1]+row[4]+row[5]] = appleRow{row[1], row[4], row[5], row[6], row[7], row[8], row[9] == "1"}
		supers[row[1]] = row[3]
	}
}

func superOf(class string) string {
	if super := supers[class]; super != "" || class == "NSObject" {
		return super
	}
	return "NSObject"
}

func lookUp(class string, onClass bool, selector string) (appleRow, bool) {
	for ; class != ""; class = superOf(class) {
		if row, ok := apple[class+map[bool]string{true: "+", false: "-"}[onClass]+selector]; ok {
			return row, true
		}
	}
	return appleRow{}, false
}

// spell writes a Go type as the table does.
func spell(kind reflect.Type) string {
	if kind.Kind() == reflect.Func {
		returns, args := spellFunc(kind, 0)
		return "block(" + strings.Join(append([]string{returns}, args...), ";") + ")"
	}
	return map[string]string{
		"": "out32", "ID": "id", "Selector": "SEL", "Pointer": "ptr", "Point": "CGPoint", "Size": "CGSize", "Rect": "CGRect", "Range": "NSRange", "string": "cstr",
		"bool": "bool", "float32": "f32", "float64": "f64", "int32": "i32", "int64": "i64", "uint16": "u16", "uint32": "u32", "uint64": "u64",
	}[kind.Name()]
}

func spellFunc(kind reflect.Type, skip int) (returns string, args []string) {
	for i := skip; i < kind.NumIn(); i++ {
		args = append(args, spell(kind.In(i)))
	}
	if kind.NumOut() == 0 {
		return "void", args
	}
	return spell(kind.Out(0)), args
}

func compareWithApple(binding objc.Binding) error {
	if binding.Symbol != "" {
		returns, args := spellFunc(binding.Field.Type, 0)
		if got := returns + "(" + strings.Join(args, ",") + ")"; got != functions[binding.Symbol] {
			return fmt.Errorf("it is bound as %s, and declared as %q", got, functions[binding.Symbol])
		}
		return nil
	}
	row, ok := lookUp(binding.Owner, binding.OnClass, binding.Selector)
	if !ok {
		return fmt.Errorf("%s has no such method", binding.Owner)
	}
	returns, args := spellFunc(binding.Field.Type, map[bool]int{false: 1}[binding.OnClass && !binding.AnyClass])
	got, want := returns+"("+strings.Join(args, ",")+")", row.returns+"("+strings.ReplaceAll(row.args, "Class", "id")+")"
	major, _, _ := strings.Cut(row.since, ".")
	switch since, _ := strconv.Atoi(major); {
	case got != want:
		return fmt.Errorf("it is bound as %s, and declared as %s", got, want)
	case row.private != binding.Private:
		return fmt.Errorf("private is %t for Apple", row.private)
	case !row.private && (since > oldestSystem || (since == oldestSystem && row.since != "14.0")):
		return fmt.Errorf("it needs macOS %s", row.since)
	}
	return nil
}

func TestBindingsMatchAppleSignatures(t *testing.T) {
	for _, declared := range []reflect.Type{reflect.TypeFor[api](), reflect.TypeFor[delegate](), reflect.TypeFor[keyKeeper](), reflect.TypeFor[hiddenWindow]()} {
		for _, binding := range objc.Bindings(declared) {
			if binding.Owner == "Webskiff" {
				continue
			}
			if err := compareWithApple(binding); err != nil {
				t.Errorf("%s: %v", binding.Field.Name, err)
			}
		}
	}
}

func TestWrongBindingsAreCaught(t *testing.T) {
	type wrong struct {
		Width     func(id, float32)        `objc:"NSWindow -setAlphaValue:"`
		Count     func(id)                 `objc:"NSWindow -setAlphaValue:"`
		Returns   func(id) int32           `objc:"NSWindow -windowNumber"`
		Owner     func(id) int64           `objc:"NSString -windowNumber"`
		Block     func(id, func(id, bool)) `objc:"WKHTTPCookieStore -getAllCookies:"`
		Function  func(int64)              `c:"CFRelease"`
		Unguarded func(id)                 `objc:"WKWebView -_close"`
	}
	for _, binding := range objc.Bindings(reflect.TypeFor[wrong]()) {
		if compareWithApple(binding) == nil {
			t.Errorf("a wrong %s passed", binding.Field.Name)
		}
	}
}

func TestConstantsMatchAppleValues(t *testing.T) {
	values := map[string]string{}
	for _, row := range readTable("apple-constants.tsv") {
		values[strings.ToLower(strings.TrimPrefix(row[0], "_"))] = row[1]
	}
	file, err := parser.ParseFile(token.NewFileSet(), "constants.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Decls[0].(*ast.GenDecl).Specs {
		constant := spec.(*ast.ValueSpec)
		name, got := constant.Names[0].Name, types.ExprString(constant.Values[0])
		if want := values[strings.ToLower(name)]; got != want {
			t.Errorf("%s is %s, and Apple's is %q", name, got, want)
		}
	}
}
