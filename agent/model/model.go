// Package model calls language models: any OpenAI-compatible endpoint, Anthropic, or a function.
package model

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/webskiff/webskiff/schema"
)

// ErrUnavailable reports an endpoint that stayed unreachable or overloaded.
var ErrUnavailable = errors.New("the model is unavailable")

// Model answers one turn. It is safe for concurrent use.
type Model interface {
	Complete(context.Context, schema.ModelRequest) (schema.ModelReply, error)
}

// Func is a function as a [Model].
type Func func(context.Context, schema.ModelRequest) (schema.ModelReply, error)

// Complete implements [Model].
func (f Func) Complete(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
	return f(ctx, request)
}

// Provider is an API that serves models.
type Provider struct {
	Name string
	// Key names the environment variable that holds its key, and UsualModel is its default, if it has one.
	Key, UsualModel string
	baseURL         string
	isLocal         bool
	complete        func(endpoint, context.Context, schema.ModelRequest) (schema.ModelReply, error)
}

// Function is the name of the provider that is the caller's own function.
const Function = "function"

// Providers lists the providers, in the order in which their keys are looked for.
func Providers() []Provider {
	return []Provider{
		{Name: "anthropic", Key: "ANTHROPIC_API_KEY", UsualModel: "claude-sonnet-5-5", baseURL: "https://api.anthropic.com", complete: endpoint.messages},
		{Name: "openai", Key: "OPENAI_API_KEY", baseURL: "https://api.openai.com/v1", complete: endpoint.openAI},
		{Name: "openrouter", Key: "OPENROUTER_API_KEY", baseURL: "https://openrouter.ai/api/v1", complete: endpoint.chat},
		{Name: "ollama", Key: "OLLAMA_API_KEY", baseURL: "http://127.0.0.1:11434/v1", isLocal: true, complete: endpoint.chat},
		{Name: "vllm", Key: "VLLM_API_KEY", baseURL: "http://127.0.0.1:8000/v1", isLocal: true, complete: endpoint.chat},
		{Name: Function, isLocal: true},
	}
}

var numberOptions = []string{"temperature", "max_tokens", "price_input", "price_output", "price_cached", "price_cache_write"}
var knownOptions = append([]string{"base_url", "api_key_env", "reasoning_effort"}, numberOptions...)

// Chosen is a model that is ready to be called. Its replies always have usage.
type Chosen struct {
	model Model
	price *price
	// reportsCost says that the replies may bring their own cost.
	reportsCost bool
	// provider and name say whose ways the model has. A function's name may be empty.
	provider, name string
}

// SignsHistory reports whether the model's reasoning is bound to all the turns before it, and so must be
// dropped when one of those changes. That is so of Claude; other models need theirs kept. A function
// that does not say which model it is counts as Claude.
func (c Chosen) SignsHistory() bool {
	return c.provider == "anthropic" || c.name == "" || strings.Contains(strings.ToLower(c.name), "claude")
}

// Warning says what a reply's counts show to be amiss, or returns "".
func (c Chosen) Warning(request schema.ModelRequest, used schema.Usage) string {
	// The estimate is high, but not three times the truth.
	if c.provider != "ollama" || used.InputTokens*3 >= estimate(request, schema.ModelReply{}).InputTokens {
		return ""
	}
	return "Ollama counted far fewer tokens than the prompt has, so it may have dropped the oldest turns; start it with OLLAMA_CONTEXT_LENGTH=32768 or more"
}

// HasPrice reports whether a cost can be expected.
func (c Chosen) HasPrice() bool { return c.price != nil || c.reportsCost }

func invalid(format string, args ...any) error {
	return schema.Errorf(schema.InvalidParams, format, args...)
}

func findProvider(name string) (Provider, error) {
	var names []string
	for _, each := range Providers() {
		if each.Name == name || (name == "" && !each.isLocal && os.Getenv(each.Key) != "") {
			return each, nil
		}
		names = append(names, each.Name)
	}
	if name == "" {
		return Provider{}, invalid("no model is set: put ANTHROPIC_API_KEY, OPENAI_API_KEY or OPENROUTER_API_KEY in the environment, or give model (--model on the command line). " +
			"An MCP host passes on only the variables that its settings for this server name, under env or env_vars")
	}
	return Provider{}, invalid("there is no model provider %.40q; choose from %s, and give the model's own name as modelName", name, strings.Join(names, ", "))
}

