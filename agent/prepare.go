package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/netpolicy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// maxBriefing bounds the task with its inputs, which every turn repeats.
const maxBriefing = 100_000

var plainName = lazy.Regexp(`^[A-Za-z0-9_-]{1,64}$`)

func invalid(format string, args ...any) error {
	return schema.Errorf(schema.InvalidParams, format, args...)
}

// prepare finds all that is wrong with the parameters without opening anything.
func prepare(browsers schema.Caller, params schema.RunParams, hooks Hooks) (r *run, err error) {
	r = &run{browsers: browsers, params: params, hooks: hooks, verdicts: map[string]bool{}}
	r.result = schema.RunResult{Evidence: []schema.Evidence{}, Steps: []schema.Step{}, Downloads: []schema.Download{}}
	if err := cmp.Or(checkPlace(params), checkSecrets(params.Secrets, hooks.Secret != nil), checkFiles(params)); err != nil {
		return nil, err
	}
	if len(briefing(params)) > maxBriefing {
		return nil, schema.Errorf(schema.TooLarge, "the task and its inputs hold at most %d bytes; give more as an attachment", maxBriefing)
	}
	if r.output, err = compileOutput(params.Output); err != nil {
		return nil, err
	}
	r.tools = r.builtInTools()
	for _, own := range params.Tools {
		var parameters struct{ Type string }
		if own.Parameters == nil {
			own.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		switch _ = json.Unmarshal(own.Parameters, &parameters); {
		case hooks.Tool == nil || parameters.Type != "object":
			return nil, invalid("tools: %.64q needs a client to run it, and parameters of the type object", own.Name)
		case !plainName().MatchString(own.Name) || (isBuiltIn(own.Name) && !slices.Contains(replaceable, own.Name)) || hasTool(r.tools, own.Name):
			return nil, invalid("tools: the name %.64q is taken, or is not up to 64 letters, digits, _ and -", own.Name)
		}
		r.tools = append(r.tools, own)
	}
	if err := r.prepareReplay(); err != nil {
		return nil, err
	}
	// A script that still works needs no model, and so no key.
	if r.dialogue, err = newDialogue(params.ModelChoice, named(hooks.Model), params.Limits); r.hasScript() {
		r.dialogue.noModel, err = err, nil
	}
	return r, err
}

func (r *run) prepareReplay() error {
	if r.params.Script == "" {
		return nil
	} else if r.hooks.Serve == nil {
		return invalid("script needs the hook Serve")
	}
	saved, err := loadScript(r.params)
	if r.replay, r.result.Replay = (&replay{saved: saved, done: map[string]bool{}}), (&schema.Replay{}); saved.record != nil {
		maps.Copy(r.verdicts, saved.record.Verdicts)
	}
	return err
}

func (r *run) hasScript() bool {
	return r.replay != nil && strings.TrimSpace(r.replay.saved.source) != ""
}

// named makes the failure of the caller's model end a run as any other callback's does.
func named(own model.Model) model.Model {
	if own == nil {
		return nil
	}
	return model.Func(func(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
		reply, err := own.Complete(ctx, request)
		if errors.Is(err, model.ErrUnavailable) {
			return reply, err
		}
		return reply, fromHook("model", err)
	})
}

func checkPlace(params schema.RunParams) error {
	if _, err := schema.AgentRun.Decode([]byte(plain.JSON(params))); err != nil {
		return err
	}
	fixed := schema.RunParams{Profile: params.Profile, StorageState: params.StorageState, UserAgent: params.UserAgent, EngineChoice: params.EngineChoice, StorageSettings: params.StorageSettings}
	if params.Browser != "" && !reflect.ValueOf(fixed).IsZero() {
		return invalid("with browser, give no profile, engine or other setting; those are fixed when a browser is made")
	}
	if params.Start == "" {
		return nil
	}
	start, err := browser.ResolveAddress(params.Start)
	if err != nil {
		return invalid("start: %v", err)
	}
	// As a failed load this would be unavailable, which invites a retry. A bad origin is left for browser.open to name.
	policy, bad := netpolicy.Parse(schema.StorageSettings{AllowedOrigins: params.AllowedOrigins})
	if bad == nil && isHTTP(start) && !policy.AllowsPage(start) {
		return invalid("start is not among allowedOrigins")
	}
	return nil
}

func checkSecrets(refs []schema.SecretRef, canResolve bool) error {
	for i, ref := range refs {
		if !canResolve || !plainName().MatchString(ref.Name) || slices.ContainsFunc(refs[:i], func(each schema.SecretRef) bool { return each.Name == ref.Name }) {
			return invalid("secrets: %.64q needs a client to resolve it, and a name of its own, of letters, digits, _ and -", ref.Name)
		}
		for _, origin := range ref.Origins {
			if _, err := engine.ParseOrigin(origin); err != nil {
				return invalid("secrets: %s: %v", ref.Name, err)
			}
		}
	}
	return nil
}

func checkFiles(params schema.RunParams) error {
	for i, each := range params.Attachments {
		if !filepath.IsLocal(each.Name) || strings.ContainsAny(each.Name, "/\\\x00") || each.Name == "." || slices.ContainsFunc(params.Attachments[:i], func(other schema.Attachment) bool { return other.Name == each.Name }) {
			return invalid("attachments: %.100q is not a file name of its own", each.Name)
		}
	}
	if params.Record == "" {
		return nil
	}
	// A trace that cannot be written should not cost a run.
	err := os.MkdirAll(filepath.Dir(params.Record), 0o755)
	if info, _ := os.Stat(params.Record); err != nil || (info != nil && info.IsDir()) {
		return invalid("record: %s cannot be written as a file", params.Record)
	}
	return nil
}
