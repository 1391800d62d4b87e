package act

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/secret"
)

// maxValue bounds the value that an outcome quotes.
const maxValue = 1000

// readBack is what was typed, and what the fields hold afterwards.
type readBack struct {
	text      string
	fields    pagewire.Typed
	multiline bool
	// before is the field as it was, if the text was to be added to it.
	before *pagewire.Entered
}

// retention is what became of typed text.
type retention int

const (
	kept retention = iota
	truncated
	respaced
	reformatted
	emptied
	altered
)

// verifyTyping holds what the fields have now against the text.
func (a *attempt) verifyTyping(c tab.Call, t *typist) error {
	back := t.readBack(c)
	fields := back.fields
	if t.first.Surface == pagewire.Stream || (t.first.Surface == pagewire.Painted && t.place == pagewire.AtCaret) {
		if back.judge() != kept && t.place != pagewire.AtCaret {
			a.note("It holds no text that could be replaced or read back, so the keys were only sent.")
		}
		return nil
	}
	// A code box goes when it is complete. An editor that goes has failed, unless the text lives on.
	if len(fields.Values) == 0 && t.first.Surface == pagewire.Editable && essence(t.text) != "" &&
		!a.showsElsewhere(c, t.text) && !a.showsElsewhere(c, runes.Shorten(t.text, 20)) {
		return fail.Refuse("invalid_value", "%s left the page as it was typed into, and the text is nowhere to be seen.", t.target.Label)
	}
	if len(fields.Values) > 1 {
		a.note(fmt.Sprintf("The page moved the focus on, so the text went into %d fields.", len(fields.Values)))
	}
	verdict := back.judge()
	if verdict == kept {
		return nil
	}
	a.outcome.Value = new(back.shown())
	switch {
	case verdict == truncated:
		return fail.Refuse("truncated", "%s takes at most %d characters, and cut the text short.", t.target.Label, *fields.Limit)
	case verdict == respaced:
		a.note("The page changed the indentation or the line breaks. The value is told here.")
		return nil
	case verdict == reformatted:
		a.note("The page reformatted the value.")
		return nil
	case verdict == emptied && a.showsElsewhere(c, t.text):
		a.note("The page took the text and emptied the field.")
		return nil
	}
	return fail.Refuse("invalid_value", "%s did not keep the text as given. Its value is told here.", t.target.Label)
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
	if r.before != nil && len(r.fields.Values) > 0 {
		held = r.added()
	}
	// Added text may only push the old aside.
	if r.before != nil && r.before.Surface == pagewire.Plain && !r.before.Selected && r.held() != "" && !isWithin(essence(r.before.Held), essence(r.held())) {
		return altered
	}
	// A field that has left the page took its text with it, as a code box does when it is complete.
	if held == r.text || len(r.fields.Values) == 0 || (r.multiline && hasLinesOf(r.text, held)) {
		return kept
	}
	if r.multiline && slices.Equal(strings.Fields(held), strings.Fields(r.text)) {
		return respaced
	}
	switch wanted, got := essence(r.text), essence(held); {
	case r.fields.Limit != nil && len(held) < len(r.text) && (strings.HasPrefix(r.text, held) || got != wanted):
		return truncated
	case isOtherNumber(r.text, held):
		// No mask makes 125 of -12.5.
		return altered
	case !r.fields.Password && strings.Contains(got, wanted) && (wanted != "" || got == "" && held != ""):
		return reformatted
	case r.before != nil && r.held() != r.before.Held && !r.fields.Password && strings.Contains(essence(r.held()), essence(r.before.Held)+wanted):
		// A mask has moved its own signs among the old text too.
		return reformatted
	case r.held() == "":
		return emptied
	}
	return altered
}

// added is the part of a field that is new. Where the text could be that part, it is.
func (r readBack) added() string {
	old, held := r.before.Held, r.held()
	// What an empty editor held was its prompt.
	if held == r.text && (held != old || r.before.Selected) && r.before.Surface != pagewire.Plain {
		return held
	}
	for at := 0; at < len(held); at++ {
		if !strings.HasPrefix(held[at:], r.text) {
			continue
		}
		// An editor's text is read without its last line breaks.
		start, end := held[:at], held[at+len(r.text):]
		if end == "" && strings.TrimRight(start, "\n") == old || strings.HasPrefix(old, start) && strings.HasSuffix(old, end) &&
			(len(start)+len(end) == len(old) || r.before.Selected && len(start)+len(end) < len(old)) {
			return r.text
		}
	}
	for old != "" && held != "" && old[0] == held[0] {
		old, held = old[1:], held[1:]
	}
	for old != "" && held != "" && old[len(old)-1] == held[len(held)-1] {
		old, held = old[:len(old)-1], held[:len(held)-1]
	}
	return held
}

// hasLinesOf allows for the empty lines that engines put between paragraphs, or drop at the end.
func hasLinesOf(text, held string) bool {
	wanted := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for line := range strings.SplitSeq(held, "\n") {
		if len(wanted) > 0 && line == wanted[0] {
			wanted = wanted[1:]
		} else if line != "" {
			return false
		}
	}
	return len(wanted) == 0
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
	plainNumber = lazy.Regexp(`^-?\d+(\.\d+)?$`)
	onlyDigits  = lazy.Regexp(`^\d+$`)
)

// isOtherNumber reports a number that gained a digit, or lost its sign or its point.
func isOtherNumber(text, held string) bool {
	if !plainNumber().MatchString(text) || !onlyDigits().MatchString(held) {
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