// Choose checks a choice and finds its key, without calling anything. own is the model for [Function].
func Choose(choice schema.ModelChoice, own Model) (chosen Chosen, err error) {
	options, numbers := choice.ModelOptions, map[string]float64{}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(knownOptions, key) {
			return chosen, invalid("there is no model option %.40q; there are: %s", key, strings.Join(knownOptions, ", "))
		}
		if slices.Contains(numberOptions, key) {
			if numbers[key], err = strconv.ParseFloat(strings.TrimSpace(options[key]), 64); err != nil || !(numbers[key] >= 0 && numbers[key] < 1e9) {
				return chosen, invalid("the model option %s must be a number from 0", key)
			}
		}
	}
	name := strings.ToLower(strings.TrimSpace(cmp.Or(choice.Model, os.Getenv("WEBSKIFF_MODEL"))))
	// An address alone must not be sent whichever key happens to be set.
	provider := Provider{Name: "openai", complete: endpoint.openAI}
	if name != "" || options["base_url"] == "" {
		if provider, err = findProvider(name); err != nil {
			return chosen, err
		}
	}
	if chosen.price, err = givenPrice(numbers); err != nil {
		return chosen, err
	}
	if chosen.provider, chosen.name = provider.Name, choice.ModelName; provider.Name == Function {
		if chosen.model, chosen.reportsCost = own, true; own == nil {
			return chosen, invalid("the model %q needs a client that answers agent.model", Function)
		}
		return chosen, nil
	}
	at, err := provider.endpoint(choice, numbers)
	if known, ok := prices[at.name]; ok && chosen.price == nil && at.isOfficial {
		chosen.price = &known
	}
	chosen.name, chosen.reportsCost = at.name, provider.Name == "openrouter"
	chosen.model = Func(func(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
		return provider.complete(at, ctx, request)
	})
	return chosen, err
}

func (p Provider) endpoint(choice schema.ModelChoice, numbers map[string]float64) (endpoint, error) {
	variable := cmp.Or(choice.ModelOptions["api_key_env"], p.Key)
	base := strings.TrimRight(strings.TrimSpace(cmp.Or(choice.ModelOptions["base_url"], os.Getenv(strings.ToUpper(p.Name)+"_BASE_URL"), p.baseURL)), "/")
	at := endpoint{
		provider: p.Name, base: base, isOfficial: base == p.baseURL && !p.isLocal, key: strings.TrimSpace(os.Getenv(variable)), numbers: numbers, needsResponses: new(atomic.Bool),
		name: cmp.Or(strings.TrimSpace(choice.ModelName), os.Getenv("WEBSKIFF_MODEL_NAME"), p.UsualModel), effort: choice.ModelOptions["reasoning_effort"],
	}
	// A server of one model, such as llama.cpp's, takes any name.
	if at.name == "" && p.Name == "openai" && !at.isOfficial {
		at.name = "default"
	}
	switch parsed, err := url.Parse(base); {
	case err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https"):
		return at, invalid("the model option base_url must be an http or https URL")
	case at.key == "" && (at.isOfficial || variable != p.Key):
		return at, invalid("the model %s needs its key in %s", p.Name, variable)
	case at.name == "":
		return at, invalid("the model %s needs modelName (--model-name)", p.Name)
	}
	return at, nil
}

// Complete implements [Model]. Every call gets an id, and arguments that are JSON.
func (c Chosen) Complete(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
	if err := ctx.Err(); err != nil {
		return schema.ModelReply{}, err
	}
	// A function gets the list that its type promises, and never null.
	if request.Tools == nil {
		request.Tools = []schema.ToolSpec{}
	}
	reply, err := c.model.Complete(ctx, request)
	if err != nil {
		return reply, err
	}
	for i, call := range reply.Calls {
		reply.Calls[i].ID = cmp.Or(call.ID, fmt.Sprint("call_", rand.Text()[:12]))
		if len(call.Arguments) == 0 {
			reply.Calls[i].Arguments = json.RawMessage("{}")
		} else if !json.Valid(call.Arguments) {
			reply.Calls[i].Arguments, _ = json.Marshal(string(call.Arguments))
		}
	}
	given := *cmp.Or(reply.Usage, &schema.Usage{})
	if given.Dollars != nil && *given.Dollars < 0 {
		given.Dollars = nil
	}
	// Counts that are missing or negative would keep a limit from ever binding.
	if reply.Usage = &given; given.InputTokens <= 0 || given.OutputTokens < 0 {
		reply.Usage = estimate(request, reply)
		reply.Usage.Dollars = given.Dollars
	}
	if reply.Usage.Dollars == nil && c.price != nil {
		reply.Usage.Dollars = new(c.price.of(*reply.Usage))
	}
	return reply, nil
}
