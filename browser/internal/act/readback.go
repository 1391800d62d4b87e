package act

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/internal/secret"
)

// maxValue bounds the value that an outcome quotes.
const maxValue = 1000

// readBack is what was typed, and what the fields hold afterwards.
type readBack struct {
	text      string
	fields    pagewire.Typed
	multiline bool
}

// retention is what became of typed text.
type retention int

const (
	kept retention = iota
	truncated
	reformatted
	emptied
	altered
)

// verifyTyping holds what the fields have now against the text.
func (a *attempt) verifyTyping(c tab.Call, t *typist) error {
	fields := pagewire.Typed{Password: t.target.Facts.Password}
	for _, in := range t.frames {
		if got, err := tab.Get(c.Ctx, in, pagewire.ReadBack); err == nil {
			fields = pagewire.Typed{Values: append(fields.Values, got.Values...), Limit: got.Limit, Password: fields.Password || got.Password}
		}
	}
	if len(fields.Values) > 1 {
		a.note(fmt.Sprintf("The page moved the focus on, so the text went into %d fields.", len(fields.Values)))
	}
	back := readBack{t.text, fields, t.target.Facts.Multiline}
	verdict := back.judge()
	if verdict == kept {
		return nil
	}
	a.outcome.Value = new(back.shown())
	switch {
	case verdict == truncated:
		return fail.Refuse("truncated", "%s takes at most %d characters, and cut the text short.", t.target.Label, *fields.Limit)
	case verdict == reformatted:
		a.note("The page reformatted the value.")
		return nil
	case verdict == emptied && a.showsElsewhere(c, t.text):
		a.note("The page took the text and emptied the field.")
		return nil
	}
	return fail.Refuse("invalid_value", "%s did not keep the text as given; value has what it holds.", t.target.Label)
}

func (r readBack) held() string { return strings.Join(r.fields.Values, "") }

// shown is the value as a caller may see it.
func (r readBack) shown() string {
	if r.fields.Password && r.held() != "" {
		return secret.Mask
	}
	return runes.Shorten(r.held(), maxValue)
}

func (r readBack) judge() retention {
	held := r.held()
	// A field that has left the page took its text with it, as a code box does when it is complete.
	if held == r.text || len(r.fields.Values) == 0 || (r.multiline && slices.Equal(strings.Fields(held), strings.Fields(r.text))) {
		return kept
	}
	switch wanted, got := essence(r.text), essence(held); {
	case r.fields.Limit != nil && len(held) < len(r.text) && (strings.HasPrefix(r.text, held) || got != wanted):
		return truncated
	case isOtherNumber(r.text, held):
		// No mask makes 125 of -12.5.
		return altered
	case !r.fields.Password && strings.Contains(got, wanted) && (wanted != "" || got == "" && held != ""):
		return reformatted
	case held == "":
		return emptied
	}
	return altered
}

// essence is what a mask leaves as it is: letters and digits, in any case.
func essence(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsNumber(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, text)
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	onlyDigits  = regexp.MustCompile(`^\d+$`)
)

// isOtherNumber reports a number that gained a digit, or lost its sign or its point.
func isOtherNumber(text, held string) bool {
	if !plainNumber.MatchString(text) || !onlyDigits.MatchString(held) {
		return false
	}
	wanted, _ := new(big.Rat).SetString(text)
	got, _ := new(big.Rat).SetString(held)
	return wanted != nil && got != nil && wanted.Cmp(got) != 0
}

// showsElsewhere reports whether a text has come up on the page, as a tag or a sent message does.
func (a *attempt) showsElsewhere(c tab.Call, text string) bool {
	found, err := read.Effects(c, read.Scope{Frames: a.watch.Frames, Peek: true})
	words := strings.FieldsFunc(text, func(char rune) bool { return essence(string(char)) == "" })
	return err == nil && len(words) > 0 && slices.ContainsFunc(found.Edits.Words(true), func(line string) bool {
		return strings.Contains(essence(line), essence(words[len(words)-1]))
	})
}
