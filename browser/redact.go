package browser

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

const (
	hiddenValue = secret.Mask
	// A shorter password stays out of its own field's reading, but is not sought in other text,
	// where it would match ordinary words.
	minSecretLength = 6
	maxSecrets      = 256
)

// redactor removes known passwords from text, for pages that echo them.
type redactor struct {
	// strict holds declared secrets, which are sought at any length and in more forms.
	strict secret.Set

	mu       sync.Mutex
	secrets  []string
	replacer *strings.Replacer
}

func (r *redactor) add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if len(secret) >= minSecretLength && !slices.Contains(r.secrets, secret) {
			r.secrets, r.replacer = append(r.secrets[max(0, len(r.secrets)+1-maxSecrets):], secret), nil
		}
	}
}

// spellings are the forms that a value takes in addresses, markup and JSON.
func spellings(secret string) []string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(secret)
	query := url.QueryEscape(secret)
	form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(secret)
	return []string{
		secret, query, form, component, url.PathEscape(secret), html.EscapeString(secret), markup,
		strings.ReplaceAll(markup, `"`, "&quot;"), quoted.String()[1 : quoted.Len()-len("\"\n")],
	}
}

func (r *redactor) hide(text string) string {
	text = r.strict.Hide(text)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.secrets) == 0 {
		return text
	}
	if r.replacer == nil {
		var forms, pairs []string
		for _, secret := range r.secrets {
			forms = append(forms, spellings(secret)...)
		}
		// The longest goes first, so that one password which begins another leaves no tail.
		slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		for _, form := range forms {
			pairs = append(pairs, form, hiddenValue)
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	return r.replacer.Replace(text)
}

// hideIn returns a result with every password removed. A script's value loses only declared secrets.
func (r *redactor) hideIn(result any) any {
	r.mu.Lock()
	none := len(r.secrets) == 0 && r.strict.IsEmpty()
	r.mu.Unlock()
	if none || result == nil {
		return result
	}
	if evaluated, ok := result.(schema.Evaluated); ok {
		return schema.Evaluated{Value: r.strict.HideInJSON(evaluated.Value)}
	}
	copied := reflect.New(reflect.TypeOf(result)).Elem()
	copied.Set(reflect.ValueOf(result))
	r.walk(copied)
	return copied.Interface()
}

func (r *redactor) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(r.hide(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			copied := reflect.New(value.Type().Elem())
			copied.Elem().Set(value.Elem())
			value.Set(copied)
			r.walk(copied.Elem())
		}
	case reflect.Slice:
		if value.Len() > 0 && value.Type().Elem().Kind() != reflect.Uint8 {
			value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		}
		for i := 0; i < value.Len() && value.Type().Elem().Kind() != reflect.Uint8; i++ {
			r.walk(value.Index(i))
		}
	case reflect.Struct:
		for field, member := range value.Fields() {
			if !schema.IsVerbatim(field) {
				r.walk(member)
			}
		}
	}
}
