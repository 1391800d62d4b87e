package outline

import (
	"slices"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
)

// Masked removes the secrets from spans, so that they can be cut anywhere.
func (w Writer) Masked(spans pagewire.Label) pagewire.Label {
	masked := slices.Clone(spans)
	for i, span := range masked {
		if span.IsPageText() {
			masked[i].Text = w.Mask(span.Text)
		}
	}
	return masked
}

// Size is about how many characters some spans take when they are written.
func Size(spans pagewire.Label) (chars int) {
	for _, span := range spans {
		if chars += utf8.RuneCountInString(span.Says()); span.Kind == pagewire.MarkSpan {
			chars += len("[100 ]")
		}
	}
	return chars
}

// Shorten ends masked spans after about so many characters, and never inside a mark.
func Shorten(spans pagewire.Label, most int) pagewire.Label {
	for i, span := range spans {
		size := Size(spans[i : i+1])
		if size <= most {
			most -= size
			continue
		}
		if span.IsPageText() {
			span.Text = runes.Shorten(span.Text, most)
		} else {
			span = pagewire.Span{Text: "…", Kind: pagewire.OwnSpan}
		}
		return append(spans[:i:i], span)
	}
	return spans
}

// OutsideMark takes a byte's place in what [Writer.Label] writes. If that is in a mark, it returns the mark's start.
func (w Writer) OutsideMark(spans pagewire.Label, at int) int {
	start := 0
	for i, text := range w.parts(spans) {
		if spans[i].Kind == pagewire.MarkSpan && start < at && at < start+len(text) {
			return start
		}
		start += len(text)
	}
	return at
}
