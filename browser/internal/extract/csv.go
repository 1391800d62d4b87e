package extract

import (
	"encoding/csv"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

var (
	// Some spreadsheets take the full-width signs for the plain ones.
	formula = lazy.Regexp(`^\s*[=+\-@＝＋－＠]`)
	number  = lazy.Regexp(`^[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?$`)
)

// asCSV writes a header and its records. No cell is left for a spreadsheet to run.
func asCSV(names []string, records [][]string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	for _, record := range append([][]string{names}, records...) {
		cells := make([]string, len(record))
		for i, text := range record {
			if cells[i] = text; formula().MatchString(text) && !number().MatchString(text) {
				cells[i] = "'" + text
			}
		}
		_ = writer.Write(cells) // a strings.Builder takes everything
	}
	writer.Flush()
	return out.String()
}
