// Package extract reads a table, a grid or a repeated list as rows: all of them, or else it says what is missing.
package extract

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

const defaultMaxRows = 10_000

// gatherer is one extraction.
type gatherer struct {
	params schema.ExtractParams
	most   int
	table  table
	// sheet is the latest reading, of frame.
	sheet pagewire.Sheet
	frame *tab.Frame
	// lacks says why rows are missing.
	lacks string
	// rowsRepeat is set once like rows have turned out to be real.
	rowsRepeat              bool
	hasChangedPage, resumed bool
}

// Run is page.extract. Whatever ends it early, it returns the rows that it has.
func Run(c tab.Call, params schema.ExtractParams) (schema.Extracted, error) {
	g := &gatherer{params: params, most: defaultMaxRows}
	if params.MaxRows > 0 {
		g.most = params.MaxRows
	}
	if _, err := tab.Read(c, func(*tab.Frame) (schema.None, error) { return schema.None{}, g.begin(c) }); err != nil {
		return schema.Extracted{}, err
	}
	first := g.sheet
	switch err := g.gather(c.Allowing(timeouts.Extract)); {
	case errors.Is(c.Interruption(), context.Canceled):
		return schema.Extracted{}, c.Interruption()
	case errors.Is(err, context.DeadlineExceeded):
		g.lacks = "Time ran out; give a longer timeout."
	case err != nil:
		g.lacks = "It stopped early: " + c.Explain(err).Error()
	}
	return g.result(c, first), nil
}

// begin finds the rows that the caller means.
func (g *gatherer) begin(c tab.Call) error {
	var near tab.Element
	if target := g.params.Target; target != nil {
		found, err := resolve(c, *target)
		if near = found.Element; err != nil {
			return err
		}
	}
	if err := g.search(c, near.Frame, pagewire.RowsParams{Near: near.ID}); err != nil || g.sheet.ID != 0 {
		return err
	}
	if near.ID != 0 {
		return fail.Refuse("not_found", "No table, grid or repeated list is in, around or after that target.")
	}
	return fail.Refuse("not_found", "The page shows no table, grid or repeated list. Look at it, or wait for one.")
}

// resolve takes a bare name for any words: a heading's, a cell's or a table's own.
func resolve(c tab.Call, target schema.Target) (locate.Match, error) {
	if target.Name == "" || target.Role != "" {
		return locate.Resolve(c, target, locate.Mode{})
	}
	asText := target
	asText.Name, asText.Text = "", target.Name
	if found, err := locate.ResolveNow(c, asText, locate.Mode{}); fail.ReasonOf(err) != "not_found" {
		return found, err
	}
	return locate.Resolve(c, target, locate.Mode{AsScope: true})
}

// search reads the most substantial sheet that fits: of one frame, or for nil, of any.
func (g *gatherer) search(c tab.Call, only *tab.Frame, wanted pagewire.RowsParams) error {
	from, best := only, pagewire.Sheet{Kind: g.sheet.Kind}
	if wanted.Links = g.params.Links; only == nil {
		from = c.Main()
	}
	err := tab.EachFrame(from, func(in *tab.Frame) ([]string, error) {
		got, err := tab.Ask(c.Ctx, in, pagewire.Rows, wanted)
		if c.Tab.Storage.Secrets.AddPasswords(got.Passwords...); got.ID != 0 && (best.ID == 0 || got.Weight > best.Weight) {
			best, g.frame = got, in
		}
		if only != nil {
			return nil, err
		}
		return got.Frames, err
	})
	g.sheet = best
	return err
}

// reread reads the same rows again, or those that have taken their place.
func (g *gatherer) reread(c tab.Call) error {
	_, err := tab.Read(c, func(*tab.Frame) (schema.None, error) {
		like := pagewire.RowsParams{Like: g.sheet.Kind}
		if same := (pagewire.RowsParams{Like: like.Like, Same: g.sheet.ID}); slices.Contains(c.Tab.Frames(), g.frame) {
			if err := g.search(c, g.frame, same); !errors.Is(err, engine.ErrGone) {
				return schema.None{}, err
			}
		}
		return schema.None{}, g.search(c, nil, like)
	})
	return err
}

