package browser

import (
	"context"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

func (p *Pool) browse(ctx context.Context, params schema.BrowseParams) (schema.Browsed, error) {
	opened, err := schema.BrowserOpen.Call(ctx, p, schema.OpenParams{
		URL: params.URL, Private: true, WaitResources: params.Action == "screenshot",
		EngineChoice: params.EngineChoice, StorageSettings: schema.StorageSettings{AllowedOrigins: params.AllowedOrigins},
	})
	if err != nil {
		if failure := fail.Classify(err); failure.Browser != "" {
			_, _ = p.remove(ctx, schema.BrowserRef{Browser: failure.Browser})
			failure.Browser, err = "", failure
		}
		return schema.Browsed{}, err
	}
	// A popup shares the visit's storage, and goes with it.
	visited := p.tabs.Running(opened.Browser)
	defer func() {
		for _, each := range p.tabs.All() {
			if visited != nil && each.Storage == visited.Storage {
				p.tabs.Discard(each, fail.ErrRemoved)
			}
		}
	}()
	visit := schema.Browsed{OK: true, Title: opened.Title, URL: opened.URL, Status: opened.Status}
	err = p.doOneThing(ctx, schema.Call{Browser: opened.Browser}, params, &visit)
	return visit, err
}

func (p *Pool) doOneThing(ctx context.Context, page schema.Call, params schema.BrowseParams, visit *schema.Browsed) (err error) {
	aimed := schema.TargetParams{Call: page, Target: schema.Target{Selector: params.Selector}}
	var part *schema.Target
	if params.Selector != "" {
		part = &aimed.Target
	}
	read := func(method schema.Typed[schema.ContentParams, schema.Content], within *schema.Target) error {
		got, err := method.Call(ctx, p, schema.ContentParams{Call: page, Within: within})
		visit.Content = got.Content
		return err
	}
	var outcome schema.Outcome
	switch params.Action {
	case "", "text":
		return read(schema.PageText, part)
	case "html":
		return read(schema.PageHTML, part)
	case "screenshot":
		file, err := schema.PageScreenshot.Call(ctx, p, schema.ScreenshotParams{Call: page, Target: part})
		visit.Screenshot = &file
		return err
	case "evaluate":
		got, err := schema.PageEval.Call(ctx, p, schema.EvalParams{Call: page, Script: params.Script})
		visit.Value = got.Value
		return err
	case "click":
		outcome, err = schema.PageClick.Call(ctx, p, schema.ClickParams{TargetParams: aimed})
	case "type":
		outcome, err = schema.PageType.Call(ctx, p, schema.TypeParams{FillParams: schema.FillParams{TargetParams: aimed, Text: params.Text}})
	case "scroll":
		scroll := schema.ScrollParams{Call: page, Target: part}
		if part == nil {
			scroll.DeltaY = tab.DefaultHeight
		}
		outcome, err = schema.PageScroll.Call(ctx, p, scroll)
	}
	visit.OK, visit.Title, visit.URL, visit.Outcome = outcome.OK, outcome.Title, outcome.URL, &outcome
	if err != nil || !outcome.OK || outcome.Dialog != nil || outcome.Closed {
		return err
	}
	return read(schema.PageText, nil)
}
