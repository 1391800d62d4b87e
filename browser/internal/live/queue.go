package live

import (
	"context"
	"slices"
	"sync"
	"time"
)

// maxBehind is how many inputs may wait before a drag starts to cut corners.
const maxBehind = 8

// queue gives a person's input to the screen in order. It outlasts connections.
type queue struct {
	added chan struct{}

	// mu guards the fields below.
	mu      sync.Mutex
	waiting []Input
	// serials holds the latest of each viewer.
	serials map[string]int
}

func newQueue() *queue { return &queue{added: make(chan struct{}, 1), serials: map[string]int{}} }

// admit reports whether an input is new. A viewer that reconnects sends again what it never heard back of.
func (q *queue) admit(input Input) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	isNew := input.Serial > q.serials[input.Viewer]
	if isNew {
		q.serials[input.Viewer] = input.Serial
	}
	return isNew
}

// add joins a movement to the one before it, if that still waits. Nothing else is ever left out.
func (q *queue) add(input Input) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if last := len(q.waiting) - 1; last >= 0 && continues(q.waiting[last], input, last >= maxBehind) {
		input.DeltaX += q.waiting[last].DeltaX
		input.DeltaY += q.waiting[last].DeltaY
		q.waiting = q.waiting[:last]
	}
	q.waiting = append(q.waiting, input)
	signal(q.added)
}

// continues keeps the path of a drag, which may be a signature, unless the page is far behind.
func continues(last, next Input, isBehind bool) bool {
	if last.Kind != next.Kind || last.Tab != next.Tab || last.Button != next.Button {
		return false
	}
	isDrag := next.Kind == "swipe" || (next.Kind == "move" && next.Button != "")
	return next.Kind == "wheel" || (next.Kind == "move" && !isDrag) || (isDrag && isBehind)
}

func (q *queue) next() (input Input, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return input, false
	}
	input, q.waiting = q.waiting[0], q.waiting[1:]
	return input, true
}

// skipToCommand drops the page's input ahead of a command to the browser, if one waits.
func (q *queue) skipToCommand() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	command := slices.IndexFunc(q.waiting, func(each Input) bool { return !each.IsForPage() })
	q.waiting = q.waiting[max(command, 0):]
	return command >= 0
}

func (q *queue) run(ctx context.Context, screen Screen, patience time.Duration) {
	for ctx.Err() == nil {
		if input, ok := q.next(); ok {
			q.obey(ctx, screen, input, patience)
			continue
		}
		select {
		case <-q.added:
		case <-ctx.Done():
		}
	}
}

// obey waits for a busy page without limit, unless the person wants something else: to reload it, say.
func (q *queue) obey(ctx context.Context, screen Screen, input Input, patience time.Duration) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	done := make(chan error, 1)
	go func() { done <- screen.Obey(ctx, input) }()
	for ticks := time.Tick(patience); ; {
		select {
		case err := <-done:
			if err != nil && ctx.Err() == nil {
				screen.Notify(err.Error())
			}
			return
		case <-ticks:
			if input.IsForPage() && q.skipToCommand() {
				giveUp()
				screen.Notify("The page was not taking input, so your latest did not reach it.")
			}
		}
	}
}
