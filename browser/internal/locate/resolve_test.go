package locate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/schema"
)

func TestPickTakesOneMatchOrSaysWhyNot(t *testing.T) {
	named := func(name string) Match { return Match{label: pagewire.Label{{Text: name, Kind: pagewire.OwnSpan}}} }
	two := []Match{named("Save draft"), named("Save all")}
	for _, each := range []struct {
		nth           *int
		matches, near []Match
		reason, says  string
	}{
		{nil, two[:1], nil, "", "Save draft"},
		{new(1), two, nil, "", "Save all"},
		{new(2), two, nil, "not_found", "nth counts from 0"},
		{nil, two, nil, "ambiguous", "Save draft; Save all"},
		{nil, slices.Repeat(two, 6), nil, "ambiguous", "Save all; …"},
		{nil, nil, two, "not_found", "The nearest are: Save draft"},
		{nil, nil, nil, "not_found", `Nothing matches name "Save". Look`},
	} {
		found, err := pick(schema.Target{Name: "Save", Nth: each.nth}, each.matches, each.near)
		if said := fmt.Sprint(found.Label(), err); fail.ReasonOf(err) != each.reason || !strings.Contains(said, each.says) {
			t.Errorf("want %q, %q; got %q, %q", each.reason, each.says, fail.ReasonOf(err), said)
		}
	}
}
