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
	for name, each := range map[string]struct {
		back readBack
		want retention
	}{
		"the same text":                      {readBack{text: "Ann", fields: holding("Ann")}, kept},
		"a code spread over boxes":           {readBack{text: "12", fields: holding("1", "2")}, kept},
		"a field that has gone":              {readBack{text: "12"}, kept},
		"an editor's own spacing":            {readBack{text: "a\nb", fields: holding("a\n\nb\n"), multiline: true}, kept},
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
