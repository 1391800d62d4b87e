package extract

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

var errLastPage = errors.New("this is the last page")

// pager is the control that leads to each further page.
type pager struct {
	target schema.Target
	// name is what it was called on the first page, without any figures.
	name  string
	turns int
	// first is the number of the page that it led to, where it is one of a row of numbers.
	first int
}

// find returns a target for the control on this page.
func (p *pager) find(c tab.Call, in *tab.Frame, pages []pagewire.PageLink) (schema.Target, error) {
	if p.first > 0 {
		at := slices.IndexFunc(pages, func(each pagewire.PageLink) bool { return each.Number == p.first+p.turns })
		if at < 0 {
			return p.target, errLastPage
		}
		return schema.Target{Index: in.Index(pages[at].ID)}, nil
	}
	found, err := locate.ResolveNow(c, p.target, locate.Mode{ShownOnly: true})
	if fail.ReasonOf(err) == "not_found" && p.turns > 0 {
		return p.target, errLastPage
	} else if err != nil {
		return p.target, err
	}
	described, err := tab.Ask(c.Ctx, found.Element.Frame, pagewire.Description, pagewire.Ref{ID: found.Element.ID})
	if err != nil {
		return p.target, err
	}
	given, name := p.target, strings.Join(strings.FieldsFunc(described.Facts.Name, unicode.IsDigit), "")
	if p.turns == 0 {
		// A number does not outlast its page.
		if stable := locate.Stable(c, found.Element, nil); stable != nil && given.Index != 0 {
			p.target = *stable
		}
		p.name = name
		p.first, _ = strconv.Atoi(described.Facts.Name)
	}
	// On the last page, "Next" could come to mean a row that is called "Next steps".
	if name != p.name {
		return given, errLastPage
	}
	return given, nil
}

// turn goes to the next page, and reads it.
func (g *gatherer) turn(c tab.Call, next *pager) error {
	if err := g.await(c, 0, nil); err != nil {
		return err
	}
	target, err := next.find(c, g.frame, g.sheet.Pages)
	if err != nil {
		return err
	}
	before := g.sheet.Rows
	outcome, err := g.perform(c, act.Click(schema.ClickParams{TargetParams: schema.TargetParams{Target: target}}))
	if next.turns++; fail.ReasonOf(err) == "disabled" || (err == nil && !outcome.Changed) {
		return errLastPage
	} else if err != nil {
		return err
	}
	if outcome.Status >= 400 {
		return fail.Refuse("not_found", "The next page has the status %d.", outcome.Status)
	}
	return g.await(c, timeouts.Settle, func() bool { return len(g.sheet.Rows) > 0 && !slices.EqualFunc(before, g.sheet.Rows, sameCells) })
}

// perform runs an action to its end. A refusal is an error.
func (g *gatherer) perform(c tab.Call, action act.Action) (schema.Outcome, error) {
	if err := c.Ctx.Err(); err != nil {
		return schema.Outcome{}, err
	}
	outcome, err := act.Run(c.Step(timeouts.Call), nil, action)
	if err == nil && outcome.Pending {
		var late schema.Outcome
		late, err = act.Wait(c.Step(timeouts.Call), nil, schema.WaitParams{})
		outcome.Changed = outcome.Changed || late.Changed || late.Pending
	}
	g.hasChangedPage, g.resumed = g.hasChangedPage || outcome.Diff != "", g.resumed || outcome.Resumed
	if err == nil && !outcome.OK {
		err = fail.Refuse(outcome.Reason, "%s", outcome.Message)
	}
	return outcome, err
}

// unseen returns what a page adds: none of a page that came before, and of one that has grown, the rest.
func unseen(earlier [][]pagewire.SheetRow, page []pagewire.SheetRow) []pagewire.SheetRow {
	if slices.ContainsFunc(earlier, func(each []pagewire.SheetRow) bool { return slices.EqualFunc(each, page, sameCells) }) {
		return nil
	}
	if len(earlier) > 0 {
		if last := earlier[len(earlier)-1]; len(last) < len(page) && slices.EqualFunc(last, page[:len(last)], sameCells) {
			return page[len(last):]
		}
	}
	return page
}
