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

func TestSpansInShort(t *testing.T) {
	got, _, err := Content.Decode(`{"result":{"lines":[{"spans":["Thé 12",12,"",  "a \"b\" \\ \u00e9",{"text":"x","kind":"code"}]}]}}`)
	want := Label{{Text: "Thé 12"}, {Kind: MarkSpan, ID: 12}, {}, {Text: `a "b" \ é`}, {Text: "x", Kind: CodeSpan}}
	if err != nil || !reflect.DeepEqual(got.Lines, []Line{{Spans: want}}) {
		t.Errorf("got %v, %v", got.Lines, err)
	}
	if _, _, err := Content.Decode(`{"result":{"lines":[{"spans":[true]}]}}`); err == nil {
		t.Error("a span that is none was taken")
	}
}
