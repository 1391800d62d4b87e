package browser

import (
	"context"
	"time"

	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/capture"
	"github.com/webskiff/webskiff/browser/internal/debug"
	"github.com/webskiff/webskiff/browser/internal/eval"
	"github.com/webskiff/webskiff/browser/internal/extract"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/show"
	"github.com/webskiff/webskiff/browser/internal/sitedata"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// handlers binds each declared method to its code.
var handlers = map[*schema.Method]handler{}

func init() {
	onPool(schema.Initialize, (*Pool).initialize)
	onPool(schema.BrowserList, (*Pool).list)
	onPool(schema.BrowserTabs, (*Pool).userTabs)
	onPool(schema.Browse, (*Pool).browse)
	onPool(schema.BrowserRemove, (*Pool).remove)
	onPrepare(schema.BrowserJournal, (*Pool).prepareJournal)
	onPrepare(schema.BrowserOpen, (*Pool).prepareOpen)
	onPrepare(schema.BrowserShow, (*Pool).prepareShow)
	onPrepare(schema.PageDialog, (*Pool).prepareDialog)

	onPage(schema.BrowserResize, debug.Resize)
	onPage(schema.BrowserHide, show.Stop)
	onPage(schema.PageLook, read.Look)
	onPage(schema.PageSnapshot, read.Snapshot)
	onPage(schema.PageText, read.Text)
	onPage(schema.PageExtract, extract.Run)
	onPage(schema.PageHTML, read.HTML)
	onPage(schema.PageConsole, read.Console)
	onPage(schema.PageDescribe, read.Describe)
	onPage(schema.PageEval, eval.Run)
	onPage(schema.PageScreenshot, capture.Screenshot)
	onPage(schema.PagePDF, capture.PDF)
	onPage(schema.PageCookies, sitedata.Cookies)
	onPage(schema.PageExportState, sitedata.Export)
	onPrepare(schema.PageNetwork, (*Pool).prepareNetwork)
	onPage(schema.PageRoute, debug.Route)
	onPage(schema.PageEmulate, debug.Emulate)
	onPage(schema.PageLayout, debug.Layout)
	onPage(schema.PageDownloads, debug.Downloads)
	onTab(schema.PageWait, act.Wait)
	onPage(schema.PageCheckpoint, act.Checkpoint)
	onTab(schema.PageBack, act.Back)
	onTab(schema.PageForward, act.Forward)
	onTab(schema.PageReload, act.Reload)

	onAction(schema.PageClick, act.Click)
	onAction(schema.PageHover, act.Hover)
	onAction(schema.PageSubmit, act.Submit)
	onAction(schema.PageMouse, act.Mouse)
	onAction(schema.PageType, act.Type)
	onAction(schema.PageFill, act.Fill)
	onAction(schema.PageFillForm, act.FillForm)
	onAction(schema.PageKey, act.Key)
	onAction(schema.PageScroll, act.Scroll)
	onAction(schema.PageDrag, act.Drag)
	onAction(schema.PageUpload, act.Upload)
}

// request is a call as it was made, which is how the journal records it.
type request struct {
	method *schema.Method
	params any
}

func (r request) isForModel() bool {
	if open, isOpen := r.params.(schema.OpenParams); isOpen {
		return open.ForModel
	}
	page, isPage := r.params.(pageParams)
	return isPage && page.Common().ForModel
}

// handler gives a call its place in a queue, without waiting.
type handler func(*Pool, request) (Job, error)

// onPrepare is for a method that takes its place in a queue by itself.
func onPrepare[P, R any](method schema.Typed[P, R], prepare func(*Pool, request, P) (Job, error)) {
	handlers[method.Method] = func(pool *Pool, asked request) (Job, error) { return prepare(pool, asked, asked.params.(P)) }
}

// onPool is for a method that needs no tab's turn.
func onPool[P, R any](method schema.Typed[P, R], run func(*Pool, context.Context, P) (R, error)) {
	onPrepare(method, func(pool *Pool, _ request, params P) (Job, error) {
		return func(ctx context.Context) (any, error) { return run(pool, ctx, params) }, nil
	})
}

type pageParams interface{ Common() schema.Call }

// onPage is for a method that runs in its tab's turn.
func onPage[P pageParams, R any](method schema.Typed[P, R], run func(tab.Call, P) (R, error)) {
	onTab(method, func(c tab.Call, _ *record.Recorder, params P) (R, error) { return run(c, params) })
}

// onAction is for a method that sends input to a target.
func onAction[P pageParams](method schema.Typed[P, schema.Outcome], action func(P) act.Action) {
	onTab(method, func(c tab.Call, recorder *record.Recorder, params P) (schema.Outcome, error) {
		return act.Run(c, recorder, action(params))
	})
}

func onTab[P pageParams, R any](method schema.Typed[P, R], run func(tab.Call, *record.Recorder, P) (R, error)) {
	onPrepare(method, func(pool *Pool, asked request, params P) (Job, error) {
		found, err := pool.tabs.Find(params.Common().Browser)
		if err != nil {
			return nil, err
		}
		return asked.queueOn(found, params.Common().TimeoutMs, func(c tab.Call, recorder *record.Recorder) (any, error) { return run(c, recorder, params) }), nil
	})
}

// queueOn gives a call the next turn on a tab, which is woken first, and records it if it succeeds.
func (r request) queueOn(t *tab.Tab, timeoutMs int, run func(tab.Call, *record.Recorder) (any, error)) Job {
	var recorder *record.Recorder
	return t.Enqueue(tab.Task{
		Timeout: time.Duration(timeoutMs) * time.Millisecond,
		Run: func(c tab.Call) (any, error) {
			recorder, t.Carried.ForModel = record.Start(t, r.method, r.params), r.isForModel()
			awake, err := act.Wake(c)
			if err != nil {
				return nil, err
			}
			result, err := show.Watched(awake, r.method, r.params, func() (any, error) { return run(awake, recorder) })
			if err != nil {
				return nil, err
			}
			return read.AddBrief(awake, r.method, r.params, result), nil
		},
		Succeeded: func(c tab.Call, result any) { recorder.Finish(c, result) },
	})
}
