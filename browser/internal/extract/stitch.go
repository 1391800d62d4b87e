package extract

import (
	"math"
	"slices"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

// stitched is the rows of one page, joined from readings at successive scroll offsets.
type stitched struct {
	rows []pagewire.SheetRow
	// hasGap says that two readings did not meet.
	hasGap bool
}

func areIndexed(rows []pagewire.SheetRow) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row pagewire.SheetRow) bool { return row.Index == 0 })
}

func (s *stitched) find(index int) (at int, found bool) {
	return slices.BinarySearchFunc(s.rows, index, func(row pagewire.SheetRow, wanted int) int { return row.Index - wanted })
}

// isIndexed reports whether the rows' declared places tell them apart. Some grids number only those that they draw.
func (s *stitched) isIndexed(drawn []pagewire.SheetRow) bool {
	if !areIndexed(drawn) || (len(s.rows) > 0 && !areIndexed(s.rows)) {
		return false
	}
	middle := drawn[len(drawn)/2]
	at, found := s.find(middle.Index)
	return !found || sameCells(s.rows[at], middle) || math.Abs(s.rows[at].Top-middle.Top) < middle.Height
}

// news returns the drawn rows that are not yet known.
func (s *stitched) news(drawn []pagewire.SheetRow) []pagewire.SheetRow {
	if len(s.rows) == 0 {
		return drawn
	}
	if s.isIndexed(drawn) {
		return slices.DeleteFunc(slices.Clone(drawn), func(row pagewire.SheetRow) bool {
			at, found := s.find(row.Index)
			return found && len(row.Cells) <= len(s.rows[at].Cells) && !hasNewKey(s.rows[at], row)
		})
	}
	// Rows may be alike, and a list that measures its rows moves them a little, so it takes both words and place.
	last, anchor := s.rows[len(s.rows)-1], -1
	distance := func(i int) float64 { return math.Abs(drawn[i].Top - last.Top) }
	for i, each := range drawn {
		if sameCells(each, last) && (anchor < 0 || distance(i) <= distance(anchor)) {
			anchor = i
		}
	}
	if anchor >= 0 && distance(anchor) < maxDrift*last.Height {
		return drawn[anchor+1:]
	}
	return slices.DeleteFunc(slices.Clone(drawn), func(row pagewire.SheetRow) bool { return row.Top < last.Top+last.Height/2 })
}

// maxDrift is how many rows' heights a row may move between two readings, and still be known by its words.
const maxDrift = 8

func hasNewKey(known, row pagewire.SheetRow) bool {
	return slices.ContainsFunc(row.Cells, func(cell pagewire.SheetCell) bool { return !hasKey(known, cell.Key) })
}

func hasKey(row pagewire.SheetRow, key string) bool {
	return slices.ContainsFunc(row.Cells, func(cell pagewire.SheetCell) bool { return cell.Key == key })
}

// add takes in a reading, and reports whether any of it was new.
func (s *stitched) add(drawn []pagewire.SheetRow) bool {
	fresh := s.news(drawn)
	if !s.isIndexed(drawn) {
		if len(s.rows) > 0 && len(fresh) == len(drawn) && len(fresh) > 0 {
			last := s.rows[len(s.rows)-1]
			s.hasGap = s.hasGap || fresh[0].Top > last.Top+1.9*last.Height
		}
		s.rows = append(s.rows, fresh...)
		return len(fresh) > 0
	}
	for _, row := range fresh {
		at, found := s.find(row.Index)
		if !found {
			s.rows = slices.Insert(s.rows, at, row)
			continue
		}
		// A wide grid draws only the columns that show.
		known := s.rows[at]
		s.rows[at].Cells = slices.Concat(known.Cells, slices.DeleteFunc(slices.Clone(row.Cells), func(cell pagewire.SheetCell) bool { return hasKey(known, cell.Key) }))
	}
	return len(fresh) > 0
}
