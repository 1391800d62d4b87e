package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/agent/internal/report"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// maxPageWords bounds what a failure quotes of its page, in characters.
const maxPageWords = 600

// aimOf returns a call's target as the trace should name it. A number would tell its reader nothing.
func (r *run) aimOf(ctx context.Context, call schema.ToolCall) *schema.Target {
	used, isPageTool := pageTool(call.Name)
	if r.params.Record == "" || !isPageTool || hasTool(r.params.Tools, call.Name) {
		return nil
	}
	var given struct{ Target *schema.Target }
	arguments, _ := used.Parse(call.Arguments) // the call itself reports what is wrong
	_ = json.Unmarshal([]byte(plain.JSON(arguments)), &given)
	return cmp.Or(r.lasting(ctx, given.Target), given.Target)
}

func sectionOf(step schema.Step, aim *schema.Target) report.Section {
	var wanted schema.CheckpointParams
	var rest map[string]any
	_, _ = json.Unmarshal(step.Arguments, &wanted), json.Unmarshal(step.Arguments, &rest)
	wanted.Target = cmp.Or(aim, wanted.Target)
	section := report.Call(step.Tool, wanted, rest["gone"] == true, step.OK)
	section.Note, section.Text = fmt.Sprintf("%s · %d ms", step.URL, step.Ms), step.Result
	if step.Replayed {
		section.Note += " · by the saved script"
	}
	if section.Detail != "" {
		return section
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		text, isText := rest[key].(string)
		switch {
		case key == "target" && report.Target(wanted.Target) != "", rest[key] == "":
		case step.Tool == doneTool && isText && (key == "shows" || key == "gone"):
			lines = append(lines, report.Condition(schema.CheckpointParams{Text: text}, key == "gone"))
		case isText:
			lines = append(lines, key+": "+text)
		default:
			lines = append(lines, key+": "+plain.JSON(rest[key]))
		}
	}
	section.Detail = strings.Join(lines, "\n")
	return section
}

// picture adds a section to the trace, with a frame if anybody wants one. There is none while a dialog
// is open or a secret shows.
func (r *run) picture(ctx context.Context, section report.Section) (err error) {
	if r.hooks.Frame != nil || r.params.Record != "" {
		frame, withheld := schema.PageScreenshot.Call(ctx, r.browsers, schema.ScreenshotParams{Call: r.at(), Format: "jpeg"})
		if withheld == nil && r.params.Record != "" {
			section.Picture = &frame
		}
		if withheld == nil && r.hooks.Frame != nil {
			err = fromHook("frame", r.hooks.Frame(ctx, frame))
		}
	}
	r.trace = append(r.trace, section)
	return err
}

func (r *run) writeTrace(ctx context.Context) error {
	if r.params.Record == "" {
		return nil
	}
	page := report.Page{Title: r.params.Task, Status: r.result.Status, Summary: fmt.Sprintf("%d steps · %s", len(r.result.Steps), DescribeUsage(r.dialogue.usage)), Sections: r.trace}
	page.Facts = []report.Fact{{Name: "Answer", Value: r.result.Answer}, {Name: "Data", Value: string(r.result.Data)}}
	for _, each := range r.result.Evidence {
		page.Facts = append(page.Facts, report.Fact{Name: "Evidence", Value: fmt.Sprintf("“%s” at %s", each.Quote, each.URL)})
	}
	if r.result.Status != schema.Complete {
		page.Failure = r.failure(ctx)
	}
	return page.Write(r.params.Record, r.dialogue.secrets.Hide)
}

// failure explains a run that is not complete.
func (r *run) failure(ctx context.Context) *report.Failure {
	failure := &report.Failure{Heading: "The task was not done", Expected: r.params.Task, Found: r.result.Error, More: []report.Fact{{Name: "At", Value: r.url}}}
	if last := len(r.result.Steps) - 1; last >= 0 && !r.result.Steps[last].OK {
		step := r.result.Steps[last]
		section := r.trace[len(r.trace)-1]
		failure.Step, failure.Heading, failure.Expected, failure.Found = last+1, section.Title, section.Expected(), step.Result
		if step.Tool == doneTool {
			failure.Heading, failure.Expected = "the answer is not borne out", "The pages that the run read bear out its claim:\n"+section.Detail
			if page, err := schema.PageText.Call(ctx, r.browsers, schema.ContentParams{Call: r.at()}); err == nil && !r.isOnForeignFile() {
				words := report.Clip(r.dialogue.secrets.Hide(strings.Join(strings.Fields(page.Content), " ")), maxPageWords)
				failure.More = slices.Insert(failure.More, 0, report.Fact{Name: "The page read", Value: words})
			}
		}
		if step.Result != r.result.Error {
			failure.More = append(failure.More, report.Fact{Name: "Why it ended", Value: r.result.Error})
		}
	}
	// The line is of use only if the model took no step after it.
	if r.replay != nil && !slices.ContainsFunc(r.result.Steps, func(step schema.Step) bool { return !step.Replayed }) {
		failure.Script = report.Excerpt{Name: filepath.Base(r.replay.saved.path), Source: r.replay.saved.source, Line: r.replay.line}
	}
	if r.page != "" && !r.isOnForeignFile() {
		if frame, withheld := schema.PageScreenshot.Call(ctx, r.browsers, schema.ScreenshotParams{Call: r.at(), Format: "jpeg"}); withheld == nil {
			failure.Picture = &frame
		}
	}
	return failure
}

// DescribeUsage puts usage in a few words.
func DescribeUsage(used schema.Usage) string {
	cost := "cost unknown"
	if used.Dollars != nil {
		cost = fmt.Sprintf("$%.4f", *used.Dollars)
	}
	return fmt.Sprintf("%d tokens in, %d out, %s", used.InputTokens, used.OutputTokens, cost)
}
