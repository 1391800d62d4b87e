package report

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

func TestFailedLine(t *testing.T) {
	for output, want := range map[string]int{
		"ActionError: no\n    at #act (file:///w/node_modules/webskiff/index.mjs:2:9)\n    at async file:///w/script.mjs:7:1 {\n  reason: 'x'\n}": 7,
		"TypeError: x\n    at pay (file:///w/script.mjs:3:5)\n    at file:///w/script.mjs:9:1\n":                                                  3,
		"Error: caught\n    at file:///w/script.mjs:2:1\nRpcError: fatal\n    at async file:///C:/w/script.mjs:12:3\r\n":                          12,
		"file:///w/script.mjs:4\nawait (;\n       ^\n\nSyntaxError: Unexpected token ';'\n    at compile (node:internal/x:1:1)\n":                 4,
		"see script.mjs:5:1": 0,
	} {
		if got := FailedLine(output); got != want {
			t.Errorf("%q: got line %d, want %d", output, got, want)
		}
	}
}

func TestCheckpointLine(t *testing.T) {
	source := "// paid\nawait page.checkpoint(\n  'paid (all)', {});\nawait page.checkpoint(`twice`);\nawait page.checkpoint(\"twice\");"
	for name, want := range map[string]int{"paid (all)": 2, "paid": 0, "twice": 0} {
		if got := CheckpointLine(source, name); got != want {
			t.Errorf("%s: got line %d, want %d", name, got, want)
		}
	}
}

func TestAPageTellsItsFailureFirstAndKeepsTextAsText(t *testing.T) {
	const hostile = "<b>100%s hunter2"
	wanted := schema.CheckpointParams{Name: hostile, Target: &schema.Target{Role: "button", Name: hostile, Within: &schema.Target{Text: "Basket"}}}
	failed := Call("page.checkpoint", wanted, false, false)
	page := Page{
		Title: hostile, Status: "failed", Output: hostile, Facts: []Fact{{"Answer", hostile}, {"Empty", ""}},
		Failure:  &Failure{Heading: failed.Title, Step: 2, Expected: failed.Expected(), Found: hostile, Script: Excerpt{hostile, "1\n2\n3\n" + hostile + "\n5\n6\n7\n", 4}},
		Sections: []Section{{Title: "Start", Unnumbered: true}, Call("page.fill", schema.CheckpointParams{Text: "typed"}, false, true), failed},
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := page.Write(path, strings.NewReplacer("hunter2", "***").Replace); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	order := `(?s)href="#step-2".*Expected<dd>The page shows button “&lt;b&gt;100%s \*\*\*” in “Basket”.*<pre><span><i>2</i>.*<mark><i>4</i>&lt;b.*<i>6</i>6</span></pre>.*Start.*id="step-1".*fill.*id="step-2".*does not hold`
	if !regexp.MustCompile(order).Match(written) || regexp.MustCompile(`<b>100|hunter2|typed|Empty|%!`).Match(written) {
		t.Errorf("got %s", strings.TrimPrefix(string(written), head))
	}
}
