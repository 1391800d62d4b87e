package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

const defaultMaxChars = 20_000

// Look is page.look.
func Look(c tab.Call, params schema.LookParams) (schema.Look, error) {
	if dialog := c.Tab.State().OpenDialog(); dialog != nil {
		return schema.Look{Place: c.Place(), Dialog: dialog, Outline: "[dialog]" + tab.DescribeDialog(dialog)}, nil
	}
	lines, err := numberedLines(c, pagewire.ContentParams{Format: pagewire.Outline, Links: params.Links, Viewport: params.Viewport}, params.Within)
	if err != nil {
		return schema.Look{}, err
	}
	// Hiding comes first, so that a search cannot probe for a password.
	whole := c.Tab.Storage.Secrets.Hide(strings.Join(lines, "\n"))
	if params.Find != "" {
		whole = strings.Join(matchingLines(strings.Split(whole, "\n"), params.Find), "\n")
	}
	most := defaultMaxChars
	if params.MaxChars != nil {
		most = *params.MaxChars
	}
	look := schema.Look{Place: c.Place()}
	look.Outline, look.Next = paginate(whole, params.Offset, most)
	return look, nil
}

var (
	actionMark  = regexp.MustCompile(`\[\d+[^\]]*\]`)
	headingLine = regexp.MustCompile(`^#{1,6} `)
)

// matchingLines keeps each line that holds the text, with its neighbours, the heading above it and
// its table's first row. An ellipsis stands for what is left out between them.
func matchingLines(lines []string, wanted string) (kept []string) {
	wanted = runes.Fold(wanted)
	keep := make([]bool, len(lines))
	heading, tableStart := -1, -1
	for i, text := range lines {
		if headingLine.MatchString(text) {
			heading = i
		}
		if !strings.HasPrefix(text, "|") {
			tableStart = -1
		} else if tableStart < 0 {
			tableStart = i
		}
		if strings.Contains(runes.Fold(text), wanted) || strings.Contains(runes.Fold(actionMark.ReplaceAllString(text, "")), wanted) {
			for _, near := range []int{heading, tableStart, i - 1, i, i + 1} {
				if near >= 0 && near < len(lines) {
					keep[near] = true
				}
			}
		}
	}
	first := slices.Index(keep, true)
	for i, text := range lines {
		if !keep[i] {
			continue
		}
		if i > first && !keep[i-1] {
			kept = append(kept, "…")
		}
		kept = append(kept, text)
	}
	return kept
}
