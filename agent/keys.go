package agent

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/internal/lazy"
)

// keyKind is a set of keys, by every spelling that page.key takes for them.
type keyKind struct{ pattern func() *regexp.Regexp }

var (
	// pressing keys can set something off, and sending ones submit a form.
	pressing = keyKind{lazy.Regexp(`(enter|return|space|spacebar|delete|del|backspace)$|^\s$|.\+.`)}
	sending  = keyKind{lazy.Regexp(`(enter|return)$`)}
	// activating keys work the control that has the focus, and editing ones do no more in a field than edit it.
	activating = keyKind{lazy.Regexp(`^(enter|return|space|spacebar|\s)$`)}
	editing    = keyKind{lazy.Regexp(`^(space|spacebar| |delete|del|backspace|(control|ctrl|meta|controlormeta)\+a)$`)}
	// pasting keys would carry a secret, or the user's own clipboard, to any page.
	pasting = keyKind{lazy.Regexp(`^paste$|\+ins(ert)?$|(c[ot]|cmd|meta|mod|super|win).*\+(key)?v$`)}
	// leaving keys end the editing of a field.
	leaving = keyKind{lazy.Regexp(`(enter|return|tab)$`)}
)

// has reads a chord as page.key does, which ignores case and the space around a name.
func (k keyKind) has(chord string) bool {
	names := strings.Split(strings.ToLower(chord), "+")
	for i, name := range names {
		switch {
		case name == "\n":
			names[i] = "enter"
		case name == "\t":
			names[i] = "tab"
		case utf8.RuneCountInString(name) > 1:
			names[i] = strings.TrimSpace(name)
		}
	}
	return k.pattern().MatchString(strings.Join(names, "+"))
}

// characterOf returns what a key types, if it types anything.
func characterOf(chord string) (string, bool) {
	char := strings.NewReplacer("Shift+", "", "Space", " ").Replace(chord)
	return char, utf8.RuneCountInString(char) == 1 && char != "\n" && char != "\r"
}
