package pagewire

import (
	"reflect"
	"testing"
)

func TestCommandsOnTheWire(t *testing.T) {
	if got, _ := Heading.Encode(None{}); got != `{"command":"heading","args":{}}` {
		t.Errorf("no parameters gave %s", got)
	}
	if got, _ := Focus.Encode(FocusParams{ID: 3, Text: new("")}); got != `{"command":"focus","args":{"id":3,"text":""}}` {
		t.Errorf("an empty text gave %s", got)
	}
	if got, refusal, err := Aim.Decode(`{"result":{"x":1,"y":2,"scrolled":true}}`); got != (Aimed{Point: Point{1, 2}, Scrolled: true}) || refusal != nil || err != nil {
		t.Errorf("a result gave %v, %v, %v", got, refusal, err)
	}
	if _, refusal, err := Aim.Decode(`{"refusal":{"reason":"hidden","message":[{"text":"No."}]}}`); refusal == nil || refusal.Reason != "hidden" || !reflect.DeepEqual(refusal.Message, Label{{Text: "No."}}) || err != nil {
		t.Errorf("a refusal gave %v, %v", refusal, err)
	}
}
