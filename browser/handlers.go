package browser

import (
	"context"

	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/debug"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/record"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/show"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

func (p *Pool) initialize(context.Context, schema.None) (schema.ServerInfo, error) {
	chosen, err := p.tabs.Store.Choose(schema.EngineChoice{})
	info := schema.ServerInfo{Version: p.version, Protocol: schema.Protocol, Engine: chosen.Driver.Name, EngineReason: chosen.Reason, Capabilities: []string{}}
	for _, capability := range chosen.Driver.Capabilities {
		info.Capabilities = append(info.Capabilities, string(capability))
	}
	return info, err
}

func (p *Pool) list(context.Context, schema.None) (schema.BrowserListing, error) {
	listing := schema.BrowserListing{Browsers: p.tabs.Store.ListSaved(func(id string) bool { return p.tabs.Running(id) != nil })}
	for _, open := range p.tabs.All() {
		listing.Browsers = append(listing.Browsers, open.Info())
	}
	return listing, nil
}

func (p *Pool) remove(_ context.Context, ref schema.BrowserRef) (schema.None, error) {
	if found := p.tabs.Running(ref.Browser); found != nil {
		p.tabs.Discard(found, fail.ErrRemoved)
		return schema.None{}, nil
	}
	return schema.None{}, p.tabs.Store.Forget(ref.Browser)
}

func (p *Pool) userTabs(ctx context.Context, asked schema.EngineChoice) (schema.TabListing, error) {
	listing := schema.TabListing{Tabs: []schema.Tab{}}
	home, err := p.tabs.Store.Acquire(schema.OpenParams{Private: true, EngineChoice: asked}, nil)
	if err != nil {
		return listing, err
	}
	defer p.tabs.Store.Release(home)
	tabs, err := p.tabs.UserTabs(ctx, home)
	for _, each := range tabs {
		listing.Tabs = append(listing.Tabs, schema.Tab{Title: each.Title, URL: runes.Shorten(each.URL, weburl.MaxShown)})
	}
	return listing, err
}

// prepareJournal takes its turn, but needs no page, so a saved browser sleeps on.
func (p *Pool) prepareJournal(_ request, params schema.JournalParams) (Job, error) {
	found, err := p.tabs.Find(params.Browser)
	if err != nil {
		return nil, err
	}
	return found.TakeTurn(func(context.Context) (any, error) { return found.Journal.Read(params.Clear), nil }), nil
}

// prepareDialog never waits behind a slow call. While a dialog is open, the running call has been
// interrupted and every queued one is refused at once. With none open, this is refused out of turn.
func (p *Pool) prepareDialog(asked request, params schema.DialogParams) (Job, error) {
	found, err := p.tabs.Find(params.Browser)
	if err != nil {
		return nil, err
	}
	if found.State().Dialog == nil {
		return func(context.Context) (any, error) { return act.NoDialog(found), nil }, nil
	}
	return asked.queueOn(found, params.TimeoutMs, func(c tab.Call, recorder *record.Recorder) (any, error) { return act.AnswerDialog(c, recorder, params) }), nil
}

// prepareNetwork passes on the version, which a HAR file names.
func (p *Pool) prepareNetwork(asked request, params schema.NetworkParams) (Job, error) {
	found, err := p.tabs.Find(params.Browser)
	if err != nil {
		return nil, err
	}
	return asked.queueOn(found, params.TimeoutMs, func(c tab.Call, _ *record.Recorder) (any, error) { return debug.Network(c, params, p.version) }), nil
}

// prepareShow waits for a person out of turn, so that other calls are answered meanwhile.
func (p *Pool) prepareShow(asked request, params schema.ShowParams) (Job, error) {
	found, err := p.tabs.Find(params.Browser)
	if err != nil {
		return nil, err
	}
	start := asked.queueOn(found, params.TimeoutMs, func(c tab.Call, _ *record.Recorder) (any, error) { return show.Start(c, params) })
	return func(ctx context.Context) (any, error) {
		showing, err := start(ctx)
		if err != nil || !params.Wait {
			return showing, err
		}
		return show.Await(ctx, found, showing.(schema.Showing), params.TimeoutMs)
	}, nil
}

func (p *Pool) prepareOpen(asked request, params schema.OpenParams) (Job, error) {
	if err := act.CheckOpen(&params); err != nil {
		return nil, err
	}
	if params.Browser == "" {
		return func(ctx context.Context) (any, error) { return p.openNew(ctx, asked, params) }, nil
	}
	found, err := p.tabs.Find(params.Browser)
	if err != nil {
		return nil, err
	}
	// The saved page need not load first, and may be one that no longer does.
	found.NoteAwake()
	return queueOpen(found, asked, params), nil
}

func queueOpen(t *tab.Tab, asked request, params schema.OpenParams) Job {
	return asked.queueOn(t, params.TimeoutMs, func(c tab.Call, _ *record.Recorder) (any, error) { return act.Open(c, params) })
}

// openNew removes the browser again if it fails, since the caller never learns its id. A lasting
// one stays, blank, and the error names it.
func (p *Pool) openNew(ctx context.Context, asked request, params schema.OpenParams) (any, error) {
	made, err := p.tabs.Make(params)
	if err != nil {
		return nil, err
	}
	params.Width, params.Height = 0, 0
	opened, err := queueOpen(made, asked, params)(ctx)
	if err == nil {
		return opened, nil
	}
	failure := fail.Classify(err)
	if p.tabs.Store.Lasting() && (failure.Kind == schema.Navigation || failure.Kind == schema.Timeout) {
		if _, err := schema.BrowserOpen.Call(ctx, p, schema.OpenParams{Browser: made.ID}); err == nil {
			failure.Browser = made.ID
			return nil, failure
		}
	}
	p.tabs.Discard(made, fail.ErrRemoved)
	return nil, failure
}
