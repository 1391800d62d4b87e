// Package typegen turns Go's wire structs into JSON Schema and TypeScript, for the generators.
package typegen

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/webskiff/webskiff/schema"
)

// Reflect describes the structs that some types hold. Their docs are the comments of the package in
// the current folder. mapper, which may be nil, overrides a type.
func Reflect(pkgPath string, mapper func(reflect.Type) *jsonschema.Schema, roots []reflect.Type) (jsonschema.Definitions, error) {
	reflector := jsonschema.Reflector{Anonymous: true, Mapper: mapper}
	if err := reflector.AddGoComments(pkgPath, ".", jsonschema.WithFullComment()); err != nil {
		return nil, err
	}
	definitions := jsonschema.Definitions{}
	var settle func(reflect.Type)
	settle = func(kind reflect.Type) {
		for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct || definitions[kind.Name()] != nil {
			return
		}
		definition := reflector.ReflectFromType(kind).Definitions[kind.Name()]
		definitions[kind.Name()] = definition
		definition.Description, definition.Required = oneLine(definition.Description), nil
		for _, field := range schema.Fields(kind) {
			if field.Required {
				definition.Required = append(definition.Required, field.Key)
			}
			if property := definition.Properties.Value(field.Key); property != nil {
				property.Description = oneLine(property.Description)
			}
			settle(field.Type)
		}
	}
	for _, root := range roots {
		settle(root)
	}
	return definitions, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Member is one property of a definition.
type Member struct {
	Name, Kind, Doc string
	Required        bool
}

// Members lists the properties of a definition, in order.
func Members(definition *jsonschema.Schema) []Member {
	var members []Member
	for name, property := range definition.Properties.FromOldest() {
		members = append(members, Member{name, typeOf(property), property.Description, slices.Contains(definition.Required, name)})
	}
	return members
}

// typeOf writes a property's type as TypeScript does.
func typeOf(property *jsonschema.Schema) string {
	switch {
	case property.Ref != "":
		return strings.TrimPrefix(property.Ref, "#/$defs/")
	case property.Enum != nil:
		values := make([]string, len(property.Enum))
		for i, value := range property.Enum {
			values[i] = "'" + value.(string) + "'"
		}
		return strings.Join(values, " | ")
	case property.Type == "array" && property.Items.Enum != nil:
		return "(" + typeOf(property.Items) + ")[]"
	case property.Type == "array":
		return typeOf(property.Items) + "[]"
	case property.Type == "object":
		return "Record<string, string>"
	case property.Type == "integer":
		return "number"
	case property.Type == "":
		return "unknown"
	default:
		return property.Type
	}
}

// DocComment writes a line of documentation, or nothing.
func DocComment(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(text, "*/", `*\/`) + " */\n"
}

// Interfaces writes a TypeScript interface for each definition.
func Interfaces(definitions jsonschema.Definitions) string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		fmt.Fprintf(&out, "\n%sexport interface %s {\n", DocComment("", definitions[name].Description), name)
		for _, each := range Members(definitions[name]) {
			optional := map[bool]string{false: "?"}[each.Required]
			fmt.Fprintf(&out, "%s  %s%s: %s;\n", DocComment("  ", each.Doc), each.Name, optional, each.Kind)
		}
		out.WriteString("}\n")
	}
	return out.String()
}
