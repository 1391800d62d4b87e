package pagewire

import (
	"slices"
	"testing"
)

func TestCommandsOnTheWire(t *testing.T) {
	if got, _ := Heading.Encode(None{}); got != `{"command":"heading","args":{}}` {
		t.Errorf("no parameters gave %s", got)
	}
	if got, _ := Focus.Encode(FocusParams{ID: 3, Text: new("")}); got != `{"command":"focus","args":{"id":3,"text":""}}` {
		t.Errorf("an empty text gave %s", got)
	}
	if got, refusal, err := Aim.Decode(`{"result":{"x":1,"y":2,"scrolled":true}}`); got != (Aimed{Point{1, 2}, true}) || refusal != nil || err != nil {
		t.Errorf("a result gave %v, %v, %v", got, refusal, err)
	}
	if _, refusal, err := Aim.Decode(`{"refusal":{"reason":"hidden","message":"No."}}`); refusal == nil || *refusal != (Refusal{"hidden", "No."}) || err != nil {
		t.Errorf("a refusal gave %v, %v", refusal, err)
	}
}

func TestLabelsNumberOnlyTheirMarks(t *testing.T) {
	label := Label("[\x017\x02]Pay [8] [\x0112\x02 fill]")
	if got := label.Numbered(func(id int) int { return id + 100 }); got != "[107]Pay [8] [112 fill]" {
		t.Errorf("numbered: %q", got)
	}
	if got := label.IDs(); !slices.Equal(got, []int{7, 12}) {
		t.Errorf("ids: %v", got)
	}
}
