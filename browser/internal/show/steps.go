package show

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// maxSteps is how many are kept for a viewer that comes late.
const maxSteps = 200

// steps is the list of what the agent has done. It is safe for concurrent use.
type steps struct {
	// mu guards the fields below.
	mu               sync.Mutex
	kept             []*entry
	serial, revision int
	// running holds the one step of each tab that has yet to end.
	running map[*tab.Tab]*entry
}

type entry struct {
	step     live.Step
	revision int
	// targets are the names of what the step has found, and password says that one was such a field.
	targets  []string
	password bool
}

func (l *steps) add(step live.Step) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.serial++
	l.revision++
	step.Serial, step.Time = l.serial, time.Now().UnixMilli()
	// A caller that polls would push all else out of the list.
	if last := len(l.kept) - 1; last >= 0 && repeats(l.kept[last].step, step) {
		step.Serial, l.kept = l.kept[last].step.Serial, l.kept[:last]
	}
	added := &entry{step: step, revision: l.revision}
	l.kept = append(l.kept[max(0, len(l.kept)+1-maxSteps):], added)
	return added
}

func repeats(last, next live.Step) bool {
	return last.State == "read" && last.Tab == next.Tab && last.Verb == next.Verb && last.Target == next.Target && last.Detail == next.Detail
}

func (l *steps) start(t *tab.Tab, step live.Step) {
	step.State = "running"
	added := l.add(step)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running == nil {
		l.running = map[*tab.Tab]*entry{}
	}
	l.running[t] = added
}

// change alters a tab's running step. A call that began before the view has none.
func (l *steps) change(t *tab.Tab, alter func(*entry)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if running := l.running[t]; running != nil {
		alter(running)
		l.revision++
		running.revision = l.revision
	}
}

func (l *steps) noteTarget(t *tab.Tab, name string, isPassword bool) {
	l.change(t, func(e *entry) {
		e.targets, e.password = slices.Compact(append(e.targets, name)), e.password || isPassword
		if name != "" {
			e.step.Target = strings.Join(e.targets, ", ")
		}
	})
}

func (l *steps) noteArea(t *tab.Tab, area pagewire.Rect) {
	l.change(t, func(e *entry) { e.step.Area = &area })
}

// finish ends a step. isPlain says that it found its target, and that this is no password field.
func (l *steps) finish(t *tab.Tab, end func(step *live.Step, isPlain bool)) {
	l.change(t, func(e *entry) {
		end(&e.step, len(e.targets) > 0 && !e.password)
		delete(l.running, t)
	})
}

func (l *steps) since(revision int) (changed []live.Step, now int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range l.kept {
		if each.revision > revision {
			changed = append(changed, each.step)
		}
	}
	return changed, l.revision
}
