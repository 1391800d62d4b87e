package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

// maxSplit is the most like fields of an item that get a column each.
const maxSplit = 12

// table is the rows that have been gathered, from however many readings and pages.
type table struct {
	isList  bool
	columns []pagewire.SheetColumn
	rows    []pagewire.SheetRow
}

// addColumns puts each new column after the one that it follows.
func (t *table) addColumns(columns []pagewire.SheetColumn) {
	at := 0
	for _, each := range columns {
		if known := slices.IndexFunc(t.columns, func(column pagewire.SheetColumn) bool { return column.Key == each.Key }); known >= 0 {
			t.columns[known].Name, at = cmp.Or(t.columns[known].Name, each.Name), known+1
		} else {
			t.columns, at = slices.Insert(t.columns, at, each), at+1
		}
	}
	slices.SortStableFunc(t.columns, func(a, b pagewire.SheetColumn) int { return a.Position - b.Position })
}

// records gives the names of the columns, and each row's texts in their order.
func (t *table) records(mask func(string) string) (names []string, records [][]string) {
	byKey := make([]map[string][]pagewire.SheetCell, len(t.rows))
	for i, row := range t.rows {
		byKey[i] = map[string][]pagewire.SheetCell{}
		for _, cell := range row.Cells {
			byKey[i][cell.Key] = append(byKey[i][cell.Key], cell)
		}
	}
	records = make([][]string, len(t.rows))
	add := func(name string, isKept bool, text func(row int) string) {
		texts := make([]string, len(records))
		for i := range texts {
			texts[i] = mask(text(i))
		}
		if !isKept && !slices.ContainsFunc(texts, func(each string) bool { return each != "" }) {
			return
		}
		names = append(names, unique(cmp.Or(mask(name), fmt.Sprint("Column ", len(names)+1)), names))
		for i, each := range texts {
			records[i] = append(records[i], each)
		}
	}
	for _, column := range t.columns {
		parts := partsOf(byKey, column.Key)
		for part := range parts {
			cells := func(row int) []pagewire.SheetCell {
				if all := byKey[row][column.Key]; parts == 1 || len(all) == 0 {
					return all
				}
				return byKey[row][column.Key][part : part+1]
			}
			before := len(names)
			add(column.Name, column.Name != "" && !t.isList, func(row int) string {
				return joined(cells(row), ", ", func(cell pagewire.SheetCell) string { return cell.Text })
			})
			if len(names) > before {
				add(names[before]+" URL", false, func(row int) string {
					return joined(cells(row), " ", func(cell pagewire.SheetCell) string { return cell.Link })
				})
			}
		}
	}
	return names, records
}

// partsOf says how many columns a key makes. Like fields that every item has as many of are each a column
// of their own. Others, such as an item's tags, share one.
func partsOf(rows []map[string][]pagewire.SheetCell, key string) int {
	count := 0
	for _, row := range rows {
		if has := len(row[key]); has > maxSplit || (has > 0 && count > 0 && has != count) {
			return 1
		} else if has > 0 {
			count = has
		}
	}
	return max(count, 1)
}

func joined(cells []pagewire.SheetCell, separator string, part func(pagewire.SheetCell) string) string {
	var texts []string
	for _, each := range cells {
		if text := part(each); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

func unique(name string, taken []string) string {
	free := name
	for n := 2; slices.Contains(taken, free); n++ {
		free = fmt.Sprint(name, " ", n)
	}
	return free
}

func sameCells(a, b pagewire.SheetRow) bool { return slices.Equal(a.Cells, b.Cells) }

func isBlank(row pagewire.SheetRow) bool { return len(row.Cells) == 0 }
