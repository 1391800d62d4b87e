package secret

import (
	"reflect"

	"github.com/webskiff/webskiff/schema"
)

// HideIn returns a copy of a method's result with every value masked. A script's value loses only
// declared secrets.
func (s *Set) HideIn(result any) any {
	if s.IsEmpty() || result == nil {
		return result
	}
	if evaluated, ok := result.(schema.Evaluated); ok {
		return schema.Evaluated{Value: s.HideInJSON(evaluated.Value)}
	}
	copied := reflect.New(reflect.TypeOf(result)).Elem()
	copied.Set(reflect.ValueOf(result))
	s.walk(copied)
	return copied.Interface()
}

func (s *Set) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(s.Hide(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			copied := reflect.New(value.Type().Elem())
			copied.Elem().Set(value.Elem())
			value.Set(copied)
			s.walk(copied.Elem())
		}
	case reflect.Slice:
		if value.Len() > 0 && value.Type().Elem().Kind() != reflect.Uint8 {
			value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		}
		for i := 0; i < value.Len() && value.Type().Elem().Kind() != reflect.Uint8; i++ {
			s.walk(value.Index(i))
		}
	case reflect.Map:
		if strings, ok := value.Interface().(map[string]string); ok && strings != nil {
			hidden := map[string]string{}
			for key, text := range strings {
				hidden[key] = s.Hide(text)
			}
			value.Set(reflect.ValueOf(hidden))
		}
	case reflect.Struct:
		for field, member := range value.Fields() {
			if !schema.IsVerbatim(field) {
				s.walk(member)
			}
		}
	}
}
