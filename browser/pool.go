// Package browser says what a page is and what an action does, once for every engine.
//
// A [Pool] holds browsers. The methods that package schema declares are called on it:
//
//	opened, err := schema.BrowserOpen.Call(ctx, pool, schema.OpenParams{URL: "example.com"})
package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// MaxBrowsers is the most that one pool keeps open. Each costs a process.
const MaxBrowsers = 64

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
	options Options
	*commons
	isGuest, isDistant bool
	// resuming is held while a saved browser is looked up, so that only one tab comes of it.
	resuming sync.Mutex

	// These are guarded by mu.
	tabs   map[string]*tab
	closed bool
}

// commons is what a pool shares with its guests.
type commons struct {
	// choices holds a func() (choice, error) for each engine that was asked for.
	choices sync.Map

	// opening is held while a storage or a host is made or released, which calls the engine.
	opening  sync.Mutex
	profiles map[string]*storage

	// mu is never held across a call to an engine, whose events need it.
	mu    sync.Mutex
	hosts map[hostKey]*host
	// made counts every tab so far, and open those that are left.
	made, open int
}

// NewPool returns an empty pool. No engine starts until a browser needs it.
func NewPool(options Options) *Pool {
	options.Engine = cmp.Or(options.Engine, "auto")
	return &Pool{options: options, commons: &commons{profiles: map[string]*storage{}, hosts: map[hostKey]*host{}}, tabs: map[string]*tab{}}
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
	job, err := prepare(p, decoded)
	if err != nil {
		return nil, classify(err)
	}
	return func(ctx context.Context) (any, error) {
		result, err := job(context.WithValue(ctx, requestKey{}, &request{method: method, params: decoded}))
		if err != nil {
			return nil, classify(err)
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
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	for _, open := range p.openTabs() {
		if open.end(errRemoved); p.isGuest {
			p.discard(open, errRemoved)
		}
	}
	if p.isGuest {
		return nil
	}
	p.opening.Lock()
	defer p.opening.Unlock()
	p.mu.Lock()
	hosts := slices.Collect(maps.Values(p.hosts))
	clear(p.hosts)
	p.mu.Unlock()
	var failures []error
	for _, running := range hosts {
		failures = append(failures, running.engine.Close())
	}
	for name, held := range p.profiles {
		held.profile.release()
		delete(p.profiles, name)
	}
	return errors.Join(failures...)
}

func (p *Pool) warn(trouble error) {
	if trouble != nil && p.options.Warn != nil {
		p.options.Warn(trouble.Error())
	}
}

func (p *Pool) openTabs() []*tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(maps.Values(p.tabs), func(a, b *tab) int { return a.serial - b.serial })
}

func (p *Pool) find(id string) (*tab, error) {
	if found := p.running(id); found != nil {
		return found, nil
	}
	return p.resume(id)
}

func (p *Pool) running(id string) *tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tabs[id]
}

func unknownBrowser(id string) error {
	return schema.Errorf(schema.UnknownBrowser, "there is no browser %.40q; browser.list shows those that there are", id)
}

func (p *Pool) initialize(context.Context, schema.None) (schema.ServerInfo, error) {
	chosen, err := p.choose(schema.EngineChoice{})
	info := schema.ServerInfo{Version: p.options.Version, Protocol: schema.Protocol, Engine: chosen.driver.Name, EngineReason: chosen.reason, Capabilities: []string{}}
	for _, capability := range chosen.driver.Capabilities {
		info.Capabilities = append(info.Capabilities, string(capability))
	}
	return info, err
}

func (p *Pool) list(context.Context, schema.None) (schema.BrowserListing, error) {
	listing := schema.BrowserListing{Browsers: p.listSaved()}
	for _, open := range p.openTabs() {
		listing.Browsers = append(listing.Browsers, open.info())
	}
	return listing, nil
}

func (p *Pool) remove(_ context.Context, ref schema.BrowserRef) (schema.None, error) {
	if found := p.running(ref.Browser); found != nil {
		p.discard(found, errRemoved)
		return schema.None{}, nil
	}
	return schema.None{}, p.forget(ref.Browser)
}
