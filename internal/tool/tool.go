// Package tool presents declared methods to a model: their parameters as a small JSON Schema, and
// their results as text. MCP and the agent share it.
package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// Tool is a method with the parameters that a model may give it.
type Tool struct {
	schema.Tool
	Method *schema.Method
}

// Declared lists the tools that the methods' declarations offer to one kind of caller.
func Declared(offer func(*schema.Method) *schema.Tool) (tools []Tool) {
	for _, method := range schema.Methods() {
		if offered := offer(method); offered != nil {
			tools = append(tools, Tool{*offered, method})
		}
	}
	return tools
}

// Description says what the tool does.
func (t Tool) Description() string { return cmp.Or(t.Doc, t.Method.Doc) }

// Schema describes the tool's arguments. A browser is never required.
func (t Tool) Schema() map[string]any {
	return objectSchema(t.Method.Params, append([]string{}, t.Params...), true)
}

// targetParams are the parts of a target that are worth their tokens in every tool.
var targetParams = []string{"index", "name", "selector", "x", "y"}

func objectSchema(object reflect.Type, keys []string, withDocs bool) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, field := range schema.Fields(object) {
		if keys != nil && !slices.Contains(keys, field.Key) {
			continue
		}
		property := valueSchema(field.Type, field.Rules["enum"])
		if doc := schema.Doc(object, field.Key); withDocs && doc != "" && field.Key != "browser" {
			property["description"] = doc
		}
		if properties[field.Key] = property; field.Required && field.Key != "browser" {
			required = append(required, field.Key)
		}
	}
	described := map[string]any{"type": "object", "properties": properties}
	if len(required) > 0 {
		described["required"] = required
	}
	return described
}

func valueSchema(kind reflect.Type, allowed []string) map[string]any {
	switch {
	case kind == reflect.TypeFor[schema.Target]():
		return objectSchema(kind, targetParams, false)
	case kind == reflect.TypeFor[json.RawMessage](), kind.Kind() == reflect.Map:
		return map[string]any{"type": "object"}
	case kind.Kind() == reflect.Pointer:
		return valueSchema(kind.Elem(), allowed)
	case kind.Kind() == reflect.Slice:
		return map[string]any{"type": "array", "items": valueSchema(kind.Elem(), allowed)}
	case kind.Kind() == reflect.Struct:
		return objectSchema(kind, nil, false)
	case allowed != nil:
		return map[string]any{"type": "string", "enum": allowed}
	}
	return map[string]any{"type": map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}[kind.Kind()]}
}

// Arguments are a call's parameters, by name.
type Arguments map[string]any

// Parse refuses what the tool does not offer. A bare number passes for a target, as models write it so.
// Models also fill in every parameter that they are shown, so a null or an empty browser counts as left out.
func (t Tool) Parse(raw json.RawMessage) (Arguments, error) {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, schema.Errorf(schema.InvalidParams, "%s takes a JSON object", t.Name)
	}
	arguments := Arguments{}
	for key, value := range given {
		if !slices.Contains(t.Params, key) {
			return nil, schema.Errorf(schema.InvalidParams, "%s has no %.60q; it takes: %s", t.Name, key, strings.Join(t.Params, ", "))
		}
		if string(value) == "null" || (key == "browser" && string(value) == `""`) {
			continue
		}
		var index json.Number
		if arguments[key] = value; slices.Contains([]string{"target", "to", "within"}, key) && json.Unmarshal(value, &index) == nil && index != "" {
			arguments[key] = Arguments{"index": index}
		}
	}
	return arguments, nil
}

// Text writes a result as a line of JSON, with its long part below it and unescaped.
func Text(result json.RawMessage) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(result, &fields) // every result is an object
	var body string
	for _, key := range []string{"outline", "content", "diff"} {
		if json.Unmarshal(fields[key], &body) == nil {
			delete(fields, key)
		}
	}
	return strings.TrimRight(fmt.Sprintf("%s\n%s", plain.JSON(fields), body), "\n")
}
