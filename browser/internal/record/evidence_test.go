package record

import (
	"slices"
	"testing"
)

func TestOnlyNewPlainWordsAreEvidence(t *testing.T) {
	for diff, want := range map[string]string{
		"+ ## Order placed":                "Order placed",
		"+ Your basket\n+ Thank you":       "Thank you",
		"+ [4]Order placed":                "",
		"- Items left: 3\n+ Items left: 2": "",
	} {
		if got, _ := firstNewWords(diff, " Your basket is empty"); got != want {
			t.Errorf("%q gave %q", diff, got)
		}
	}
	if _, familiar := firstNewWords("+ Your basket was sent", " Your basket is empty"); !slices.Equal(familiar, []string{"your basket"}) {
		t.Errorf("the familiar parts are %q", familiar)
	}
}
