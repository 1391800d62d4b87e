package act

import (
	"testing"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/internal/secret"
)

func TestReadBackVerdicts(t *testing.T) {
	holding := func(values ...string) pagewire.Typed { return pagewire.Typed{Values: values} }
	was := func(held string, selected bool) *pagewire.Entered {
		return &pagewire.Entered{Surface: pagewire.Plain, Held: held, Selected: selected}
	}
	for name, each := range map[string]struct {
		back readBack
		want retention
	}{
		"the same text":                      {readBack{text: "Ann", fields: holding("Ann")}, kept},
		"a code spread over boxes":           {readBack{text: "12", fields: holding("1", "2")}, kept},
		"a field that has gone":              {readBack{text: "12"}, kept},
		"an editor's own spacing":            {readBack{text: "a\nb", fields: holding("a\n\nb\n"), multiline: true}, kept},
		"an editor's own indentation":        {readBack{text: "a\nb", fields: holding("a\n  b"), multiline: true}, respaced},
		"a lost empty line":                  {readBack{text: "a\n\nb", fields: holding("a\nb"), multiline: true}, respaced},
		"text at the caret":                  {readBack{text: "ab", fields: holding("aabb"), before: was("ab", false)}, kept},
		"text over a selection":              {readBack{text: "x", fields: holding("axd"), before: was("abcd", true)}, kept},
		"added text that replaced the old":   {readBack{text: "x", fields: holding("x"), before: was("abc", false)}, altered},
		"an ignored repeat":                  {readBack{text: "a", fields: holding("a"), before: was("a", false)}, altered},
		"a bracket closed at the caret":      {readBack{text: "f(", fields: holding("x = f()"), before: was("x = ", false)}, reformatted},
		"added digits under a mask":          {readBack{text: "45", fields: holding("1,234,5"), before: was("123", false)}, reformatted},
		"a mask":                             {readBack{text: "5551234", fields: holding("(555) 12-34")}, reformatted},
		"another case":                       {readBack{text: "ab1", fields: holding("AB1")}, reformatted},
		"a password in another case":         {readBack{text: "ab1", fields: pagewire.Typed{Values: []string{"AB1"}, Password: true}}, altered},
		"a lost sign and point":              {readBack{text: "-12.5", fields: holding("125")}, altered},
		"a leading zero":                     {readBack{text: "7", fields: holding("07")}, reformatted},
		"a full field":                       {readBack{text: "abcdef", fields: pagewire.Typed{Values: []string{"abc"}, Limit: new(3)}}, truncated},
		"a full field that lost only spaces": {readBack{text: "a b c", fields: pagewire.Typed{Values: []string{"abc"}, Limit: new(3)}}, reformatted},
		"a cut with no limit":                {readBack{text: "abcdef", fields: holding("abc")}, altered},
		"an emptied field":                   {readBack{text: "tag", fields: holding("")}, emptied},
		"a cleared mask":                     {readBack{fields: holding("__/__")}, reformatted},
		"a field that will not clear":        {readBack{fields: holding("old")}, altered},
	} {
		if got := each.back.judge(); got != each.want {
			t.Errorf("%s: got %d, want %d", name, got, each.want)
		}
	}
}

func TestOnlyEmbellishedTextIsGivenAgain(t *testing.T) {
	for held, want := range map[string]bool{"if a:\n        b()": true, "if a:\n\tb())": true, "b()": false, "": false} {
		if got := isWithin("if a:\n  b()", held); got != want {
			t.Errorf("%q: got %v", held, got)
		}
	}
}

func TestAPasswordIsNeverQuoted(t *testing.T) {
	if got := (readBack{fields: pagewire.Typed{Values: []string{"abc"}, Password: true}}).shown(); got != secret.Mask {
		t.Errorf("got %q", got)
	}
}

func TestWhatAFieldRefuses(t *testing.T) {
	for _, each := range []struct {
		facts        pagewire.Facts
		text, reason string
	}{
		{pagewire.Facts{Entry: pagewire.TextEntry}, "a\tb", ""},
		{pagewire.Facts{Entry: pagewire.TextEntry}, "a\nb", "invalid_value"},
		{pagewire.Facts{Entry: pagewire.TextEntry, Multiline: true}, "a\nb", ""},
		{pagewire.Facts{Entry: pagewire.TextEntry}, "a\bb", "invalid_value"},
		{pagewire.Facts{Entry: pagewire.ValueEntry}, "a\nb", ""},
		{pagewire.Facts{Entry: pagewire.ValueEntry, ReadOnly: true}, "a", "not_editable"},
		{pagewire.Facts{Entry: pagewire.FileEntry}, "a", "not_editable"},
		{pagewire.Facts{Entry: pagewire.NoEntry}, "a", "not_editable"},
	} {
		if got := fail.ReasonOf(refuseEntry(locate.Subject{Facts: each.facts}, each.text)); got != each.reason {
			t.Errorf("%+v gave %q", each, got)
		}
	}
}
