// Package tool presents declared methods to a model: their parameters as a small JSON Schema, and
// their results as text. MCP and the agent share it.
package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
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

// Schema describes the tool's arguments. A browser is never required. Only the target of an action may be a
// point, so any other is a string.
func (t Tool) Schema() map[string]any {
	withPoints := t.Method.Is(schema.Acts) && slices.Contains(t.Params, "target")
	return style{withDocs: true, withPoints: withPoints}.object(t.Method.Params, append([]string{}, t.Params...))
}

// TerseSchema is for a prompt that explains targets once. It has no descriptions, and a target is a
// string unless it may be a point.
func (t Tool) TerseSchema(withPoints bool) map[string]any {
	return style{withPoints: withPoints}.object(t.Method.Params, append([]string{}, t.Params...))
}

type style struct{ withDocs, withPoints bool }

// targetParams are the parts of a target that are worth their tokens in every tool.
var targetParams = []string{"index", "name", "selector", "x", "y"}

// object describes the given members of a struct, or for nil, all.
func (s style) object(object reflect.Type, keys []string) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, field := range schema.Fields(object) {
		if keys != nil && !slices.Contains(keys, field.Key) {
			continue
		}
		property := style{withPoints: s.withPoints}.value(field.Type, field.Rules["enum"])
		if doc := schema.Doc(object, field.Key); s.withDocs && doc != "" && field.Key != "browser" {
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

func (s style) value(kind reflect.Type, allowed []string) map[string]any {
	switch {
	case kind == reflect.TypeFor[schema.Target]() && s.withPoints:
		return s.object(kind, targetParams)
	case kind == reflect.TypeFor[schema.Target]():
		return map[string]any{"type": "string"}
	case kind == reflect.TypeFor[json.RawMessage](), kind.Kind() == reflect.Map:
		return map[string]any{"type": "object"}
	case kind.Kind() == reflect.Pointer:
		return s.value(kind.Elem(), allowed)
	case kind.Kind() == reflect.Slice:
		return map[string]any{"type": "array", "items": s.value(kind.Elem(), allowed)}
	case kind.Kind() == reflect.Struct:
		return s.object(kind, nil)
	case allowed != nil:
		return map[string]any{"type": "string", "enum": allowed}
	}
	return map[string]any{"type": map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}[kind.Kind()]}
}

// Arguments are a call's parameters, by name.
type Arguments map[string]any

// Parse refuses what the tool does not offer. A bare number or name passes for a target.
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
		arguments[key] = withTargets(value, t.Method.Params, key)
	}
	return arguments, nil
}

// markedNumber is a number, bare or as the outline writes it.
var markedNumber = lazy.Regexp(`^(?:(\d+)|\[(\d+)[^\]]*\].*)$`)

// withTargets returns the member of a struct, with each target in it that was given in short made whole.
func withTargets(value json.RawMessage, object reflect.Type, key string) any {
	for _, field := range schema.Fields(object) {
		if field.Key == key {
			return expanded(value, field.Type)
		}
	}
	return value
}

func expanded(value json.RawMessage, kind reflect.Type) any {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case kind.Kind() == reflect.Pointer:
		return expanded(value, kind.Elem())
	case kind.Kind() == reflect.Struct && json.Unmarshal(value, &members) == nil && members != nil:
		whole := Arguments{}
		for key, member := range members {
			whole[key] = withTargets(member, kind, key)
		}
		return whole
	case kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct && json.Unmarshal(value, &items) == nil:
		whole := make([]any, len(items))
		for i, item := range items {
			whole[i] = expanded(item, kind.Elem())
		}
		return whole
	case kind == reflect.TypeFor[schema.Target]():
		text := string(value)
		isText := json.Unmarshal(value, &text) == nil && string(value) != "null"
		if found := markedNumber().FindStringSubmatch(strings.TrimSpace(text)); found != nil {
			index, _ := strconv.Atoi(found[1] + found[2])
			return Arguments{"index": index}
		} else if isText && text == "" {
			return nil
		} else if isText {
			return Arguments{"name": text}
		}
	}
	return value
}

// Text writes a result as a line of JSON, with its long part below it and unescaped.
func Text(result json.RawMessage) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(result, &fields) // every result is an object
	delete(fields, "words")             // they are for code
	var body string
	for _, key := range []string{"outline", "content", "diff", "csv"} {
		if json.Unmarshal(fields[key], &body) == nil {
			delete(fields, key)
		}
	}
	return strings.TrimRight(fmt.Sprintf("%s\n%s", plain.JSON(fields), body), "\n")
}

// Brief writes a result of a brief browser: an outcome's own text, or an outline without its place.
func Brief(result json.RawMessage) string {
	var got struct {
		schema.Look
		Brief string
	}
	switch _ = json.Unmarshal(result, &got); {
	case got.Brief != "":
		return got.Brief
	case got.Outline == "" || got.Resumed:
		return Text(result)
	case got.Next > 0:
		return fmt.Sprintf("%s\n[cut: go on with offset %d]", strings.TrimSuffix(got.Outline, "\n"), got.Next)
	}
	return got.Outline
}
