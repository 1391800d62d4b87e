package read

import (
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/brief"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/schema"
)

// spoken returns the page's own words in a line, with a space wherever ours stood.
func spoken(data pagewire.Line) string {
	var out strings.Builder
	for _, span := range data.Spans {
		if !span.IsWording() {
			span.Text = " "
		}
		out.WriteString(span.Text)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func passageOf(lines []brief.Line) string {
	var texts []string
	for _, each := range lines {
		if text := spoken(each.Line); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func valuesOf(edits []brief.Edit, added bool) (values []string) {
	for _, each := range edits {
		for _, span := range each.Spans {
			if each.Added == added && span.Kind == pagewire.ValueSpan {
				values = append(values, span.Text)
			}
		}
	}
	return values
}

// wordsOf gives as data what some news says.
func wordsOf(all ...brief.News) *schema.Words {
	words := &schema.Words{}
	add := func(lines []brief.Line) {
		if passage := passageOf(lines); passage != "" {
			words.Passages = append(words.Passages, passage)
		}
	}
	for _, news := range all {
		add(news.Page)
		var together []brief.Line
		for i, each := range news.Edits {
			if i > 0 && each.Hunk != news.Edits[i-1].Hunk {
				add(together)
				together = nil
			}
			if each.Added {
				together = append(together, each.Line)
			} else {
				words.Gone = append(words.Gone, spoken(each.Line.Line))
			}
		}
		add(together)
		before := valuesOf(news.Edits, false)
		words.Values = append(words.Values, slices.DeleteFunc(valuesOf(news.Edits, true), func(value string) bool { return slices.Contains(before, value) })...)
	}
	return words
}
