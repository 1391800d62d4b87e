package report_test

import (
	"strings"
	"testing"

	"github.com/webskiff/webskiff/internal/report"
	"github.com/webskiff/webskiff/internal/verdict"
)

func TestPrivateTextIsReplaced(t *testing.T) {
	t.Setenv("HOME", "/Users/ann")
	t.Setenv("USER", "ann")
	t.Setenv("https_proxy", "http://ann:hunter2@proxy.test")
	findings := report.New("1.2.3", []string{"path=/opt/Acme (beta)/chrome", "sandbox=off"})
	findings.Notes = []string{"cannot run /opt/Acme (beta)/chrome with the sandbox off"}
	findings.Check(verdict.Result{Name: "start", Status: verdict.Failed, Detail: "ann cannot read /Users/ann/x by http://ann:hunter2@proxy.test"})

	const hidden = "ms  fail  start\n"
	if text := string(findings.Text()); !strings.HasSuffix(text, hidden) || strings.Contains(text, "cannot") {
		t.Errorf("another browser's messages are in:\n%s", text)
	}
	findings.IsLocal = true
	for _, want := range []string{"webskiff 1.2.3", "options: path, sandbox", "cannot run <path> with the sandbox off", "start: <user> cannot read <home>/x by <https_proxy>"} {
		if text := string(findings.Text()); !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}
