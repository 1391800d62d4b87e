package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/brief"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

const defaultMaxChars = 20_000

// Look is page.look.
func Look(c tab.Call, params schema.LookParams) (schema.Look, error) {
	secrets := c.Tab.Storage.Secrets
	if dialog := c.Tab.State().OpenDialog(); dialog != nil {
		return schema.Look{Place: c.Place(), Dialog: dialog, Outline: "[dialog]" + secrets.Hide(tab.DescribeDialog(dialog))}, nil
	}
	page, err := lookAt(c, params)
	if err != nil {
		return schema.Look{}, err
	}
	lines, texts := page.lines, page.outline()
	if params.Find != "" {
		lines, texts = matchingLines(page.lines, params.Find)
	}
	most := defaultMaxChars
	if params.MaxChars != nil {
		most = *params.MaxChars
	}
	look := schema.Look{Place: page.place(c)}
	look.Outline, look.Next = paginate(maskAcross(secrets, page.lines, strings.Join(texts, "\n")), params.Offset, most, lines)
	if params.ForModel {
		look.Words = wordsOf(brief.News{Page: page.brief()})
	}
	if look.Outline == "" {
		look.Message = whyEmpty(page, len(texts))
	}
	return look, nil
}

func lookAt(c tab.Call, params schema.LookParams) (reading, error) {
	if section, found := foldedSection(c, params); found {
		return section, nil
	}
	isNarrowed := params.Find != "" || params.Within != nil
	return readPage(c, pagewire.ContentParams{
		Format: pagewire.Outline, Links: params.Links, Viewport: params.Viewport, Unfolded: isNarrowed, Placed: params.ForModel, Told: !isNarrowed && !params.Viewport,
	}, params.Within)
}

func whyEmpty(page reading, kept int) string {
	switch {
	case page.blank != "":
		return "The page has nothing to read: " + page.blank + "."
	case len(page.lines) == 0:
		return "That part of the page has nothing to read."
	case kept == 0:
		return fmt.Sprintf("No match: none of the %d lines holds that text.", len(page.lines))
	}
	return "The offset is past the end."
}

// matchingLines keeps each line that holds the text, with its neighbours, the heading above it and
// its table's first row. An ellipsis stands for what is left out between them.
func matchingLines(all []line, wanted string) (kept []line, keptTexts []string) {
	lines := slices.DeleteFunc(slices.Clone(all), func(each line) bool { return each.data.Kind == pagewire.FenceLine })
	wanted = runes.Fold(wanted)
	keep, texts := make([]bool, len(lines)), make([]string, len(lines))
	heading, tableStart := -1, -1
	for i, each := range lines {
		if each.data.Kind == pagewire.HeadingLine {
			heading = i
		}
		if each.data.Kind != pagewire.RowLine {
			tableStart = -1
		} else if tableStart < 0 {
			tableStart = i
		}
		// The search sees masked words only, so that it cannot probe for a password.
		texts[i] = each.writer.Apart(each.data)
		if strings.Contains(runes.Fold(texts[i]), wanted) || strings.Contains(runes.Fold(each.writer.Mask(each.words())), wanted) {
			for _, near := range []int{heading, tableStart, i - 1, i, i + 1} {
				if near >= 0 && near < len(lines) {
					keep[near] = true
				}
			}
		}
	}
	first := slices.Index(keep, true)
	for i, text := range texts {
		if !keep[i] {
			continue
		}
		if i > first && !keep[i-1] {
			kept, keptTexts = append(kept, line{}), append(keptTexts, "…")
		}
		kept, keptTexts = append(kept, lines[i]), append(keptTexts, text)
	}
	return kept, keptTexts
}
