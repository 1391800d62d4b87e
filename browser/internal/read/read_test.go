package read

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/internal/secret"
)

func checkPaging(t *testing.T, whole string, most int) {
	t.Helper()
	var joined strings.Builder
	for offset := 0; ; {
		part, next := paginate(whole, offset, most, nil)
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

func TestAPageEndsOutsideAMark(t *testing.T) {
	page := reading{lines: linesOf(&secret.Set{}, "a", "Press here @or [there")}
	whole := strings.Join(page.outline(), "\n")
	for most, want := range map[int]string{14: "a\nPress here ", 15: "a\nPress here ", 16: "a\nPress here [3]", 21: "a\nPress here [3]or [t"} {
		if got, _ := paginate(whole, 0, most, page.lines); got != want {
			t.Errorf("%d characters gave %q", most, got)
		}
	}
}

func FuzzPaging(f *testing.F) {
	f.Add("# Title\n[1]Link 😀\n\n[[2 fill", uint8(4))
	f.Fuzz(func(t *testing.T, whole string, most uint8) {
		checkPaging(t, strings.ToValidUTF8(whole, ""), int(most)+1)
	})
}

// linesOf makes lines of texts, in which "# " starts a heading, "|" a row, and "@" stands for a link's mark.
func linesOf(secrets *secret.Set, texts ...string) (lines []line) {
	writer := outline.Writer{Number: func(id int) int { return id }, Mask: secrets.Hide}
	for _, text := range texts {
		data := pagewire.Line{Kind: map[byte]pagewire.LineKind{'#': pagewire.HeadingLine, '|': pagewire.RowLine}[text[0]]}
		for i, part := range strings.Split(text, "@") {
			if i > 0 {
				data.Spans = append(data.Spans, pagewire.Span{Kind: pagewire.MarkSpan, ID: 3})
			}
			data.Spans = append(data.Spans, pagewire.Span{Text: part})
		}
		lines = append(lines, line{data, writer})
	}
	return lines
}

func added(lines []line) (edits Edits) {
	for _, each := range lines {
		edits = append(edits, edit{added: true, line: each})
	}
	return edits
}

func TestFindKeepsAMatchInItsPlace(t *testing.T) {
	var secrets secret.Set
	secrets.AddPasswords("hunter22")
	lines := linesOf(&secrets, "# Orders", "intro", "more", "| Item | Price |", "| Mug | 4 |", "| Pan | 9 |", "| Red @Kettle | 20 |", "| Pot | 7 |", "hunter22")
	for wanted, want := range map[string][]string{
		"red  KETTLE": {"# Orders", "…", "| Item | Price |", "…", "| Pan | 9 |", "| Red [3]Kettle | 20 |", "| Pot | 7 |"},
		"orders":      {"# Orders", "intro"},
		"teapot":      nil,
		"hunter":      nil,
	} {
		if _, got := matchingLines(lines, wanted); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", wanted, got)
		}
	}
}

func TestDiffIsBoundedAndSaysSo(t *testing.T) {
	var secrets secret.Set
	secrets.AddPasswords("hunter22")
	lines := linesOf(&secrets, "old", "new hunter22")
	edits := append(slices.Repeat(Edits{{line: lines[0]}}, ForDiff.removedLines+2), edit{added: true, line: lines[1]})
	want := strings.Repeat("- old\n", ForDiff.removedLines) + "+ new " + secret.Mask + "\n[cut: 0 more lines came and 2 went; page.look has the page]"
	if got := edits.Write(ForDiff, &secrets); got != want {
		t.Errorf("got %q", got)
	}
	if got, isCut := linesOf(&secrets, "Pay @now")[0].shortened(6); got != "Pay …" || !isCut {
		t.Errorf("a cut inside a mark gave %q", got)
	}
}

func TestALongLineThatCameSaysThatItIsCut(t *testing.T) {
	for length, isCut := range map[int]bool{maxAddedLine: false, maxAddedLine + 1: true} {
		got := added(linesOf(&secret.Set{}, strings.Repeat("a", length))).Write(ForDiff, &secret.Set{})
		if strings.HasSuffix(got, "… [cut: page.look has the rest of this line]") != isCut {
			t.Errorf("%d characters gave %q", length, got)
		}
	}
}

func TestASecretIsMaskedAcrossLinesButNotInAMark(t *testing.T) {
	var secrets secret.Set
	secrets.Add("3")
	lines := linesOf(&secrets, "@Pin 3")
	if got := added(lines).Write(ForDiff, &secrets); got != "+ [3]Pin "+secret.Mask {
		t.Errorf("a short secret gave %q", got)
	}
	secrets = secret.Set{}
	secrets.Add("first half\nsecond half")
	page := reading{lines: linesOf(&secrets, "Key: first half", "second half")}
	if got := maskAcross(&secrets, page.lines, strings.Join(page.outline(), "\n")); got != "Key: "+secret.Mask {
		t.Errorf("a secret of two lines gave %q", got)
	}
}

func TestProseHasNoControlOrCell(t *testing.T) {
	edits := added(linesOf(&secret.Set{}, "Order placed", "@Undo", "| Mug | 4 |"))
	if got := edits.Prose().Words(true); !slices.Equal(got, []string{"Order placed"}) {
		t.Errorf("got %q", got)
	}
}
