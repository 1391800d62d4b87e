// Package conformance is the executable contract of an engine. It checks every primitive of the port
// with the page layer on top, on pages that it serves itself on loopback.
//
// A capability that the engine declares must work. One that it does not declare must give the
// not-supported error, and its check is then skipped.
package conformance

import (
	"context"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
)

// checkPatience bounds one check, the engine's start included.
const checkPatience = 45 * time.Second

// Result is how one check ended. Its Status is "pass", "fail" or "skip".
type Result = verdict.Result

// Options adjust a run.
type Options struct {
	// EngineOptions are passed to the engine as it starts.
	EngineOptions map[string]string
	// Only names the checks to run; empty runs them all.
	Only []string
}

type check struct {
	name string
	run  func(*trial)
}

var checks = slices.Concat(pageChecks, inputChecks, promptChecks, storageChecks, captureChecks, systemChecks, emulationChecks)

// Names lists the checks, in the order in which they run.
func Names() (names []string) {
	for _, each := range checks {
		names = append(names, each.name)
	}
	return names
}

// Run grades an engine, and yields each result as it comes.
func Run(ctx context.Context, driver engine.Driver, options Options) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		shared := &bench{driver: driver, settings: options.EngineOptions}
		defer shared.close()
		if ready := verdict.Judge("start", func() { shared.open(ctx) }); !yield(ready) || ready.Status != verdict.Passed {
			return
		}
		for _, each := range checks {
			if len(options.Only) == 0 || slices.Contains(options.Only, each.name) {
				if !yield(verdict.Judge(each.name, func() { shared.try(ctx, each.run) })) || ctx.Err() != nil {
					return
				}
			}
		}
	}
}

// Tester is the part of [*testing.T] that [Test] needs. Naming that type would put package testing
// into the binary.
type Tester[T any] interface {
	Context() context.Context
	Run(name string, test func(T)) bool
	Error(args ...any)
	Skip(args ...any)
}

// Test runs the suite as subtests.
func Test[T Tester[T]](t T, driver engine.Driver, options Options) {
	for result := range Run(t.Context(), driver, options) {
		t.Run(result.Name, func(t T) {
			switch result.Status {
			case verdict.Failed:
				t.Error(result.Detail)
			case verdict.Skipped:
				t.Skip(result.Detail)
			}
		})
	}
}

// bench is what the checks of one run share.
type bench struct {
	driver   engine.Driver
	settings map[string]string
	site     *site
	dir      string
	pool     *browser.Pool
	// port is the running engine, for what no page method reaches.
	port engine.Engine
}

func (b *bench) open(ctx context.Context) {
	b.dir = verdict.Must(os.MkdirTemp("", "webskiff-conformance-"))
	b.site = verdict.Must(serveFixtures())
	b.restart()
	b.try(ctx, func(t *trial) { t.open("about:blank") })
}

// restart ends the engine, and keeps only what it stored.
func (b *bench) restart() {
	if b.pool != nil {
		verdict.Check(b.pool.Close())
	}
	watched := b.driver
	watched.Start = func(ctx context.Context, config engine.Config, emit func(engine.Event)) (port engine.Engine, err error) {
		b.port, err = b.driver.Start(ctx, config, emit)
		return b.port, err
	}
	b.pool = browser.NewPool(browser.Options{Engines: engine.Registry{watched}, Engine: watched.Name, EngineOptions: b.settings, StateDir: b.dir})
}

func (b *bench) try(ctx context.Context, run func(*trial)) {
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	t := &trial{bench: b, ctx: ctx}
	defer t.removeBrowsers()
	run(t)
}

func (b *bench) close() {
	if b.pool != nil {
		_ = b.pool.Close()
	}
	if b.site != nil {
		_ = b.site.server.Close()
	}
	_ = os.RemoveAll(b.dir)
}
