package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/webskiff/webskiff/agent"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/tool"
	"github.com/webskiff/webskiff/schema"
)

func offered(all bool) []tool.Tool {
	tools := tool.Declared(func(method *schema.Method) *schema.Tool { return method.MCP })
	return slices.DeleteFunc(tools, func(each tool.Tool) bool { return each.Method.Is(schema.Rare) && !all })
}

type server struct {
	caller  schema.Caller
	options Options
	tools   []tool.Tool
	// latest is the id of the browser that was used last.
	latest atomic.Value
}

// maxText is far more than a model reads, and keeps a message under the size at which hosts hang up.
const maxText = 1 << 20

// usualRows is as much of a table as a model is given unasked.
const usualRows = 200

func textResult(text string, isError bool) object {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "\n[cut: the result is over 1 MiB; ask for less]"
	}
	result := object{"content": []object{{"type": "text", "text": text}}}
	if isError {
		result["isError"] = true
	}
	return result
}

func imageResult(screenshot schema.File) object {
	image, scale, err := fitted(screenshot)
	if err != nil {
		return textResult(err.Error(), true)
	}
	content := []object{{"type": "image", "data": image.Data, "mimeType": image.MimeType}}
	if scale > 1 {
		content = append(content, object{"type": "text", "text": fmt.Sprintf("The picture is scaled down: one of its pixels is %d CSS pixels.", scale)})
	}
	if screenshot.Message != "" {
		content = append(content, object{"type": "text", "text": screenshot.Message})
	}
	return object{"content": content}
}

func (s *server) call(ctx context.Context, called tool.Tool, raw json.RawMessage, report func(string)) object {
	var result json.RawMessage
	arguments, err := called.Parse(raw)
	if err == nil {
		result, err = s.run(ctx, called, arguments, report)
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
		return imageResult(*image)
	}
	write := tool.Text
	if s.options.Open.Brief {
		write = tool.Brief
	}
	return textResult(write(result), parts.OK != nil && !*parts.OK)
}

func (s *server) run(ctx context.Context, called tool.Tool, arguments tool.Arguments, report func(string)) (result json.RawMessage, err error) {
	latest, _ := s.latest.Load().(string)
	switch {
	case called.Method == schema.BrowserOpen.Method:
		return s.open(ctx, arguments, latest)
	case called.Method == schema.AgentRun.Method:
		return s.runTask(ctx, arguments, report)
	case called.Method == schema.Browse.Method:
		arguments["allowedOrigins"] = s.options.Open.AllowedOrigins
	case arguments["browser"] != nil || !slices.Contains(called.Params, "browser"):
	case latest == "":
		return nil, errors.New("no browser is open; call browser_open first")
	default:
		arguments["browser"] = latest
	}
	if called.Method == schema.PageExtract.Method {
		if arguments["csv"] = true; arguments["maxRows"] == nil {
			arguments["maxRows"] = usualRows
		}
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
	if opened.Brief != "" {
		return json.Marshal(opened)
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

func (s *server) runTask(ctx context.Context, arguments tool.Arguments, report func(string)) (json.RawMessage, error) {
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
	hooks := s.options.Hooks
	hooks.Event = func(ctx context.Context, event schema.RunEvent) error {
		if event.Step != nil {
			report(event.Step.Tool)
		}
		if own := s.options.Hooks.Event; own != nil {
			return own(ctx, event)
		}
		return nil
	}
	result, err := agent.Run(ctx, s.caller, params, hooks)
	// The steps and the script would cost the caller what the run was meant to save it.
	result.Script = ""
	return json.RawMessage(plain.JSON(struct {
		OK bool `json:"ok"`
		schema.RunResult
		Steps int `json:"steps"`
	}{result.Status == schema.Complete, result, len(result.Steps)})), err
}
