package secret

import (
	"cmp"
	"html"
	"net/url"
	"slices"
	"strings"
)

const (
	// A shorter password stays out of its own field's reading, but is not sought in other text,
	// where it would match ordinary words.
	minPasswordLength = 6
	maxPasswords      = 256
)

// AddPasswords makes the set hide what was found in password fields. A page may hold many, so they
// are sought in their usual spellings only, and the oldest are forgotten.
func (s *Set) AddPasswords(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) >= minPasswordLength && !slices.Contains(s.passwords, value) {
			s.passwords, s.replacer = append(s.passwords[max(0, len(s.passwords)+1-maxPasswords):], value), nil
		}
	}
}

// passwordSpellings add the forms that a value takes in forms, paths and markup.
func passwordSpellings(value string) []string {
	form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(value))
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value)
	return append(usualSpellings(value), form, url.PathEscape(value), html.EscapeString(value), markup, strings.ReplaceAll(markup, `"`, "&quot;"))
}

func (s *Set) hidePasswords(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.passwords) == 0 {
		return text
	}
	if s.replacer == nil {
		var forms, pairs []string
		for _, value := range s.passwords {
			forms = append(forms, passwordSpellings(value)...)
		}
		// The longest goes first, so that one password which begins another leaves no tail.
		slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		for _, form := range forms {
			pairs = append(pairs, form, Mask)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}
