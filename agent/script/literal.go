package script

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
)

// code is written as it is. Nothing from a page or a journal is ever of this type.
type code string

// quote is the only way that text gets into a script. A JSON string is a JavaScript one.
// Characters that draw nothing, or turn the line around, are escaped for whoever reads the script.
func quote(text string) string {
	return unseen().ReplaceAllStringFunc(plain.JSON(text), func(char string) (escaped string) {
		for _, unit := range utf16.Encode([]rune(char)) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

var unseen = lazy.Regexp(`[\p{Cf}\p{Cc}]`)

// flags writes values as JavaScript, with each parameter's value replaced by its flag.
type flags struct {
	values map[string]string
	used   map[string]bool
	// isPattern says that an address is a condition, which must match a space as + and as %20.
	isPattern bool
}

var identifier = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_]*$`)

// variable lists the parameters that hold what a user types or reads.
var variable = []string{"url", "text", "name", "files", "download", "username"}

func (f *flags) value(value any, key string) string {
	var parts []string
	switch typed := value.(type) {
	case code:
		return string(typed)
	case string:
		if slices.Contains(variable, key) {
			return f.text(typed, key == "url")
		}
		return quote(typed)
	case []any:
		for _, item := range typed {
			parts = append(parts, f.value(item, key))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		rank := func(name string) int { return map[string]int{"role": -2, "name": -1, "within": 1}[name] }
		for _, name := range slices.SortedFunc(maps.Keys(typed), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) }) {
			label := name
			if !identifier().MatchString(name) {
				label = quote(name)
			}
			if name == "secret" {
				// Its name and origins are the operator's, and no flag's.
				parts = append(parts, label+": "+new(flags).value(typed[name], ""))
				continue
			}
			parts = append(parts, label+": "+f.value(typed[name], name))
		}
		if parts != nil {
			return "{ " + strings.Join(parts, ", ") + " }"
		}
	}
	return plain.JSON(value)
}

func isWordPart(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }

// at returns the expression and the length of the longest parameter that stands, as whole words, at
// an offset. In an address it may be encoded, and is no part of the host unless it begins the address.
func (f *flags) at(text string, offset int, isAddress bool) (expression string, length int) {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	isInside := isAddress && offset > 0
	first, _ := utf8.DecodeRuneInString(text[offset:])
	if (isWordPart(before) && isWordPart(first)) || (isInside && strings.Contains(text, "://") && strings.Count(text[:offset], "/") < 3) {
		return "", 0
	}
	var found string
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		forms := []string{f.values[name]}
		if isInside {
			forms = append(forms, url.QueryEscape(f.values[name]), url.PathEscape(f.values[name]))
		}
		for _, form := range forms {
			rest, ok := strings.CutPrefix(text[offset:], form)
			if after, _ := utf8.DecodeRuneInString(rest); ok && !isWordPart(after) && len(form) > length {
				found, length = name, len(form)
			}
		}
	}
	if length == 0 {
		return "", 0
	}
	if f.used[found], expression = true, "flags."+found; !identifier().MatchString(found) {
		expression = "flags[" + quote(found) + "]"
	}
	if isInside {
		expression = "encodeURIComponent(" + expression + ")"
		if f.isPattern {
			expression += `.replaceAll("%20", "*")`
		}
	}
	return expression, length
}

func (f *flags) text(text string, isAddress bool) string {
	var parts []string
	done := 0
	for offset := range text {
		if offset < done {
			continue
		}
		if expression, length := f.at(text, offset, isAddress); length > 0 {
			if offset > done {
				parts = append(parts, quote(text[done:offset]))
			}
			parts, done = append(parts, expression), offset+length
		}
	}
	if done < len(text) || parts == nil {
		parts = append(parts, quote(text[done:]))
	}
	return strings.Join(parts, " + ")
}
