package agent

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// record holds what a run has read and what it has written, to hold quotes against.
type record struct {
	read []passage
	// written is all text that the model put into pages, in order. Keys run together, whatever comes between.
	written []string
	// keyed is the entry that keys run together in, counted from 1, or 0 for none.
	keyed int
	// numbers holds every number that was read.
	numbers map[float64]bool
	// changes counts the actions that had an effect, and isUnsent says that the latest only entered text.
	changes  int
	isUnsent bool
}

type passage struct {
	url, text string
	// writings and changes are how many of each there had been when this was read.
	writings, changes int
}

var (
	// copied is what a model may take along into a quote, from the text that it was shown: marks, a line's sign and escapes.
	copied     = lazy.Regexp(`(?m)\B\[\d+[^\]\n]*\]|^\s*(?:(?:#+|[-+*]) )+|\(image: |\\n`)
	plainSigns = strings.NewReplacer("|", " ", "=", " ", "[", " ", "]", " ", "(", " ", ")", " ", `"`, " ", "“", " ", "”", " ", "`", "", `\`, "", "‘", "'", "’", "'", "–", "-", "—", "-")
	spacedSign = lazy.Regexp(` ?([^\pL\pN ]) ?`)
	escapes    = lazy.Regexp(`%[0-9A-Fa-f]{2}`)
)

// normalized is text without what copying changes: case, spacing, brackets and the shape of quotes.
func normalized(text string) string {
	return spacedSign().ReplaceAllString(strings.Join(strings.Fields(strings.ToLower(plainSigns.Replace(text))), " "), "$1")
}

// unmarked returns the page's words in a model's quote.
func unmarked(quote string) string { return copied().ReplaceAllString(quote, " ") }

func sameAddress(one, other string) bool {
	trim := func(address string) string {
		// A fragment that is a route names another page; any other, a place in the same one.
		if base, fragment, _ := strings.Cut(strings.TrimSpace(address), "#"); !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
			address = base
		}
		return strings.TrimSuffix(address, "/")
	}
	return trim(one) == trim(other)
}

// noteRead takes in a page's title, its words, and any other text of its own.
func (r *record) noteRead(at schema.Place, words *schema.Words, more ...string) {
	if r.numbers == nil {
		r.numbers = map[float64]bool{}
	}
	for _, text := range slices.Concat(cmp.Or(words, &schema.Words{}).Passages, more, []string{at.Title}) {
		read := passage{at.URL, normalized(text), len(r.written), r.changes}
		// Each look at a page brings all of its words again.
		if read.text == "" || slices.Contains(r.read, read) {
			continue
		}
		r.read = append(r.read, read)
		for _, number := range numbersIn(text) {
			r.numbers[number] = true
		}
	}
}

// wordsOf gives an address's parts as a page may read them: with + as itself or as a space, and with
// its sound escapes decoded though another is broken.
func wordsOf(address string) (words []string) {
	decode := func(part string) string {
		return escapes().ReplaceAllStringFunc(part, func(escape string) string {
			char, _ := url.PathUnescape(escape)
			return char
		})
	}
	for part := range strings.FieldsFuncSeq(address, func(char rune) bool { return strings.ContainsRune("/?&=#", char) }) {
		words = append(words, decode(part), decode(strings.ReplaceAll(part, "+", " ")))
	}
	return words
}

// noteInput also takes an address's parts for written, since many pages show their query.
func (r *record) noteInput(params any) {
	var texts []string
	switch typed := params.(type) {
	case schema.TypeParams:
		texts = []string{typed.Text}
	case schema.FillParams:
		texts = []string{typed.Text}
	case schema.FillFormParams:
		for _, field := range typed.Fields {
			texts = append(texts, field.Text)
		}
	case schema.DialogParams:
		texts = []string{*cmp.Or(typed.Text, new(""))}
	case schema.KeyParams:
		if key, ok := characterOf(typed.Key); ok {
			if r.keyed == 0 {
				r.written = append(r.written, "")
				r.keyed = len(r.written)
			}
			r.written[r.keyed-1] += key
		}
	case schema.OpenParams:
		texts = wordsOf(typed.URL)
	}
	if texts != nil {
		r.written, r.keyed = append(r.written, texts...), 0
	}
}

// noteOutcome takes what a key or a drag leaves in a field for written. With Backspace and the arrows,
// that can be any text, and unlike all the keys that were pressed.
func (r *record) noteOutcome(method *schema.Method, params any, outcome schema.Outcome) {
	key, isKey := params.(schema.KeyParams)
	_, isDrag := params.(schema.DragParams)
	if outcome.Changed && method.Is(schema.Acts) && !method.Is(schema.Incidental) {
		r.changes, r.isUnsent = r.changes+1, method.Is(schema.TypesText) || (isKey && !sending.has(key.Key))
	}
	// What appears after Enter or Tab is the page's answer.
	if outcome.Words != nil && (isDrag || (isKey && !leaving.has(key.Key))) {
		r.written = append(r.written, outcome.Words.Values...)
	}
}

func letters(text string) (n int) {
	for _, char := range text {
		if unicode.IsLetter(char) || unicode.IsNumber(char) {
			n++
		}
	}
	return n
}

// holdsWhole keeps "version 1.2" from passing for a quote of "version 1.25".
func holdsWhole(text, part string) bool { return holdsBetween(text, part, "", "") }

// holdsWords also keeps "45 open" from passing for a quote of "#45 opened". Scripts that have no case have no spaces to go by.
func holdsWords(text, part string) bool {
	return holdsBetween(text, part, `(?:^|\P{Ll})`, `(?:$|\P{Ll})`)
}

// holdsBetween takes the patterns that must stand before and after a letter at the edge of the part.
func holdsBetween(text, part, before, after string) bool {
	if !strings.Contains(text, part) {
		return false
	}
	edge := func(char rune, byDigit, byLetter string) string {
		if unicode.IsDigit(char) {
			return byDigit
		} else if unicode.IsLower(char) {
			return byLetter
		}
		return ""
	}
	runes := []rune(part)
	pattern := edge(runes[0], `(?:^|[^\d.,]|\D[.,])`, before) + regexp.QuoteMeta(part) + edge(runes[len(runes)-1], `(?:$|[^\d.,]|[.,](?:\D|$))`, after)
	return regexp.MustCompile(pattern).MatchString(text)
}

// isOwnTyping reports whether a quote repeats a phrase that the run wrote, or is for the most part its writing.
// A word or two may be shared, as a search's results share them with its query.
func isOwnTyping(quote string, written []string) bool {
	const phraseWords, shingle = 4, 8
	rest := []byte(quote)
	for _, text := range written {
		words := strings.Fields(text)
		for i := phraseWords; i <= len(words); i++ {
			if phrase := normalized(strings.Join(words[i-phraseWords:i], " ")); letters(phrase) > phraseWords && strings.Contains(quote, phrase) {
				return true
			}
		}
		if text = normalized(text); strings.Contains(text, quote) {
			return true
		}
		// Pieces are sought, as a quote may take in only the beginning or the end of what was written.
		for size, i := min(shingle, len(text)), 0; letters(text) > 1 && i+size <= len(quote); i++ {
			if strings.Contains(text, quote[i:i+size]) {
				clear(rest[i : i+size])
			}
		}
	}
	return letters(string(rest))*3 < letters(quote)
}

// find returns a quote with the address at which it was read, or says why it does not count.
func (r *record) find(claimed schema.Evidence) (_ schema.Evidence, fault string) {
	// What looks like a mark may be the page's own, as in xs[0].
	if found, fault := r.findWords(claimed, claimed.Quote); fault == "" || unmarked(claimed.Quote) == claimed.Quote {
		return found, fault
	}
	return r.findWords(claimed, unmarked(claimed.Quote))
}

func (r *record) findWords(claimed schema.Evidence, words string) (_ schema.Evidence, fault string) {
	quote, holds := strings.Trim(normalized(words), "…"), holdsWords
	if quote != normalized(words) {
		holds = holdsWhole // a reply may cut a line inside a word
	}
	if letters(quote) < 2 {
		return claimed, "says too little"
	}
	// The first reading is the one with the least writing before it.
	found := slices.IndexFunc(r.read, func(each passage) bool {
		return (claimed.URL == "" || sameAddress(each.url, claimed.URL)) && holds(each.text, quote)
	})
	switch {
	case found < 0:
		return claimed, strings.TrimSuffix("is not in what the run read at "+clip(claimed.URL, 200), " at ")
	case isOwnTyping(quote, r.written[:r.read[found].writings]):
		return claimed, "is the run's own typing"
	}
	claimed.URL = cmp.Or(claimed.URL, r.read[found].url)
	return claimed, ""
}

// effectFault says why a claim's shows and gone, though true of the page at an address, prove no work, or returns "".
// Unlike a quote, shows may be the run's own words, once it has sent them: a new title on its new page.
func (r *record) effectFault(claimed claim, address string) string {
	shows, gone := normalized(claimed.Shows), normalized(claimed.Gone)
	wasRead := func(text string, counts func(passage) bool) bool {
		return slices.ContainsFunc(r.read, func(each passage) bool { return counts(each) && holdsWhole(each.text, text) })
	}
	// What the page had when the run came to it is no work of any action since.
	arrival := slices.IndexFunc(r.read, func(each passage) bool { return sameAddress(each.url, address) })
	isOld := func(each passage) bool {
		return sameAddress(each.url, address) && each.changes == r.read[arrival].changes && each.changes < r.changes
	}
	switch {
	case claimed.Shows == "" && claimed.Gone == "":
	case r.changes == 0:
		return "the run has changed nothing, so shows and gone prove nothing; quote the page as evidence"
	case claimed.Shows != "" && letters(shows) < 2, claimed.Gone != "" && letters(gone) < 2:
		return "shows or gone says too little"
	case shows != "" && wasRead(shows, isOld):
		return fmt.Sprintf("the page showed %.200q before the run acted on it", claimed.Shows)
	case shows != "" && r.isUnsent && isOwnTyping(shows, r.written):
		return fmt.Sprintf("%.200q is the run's own typing, which nothing has sent", claimed.Shows)
	case gone != "" && !wasRead(gone, func(each passage) bool { return addressOnly(each.url) == addressOnly(address) }):
		return fmt.Sprintf("the run never read %.200q at this address, so its absence proves nothing", claimed.Gone)
	}
	return ""
}
