package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/brief"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

func wantsBrief(c tab.Call) bool { return c.Tab.Carried.ForModel || c.Tab.IsBrief() }

// firstReading asks for a page that has just loaded. The agent holds its claims against all of a page's words.
func firstReading(c tab.Call) pagewire.ContentParams {
	return pagewire.ContentParams{Format: pagewire.Outline, Told: true, Skim: c.Tab.IsBrief() && !c.Tab.Carried.ForModel}
}

// KeepForBrief keeps an outcome's lines as data, until [AddBrief] has the finished result.
func KeepForBrief(c tab.Call, caused, meanwhile Edits) {
	if wantsBrief(c) || c.Tab.Audience() != nil {
		c.Tab.Carried.Reply = brief.Reply{Caused: caused.news(), Meanwhile: meanwhile.news()}
	}
}

// KeptWords returns the page's words in the lines that the present call has caused.
func KeptWords(c tab.Call) *schema.Words { return wordsOf(c.Tab.Carried.Reply.Caused) }

// news sets the newest document's lines apart from what changed in it later.
func (e Edits) news() (news brief.News) {
	document := 0
	for _, each := range e {
		if each.document > document {
			document, news = each.document, brief.News{}
		}
		if line := each.line.brief(); each.document > 0 {
			news.Page = append(news.Page, line)
		} else {
			news.Edits = append(news.Edits, brief.Edit{Line: line, Added: each.added, Hunk: each.hunk})
		}
	}
	return news
}

func (l line) brief() brief.Line { return brief.NewLine(l.data, l.writer) }

func (r reading) brief() []brief.Line {
	lines := make([]brief.Line, len(r.lines))
	for i, each := range r.lines {
		lines[i] = each.brief()
	}
	return lines
}

// AddBrief gives an outcome its text for a model, if the browser or the call is for one. Other results pass.
func AddBrief(c tab.Call, method *schema.Method, params, result any) any {
	reply := c.Tab.Carried.Reply
	if c.Tab.Carried.Reply = (brief.Reply{}); !wantsBrief(c) {
		return result
	}
	switch got := result.(type) {
	case schema.Outcome:
		reply.Outcome, reply.Typed = got, method.Is(schema.TypesText)
		// A wait that is over has done what was asked.
		reply.Changed = reply.Changed || method.Is(schema.ReadOnly)
		got.Brief, got.Words = writeBrief(c, reply, got.Resumed || (got.Status != 0 && reply.Caused.Page == nil))
		return got
	case schema.Opened:
		reply = brief.OfOpened(got, params.(schema.OpenParams).Browser == "")
		got.Brief, got.Words = writeBrief(c, reply, got.Download == nil)
		return got
	}
	return result
}

func writeBrief(c tab.Call, reply brief.Reply, needsLook bool) (text string, words *schema.Words) {
	reader, secrets := &c.Tab.Carried.Reader, c.Tab.Storage.Secrets
	mayReveal := reply.Caused.Page == nil && reader.HasUnseen() && reply.Changed && (reply.Caused.Edits == nil || reader.HasMoved(reply.URL))
	if now := c.Tab.State(); (needsLook || mayReveal) && now.Dialog == nil && !reply.Closed && (!reply.Pending || c.Answers()) {
		params := pagewire.ContentParams{Format: pagewire.Outline}
		if needsLook {
			params = firstReading(c)
		}
		page, err := readFrame(c.Overtime(max(timeouts.Report, c.Limit(0)-c.Elapsed())), now.Main, params)
		switch {
		case !needsLook:
			reply.Caused.Edits = append(reply.Caused.Edits, reader.Revealed(page.brief(), reply)...)
		case err != nil:
			reply.Message += " The page could not be read yet; look at it."
		default:
			c.Tab.Carried.Told, reply.Caused = now.Main, brief.News{Page: page.brief()}
			if len(page.lines) == 0 {
				reply.Message += " " + whyEmpty(page, 0)
			}
		}
	}
	reply.Outcome = secrets.HideIn(reply.Outcome).(schema.Outcome)
	var lines []line
	for _, news := range []brief.News{reply.Caused, reply.Meanwhile} {
		for _, each := range news.Page {
			lines = append(lines, line{data: each.Line})
		}
		for _, each := range news.Edits {
			lines = append(lines, line{data: each.Line.Line})
		}
	}
	// What came earlier on a page that has been left must not pass for the words of this one.
	if c.Tab.Carried.ForModel && reply.Caused.Page != nil {
		words = wordsOf(reply.Caused)
	} else if c.Tab.Carried.ForModel {
		words = wordsOf(reply.Caused, reply.Meanwhile)
	}
	return maskAcross(secrets, lines, reader.Write(reply)), words
}

// foldedSection reads the section that a brief reply's cut has named, if that is what a look is within.
func foldedSection(c tab.Call, params schema.LookParams) (page reading, found bool) {
	if !wantsBrief(c) || params.Within == nil || params.Viewport {
		return page, false
	}
	name := cmp.Or(params.Within.Text, params.Within.Name)
	if within := *params.Within; strings.TrimSpace(name) == "" || (within != schema.Target{Text: name} && within != schema.Target{Name: name}) {
		return page, false
	}
	page, err := readPage(c, pagewire.ContentParams{Format: pagewire.Outline, Links: params.Links, Unfolded: true}, nil)
	whole, places := slices.Clone(page.lines), brief.Section(page.brief(), name)
	page.lines = nil
	for _, i := range places {
		page.lines = append(page.lines, whole[i])
	}
	// A heading with nothing under it may be the title of a card, or a control's name.
	return page, err == nil && (len(places) > 1 || (len(places) == 1 && page.lines[0].data.Kind != pagewire.HeadingLine))
}
