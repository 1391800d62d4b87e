// Package browser says what a page is and what an action does, once for every engine.
//
// A [Pool] holds browsers. The methods that package schema declares are called on it:
//
//	opened, err := schema.BrowserOpen.Call(ctx, pool, schema.OpenParams{URL: "example.com"})
package browser

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// MaxBrowsers is the most that one pool keeps open. Each costs a process.
const MaxBrowsers = tab.Max

// Options configure a [Pool].
type Options struct {
	// Engines are the drivers to choose from, and Engine is the name of one, or "auto" (the default).
	Engines engine.Registry
	Engine  string
	// EngineOptions are passed to the engine as it starts.
	EngineOptions map[string]string
	// EnginesFor, if set, returns the drivers for a browser that names its own engine or options.
	EnginesFor func(schema.EngineChoice) (engine.Registry, error)
	// Lasting saves every browser in StateDir, from where a later pool resumes it by its id.
	Lasting bool
	// DefaultProfile is for new browsers that name no storage and are not private.
	DefaultProfile string
	// StateDir holds profiles and downloads. It is made when first needed.
	StateDir string
	// Warn is told of trouble that fails no call, such as a damaged file. It may be nil.
	Warn func(message string)
	// Version is what initialize reports.
	Version string
}

// Pool holds browsers, and the engines and storages behind them. It is safe for concurrent use.
type Pool struct {
	tabs               *tab.Set
	version            string
	isGuest, isDistant bool
}

// NewPool returns an empty pool. No engine starts until a browser needs it.
func NewPool(options Options) *Pool {
	return &Pool{version: options.Version, tabs: tab.NewSet(store.New(store.Options{
		Engines: options.Engines, Engine: options.Engine, EngineOptions: options.EngineOptions, EnginesFor: options.EnginesFor,
		Lasting: options.Lasting, DefaultProfile: options.DefaultProfile, StateDir: options.StateDir, Warn: options.Warn,
	}))}
}

// Job is a call that has its place in its browser's queue. It must be run, once. Its error is a
// [*schema.Error].
type Job func(context.Context) (any, error)

// Enqueue validates a call and gives it its place, without waiting. Calls on one browser run in the
// order in which they were enqueued.
func (p *Pool) Enqueue(method *schema.Method, params json.RawMessage) (Job, error) {
	return p.enqueue(method, params, p.isDistant)
}

func (p *Pool) enqueue(method *schema.Method, params json.RawMessage, isDistant bool) (Job, error) {
	prepare := handlers[method]
	if prepare == nil {
		return nil, schema.Errorf(schema.Unsupported, "%s is not a method of a browser pool", method.Name)
	}
	decoded, err := method.Decode(params)
	if err == nil && isDistant {
		err = method.CheckNetworkCall(decoded, IsWebAddress)
	}
	if err != nil {
		return nil, err
	}
	job, err := prepare(p, request{method, decoded})
	if err != nil {
		return nil, fail.Classify(err)
	}
	return func(ctx context.Context) (any, error) {
		result, err := job(ctx)
		if err != nil {
			return nil, fail.Classify(err)
		}
		return result, nil
	}, nil
}

// Call implements [schema.Caller]. It is for code in this process, which a distant guest's limits do not bind.
func (p *Pool) Call(ctx context.Context, method *schema.Method, params json.RawMessage) (json.RawMessage, error) {
	job, err := p.enqueue(method, params, false)
	if err != nil {
		return nil, err
	}
	result, err := job(ctx)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// Close ends every browser and, unless the pool is a guest, every engine.
func (p *Pool) Close() error {
	p.tabs.Close()
	if !p.isGuest {
		return p.tabs.Store.Close()
	}
	for _, each := range p.tabs.All() {
		p.tabs.Discard(each, fail.ErrRemoved)
	}
	return nil
}

// Shows reports whether a person can see any of the pool's browsers.
func (p *Pool) Shows() bool {
	return slices.ContainsFunc(p.tabs.All(), func(each *tab.Tab) bool {
		_, isShown := each.Showing()
		return isShown
	})
}

// Keep saves what a page or a person has changed unseen by any call: the address and the cookies.
// With an empty id it does so for every browser.
func (p *Pool) Keep(ctx context.Context, id string) {
	var keeping sync.WaitGroup
	for _, t := range p.tabs.All() {
		if id == "" || id == t.ID {
			keeping.Go(func() {
				if !t.CatchUp(ctx).Asleep {
					_ = t.Keep()
				}
			})
		}
	}
	keeping.Wait()
}
