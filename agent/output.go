package agent

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// The keywords of JSON Schema that are checked, or that only describe. The validator would pass over
// any other in silence.
var (
	valueKeywords = strings.Fields(`type enum const required minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
		pattern minItems maxItems uniqueItems minContains maxContains minProperties maxProperties dependentRequired $ref
		$schema $comment title description default examples format deprecated readOnly writeOnly contentEncoding contentMediaType`)
	schemaKeywords = strings.Fields(`items prefixItems additionalItems contains additionalProperties propertyNames allOf anyOf oneOf not if then else`)
	mapKeywords    = strings.Fields(`properties patternProperties $defs definitions`)
)

// outputSchema is the caller's JSON Schema for a run's data.
type outputSchema struct {
	resolved *jsonschema.Resolved
	// embedded is the schema as it stands inside the tool done, with its references moved along.
	embedded object
	// choices are the strings of its enums and consts.
	choices []string
}

func compileOutput(raw json.RawMessage) (*outputSchema, error) {
	if raw == nil {
		return nil, nil
	}
	var output outputSchema
	var parsed jsonschema.Schema
	if json.Unmarshal(raw, &output.embedded) != nil {
		return nil, invalid("output must be a JSON Schema object")
	}
	err := output.embed(output.embedded)
	if err == nil {
		err = json.Unmarshal(raw, &parsed)
	}
	if err == nil {
		output.resolved, err = parsed.Resolve(nil)
	}
	if err == nil && !slices.ContainsFunc([]string{"/draft/2020-12/", "/draft-07/"}, func(draft string) bool { return parsed.Schema == "" || strings.Contains(parsed.Schema, draft) }) {
		err = invalid("$schema must be draft 2020-12 or draft-07")
	}
	if err != nil {
		return nil, invalid("output: %v", err)
	}
	return &output, nil
}

// embed checks a schema's keywords, and points its references at its place in the tool.
func (o *outputSchema) embed(node any) error {
	var children []any
	switch typed := node.(type) {
	case []any:
		children = typed
	case object:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			switch named, _ := typed[key].(object); {
			case slices.Contains(schemaKeywords, key):
				children = append(children, typed[key])
			case slices.Contains(mapKeywords, key):
				children = slices.AppendSeq(children, maps.Values(named))
			case !slices.Contains(valueKeywords, key):
				return invalid("the schema keyword %.60q is not supported", key)
			}
		}
		listed, _ := typed["enum"].([]any)
		for _, each := range append(slices.Clip(listed), typed["const"]) {
			if choice, ok := each.(string); ok {
				o.choices = append(o.choices, choice)
			}
		}
		if reference, ok := typed["$ref"].(string); ok {
			inner, isLocal := strings.CutPrefix(reference, "#")
			if typed["$ref"] = "#/properties/data" + inner; !isLocal {
				return invalid("$ref must point within the schema, and %.100q does not", reference)
			}
		}
		delete(typed, "$schema")
	}
	for _, child := range children {
		if err := o.embed(child); err != nil {
			return err
		}
	}
	return nil
}

// check also takes data that comes as JSON inside a string, as models often write it.
func (o *outputSchema) check(data json.RawMessage) (json.RawMessage, string) {
	var inner string
	fault := o.fault(data)
	if fault != "" && json.Unmarshal(data, &inner) == nil && o.fault([]byte(inner)) == "" {
		return []byte(inner), ""
	}
	return data, fault
}

// fault says why data does not fit, or returns "".
func (o *outputSchema) fault(data json.RawMessage) string {
	var value any
	if json.Unmarshal(data, &value) != nil {
		return "it is missing"
	}
	if err := o.resolved.Validate(value); err != nil {
		return clip(err.Error(), 1000)
	}
	return ""
}
