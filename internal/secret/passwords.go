package secret

import (
	"cmp"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	// A shorter password would match ordinary words, so it is sought only where an address holds it.
	minPasswordLength = 6
	minPINLength      = 3
	maxPasswords      = 256
)

// AddPasswords makes the set hide what was found in password fields. A page may hold many, so they
// are sought in their usual spellings only, and the oldest are forgotten.
func (s *Set) AddPasswords(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) >= minPINLength && !slices.Contains(s.passwords, value) {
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
		s.compilePasswords()
	}
	text = s.replacer.Replace(text)
	// Two values side by side share a separator, which one pass gives to the first.
	for pass := 0; pass < 2 && s.inAddress != nil; pass++ {
		text = s.inAddress.ReplaceAllString(text, "${1}${2}"+Mask+"${3}")
	}
	return text
}

func (s *Set) compilePasswords() {
	var forms, pairs, values, segments []string
	for _, value := range s.passwords {
		if len(value) >= minPasswordLength {
			forms = append(forms, passwordSpellings(value)...)
			continue
		}
		for _, form := range passwordSpellings(value) {
			// Paths are full of words, and /admin/ gives away no password.
			if values = append(values, regexp.QuoteMeta(strings.ToValidUTF8(form, ""))); strings.ContainsAny(value, "0123456789") {
				segments = append(segments, values[len(values)-1])
			}
		}
	}
	// The longest goes first, so that one password which begins another leaves no tail.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		pairs = append(pairs, form, Mask)
	}
	if s.replacer, s.inAddress = strings.NewReplacer(pairs...), nil; len(values) > 0 {
		const nothing = `[^\s\S]`
		s.inAddress = regexp.MustCompile(`(?:([?&#][^\s=?&#]*=)(?:` + strings.Join(values, "|") + `)|([a-zA-Z]/|:\d+/)(?:` + cmp.Or(strings.Join(segments, "|"), nothing) + `))([/?&#\s"']|$)`)
	}
}
