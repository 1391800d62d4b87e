package schema

import (
	"reflect"
	"slices"
	"strings"
)

// Field is one member of a wire object.
type Field struct {
	reflect.StructField
	// Key is its name in JSON.
	Key      string
	Required bool
	// Rules are the parts of its jsonschema tag, by name.
	Rules map[string][]string
}

// Fields lists the members of a wire struct, those of embedded structs included.
func Fields(object reflect.Type) []Field {
	var fields []Field
	var waived []string
	for _, member := range reflect.VisibleFields(object) {
		key, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		rules := map[string][]string{}
		for rule := range strings.SplitSeq(member.Tag.Get("jsonschema"), ",") {
			name, value, _ := strings.Cut(rule, "=")
			rules[name] = append(rules[name], value)
		}
		if key == "" || key == "-" {
			// An embedded struct may name those of its members that can be left out here.
			waived = append(waived, rules["optional"]...)
			continue
		}
		isRequired := rules["required"] != nil || (!strings.HasPrefix(options, "omit") && rules["optional"] == nil)
		fields = append(fields, Field{member, key, isRequired && !slices.Contains(waived, key), rules})
	}
	return fields
}

// Lookup finds a method by name, or returns nil.
func Lookup(name string) *Method {
	if i := slices.IndexFunc(declared, func(method *Method) bool { return method.Name == name }); i >= 0 {
		return declared[i]
	}
	return nil
}
