package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

const (
	maxNearest = 5
	// leastLikeness keeps out lines that share only common letters.
	leastLikeness = 0.3
)

// nearest returns the page's lines that are most like what a failed call sought. A refusal names
// only controls of a like name, which leaves out a changed row and a checkpoint's reworded text.
func (o *observer) nearest(ctx context.Context, call asked, outcome schema.Outcome) (lines []string) {
	var sought string
	if outcome.Reason == "checkpoint_failed" {
		sought = call.Text
	} else if outcome.Reason != "not_found" {
		return nil
	}
	for target := call.Target; target != nil; target = target.Within {
		sought += " " + target.Name + " " + target.Text
	}
	if folded(sought) == "" {
		return nil
	}
	look, _ := schema.PageLook.Call(ctx, o.pool, schema.LookParams{Call: schema.Call{Browser: call.Browser, ForModel: true}, MaxChars: new(1)})
	if look.Words == nil {
		return nil
	}
	wanted, likeness := letterPairs(sought), map[string]float64{}
	for line := range strings.SplitSeq(strings.Join(look.Words.Passages, "\n"), "\n") {
		// A paragraph holds most pairs of letters, whatever it says.
		if _, isRepeat := likeness[line]; isRepeat || len(line) > 200+len(sought) {
			continue
		}
		for pair := range letterPairs(line) {
			if wanted[pair] {
				likeness[line]++
			}
		}
		if likeness[line] >= leastLikeness*float64(len(wanted)) {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return lines[:min(len(lines), maxNearest)]
}

func letterPairs(text string) map[[2]rune]bool {
	pairs, last := map[[2]rune]bool{}, ' '
	for _, letter := range folded(text) + " " {
		pairs[[2]rune{last, letter}], last = true, letter
	}
	return pairs
}
