package read

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/webskiff/webskiff/internal/secret"
)

func checkPaging(t *testing.T, whole string, most int) {
	t.Helper()
	var joined strings.Builder
	for offset := 0; ; {
		part, next := paginate(whole, offset, most)
		if joined.WriteString(part); utf8.RuneCountInString(part) > most || !utf8.ValidString(part) || (next != 0 && next <= offset) {
			t.Fatalf("%q by %d gave %q from %d to %d", whole, most, part, offset, next)
		}
		if offset = next; next == 0 {
			break
		}
	}
	if joined.String() != whole {
		t.Fatalf("%q by %d joins up to %q", whole, most, joined.String())
	}
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word ", "\n", "[12 button]", "[", "]", "é", "😀", "| cell "}
	for range 2000 {
		var whole strings.Builder
		for range random.IntN(60) {
			whole.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkPaging(t, whole.String(), 1+random.IntN(50))
	}
}

func FuzzPaging(f *testing.F) {
	f.Add("# Title\n[1]Link 😀\n\n[[2 fill", uint8(4))
	f.Fuzz(func(t *testing.T, whole string, most uint8) {
		checkPaging(t, strings.ToValidUTF8(whole, ""), int(most)+1)
	})
}

func TestFindKeepsAMatchInItsPlace(t *testing.T) {
	lines := []string{"# Orders", "intro", "more", "| Item | Price |", "| Mug | 4 |", "| Pan | 9 |", "| Red [3]Kettle | 20 |", "| Pot | 7 |", "end"}
	for wanted, want := range map[string][]string{
		"red  KETTLE": {"# Orders", "…", "| Item | Price |", "…", "| Pan | 9 |", "| Red [3]Kettle | 20 |", "| Pot | 7 |"},
		"orders":      {"# Orders", "intro"},
		"teapot":      nil,
	} {
		if got := matchingLines(lines, wanted); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", wanted, got)
		}
	}
}

func TestDiffIsBoundedAndSaysSo(t *testing.T) {
	changes := Changes{edits: append(slices.Repeat([]edit{{text: "old"}}, maxRemovedLines+2), edit{added: true, text: "new hunter22"})}
	var secrets secret.Set
	secrets.AddPasswords("hunter22")
	want := strings.Repeat("- old\n", maxRemovedLines) + "+ new " + secret.Mask + "\n[cut: 0 more lines came and 2 went; page.look has the page]"
	if got := changes.Diff(&secrets); got != want {
		t.Errorf("got %q", got)
	}
	if got := cutLine("Pay [12 button]", 7); got != "Pay …" {
		t.Errorf("a cut inside a mark gave %q", got)
	}
}
