package tab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/passkey"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Rule is a route, with the address as its caller gave it.
type Rule struct {
	engine.Route
	URL     string
	Matcher *regexp.Regexp
}

// Conditions are what page.route and page.emulate have set. They are replaced, and never changed.
type Conditions struct {
	Asked schema.Emulation
	// Rules are newest first.
	Rules []Rule
	// Native is the engine's share of them, and Overrides the script's.
	Native    engine.Emulation
	Overrides pagewire.Overrides
}

// surroundings are shared by a tab and its popups.
type surroundings struct {
	// mu guards conditions.
	mu            sync.Mutex
	conditions    Conditions
	authenticator passkey.Authenticator
}

// Conditions returns those of the tab and its popups.
func (t *Tab) Conditions() Conditions {
	t.around.mu.Lock()
	defer t.around.mu.Unlock()
	return t.around.conditions
}

// SetConditions applies conditions to the tab and its popups. It reports whether they reached every open
// document, as one may forbid scripts or be stuck. Those that load later always get them.
func (t *Tab) SetConditions(ctx context.Context, next Conditions) (reachedAll bool, err error) {
	before := t.Conditions()
	if err := t.emulate(ctx, next); err != nil {
		store.Cleanup(t.emulate, before)
		return false, err
	}
	t.around.mu.Lock()
	t.around.conditions = next
	t.around.mu.Unlock()
	reachedAll = true
	for _, each := range append(t.relatives(), t) {
		if each != t && each.emulate(ctx, next) != nil {
			continue
		}
		if !reflect.DeepEqual(before.Overrides, next.Overrides) {
			reachedAll = each.override(ctx, next.Overrides) && reachedAll
		}
	}
	return reachedAll, nil
}

func overridesScript(running *store.Host, settings pagewire.Overrides) string {
	encoded, _ := json.Marshal(settings) // decoded from JSON, so it encodes
	return running.Scripts.Overrides(encoded)
}

func (t *Tab) emulate(ctx context.Context, wanted Conditions) error {
	running, view := t.View()
	if running == nil {
		return engine.ErrGone
	}
	if wanted.Native.View = view; !reflect.ValueOf(wanted.Overrides).IsZero() {
		wanted.Native.Script = overridesScript(running, wanted.Overrides)
	}
	for _, needed := range wanted.Native.Needs() {
		if err := running.Need(needed); err != nil {
			return err
		}
	}
	return engine.Emulate(ctx, running.Engine, wanted.Native)
}

// restoreConditions is for a view that replaces one whose engine has gone.
func (t *Tab) restoreConditions(ctx context.Context) error {
	if kept := t.Conditions(); !reflect.ValueOf(kept).IsZero() {
		return t.emulate(ctx, kept)
	}
	return nil
}

// override gives the open documents new settings, and reports whether all took them.
func (t *Tab) override(ctx context.Context, settings pagewire.Overrides) bool {
	running, view := t.View()
	body := overridesScript(running, settings) + "\nreturn Promise.resolve('')"
	return len(slices.DeleteFunc(t.Frames(), func(each *Frame) bool {
		ctx, cancel := context.WithTimeout(ctx, timeouts.ChildFrame)
		defer cancel()
		_, err := running.Engine.Evaluate(ctx, engine.Evaluation{View: view, Frame: each.ID, Body: body})
		if errors.Is(err, engine.ErrUnsupported) {
			_, err = Ask(ctx, each, pagewire.Evaluate, pagewire.EvaluateParams{Body: body})
		}
		return err == nil || errors.Is(err, engine.ErrGone)
	})) == 0
}

func (t *Tab) isRouted(method, address string) bool {
	return slices.ContainsFunc(t.Conditions().Rules, func(rule Rule) bool {
		return rule.Takes(method) && rule.Matcher.MatchString(address) && t.Storage.Policy.AllowsRequest(address)
	})
}

// logRequest takes an engine's news. An engine that cannot intercept routes only what the hooks tell of.
func (t *Tab) logRequest(from *store.Host, news *engine.Request) {
	if news != nil {
		t.Requests.FromEngine(*news, func(method, address string) bool {
			return from.Driver.Can(engine.Interception) && t.isRouted(method, address)
		})
	}
}

// logLoad stands in for an engine that tells of no requests. It runs under the tab's lock.
func (t *Tab) logLoad(from *store.Host, event engine.Event) {
	if !from.Driver.Can(engine.RequestLog) && event.URL != "" {
		id := "load " + strconv.Itoa(t.state.LoadsEnded)
		news := engine.Request{ID: id, At: time.Now().UnixMilli(), Method: "GET", URL: event.URL, Type: "document", Status: event.Status, Ended: true}
		if event.Kind == engine.LoadFailed {
			news.Error = cmp.Or(event.Text, "aborted")
		}
		t.logRequest(from, &news)
	}
}

// takeDebugging reads the parts of a frame's message that are for debugging. It runs under the tab's lock.
func (t *Tab) takeDebugging(sender *Frame, message pagewire.Message) {
	if message.Traffic != nil {
		t.Requests.FromHooks(sender.Serial, *message.Traffic, t.isRouted)
	}
	if message.Passkey != nil && t.Conditions().Overrides.Passkeys {
		go store.Cleanup(func(ctx context.Context, asked pagewire.PasskeyRequest) error {
			return Do(ctx, sender, pagewire.AnswerPasskey, t.around.authenticator.Answer(asked))
		}, *message.Passkey)
	}
}
