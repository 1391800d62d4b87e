package extract

import (
	"fmt"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// sweep gathers the rows of the present page by scrolling through them, and then scrolls back.
func (g *gatherer) sweep(c tab.Call, page *stitched) error {
	start := g.sheet
	defer func() { _ = g.scrollTo(c.Overtime(timeouts.Probe), start.Down.Offset, start.Across.Offset) }()
	for across := start.Across.Offset; ; {
		isWide := g.lacksColumns() && areIndexed(g.sheet.Rows)
		if isWide && len(page.rows) == 0 {
			across = 0
		}
		if (g.sheet.Undrawn && g.sheet.Down.Offset != 0) || across != g.sheet.Across.Offset {
			if err := g.jump(c, &stitched{}, 0, across); err != nil {
				return err
			}
		}
		if err := g.sweepDown(c, page); err != nil {
			return err
		}
		now := g.sheet.Across
		if !isWide || !g.lacksColumns() || now.Offset >= now.Most-1 || now.Offset < across-1 {
			return nil
		}
		across = min(now.Offset+now.Shown, now.Most)
	}
}

func (g *gatherer) sweepDown(c tab.Call, page *stitched) error {
	page.add(g.sheet.Rows)
	for len(g.sheet.Rows) > 0 && !g.hasReachedLimit(page) {
		sheet := g.sheet
		// With the last row at the top, the next reading meets this one.
		to := min(max(lastInPane(sheet).Top, sheet.Down.Offset+sheet.Down.Shown/4), sheet.Down.Most)
		if sheet.Undrawn && to < sheet.Down.Most {
			if err := g.scrollTo(c, to, sheet.Across.Offset); err != nil {
				return err
			}
			if err := g.awaitRows(c, page, true); err != nil {
				return err
			}
			if page.add(g.sheet.Rows) {
				continue
			}
			to = min(to+sheet.Down.Shown/2, sheet.Down.Most)
		}
		if err := g.jump(c, page, to, sheet.Across.Offset); err != nil {
			return err
		}
		if now := g.sheet.Down; !page.add(g.sheet.Rows) {
			page.hasGap = page.hasGap || (g.sheet.Undrawn && g.sheet.RowCount == 0 && now.Most-lastInPane(g.sheet).Top > now.Shown)
			return nil
		}
	}
	return nil
}

// lastInPane is the row that lies furthest down. One that is pinned below the pane may come after it.
func lastInPane(sheet pagewire.Sheet) (last pagewire.SheetRow) {
	for i, row := range sheet.Rows {
		if i == 0 || row.Top > last.Top {
			last = row
		}
	}
	return last
}

// hasReachedLimit holds once the rows on the screen are past those that are wanted.
func (g *gatherer) hasReachedLimit(page *stitched) bool {
	reached := len(page.rows)
	if page.isIndexed(g.sheet.Rows) {
		reached, _ = page.find(lastInPane(g.sheet).Index)
	}
	return len(g.table.rows)+reached > g.most
}

func (g *gatherer) scrollTo(c tab.Call, down, across float64) error {
	return tab.Do(c.Ctx, g.frame, pagewire.ScrollRows, pagewire.ScrollRowsParams{ID: g.sheet.ID, Down: down, Across: across})
}

// jump scrolls to where there may be nothing new, or rows that must be loaded first. So it is waited for as an action is.
func (g *gatherer) jump(c tab.Call, page *stitched, down, across float64) error {
	if _, err := g.perform(c, act.ByScript(func(c tab.Call) error { return g.scrollTo(c, down, across) })); err != nil {
		return err
	}
	return g.awaitRows(c, page, false)
}

// awaitRows waits out new rows that all say the same, as they may be stand-ins for rows that are being fetched.
func (g *gatherer) awaitRows(c tab.Call, page *stitched, expectsNews bool) error {
	var standIn *pagewire.SheetRow
	err := g.await(c, timeouts.Settle, func() bool {
		fresh := page.news(g.sheet.Rows)
		if standIn = nil; len(fresh) == 0 {
			return !expectsNews
		}
		last := fresh[len(fresh)-1]
		tail := fresh[max(0, len(fresh)-leastStandIns):]
		areAlike := len(tail) == leastStandIns && !slices.ContainsFunc(tail, func(row pagewire.SheetRow) bool { return !sameCells(row, last) })
		if (areAlike || isBlank(last)) && !g.rowsRepeat {
			standIn = &last
		}
		return standIn == nil
	})
	g.rowsRepeat = g.rowsRepeat || standIn != nil
	return err
}

// leastStandIns is how many like rows at the end of a reading are taken for stand-ins.
const leastStandIns = 3

// await reads until the rows have stopped being drawn and, for as long as its patience lasts, until a condition holds.
func (g *gatherer) await(c tab.Call, patience time.Duration, holds func() bool) error {
	for started, before := time.Now(), ""; ; {
		if err := c.NextFrame(); err != nil {
			return err
		}
		if err := g.reread(c); err != nil {
			return err
		}
		now, waited := shapeOf(g.sheet), time.Since(started)
		if (now == before || waited > timeouts.Settle) && (holds == nil || holds() || waited > patience) {
			g.table.addColumns(g.sheet.Columns)
			return nil
		}
		before = now
	}
}

// shapeOf changes while a sheet is being drawn, and not when a figure in it ticks.
func shapeOf(sheet pagewire.Sheet) string {
	cells := 0
	for _, row := range sheet.Rows {
		cells += len(row.Cells)
	}
	return fmt.Sprint(len(sheet.Rows), cells, lastInPane(sheet).Top)
}
