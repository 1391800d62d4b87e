package read

import (
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Text is page.text.
func Text(c tab.Call, params schema.ContentParams) (schema.Content, error) {
	page, err := readPage(c, pagewire.ContentParams{Format: pagewire.Text}, params.Within)
	text := pageOf(c, page.plain("\n"), params)
	if text.Content == "" {
		text.Message = whyEmpty(page, len(page.lines))
	}
	return text, err
}

// HTML is page.html.
func HTML(c tab.Call, params schema.ContentParams) (schema.Content, error) {
	whole, err := inScope(c, params.Within, func(scope tab.Element) (string, error) { return markup(c, scope) })
	return pageOf(c, whole, params), err
}

func markup(c tab.Call, scope tab.Element) (string, error) {
	got, err := tab.Ask(c.Ctx, scope.Frame, pagewire.HTML, pagewire.HTMLParams{Within: scope.ID})
	c.Tab.Storage.Secrets.AddPasswords(got.Passwords...)
	return got.HTML, err
}

func pageOf(c tab.Call, whole string, params schema.ContentParams) schema.Content {
	part, next := paginate(c.Tab.Storage.Secrets.Hide(whole), params.Offset, params.MaxChars, nil)
	return schema.Content{Place: c.Place(), Content: part, Next: next}
}

// paginate returns up to most characters from offset, and where the rest starts, or 0. It ends on a line where
// it can, and else outside the marks of the lines that the text was written from. The parts, joined, give the whole.
func paginate(whole string, offset, most int, lines []line) (part string, next int) {
	start := runes.Offset(whole, offset)
	end := start + runes.Offset(whole[start:], most)
	if most == 0 || end == len(whole) {
		return whole[start:], 0
	}
	lineStart := strings.LastIndexByte(whole[:end], '\n') + 1
	if lineStart > (start+end)/2 {
		end = lineStart
	} else if i := strings.Count(whole[:end], "\n"); i < len(lines) {
		if before := lineStart + lines[i].writer.OutsideMark(lines[i].data.Spans, end-lineStart); before > start && utf8.RuneStart(whole[before]) {
			end = before
		}
	}
	return whole[start:end], offset + utf8.RuneCountInString(whole[start:end])
}

// Console is page.console.
func Console(c tab.Call, params schema.ConsoleParams) (schema.Console, error) {
	if c.Tab.State().Dialog == nil {
		// What the page logged before this call has arrived once it answers.
		probe := c.Overtime(timeouts.Probe)
		for _, each := range c.Tab.Frames() {
			_, _ = tab.Get(probe.Ctx, each, pagewire.FlushConsole)
		}
	}
	return c.Tab.Console(c.Within(timeouts.ConsoleMaps).Ctx, params.Clear), nil
}

// Describe is page.describe.
func Describe(c tab.Call, params schema.DescribeParams) (schema.Description, error) {
	return tab.Read(c, func(*tab.Frame) (schema.Description, error) {
		if params.Target != nil {
			found, err := locate.Resolve(c, *params.Target, locate.Mode{})
			if err != nil {
				return schema.Description{}, err
			}
			return describe(c, found.Element)
		}
		focus, err := locate.Focused(c)
		if err != nil || focus.Element.ID == 0 {
			return schema.Description{Label: "the page itself"}, err
		}
		return describe(c, focus.Element)
	})
}

func describe(c tab.Call, element tab.Element) (schema.Description, error) {
	described, err := tab.Ask(c.Ctx, element.Frame, pagewire.Description, pagewire.Ref{ID: element.ID})
	described.Facts.Label, described.Facts.Stable = element.Frame.Text(described.Label), locate.Stable(c, element, nil)
	return described.Facts, err
}
