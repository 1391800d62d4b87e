// Command generate writes the page script's types from the declarations in package pagewire.
// `go generate` runs it in that package's folder.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/internal/typegen"
)

func main() {
	source, err := typeScript()
	if err == nil {
		err = os.WriteFile("../../script/src/wire.gen.ts", []byte(source), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

var none = reflect.TypeFor[pagewire.None]()

func typeScript() (string, error) {
	roots := []reflect.Type{reflect.TypeFor[pagewire.Message](), reflect.TypeFor[pagewire.Refusal](), reflect.TypeFor[pagewire.Overrides]()}
	for _, command := range pagewire.Declarations() {
		roots = append(roots, command.Params, command.Result)
	}
	// Each named string type keeps its name.
	aliases := map[string]string{}
	mapper := func(kind reflect.Type) *jsonschema.Schema {
		if kind.Kind() != reflect.String || kind.PkgPath() != none.PkgPath() {
			return nil
		}
		aliases[kind.Name()] = union(kind)
		return &jsonschema.Schema{Ref: "#/$defs/" + kind.Name()}
	}
	definitions, err := typegen.Reflect(none.PkgPath(), mapper, roots)
	if err != nil {
		return "", err
	}
	delete(definitions, none.Name())
	// Only the host knows a control's number.
	definitions[reflect.TypeFor[pagewire.FrameAction]().Name()].Properties.Delete("index")

	var commands, out strings.Builder
	for _, command := range pagewire.Declarations() {
		mapper(command.Result)
		fmt.Fprintf(&commands, "%s  %s: { params: %s; result: %s };\n", typegen.DocComment("  ", command.Doc), command.Name, nameOf(command.Params, "Record<string, never>"), nameOf(command.Result, "void"))
	}
	out.WriteString("// Generated from browser/internal/pagewire by `make generate`. Do not edit.\n\n")
	for _, name := range slices.Sorted(maps.Keys(aliases)) {
		fmt.Fprintf(&out, "export type %s = %s;\n", name, aliases[name])
	}
	fmt.Fprintf(&out, "%s\n/** Every command, with its parameters and result. */\nexport interface Commands {\n%s}\n", typegen.Interfaces(definitions), commands.String())
	return out.String(), nil
}

// union writes the values that a string type lists with its method Values.
func union(kind reflect.Type) string {
	list := reflect.Zero(kind).MethodByName("Values")
	if !list.IsValid() {
		return "string"
	}
	var values []string
	for _, value := range list.Call(nil)[0].Seq2() {
		values = append(values, "'"+value.String()+"'")
	}
	return strings.Join(values, " | ")
}

func nameOf(kind reflect.Type, forNone string) string {
	switch {
	case kind == none:
		return forNone
	case kind.Kind() == reflect.Slice:
		return nameOf(kind.Elem(), forNone) + "[]"
	case kind.Kind() == reflect.Bool:
		return "boolean"
	case kind.Kind() == reflect.Int:
		return "number"
	}
	return kind.Name()
}
