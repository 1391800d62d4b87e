package store

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/script"
)

// hostKey holds what an engine fixes as it starts. Storages that differ in it get engines of their own.
type hostKey struct {
	engine string
	locale string
	dark   bool
	// A process resumes TLS sessions across its storages, and checks no certificate when it does.
	trustsAll bool
}

// Host is a running engine.
type Host struct {
	Driver engine.Driver
	Engine engine.Engine
	// Scripts are those that it was started with.
	Scripts script.Set
	views   sync.Map // a Listener by view id
	exited  atomic.Bool
	// losses counts, by storage id, how often the engine has lost that storage alone.
	losses sync.Map
	warn   func(error)
}

// Listener takes a view's events, on the engine's goroutine.
type Listener func(from *Host, event engine.Event)

// Listen sends a view's events to a listener.
func (h *Host) Listen(view string, listener Listener) { h.views.Store(view, listener) }

// CloseView closes a view, and forgets its listener.
func (h *Host) CloseView(view string) {
	Cleanup(h.Engine.CloseView, engine.ViewRef{View: view})
	h.views.Delete(view)
}

// Losses counts how often the engine has lost a storage, and with it that storage's views.
func (h *Host) Losses(s *Storage) int { return h.lossesOf(s.ID()) }

func (h *Host) lossesOf(storage string) int {
	stored, _ := h.losses.Load(storage)
	count, _ := stored.(int)
	return count
}

// Need returns the error for a capability that the engine lacks, or nil.
func (h *Host) Need(capability engine.Capability) error { return need(h.Driver, capability) }

// slot is the place of one engine. Whoever starts or ends it takes the host out, which may be nil,
// and puts it back, so that a slow start holds up only those who wait for that engine.
type slot chan *Host

func (st *Store) slotFor(key hostKey) slot {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.hosts[key] == nil {
		st.hosts[key] = make(slot, 1)
		st.hosts[key] <- nil
	}
	return st.hosts[key]
}

// hostFor returns the running engine for a key, starting it if need be.
func (st *Store) hostFor(ctx context.Context, chosen Choice, key hostKey) (running *Host, err error) {
	place := st.slotFor(key)
	select {
	case running = <-place:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { place <- running }()
	switch {
	case st.closed.Load():
		return running, fail.ErrRemoved
	case running == nil:
	case running.exited.Load():
		_ = running.Engine.Close()
	default:
		return running, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeouts.Start+chosen.Driver.Patience)
	defer cancel()
	started := &Host{Driver: chosen.Driver, Scripts: script.NewSet(), warn: st.Warn}
	config := engine.Config{Locale: key.locale, Dark: key.dark, Options: chosen.Asked.EngineOptions}
	config.IsolatedScript, config.PageScript = started.Scripts.ForFrames()
	if started.Engine, err = chosen.Driver.Start(ctx, config, started.route); err != nil {
		return nil, fmt.Errorf("%s: %w", chosen.Driver.Name, err)
	}
	return started, nil
}

var tracesEvents = os.Getenv("WEBSKIFF_DEBUG") != ""

func (h *Host) route(event engine.Event) {
	if tracesEvents && event.Kind != engine.RequestNews {
		// Addresses and texts stay out, as they may hold passwords.
		log.Printf("event %s view=%s frame=%s", event.Kind, event.View, event.Frame)
	}
	switch {
	case event.Kind == engine.Notice:
		go h.warn(errors.New(event.Text))
	case event.Kind != engine.Exited:
		if listener, ok := h.views.Load(event.View); ok {
			listener.(Listener)(h, event)
		}
	case event.Storage != "":
		h.losses.Store(event.Storage, h.lossesOf(event.Storage)+1)
	default:
		h.exited.Store(true)
		for _, listener := range h.views.Range {
			listener.(Listener)(h, engine.Event{Kind: engine.Crashed, Text: event.Text})
		}
	}
}

// Cleanup runs a call whose failure changes nothing for the caller.
func Cleanup[P any](release func(context.Context, P) error, params P) {
	ctx, cancel := context.WithTimeout(context.Background(), timeouts.Cleanup)
	defer cancel()
	_ = release(ctx, params)
}
