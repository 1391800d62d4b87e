package record

import (
	"slices"
	"testing"
)

func TestOnlyNewPlainWordsAreEvidence(t *testing.T) {
	for _, each := range []struct {
		came, went []string
		want       string
	}{
		{[]string{"Order placed"}, nil, "Order placed"},
		{[]string{"Your basket", "Thank you"}, nil, "Thank you"},
		{[]string{"Signed in as ••••••"}, nil, ""},
		{[]string{"Items left: 2"}, []string{"Items left: 3"}, ""},
	} {
		if got, _ := firstNewWords(each.came, each.went, " Your basket is empty"); got != each.want {
			t.Errorf("%q gave %q", each.came, got)
		}
	}
	if _, familiar := firstNewWords([]string{"Your basket was sent"}, nil, " Your basket is empty"); !slices.Equal(familiar, []string{"your basket"}) {
		t.Errorf("the familiar parts are %q", familiar)
	}
}
