package schema

import (
	"reflect"
	"slices"
	"strings"
	"sync"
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
	// Every command asks as it starts, and so does every call.
	fields, isKnown := knownFields.Load(object)
	if !isKnown {
		fields, _ = knownFields.LoadOrStore(object, fieldsOf(object))
	}
	return slices.Clone(fields.([]Field))
}

var knownFields sync.Map

func rulesOf(member reflect.StructField) map[string][]string {
	tag := member.Tag.Get("jsonschema")
	if tag == "" {
		return nil
	}
	rules := map[string][]string{}
	for rule := range strings.SplitSeq(tag, ",") {
		name, value, _ := strings.Cut(rule, "=")
		rules[name] = append(rules[name], value)
	}
	return rules
}

func fieldsOf(object reflect.Type) []Field {
	members := reflect.VisibleFields(object)
	fields := make([]Field, 0, len(members))
	var waived []string
	for _, member := range members {
		key, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		rules := rulesOf(member)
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
