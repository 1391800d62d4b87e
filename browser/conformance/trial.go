package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

// trial is one check under way. Its helpers fail the check on any error.
type trial struct {
	bench *bench
	ctx   context.Context
	// page is the browser that the helpers act on.
	page schema.Call
}

func call[P, R any](t *trial, method schema.Typed[P, R], params P) R {
	result, err := method.Call(t.ctx, t.bench.pool, params)
	verdict.Expect(err == nil, "%s: %v", method.Name, err)
	return result
}

// act calls a method that must not be refused.
func act[P any](t *trial, method schema.Typed[P, schema.Outcome], params P) schema.Outcome {
	outcome := call(t, method, params)
	verdict.Expect(outcome.OK, "%s was refused as %s: %s", method.Name, outcome.Reason, outcome.Message)
	return outcome
}

func (t *trial) tryOpen(params schema.OpenParams) (schema.Opened, error) {
	if strings.HasPrefix(params.URL, "/") {
		params.URL = t.bench.site.url + params.URL
	}
	opened, err := schema.BrowserOpen.Call(t.ctx, t.bench.pool, params)
	if err == nil {
		t.page.Browser = opened.Browser
	}
	return opened, err
}

func (t *trial) open(address string) schema.Opened {
	return verdict.Must(t.tryOpen(schema.OpenParams{URL: address}))
}

func (t *trial) load(address string) schema.Opened {
	return verdict.Must(t.tryOpen(schema.OpenParams{URL: address, Browser: t.page.Browser}))
}

func (t *trial) removeBrowsers() {
	ctx := context.WithoutCancel(t.ctx)
	listing, _ := schema.BrowserList.Call(ctx, t.bench.pool, schema.None{})
	for _, each := range listing.Browsers {
		_, _ = schema.BrowserRemove.Call(ctx, t.bench.pool, schema.BrowserRef{Browser: each.Browser})
	}
}

func (t *trial) at(target schema.Target) schema.TargetParams {
	return schema.TargetParams{Call: t.page, Target: target}
}

func (t *trial) named(name string) schema.TargetParams { return t.at(schema.Target{Name: name}) }

func (t *trial) click(name string) schema.Outcome {
	return act(t, schema.PageClick, schema.ClickParams{TargetParams: t.named(name)})
}

func (t *trial) typeInto(name, text string) schema.Outcome {
	return act(t, schema.PageType, schema.TypeParams{FillParams: schema.FillParams{TargetParams: t.named(name), Text: text}})
}

func (t *trial) text() string {
	return call(t, schema.PageText, schema.ContentParams{Call: t.page}).Content
}

// shows checks what the page says at this moment, since an action returns only once it has settled.
func (t *trial) shows(wanted ...string) {
	text := t.text()
	for _, each := range wanted {
		verdict.Expect(strings.Contains(text, each), "the page should show %q, and shows %q", each, text)
	}
}

func (t *trial) evaluates(script string, wanted any) {
	got := call(t, schema.PageEval, schema.EvalParams{Call: t.page, Script: script}).Value
	verdict.Expect(string(got) == string(verdict.Must(json.Marshal(wanted))), "%s should be %v, and is %s", script, wanted, got)
}

func isKind(err error, kind schema.ErrorKind) bool {
	known, ok := errors.AsType[*schema.Error](err)
	return ok && known.Kind == kind
}

// needs judges the first use of a capability. Without the capability, the check ends here.
func (t *trial) needs(capability engine.Capability, err error) {
	if t.bench.driver.Can(capability) {
		verdict.Expect(err == nil, "%q is declared, but: %v", capability, err)
		return
	}
	isRefusal := isKind(err, schema.Unsupported) || errors.Is(err, engine.ErrUnsupported)
	verdict.Expect(isRefusal, "%q is not declared, so it must give the not-supported error, and gave: %v", capability, err)
	verdict.Skip("%q is not declared", capability)
}

// limitedBy judges a call that an engine with a limit must refuse. With the limit, the check ends here.
func (t *trial) limitedBy(limit engine.Capability, err error) {
	if !t.bench.driver.Can(limit) {
		verdict.Check(err)
		return
	}
	verdict.Expect(isKind(err, schema.Unsupported), "%q is declared, so this must give the not-supported error, and gave: %v", limit, err)
	verdict.Skip("%q is declared", limit)
}

// trust is the fixtures' word for the engine's input.
func (t *trial) trust() string {
	if t.bench.driver.Can(engine.ScriptedInput) {
		return "scripted"
	}
	return "trusted"
}

// view is the engine's name for the present browser.
func (t *trial) view() engine.ViewRef { return engine.ViewRef{View: t.page.Browser} }
