package secret

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/webskiff/webskiff/internal/lazy"
)

const (
	maxFingerprints = 64
	// rollBase is odd, so that a rolling sum forgets no character.
	rollBase = 0x9e3779b97f4a7c15
	// hintShift leaves a hint of 16 bits.
	hintShift = 48
)

// Fingerprint lets a later process know a declared secret when a page shows it, and may be stored. The
// value cannot be worked out from it, though a guess can be checked.
type Fingerprint struct {
	// Length counts the characters of the folded value.
	Length int `json:"length"`
	// Hint is part of a rolling sum, which spares hashing every stretch of a text.
	Hint uint16 `json:"hint"`
	Salt string `json:"salt"`
	Hash string `json:"hash"`
}

// fold evens out what styles and our own outline change. It returns where each character was, and the end.
func fold(text string) (chars []rune, offsets []int) {
	for at, char := range text {
		switch {
		case unicode.IsSpace(char):
			continue
		case char == '[':
			char = '('
		case char == ']':
			char = ')'
		}
		chars, offsets = append(chars, unicode.ToLower(char)), append(offsets, at)
	}
	return chars, append(offsets, len(text))
}

func roll(sum uint64, char rune) uint64 { return (sum + uint64(char)) * rollBase }

func (f Fingerprint) hash(chars []rune) string {
	sum := sha256.Sum256([]byte(f.Salt + string(chars)))
	return hex.EncodeToString(sum[:])
}

// find returns where the value starts in a folded text.
func (f Fingerprint) find(chars []rune) (starts []int) {
	if f.Length < 1 || f.Length > len(chars) {
		return nil
	}
	var sum, oldest uint64 = 0, 1
	for range f.Length {
		oldest *= rollBase
	}
	for i, char := range chars {
		start := i + 1 - f.Length
		if sum = roll(sum, char); start < 0 {
			continue
		}
		if uint16(sum>>hintShift) == f.Hint && f.hash(chars[start:i+1]) == f.Hash {
			starts = append(starts, start)
		}
		sum -= uint64(chars[start]) * oldest
	}
	return starts
}

// takeFingerprint leaves out a value so short that it would mask ordinary text for good. The caller holds s.mu.
func (s *Set) takeFingerprint(value string) {
	chars, _ := fold(value)
	isKnown := func(f Fingerprint) bool { return f.Length == len(chars) && f.find(chars) != nil }
	if len(chars) < minFragment || slices.ContainsFunc(s.fingerprints, isKnown) {
		return
	}
	var sum uint64
	for _, char := range chars {
		sum = roll(sum, char)
	}
	made := Fingerprint{Length: len(chars), Hint: uint16(sum >> hintShift), Salt: rand.Text()}
	made.Hash = made.hash(chars)
	s.fingerprints = append(s.fingerprints[max(0, len(s.fingerprints)+1-maxFingerprints):], made)
}

// Fingerprints returns those of the latest declared secrets.
func (s *Set) Fingerprints() []Fingerprint {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.fingerprints)
}

// Recall makes a new set hide the secrets that an earlier one was given.
func (s *Set) Recall(fingerprints []Fingerprint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fingerprints, s.recalled = slices.Clone(fingerprints), slices.Clone(fingerprints)
}

// recognise declares again each recalled secret that a text holds. The caller holds s.mu.
func (s *Set) recognise(text string) {
	if len(s.recalled) == 0 {
		return
	}
	for _, reading := range readingsOf(text) {
		chars, offsets := fold(reading)
		for _, each := range s.recalled {
			for _, start := range each.find(chars) {
				s.declare(strings.TrimSpace(reading[offsets[start]:offsets[start+each.Length]]))
			}
		}
	}
}

var (
	percent   = lazy.Regexp(`(?i)%[0-9a-f]{2}`)
	backslash = lazy.Regexp(`(?i)(?:\\u[0-9a-f]{4})+|\\[^u]`)
	base64Run = lazy.Regexp(`[A-Za-z0-9+/_-]{6,}`)
)

func unescape(escape string) string {
	if escape[0] == '%' {
		char, _ := hex.DecodeString(escape[1:])
		return string(char)
	}
	if len(escape) < len(`\u0000`) {
		return strings.NewReplacer("n", "\n", "r", "\r", "t", "\t").Replace(escape[1:])
	}
	var units []uint16
	for ; escape != ""; escape = escape[len(`\u0000`):] {
		unit, _ := strconv.ParseUint(escape[2:6], 16, 16)
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}

// readingsOf undoes the encodings of markup, addresses, JSON and base64, each of which a value may also hold as it is.
func readingsOf(text string) []string {
	readings := []string{text, html.UnescapeString(text)}
	for _, each := range []string{readings[1], strings.ReplaceAll(readings[1], "+", " ")} {
		once := percent().ReplaceAllStringFunc(each, unescape)
		readings = append(readings, once, percent().ReplaceAllStringFunc(once, unescape))
	}
	for _, each := range readings[:3] {
		readings = append(readings, backslash().ReplaceAllStringFunc(each, unescape))
	}
	var decoded []byte
	standard := strings.NewReplacer("-", "+", "_", "/")
	for _, run := range base64Run().FindAllString(readings[2], -1) {
		// The digits may follow others, as in an address's path.
		for skipped, digits := 0, standard.Replace(run); skipped < 4; skipped++ {
			decoded, _ = base64.RawStdEncoding.AppendDecode(append(decoded, 0), []byte(digits[skipped:]))
		}
	}
	slices.Sort(readings)
	return append(slices.Compact(readings), string(decoded))
}
