package store

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/schema"
)

// Choice is an engine with its settings.
type Choice struct {
	Asked  schema.EngineChoice
	Driver engine.Driver
	Reason string
	// key is the same for choices that can share a running engine.
	key string
}

// Choose finds the driver for what a browser asked, or else for the pool's own engine. Finding one
// probes the machine, so a choice that worked is remembered.
func (st *Store) Choose(asked schema.EngineChoice) (Choice, error) {
	isOwn := asked.Engine == "" && asked.EngineOptions == nil
	if asked.Engine = cmp.Or(asked.Engine, st.options.Engine); asked.EngineOptions == nil {
		asked.EngineOptions = st.options.EngineOptions
	}
	once, _ := st.choices.LoadOrStore(fmt.Sprintf("%q", asked), sync.OnceValues(func() (chosen Choice, err error) {
		engines := st.options.Engines
		if !isOwn && st.options.EnginesFor != nil {
			if engines, err = st.options.EnginesFor(asked); err != nil {
				return chosen, err
			}
		}
		chosen.Asked = asked
		chosen.Driver, chosen.Reason, err = engines.Choose(asked.Engine)
		chosen.key = fmt.Sprintf("%q %q", cmp.Or(chosen.Driver.Address, chosen.Driver.Name), asked.EngineOptions)
		return chosen, err
	}))
	chosen, err := once.(func() (Choice, error))()
	if err != nil {
		st.choices.Delete(fmt.Sprintf("%q", asked))
		return chosen, schema.Errorf(schema.EngineUnavailable, "%v", err)
	}
	return chosen, nil
}

// excludes reports whether the caller insisted on another engine than the named one.
func (c Choice) excludes(name string) bool { return c.Asked.Engine != "auto" && c.Driver.Name != name }

// need returns the error for a capability that a driver lacks, or nil.
func need(driver engine.Driver, capability engine.Capability) error {
	if driver.Can(capability) {
		return nil
	}
	return fmt.Errorf("%s: %w", driver.Name, engine.Unsupported(capability))
}
