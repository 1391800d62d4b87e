// Package secret finds secret values in text, however a page has spelled them.
package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/webskiff/webskiff/internal/lazy"
)

// Mask stands in for a value. The page script shows the same for a password.
const Mask = "••••••"

// MaxLength bounds a value, in bytes.
const MaxLength = 8192

// minFragment is the shortest part of a value that is sought by itself.
const minFragment = 4

// Set holds values to hide: secrets that a caller declared, and passwords that pages held. Its zero
// value is empty, and it is safe for concurrent use.
type Set struct {
	// mu guards the fields below.
	mu sync.Mutex
	// patterns find the declared secrets.
	patterns map[string]*sought
	// fingerprints are those of every declared secret, and recalled those from an earlier process.
	fingerprints, recalled []Fingerprint
	passwords              []string
	// replacer masks the passwords. It is made when first needed.
	replacer *strings.Replacer
	// inAddress finds the short ones.
	inAddress *regexp.Regexp
}

type sought struct {
	whole *regexp.Regexp
	// spellings are the usual forms, whose beginnings are sought where a text was cut short.
	spellings []string
}

// otherForms are a character's spellings in markup, JSON, forms and our own outline.
var otherForms = map[rune]string{
	'&': "&(?:amp;)+", '<': "&(?:amp;)*lt;", '>': "&(?:amp;)*gt;", '"': "&(?:amp;)*quot;", '\'': "&(?:amp;)*apos;",
	'[': `\(|\[ `, ']': `\)`, '\n': `\\n|%0D%0A`, '\t': `\\t`, '\r': `\\r`, '\b': `\\b`, '\f': `\\f`, ' ': `\+|%2B|&nbsp;`,
}

// charPattern lets each character be encoded or not by itself, as encoders differ in which they touch.
func charPattern(char rune) string {
	var percent, escaped strings.Builder
	for _, unit := range []byte(string(char)) {
		fmt.Fprintf(&percent, "%%(?:25)?%02X", unit)
	}
	for _, unit := range utf16.Encode([]rune{char}) {
		fmt.Fprintf(&escaped, `\\u%04X`, unit)
	}
	plain := regexp.QuoteMeta(string(char))
	if unicode.IsSpace(char) {
		plain = `\s*`
	} else if !unicode.IsLetter(char) && !unicode.IsDigit(char) {
		plain = `\\*` + plain
	}
	forms := fmt.Sprintf("%s|%s|&(?:amp;)*#(?:0*%d|x0*%X);", percent.String(), escaped.String(), char, char)
	if char > unicode.MaxASCII && char <= unicode.MaxLatin1 {
		// A page in Latin-1 encodes one byte, and markup has a name for each of these.
		forms += fmt.Sprintf(`|%%%02X|&[a-z]{2,6}\d*;`, char)
	}
	if other := otherForms[char]; other != "" {
		forms += "|" + other
	}
	return "(?:" + forms + "|" + plain + ")"
}

// usualSpellings are a value as it is, and within an address or JSON.
func usualSpellings(value string) []string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	return []string{value, query, component, quoted.String()[1 : quoted.Len()-len("\"\n")]}
}

// spellingsOf gives the bytes that pages commonly put into base64: the usual spellings, and the value
// in Latin-1, as btoa takes it.
func spellingsOf(value string) []string {
	spellings := usualSpellings(value)
	if !strings.ContainsFunc(value, func(char rune) bool { return char > unicode.MaxLatin1 }) {
		var latin []byte
		for _, char := range value {
			latin = append(latin, byte(char))
		}
		spellings = append(spellings, string(latin))
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// base64Digits cover each spelling by itself, and at the three places that it can have in a longer text.
func base64Digits(spellings []string) (digits []string) {
	for _, value := range spellings {
		digits = append(digits, base64.RawStdEncoding.EncodeToString([]byte(value)))
		for shift := range 3 {
			encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
			// The first and last digits also hold bits of the neighbours.
			if from, to := (shift*8+5)/6, (shift+len(value))*8/6; to-from >= minFragment {
				digits = append(digits, encoded[from:to])
			}
		}
	}
	return digits
}

// Add declares a secret of at most [MaxLength]. It is sought at any length, however it is encoded.
func (s *Set) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.takeFingerprint(value)
	s.declare(value)
}

func (s *Set) declare(value string) {
	if strings.TrimSpace(value) == "" || s.patterns[value] != nil {
		return
	}
	var spelled strings.Builder
	for _, char := range strings.TrimSpace(value) {
		spelled.WriteString(charPattern(char))
	}
	if s.patterns == nil {
		s.patterns = map[string]*sought{}
	}
	spellings := spellingsOf(value)
	digits := base64Digits(spellings)
	anyAlphabet := strings.NewReplacer("+", "(?:[+ -]|%2B)", "/", `(?:\\?/|_|%2F)`)
	// Case is ignored, as styles change it.
	whole := regexp.MustCompile("(?i:" + spelled.String() + ")|(?:" + anyAlphabet.Replace(strings.Join(digits, "|")) + ")=*")
	s.patterns[value] = &sought{whole, append(spellings, digits...)}
}

// IsEmpty reports whether there is nothing to hide.
func (s *Set) IsEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.patterns)+len(s.recalled)+len(s.passwords) == 0
}

// HasDeclared reports whether a secret has been declared.
func (s *Set) HasDeclared() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.patterns)+len(s.recalled) > 0
}

// Hide masks every secret and password.
func (s *Set) Hide(text string) string { return s.hidePasswords(s.HideDeclared(text)) }

// HideDeclared masks the declared secrets, also where a text was cut short in the middle of one.
func (s *Set) HideDeclared(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recognise(text)
	// The longest goes first, so that one value which holds another leaves no rest.
	for _, value := range slices.SortedFunc(maps.Keys(s.patterns), func(a, b string) int { return len(b) - len(a) }) {
		text = s.patterns[value].hide(text)
	}
	return text
}

func (s *sought) hide(text string) string {
	parts := strings.Split(s.whole.ReplaceAllLiteralString(text, Mask), "…")
	for i, part := range parts[:len(parts)-1] {
		longest := 0
		for _, spelling := range s.spellings {
			for end := min(len(spelling), len(part)); end >= max(minFragment, longest); end-- {
				if strings.HasSuffix(part, spelling[:end]) {
					longest = end
				}
			}
		}
		if longest > 0 {
			parts[i] = part[:len(part)-longest] + Mask
		}
	}
	return strings.Join(parts, "…")
}

// HideInJSON masks declared secrets in the strings of a JSON text, which stays valid.
func (s *Set) HideInJSON(encoded json.RawMessage) json.RawMessage {
	if !s.HasDeclared() {
		return encoded
	}
	return jsonString().ReplaceAllFunc(encoded, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text)
		hidden, _ := json.Marshal(s.HideDeclared(text))
		return hidden
	})
}

var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
