// Package store owns what tabs share and what outlasts them: engines, storages, profiles and saved browsers.
package store

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// Options configure a [Store]. Package browser documents each.
type Options struct {
	Engines        engine.Registry
	Engine         string
	EngineOptions  map[string]string
	EnginesFor     func(schema.EngineChoice) (engine.Registry, error)
	Lasting        bool
	DefaultProfile string
	StateDir       string
	Warn           func(message string)
}

// Store is shared by a pool and its guests. It is safe for concurrent use.
type Store struct {
	options Options
	// choices holds a func() (Choice, error) for each engine that was asked for.
	choices sync.Map

	closed atomic.Bool
	// mu guards the fields below, and each jar's members. It is never held across a call to an engine.
	mu       sync.Mutex
	hosts    map[hostKey]slot
	profiles map[string]*jar
}

// New returns an empty store. No engine starts until a storage needs it.
func New(options Options) *Store {
	options.Engine = cmp.Or(options.Engine, "auto")
	return &Store{options: options, hosts: map[hostKey]slot{}, profiles: map[string]*jar{}}
}

// Lasting reports whether browsers are saved.
func (st *Store) Lasting() bool { return st.options.Lasting }

// Warn passes on trouble that fails no call, if there is any.
func (st *Store) Warn(trouble error) {
	if trouble != nil && st.options.Warn != nil {
		st.options.Warn(trouble.Error())
	}
}

// Close ends every engine, and unlocks every profile.
func (st *Store) Close() error {
	st.closed.Store(true)
	st.mu.Lock()
	places := slices.Collect(maps.Values(st.hosts))
	st.mu.Unlock()
	var failures []error
	for _, place := range places {
		if running := <-place; running != nil {
			failures = append(failures, running.Engine.Close())
		}
		place <- nil
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, held := range st.profiles {
		held.profile.release()
	}
	clear(st.profiles)
	return errors.Join(failures...)
}

// NewID returns a random id for a browser or a storage.
func NewID() string {
	var id [4]byte
	_, _ = rand.Read(id[:])
	return hex.EncodeToString(id[:])
}
