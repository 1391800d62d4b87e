package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// maxRows bounds an extraction. Few more would fit in a tool's result.
const maxRows = 1000

// extraction is one that scrolled or turned pages. The journal has none of that, so a saved run keeps it.
type extraction struct {
	Target *schema.Target `json:"target,omitempty"`
	All    bool           `json:"all,omitempty"`
	Next   *schema.Target `json:"next,omitempty"`
}

// extract gives rows as the outline writes a table, so that they are quoted alike.
func (r *run) extract(ctx context.Context, params schema.ExtractParams) (observation, error) {
	params.MaxRows = maxRows
	asked := extraction{All: params.All}
	if r.replay != nil {
		asked.Target, asked.Next = r.lasting(ctx, params.Target), r.lasting(ctx, params.Next)
	}
	if _, err := r.authorize(ctx, schema.PageExtract.Method, params); err != nil {
		return observation{}, err
	}
	got, err := schema.PageExtract.Call(ctx, r.browsers, params)
	if err != nil {
		return observation{}, err
	}
	lines, words := []string{strings.Join(got.Columns, " | ")}, slices.Clone(got.Columns)
	room := maxToolResult - 1000
	for _, row := range got.Rows {
		var cells []string
		for _, column := range got.Columns {
			cells = append(cells, strings.Join(strings.Fields(row[column]), " "))
		}
		line := strings.Join(cells, " | ")
		if room -= utf8.RuneCountInString(line) + 1; room >= 0 {
			lines, words = append(lines, line), append(words, line)
		}
	}
	status := fmt.Sprintf("%d rows, complete.", len(got.Rows))
	if shown := len(lines) - 1; shown < len(got.Rows) {
		status = fmt.Sprintf("Incomplete: %d of %d rows fit here; filter them on the page.", shown, len(got.Rows))
	} else if !got.Complete {
		status = fmt.Sprintf("%d rows, incomplete.", shown)
	}
	r.url = got.URL
	r.record.noteRead(got.Place, &schema.Words{Passages: []string{strings.Join(words, "\n")}})
	if r.replay != nil && (params.All || params.Next != nil) {
		r.replay.noteExtraction(asked, digest(got.Rows))
		r.notePage(ctx)
	}
	text := strings.TrimSpace(status+" "+got.Message) + "\n" + strings.Join(lines, "\n")
	return observation{text: text, gist: text, ok: true, interrupts: params.Next != nil, isPageData: true}, nil
}

// lasting returns a target that outlasts the page's numbers, where there is one.
func (r *run) lasting(ctx context.Context, target *schema.Target) *schema.Target {
	if target == nil || target.Index == 0 {
		return target
	}
	described, _ := schema.PageDescribe.Call(ctx, r.browsers, schema.DescribeParams{Call: r.at(), Target: target})
	return described.Stable
}

func (p *replay) noteExtraction(asked extraction, rows string) {
	at := slices.IndexFunc(p.extractions, func(each extraction) bool { return plain.JSON(each) == plain.JSON(asked) })
	if at >= 0 {
		p.rows[at] = rows
		return
	}
	p.extractions, p.rows = append(p.extractions, asked), append(p.rows, rows)
}

// extractAgain repeats a saved run's extractions, and returns what they gave, for a model that has to take over.
// One that fails leaves its rows out of the setting, so the saved answer does not stand.
func (r *run) extractAgain(ctx context.Context, saved []extraction) (told string, err error) {
	for _, each := range saved {
		seen, err := r.extract(ctx, schema.ExtractParams{Call: r.at(), Target: each.Target, All: each.All, Next: each.Next})
		if isEnding(err) {
			return "", err
		} else if err == nil {
			told += fmt.Sprintf("\n- extract %s: %s", plain.JSON(each), seen.text)
		}
	}
	return told, nil
}
