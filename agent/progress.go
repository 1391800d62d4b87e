package agent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxIdleActions = 4
	// longestCycle is the most steps that are looked for as one round of a cycle.
	longestCycle = 6
)

// progress notices a run that is going nowhere.
type progress struct {
	idle int
	// steps are what each step did and saw, without the numbers that every load renews.
	steps []string
	// last is the latest step with its numbers, and lastStep without.
	last, lastStep string
}

// numbered matches a target that a model gave by its number.
var numbered = lazy.Regexp(`"(index|target)":\s*"?\[?\d+`)

func (p *progress) note(call schema.ToolCall, seen observation) error {
	if seen.changed {
		p.idle = 0
	} else if seen.isAction {
		p.idle++
	}
	if p.idle >= maxIdleActions {
		return end(schema.Stuck, "%d actions in a row changed nothing", p.idle)
	}
	exact := fmt.Sprintf("%s %s %s", call.Name, call.Arguments, seen.text)
	step := fmt.Sprint(call.Name, numbered().ReplaceAllString(string(call.Arguments), ""), cmp.Or(seen.gist, seen.text))
	// Ticking one look-alike after another differs only in the numbers.
	isNextOfKind := seen.changed && !seen.interrupts && exact != p.last && step == p.lastStep
	p.last, p.lastStep = exact, step
	// A scroll that moved has reached somewhere new, though it reads the same.
	if isNextOfKind || (call.Name == "scroll" && seen.changed) {
		step += fmt.Sprint(len(p.steps))
	}
	p.steps = append(p.steps, step)
	for period := 1; period <= longestCycle; period++ {
		span := max(3*period, maxIdleActions)
		if last := p.steps[max(0, len(p.steps)-span):]; len(last) == span && slices.Equal(last[:span-period], last[period:]) {
			return end(schema.Stuck, "the run is going round in a cycle of %d", period)
		}
	}
	return nil
}
