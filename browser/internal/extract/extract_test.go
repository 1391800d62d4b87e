package extract

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

func TestCSVHoldsNoFormula(t *testing.T) {
	got := asCSV([]string{"=name"}, [][]string{{"-5"}, {"+1,234.50"}, {"-2.5e3"}, {"-7%"}, {"-2+3"}, {"+44 20 7946"}, {"@SUM(A1)"}, {"＝1"}, {`a "b"=c`}})
	want := "'=name\n-5\n\"+1,234.50\"\n-2.5e3\n-7%\n'-2+3\n'+44 20 7946\n'@SUM(A1)\n'＝1\n\"a \"\"b\"\"=c\"\n"
	if got != want {
		t.Errorf("got %q", got)
	}
}

func rowOf(text string, top float64) pagewire.SheetRow {
	return pagewire.SheetRow{Cells: []pagewire.SheetCell{{Text: text}}, Top: top, Height: 20}
}

// However a list numbers its rows, and though they repeat and move a little, overlapping readings give each once.
func TestStitchingGivesEachRowOnce(t *testing.T) {
	for name, index := range map[string]func(row, first int) int{
		"no index": func(int, int) int { return 0 }, "true index": func(row, _ int) int { return row + 1 }, "index of the drawn": func(row, first int) int { return row - first + 1 },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var all []pagewire.SheetRow
		for i := range 300 {
			all = append(all, rowOf(fmt.Sprint(i/2), float64(20*i)))
		}
		var page stitched
		for first := 0; first < len(all); first += 3 + random.IntN(9) {
			drawn, shift := slices.Clone(all[first:min(first+12, len(all))]), random.Float64()*8
			for i := range drawn {
				drawn[i].Index, drawn[i].Top = index(first+i, first), drawn[i].Top+shift
			}
			page.add(drawn)
		}
		if !slices.EqualFunc(page.rows, all, sameCells) || page.hasGap {
			t.Errorf("%s: %d rows, with a gap: %v", name, len(page.rows), page.hasGap)
		}
	}
}

func TestReadingsThatDoNotMeetLeaveAGap(t *testing.T) {
	var page stitched
	page.add([]pagewire.SheetRow{rowOf("a", 0)})
	if page.add([]pagewire.SheetRow{rowOf("b", 20)}); page.hasGap {
		t.Error("neighbours leave no gap")
	}
	if page.add([]pagewire.SheetRow{rowOf("d", 60)}); !page.hasGap {
		t.Error("a row is missing")
	}
}
