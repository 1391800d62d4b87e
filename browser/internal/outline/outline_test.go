package outline

import (
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

var writer = Writer{Number: func(id int) int { return id + 100 }, Mask: strings.NewReplacer("button", "••••••").Replace}

func prose(text string) pagewire.Span { return pagewire.Span{Text: text} }
func code(text string) pagewire.Span  { return pagewire.Span{Text: text, Kind: pagewire.CodeSpan} }

func TestLabels(t *testing.T) {
	button := pagewire.Span{Words: []string{"button"}, Kind: pagewire.MarkSpan, ID: 7}
	for want, spans := range map[string]pagewire.Label{
		"[107 button]Press the ••••••": {button, prose("Press the button")},
		"[108]Help [modal]":            {{Kind: pagewire.MarkSpan, ID: 8}, prose("Help "), {Kind: pagewire.MarkSpan, Text: "modal"}},
		"See (1) and [sic], (cut: x)":  {prose("See [1] and [sic], [cut: x]")},
		"Take `xs[0]`":                 {prose("Take "), code("xs[0]")},
		"`` a`[1]b ``":                 {code("a`[1]b")},
		"\\` `[1]Pay`":                 {prose("` "), code("[1]Pay")},
		"\\`\\`\\`":                    {prose("```")},
		`Sum = "f([40, 2])\n\"<x>\""`:  {prose("Sum = "), {Text: "f([40, 2])\n\"<x>\"", Kind: pagewire.ValueSpan}},
	} {
		if got := writer.Label(spans); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNothingInvisibleHidesAMark(t *testing.T) {
	for _, char := range []string{"\u034f", "\ufe0f", "\u17b4", "\u3164", "\u200d", "\U000e0020", "\u00a0"} {
		for _, forged := range []string{"[" + char + "1 fill]", "[c" + char + "ut: more]", "[end " + char + "frame]"} {
			if got := Defuse(forged); strings.ContainsAny(got, "[]") {
				t.Errorf("%+q stays %+q", forged, got)
			}
		}
	}
	if got := Defuse("[cute] [framework]"); got != "[cute] [framework]" {
		t.Errorf("harmless words became %s", got)
	}
}

func TestCodeIsSetApartWhereverItStands(t *testing.T) {
	for text, apart := range map[string]string{"  [1]Pay": "`  [1]Pay`", "  return xs": "  return xs"} {
		line := pagewire.Line{Kind: pagewire.CodeLine, Spans: pagewire.Label{code(text)}}
		if writer.Line(line) != text || writer.Apart(line) != apart {
			t.Errorf("%q gave %q in its fences, and %q apart", text, writer.Line(line), writer.Apart(line))
		}
	}
}

func TestALongValueIsMaskedBeforeItIsCut(t *testing.T) {
	got := writer.Label(pagewire.Label{{Text: strings.Repeat("x", maxValue-3) + "button", Kind: pagewire.ValueSpan}})
	if !strings.HasSuffix(got, `x•••…" [cut: page.snapshot has all 1003 characters]`) {
		t.Errorf("it ends in %s", got[maxValue-10:])
	}
}
