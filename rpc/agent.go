package rpc

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/agent"
	"github.com/webskiff/webskiff/agent/gate"
	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/agent/script"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/rpc/internal/session"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// WithAgent adds to a pool's methods those that are built on them: agent.run and browser.script.
func WithAgent(pool *browser.Pool) Service { return agentService{pool} }

type agentService struct{ pool *browser.Pool }

func (s agentService) Enqueue(method *schema.Method, raw json.RawMessage) (browser.Job, error) {
	if method != schema.AgentRun.Method && method != schema.BrowserScript.Method {
		return s.pool.Enqueue(method, raw)
	}
	decoded, err := method.Decode(raw)
	if err != nil {
		return nil, err
	}
	if params, ok := decoded.(schema.ScriptParams); ok {
		return s.prepareScript(params)
	}
	params := decoded.(schema.RunParams)
	if s.pool.Distant() {
		if err := checkNetworkRun(params); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context) (any, error) {
		hooks := hooksFor(ctx, params.Callbacks)
		hooks.Serve = ServeScript
		return agent.Run(ctx, s.pool, params, hooks)
	}, nil
}

// ServeScript is [Serve] in the form that the agent and the gate take, to answer a script that they run.
func ServeScript(ctx context.Context, service gate.Service, conn transport.Conn) {
	Serve(ctx, service, conn)
}

func (s agentService) prepareScript(params schema.ScriptParams) (browser.Job, error) {
	ref, _ := json.Marshal(params.BrowserRef)
	read, err := s.pool.Enqueue(schema.BrowserJournal.Method, ref)
	return func(ctx context.Context) (any, error) {
		journal, err := read(ctx)
		if err != nil {
			return nil, err
		}
		return script.Write(journal.(schema.Journal), params.Params)
	}, err
}

// checkNetworkRun also refuses model options, with which a client could have the server's key sent to it.
func checkNetworkRun(params schema.RunParams) error {
	if params.Model != model.Function && params.ModelOptions != nil {
		return schema.Errorf(schema.InvalidParams, "a network client may not give modelOptions, which reaches the server's own machine")
	}
	return schema.AgentRun.CheckNetworkCall(params, browser.IsWebAddress)
}

// callback calls the client whose call has the context.
func callback[P, R any](method schema.Typed[P, R]) func(context.Context, P) (R, error) {
	return func(ctx context.Context, params P) (result R, err error) {
		client, _ := session.ClientOf(ctx)
		var fields map[string]json.RawMessage
		encoded, _ := json.Marshal(params) // a wire struct
		_ = json.Unmarshal(encoded, &fields)
		fields["request"] = client.Request
		answer, err := client.Ask(ctx, method.Name, fields)
		if err == nil && json.Unmarshal(answer, &result) != nil {
			// The answer is not quoted, as it may be a secret.
			err = fmt.Errorf("its answer is not a %s", method.Result.Name())
		}
		return result, err
	}
}

func notification[P any](method schema.Typed[P, json.RawMessage]) func(context.Context, P) error {
	return func(ctx context.Context, params P) error {
		_, err := callback(method)(ctx, params)
		return err
	}
}

func isTrue(answer json.RawMessage, err error) (bool, error) { return string(answer) == "true", err }

func hooksFor(ctx context.Context, wanted []string) (hooks agent.Hooks) {
	if client, ok := session.ClientOf(ctx); !ok || client.Request == nil {
		return hooks
	}
	hooks = agent.Hooks{Secret: callback(schema.OnSecret), Tool: callback(schema.OnTool), Model: model.Func(callback(schema.OnModel))}
	if slices.Contains(wanted, "event") {
		hooks.Event = notification(schema.OnEvent)
	}
	if slices.Contains(wanted, "frame") {
		hooks.Frame = notification(schema.OnFrame)
	}
	if slices.Contains(wanted, "until") {
		hooks.Until = func(ctx context.Context, url string) (bool, error) {
			return isTrue(callback(schema.OnUntil)(ctx, schema.Address{URL: url}))
		}
	}
	if slices.Contains(wanted, "confirm") {
		hooks.Confirm = func(ctx context.Context, proposal schema.Proposal) (bool, error) {
			return isTrue(callback(schema.OnConfirm)(ctx, proposal))
		}
	}
	return hooks
}
