package turns

import (
	"context"
	"slices"
	"sync"
	"testing"
)

func TestTurnsRunInTheOrderTaken(t *testing.T) {
	var queue Queue
	var taken []Turn
	for range 50 {
		taken = append(taken, queue.Take())
	}
	var order []int
	var running sync.WaitGroup
	for i, turn := range slices.Backward(taken) {
		running.Go(func() { turn.Run(t.Context(), func() { order = append(order, i) }) })
	}
	if running.Wait(); len(order) != len(taken) || !slices.IsSorted(order) {
		t.Errorf("ran in the order %v", order)
	}
}

func TestACancelledTurnLetsNobodyOvertake(t *testing.T) {
	var queue Queue
	first, second, third, fourth := queue.Take(), queue.Take(), queue.Take(), queue.Take()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, turn := range []Turn{second, third} {
		if turn.Run(ended, func() {}) {
			t.Error("a turn ran before the first")
		}
	}
	if !first.Run(t.Context(), func() {}) || !fourth.Run(t.Context(), func() {}) {
		t.Error("the queue did not go on")
	}
}