func (g *gatherer) gather(c tab.Call) error {
	var next *pager
	if g.params.Next != nil {
		next = &pager{target: *g.params.Next}
	}
	g.table.isList = g.sheet.IsList
	for earlier := [][]pagewire.SheetRow{}; ; {
		rows, err := g.readPage(c)
		fresh := unseen(earlier, rows)
		if g.table.rows = append(g.table.rows, fresh...); err != nil || next == nil || len(g.table.rows) > g.most {
			return err
		}
		if len(fresh) == 0 && len(earlier) > 0 {
			if g.sheet.ID == 0 || slices.EqualFunc(rows, earlier[len(earlier)-1], sameCells) {
				g.lacks = "The next control still takes clicks, but brought no new rows like these, so this may not be the end."
			}
			return nil
		}
		earlier = append(earlier, rows)
		if err := g.turn(c, next); errors.Is(err, errLastPage) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readPage returns the rows of the present page, and notes any that it cannot get.
func (g *gatherer) readPage(c tab.Call) (rows []pagewire.SheetRow, err error) {
	g.table.addColumns(g.sheet.Columns)
	page := stitched{}
	if g.params.All || (g.params.Next != nil && g.sheet.Undrawn) {
		err = g.sweep(c, &page)
	} else if page.rows = g.sheet.Rows; g.sheet.Undrawn || g.lacksColumns() {
		g.lacks = "Only what is drawn was read; all scrolls through the rest."
	}
	switch {
	case g.sheet.Cut:
		g.lacks = "The page is too large to read to its end."
	case page.hasGap:
		g.lacks = "Scrolling did not draw some of the rows."
	}
	return slices.DeleteFunc(slices.Clone(page.rows), isBlank), err
}

func (g *gatherer) lacksColumns() bool {
	return g.sheet.ColumnCount > max(len(g.table.columns), len(g.sheet.Columns)) && g.sheet.Across.Most > 2
}

func (g *gatherer) result(c tab.Call, first pagewire.Sheet) schema.Extracted {
	found, declared := len(g.table.rows), max(first.RowCount, g.sheet.RowCount)
	switch {
	case found > g.most:
		g.table.rows, g.lacks = g.table.rows[:g.most], fmt.Sprintf("These are the first %d rows; raise maxRows for more.", g.most)
	case g.lacks != "":
	case g.params.Next == nil && len(g.sheet.Pager) > 0:
		g.lacks = fmt.Sprintf("There may be more pages; give %s as next.", g.frame.Text(g.sheet.Pager))
	case declared > found:
		g.lacks = fmt.Sprintf("The page says that there are %d rows, and %d were found.", declared, found)
	}
	result := schema.Extracted{Place: c.Place(), Complete: g.lacks == "", Total: declared}
	if result.Resumed = result.Resumed || g.resumed; result.Complete {
		result.Total = found
	}
	notes := []string{g.lacks}
	if first.OtherTables > 0 {
		notes = append(notes, fmt.Sprintf("Other tables on the page: %d. For one of them, give its heading or some of its text as the target.", first.OtherTables))
	}
	if g.hasChangedPage && g.params.Next != nil {
		notes = append(notes, "The browser is on the last page that was read, which has other numbers.")
	}
	result.Message = strings.TrimSpace(strings.Join(notes, " "))

	names, records := g.table.records(c.Tab.Storage.Secrets.Hide)
	if result.Columns = append([]string{}, names...); g.params.CSV {
		result.CSV = asCSV(names, records)
		return result
	}
	result.Rows = make([]map[string]string, len(records))
	for i, record := range records {
		result.Rows[i] = make(map[string]string, len(names))
		for j, name := range names {
			result.Rows[i][name] = record[j]
		}
	}
	return result
}
