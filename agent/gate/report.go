package gate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/agent/internal/report"
	"github.com/webskiff/webskiff/schema"
)

// maxFound is how much of a page's text stands for what was there.
const maxFound = 600

// page is report.html. crash is why the script did not exit cleanly, if it did not.
func (o *observer) page(result Result, source, crash string) report.Page {
	page := report.Page{
		Title: cmp.Or(o.options.Task, filepath.Base(o.options.Script)), Status: result.Status, Output: result.Output,
		Summary: fmt.Sprintf("%d steps in %.1f s", result.Steps, result.Seconds),
	}
	for _, each := range o.steps {
		page.Sections = append(page.Sections, each.section())
	}
	for _, each := range result.Expectations {
		page.Facts = append(page.Facts, report.Fact{Name: map[bool]string{true: "Holds", false: "Does not hold"}[each.Holds], Value: report.Condition(each.condition(), false)})
	}
	page.Facts = append(page.Facts, report.Fact{Name: "Judge", Value: result.Judgement})
	if result.Status == Failed {
		page.Failure = o.failure(result, source, crash)
	}
	if o.picture != nil && (page.Failure == nil || page.Failure.Picture != o.picture) {
		page.Sections = append(page.Sections, report.Section{Title: "The last page", Note: o.ends[0].url, Unnumbered: true, Picture: o.picture})
	}
	return page
}

func (s step) section() report.Section {
	section := report.Call(s.Method, s.call.CheckpointParams, s.call.Gone, s.OK)
	section.Note, section.Text, section.Picture = strings.TrimPrefix(fmt.Sprintf("%s · %d ms", s.URL, s.Ms), " · "), strings.TrimSpace(s.Message+"\n"+s.Diff), s.picture
	if s.checkpoint != nil && s.checkpoint.Note != "" {
		section.Text = "It proves nothing, as it " + s.checkpoint.Note + "."
	}
	return section
}

func (e Expectation) condition() schema.CheckpointParams {
	return map[string]schema.CheckpointParams{"text": {Text: e.Value}, "url": {URL: e.Value}, "download": {Download: e.Value}}[e.Kind]
}

// failure explains the first thing that went wrong, and lists the rest.
func (o *observer) failure(result Result, source, crash string) *report.Failure {
	failure := &report.Failure{Picture: o.picture, Script: report.Excerpt{Name: filepath.Base(o.options.Script), Source: source}}
	if crash != "" {
		failure.Script.Line = report.FailedLine(result.Output)
	}
	var end view
	if len(o.ends) > 0 {
		end = o.ends[0]
	}
	unmet := slices.IndexFunc(result.Expectations, func(each Expectation) bool { return !each.Holds })
	switch at, isFatal := o.failedStep(crash != ""); {
	case at >= 0:
		failed := o.steps[at]
		section := failed.section()
		failure.Step, failure.Heading, failure.Expected, failure.Found = at+1, section.Title, section.Expected(), failed.Message
		failure.More = []report.Fact{{Name: "Nearest lines", Value: strings.Join(failed.Nearest, "\n")}, {Name: "At", Value: failed.URL}}
		if failed.checkpoint != nil {
			failure.Found, failure.Picture = cmp.Or(failed.found, failed.Message), cmp.Or(failed.picture, o.picture)
			// A script that went on from it has left no stack, or that of another error.
			if !isFatal || failure.Script.Line == 0 {
				failure.Script.Line = report.CheckpointLine(source, failed.checkpoint.Name)
			}
		}
	case crash != "":
		failure.Heading, failure.Expected, failure.Found = "The script did not finish", "The script exits cleanly", strings.TrimSpace(sentence(crash)+"\n"+report.ErrorLine(result.Output))
	case unmet >= 0:
		wanted := result.Expectations[unmet]
		failure.Heading, failure.Expected, failure.Found = "An expectation is not met", report.Condition(wanted.condition(), false), o.found(end, wanted.condition())
		failure.More = []report.Fact{{Name: "Why", Value: sentence(strings.Join(result.Reasons, "\n"))}, {Name: "At", Value: end.url}}
	case slices.ContainsFunc(result.Checkpoints, func(each Checkpoint) bool { return each.Proves }):
		failure.Heading, failure.Expected, failure.Found = "The judge does not confirm it", o.options.Task, cmp.Or(result.Judgement, sentence(result.Reasons[0]))
	default:
		failure.Heading, failure.Expected, failure.Found = "The run proves nothing", "A checkpoint that holds, and that was false on the start page", sentence(result.Reasons[0])
	}
	return failure
}

// failedStep returns the place of the first checkpoint that does not hold, or else of the step that the
// script died of, or -1. Closing its browsers on the way out is no going on.
func (o *observer) failedStep(hasCrashed bool) (at int, isFatal bool) {
	last := len(o.steps) - 1
	for last >= 0 && o.steps[last].OK && o.steps[last].Method == schema.BrowserRemove.Name {
		last--
	}
	if !hasCrashed || last < 0 || o.steps[last].OK {
		last = -1
	}
	if at = slices.IndexFunc(o.steps, func(each step) bool { return each.checkpoint != nil && !each.OK }); at < 0 {
		at = last
	}
	return at, at == last
}

// found says what was there, of the kind that a condition looks for.
func (o *observer) found(page view, wanted schema.CheckpointParams) string {
	switch {
	case wanted.Download != "":
		var names []string
		for _, each := range o.downloads {
			names = append(names, filepath.Base(each.path))
		}
		return "Saved: " + cmp.Or(strings.Join(names, ", "), "no file")
	case page.url == "":
		return ""
	case wanted.URL != "":
		return "The address was " + page.url
	}
	return "The page read: " + cmp.Or(report.Clip(o.secrets.Hide(strings.Join(strings.Fields(page.text), " ")), maxFound), "nothing")
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
