package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/webskiff/webskiff/agent"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/tool"
	"github.com/webskiff/webskiff/schema"
)

var tools = tool.Declared(func(method *schema.Method) *schema.Tool { return method.MCP })

type server struct {
	caller  schema.Caller
	options Options
	// latest is the id of the browser that was used last.
	latest atomic.Value
}

type toolResult struct {
	Content []object `json:"content"`
	IsError bool     `json:"isError,omitempty"`
}

func textResult(text string, isError bool) toolResult {
	return toolResult{[]object{{"type": "text", "text": text}}, isError}
}

func (s *server) call(ctx context.Context, called tool.Tool, raw json.RawMessage) toolResult {
	var result json.RawMessage
	arguments, err := called.Parse(raw)
	if err == nil {
		result, err = s.run(ctx, called, arguments)
	}
	if err != nil {
		return textResult(err.Error(), true)
	}
	var parts struct {
		OK         *bool
		Browser    string
		Screenshot *schema.File
	}
	if _ = json.Unmarshal(result, &parts); parts.Browser != "" {
		s.latest.Store(parts.Browser)
	}
	if called.Method == schema.PageScreenshot.Method {
		_ = json.Unmarshal(result, &parts.Screenshot)
	}
	if image := parts.Screenshot; image != nil {
		return toolResult{Content: []object{{"type": "image", "data": image.Data, "mimeType": image.MimeType}}}
	}
	return textResult(tool.Text(result), parts.OK != nil && !*parts.OK)
}

func (s *server) run(ctx context.Context, called tool.Tool, arguments tool.Arguments) (result json.RawMessage, err error) {
	latest, _ := s.latest.Load().(string)
	switch {
	case called.Method == schema.BrowserOpen.Method:
		return s.open(ctx, arguments, latest)
	case called.Method == schema.AgentRun.Method:
		return s.runTask(ctx, arguments)
	case called.Method == schema.Browse.Method:
		arguments["allowedOrigins"] = s.options.Open.AllowedOrigins
	case arguments["browser"] != nil || !slices.Contains(called.Params, "browser"):
	case latest == "":
		return nil, errors.New("no browser is open; call browser_open first")
	default:
		arguments["browser"] = latest
	}
	err = called.Method.Invoke(ctx, s.caller, arguments, &result)
	return result, err
}

// open returns the outline too, which saves the model a turn.
func (s *server) open(ctx context.Context, arguments tool.Arguments, latest string) (json.RawMessage, error) {
	decoded, err := schema.BrowserOpen.Decode([]byte(plain.JSON(arguments)))
	if err != nil {
		return nil, err
	}
	// The pool makes a new browser on this same test, so none is made without the operator's options.
	params := decoded.(schema.OpenParams)
	if address := params.URL; params.Browser == "" {
		params = s.options.Open
		params.URL = address
		listing, _ := schema.BrowserList.Call(ctx, s.caller, schema.None{})
		if slices.ContainsFunc(listing.Browsers, func(each schema.BrowserInfo) bool { return each.Browser == latest }) && params.Profile == "" {
			params.ShareWith = latest
		}
	}
	opened, err := schema.BrowserOpen.Call(ctx, s.caller, params)
	if err != nil {
		return nil, err
	}
	look, err := schema.PageLook.Call(ctx, s.caller, schema.LookParams{Call: schema.Call{Browser: opened.Browser}})
	if err != nil {
		opened.Errors = append(opened.Errors, err.Error())
	}
	return json.Marshal(struct {
		schema.Opened
		Outline string `json:"outline"`
		Next    int    `json:"next,omitempty"`
	}{opened, look.Outline, look.Next})
}

// lower returns the lower of two limits, where 0 is none.
func lower[N int | float64](ceiling, asked N) N { return cmp.Or(min(ceiling, asked), ceiling, asked) }

func (s *server) runTask(ctx context.Context, arguments tool.Arguments) (json.RawMessage, error) {
	decoded, err := schema.AgentRun.Decode([]byte(plain.JSON(arguments)))
	if err != nil {
		return nil, err
	}
	asked, params := decoded.(schema.RunParams), s.options.Run
	params.Task, params.Start, params.Output = asked.Task, asked.Start, asked.Output
	params.Limits = schema.Limits{
		MaxSteps: lower(params.Limits.MaxSteps, asked.Limits.MaxSteps), MaxSeconds: lower(params.Limits.MaxSeconds, asked.Limits.MaxSeconds),
		MaxTokens: lower(params.Limits.MaxTokens, asked.Limits.MaxTokens), MaxDollars: lower(params.Limits.MaxDollars, asked.Limits.MaxDollars),
	}
	result, err := agent.Run(ctx, s.caller, params, s.options.Hooks)
	// The steps and the script would cost the caller what the run was meant to save it.
	result.Script = ""
	return json.RawMessage(plain.JSON(struct {
		OK bool `json:"ok"`
		schema.RunResult
		Steps int `json:"steps"`
	}{result.Status == schema.Complete, result, len(result.Steps)})), err
}
