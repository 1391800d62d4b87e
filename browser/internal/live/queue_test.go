package live

import (
	"context"
	"reflect"
	"testing"
	"time"
)

func TestOnlyMovementsAreJoined(t *testing.T) {
	hover, drag := func(x float64) Input { return Input{Kind: "move", X: x} }, func(x float64) Input { return Input{Kind: "move", Button: "left", X: x} }
	wheel, key := func(by float64) Input { return Input{Kind: "wheel", DeltaY: by} }, Input{Kind: "key", Text: "a"}
	for name, each := range map[string]struct{ given, want []Input }{
		"hovers":        {[]Input{hover(1), hover(2), key, hover(3)}, []Input{hover(2), key, hover(3)}},
		"wheels add up": {[]Input{wheel(10), wheel(5)}, []Input{wheel(15)}},
		"keys":          {[]Input{key, key}, []Input{key, key}},
		"a drag's path": {[]Input{hover(0), drag(1), drag(2)}, []Input{hover(0), drag(1), drag(2)}},
		"two tabs":      {[]Input{wheel(1), {Kind: "wheel", Tab: "b"}}, []Input{wheel(1), {Kind: "wheel", Tab: "b"}}},
	} {
		q := newQueue()
		for _, input := range each.given {
			q.add(input)
		}
		if !reflect.DeepEqual(q.waiting, each.want) {
			t.Errorf("%s: got %+v", name, q.waiting)
		}
	}
	q := newQueue()
	for x := range 100 {
		q.add(drag(float64(x)))
	}
	if last := q.waiting[len(q.waiting)-1]; len(q.waiting) != maxBehind+1 || last.X != 99 {
		t.Errorf("a drag far behind: %d wait, and the last is %+v", len(q.waiting), last)
	}
}

func TestInputThatIsSentAgainIsAdmittedOnce(t *testing.T) {
	q := newQueue()
	var got []bool
	for _, input := range []Input{{Viewer: "a", Serial: 1}, {Viewer: "a", Serial: 2}, {Viewer: "a", Serial: 2}, {Viewer: "b", Serial: 1}, {Viewer: "a", Serial: 1}} {
		got = append(got, q.admit(input))
	}
	if want := []bool{true, true, false, true, false}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

// stuckScreen never finishes with the text "stuck".
type stuckScreen struct {
	Screen
	heard chan string
}

func (s stuckScreen) Obey(ctx context.Context, input Input) error {
	if s.heard <- input.Text; input.Text == "stuck" {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (s stuckScreen) Notify(string) { s.heard <- "notice" }

func TestACommandPassesAStuckPageAndSaysSo(t *testing.T) {
	q, screen := newQueue(), stuckScreen{heard: make(chan string, 10)}
	for _, input := range []Input{{Kind: "key", Text: "stuck"}, {Kind: "key", Text: "lost"}, {Kind: "travel", Text: "reload"}, {Kind: "key", Text: "after"}} {
		q.add(input)
	}
	go q.run(t.Context(), screen, 20*time.Millisecond)
	got := map[string]int{}
	for i := 1; got["after"] == 0; i++ {
		got[<-screen.heard] = i
	}
	if got["lost"] != 0 || got["notice"] == 0 || got["reload"] < got["stuck"] {
		t.Errorf("the order was %v", got)
	}
}
