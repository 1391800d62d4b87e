package brief

import (
	"testing"

	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

var (
	bar    = pagewire.Span{Text: " | ", Kind: pagewire.BarSpan}
	bullet = pagewire.Span{Text: "- ", Kind: pagewire.BulletSpan}
)

func prose(text string) pagewire.Span { return pagewire.Span{Text: text} }

func lineOf(kind pagewire.LineKind, spans ...pagewire.Span) Line {
	writer := outline.Writer{Number: func(id int) int { return id }, Mask: func(text string) string { return text }}
	return NewLine(pagewire.Line{Kind: kind, Spans: spans}, writer)
}

func TestSignsAreKnownByTheirKind(t *testing.T) {
	link := pagewire.Span{Kind: pagewire.MarkSpan, ID: 3}
	for want, line := range map[string]Line{
		"Ada|36":         lineOf(pagewire.RowLine, prose("Ada"), bar, prose("36")),
		"[3]yes | no|36": lineOf(pagewire.RowLine, link, prose("yes | no"), bar, prose("36")),
		`C:\ |36`:        lineOf(pagewire.RowLine, prose(`C:\`), bar, prose("36")),
		"S | M":          lineOf(pagewire.OptionsLine, prose("S"), bar, prose("M")),
		"  * Oat - Soy":  lineOf("", own("  "), bullet, prose("Oat - Soy")),
		"[3]Oat":         lineOf("", bullet, link, prose("Oat")),
		"(0 - 9)":        lineOf("", own("(0 - 9)")),
	} {
		if got := line.text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheControlsThatARowLostKeepTheirNamesApart(t *testing.T) {
	button := func(id int) pagewire.Span { return pagewire.Span{Kind: pagewire.MarkSpan, ID: id} }
	old := lineOf(pagewire.RowLine, prose("Order 3"), bar, button(3), prose("Edit"), bar, button(4), prose("Delete"), bar, prose("paid"))
	lost, shrank := narrowed(old, lineOf(pagewire.RowLine, prose("Order 3"), bar, bar, bar, prose("paid")))
	if got := gist(lost); !shrank || got != "Edit Delete" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyARowOfOurBarsSaysNothing(t *testing.T) {
	if !lineOf(pagewire.RowLine, bar, bar).saysNothing() {
		t.Error("an empty row is kept")
	}
	if lineOf(pagewire.RowLine, bar, pagewire.Span{Text: "||", Kind: pagewire.CodeSpan}, bar).saysNothing() {
		t.Error("a row that holds an operator is dropped")
	}
}
