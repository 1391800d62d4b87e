package read

import (
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/netlog"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// explain makes each problem a line that is enough to act on: with the place that threw, or what the server said.
func explain(c tab.Call, in *tab.Frame, problems []pagewire.Problem) (lines []string) {
	if len(problems) == 0 {
		return nil
	}
	maps, hide := c.Within(timeouts.SourceMaps).Ctx, c.Tab.Storage.Secrets.Hide
	for _, problem := range problems {
		line, request := problem.Text, requestOf(c.Tab, problem)
		if place := in.NewTrace(problem.Stack).Place(maps); place != "" {
			line += " at " + place
		}
		if gist := netlog.Gist(problem.Body, request.Masker(hide)); gist != "" {
			line += ": " + gist
		}
		if problem.Request != "" {
			line = netlog.MaskFields(hide(line + causeOf(c.Tab, problem, request)))
			line = c.Tab.Storage.Policy.ExplainRequest(problem.Request, line)
		}
		lines = append(lines, line)
	}
	return lines
}

// requestOf returns the latest entry for a problem's address, or an empty one.
func requestOf(t *tab.Tab, problem pagewire.Problem) netlog.Entry {
	entries, _ := t.Requests.Read(false)
	for _, each := range slices.Backward(entries) {
		if each.URL == problem.Request {
			return each
		}
	}
	return netlog.Entry{}
}

// causeOf returns what the engine knows of a failed request, and a page is not told.
func causeOf(t *tab.Tab, problem pagewire.Problem, request netlog.Entry) string {
	switch {
	case request.Routed:
		return " (by page.route)"
	case request.Error != "" && !strings.Contains(problem.Text, request.Error) && t.Storage.Policy.AllowsRequest(request.URL):
		return " (" + request.Error + ")"
	}
	return ""
}
