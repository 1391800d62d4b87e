// Package eval runs a caller's script in a page's own world.
package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/script"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

const maxErrorText = 2000

// expression drops the semicolon that people end one with.
func expression(source string) string {
	return strings.TrimRight(source, "; \t\r\n")
}

// bounded has the page keep back a result that no message could hold.
func bounded(evaluation string) string {
	return fmt.Sprintf(`return (async (pending) => { const text = await pending; return text.length > %d ? '{"tooLarge":true}' : text })((() => {%s})())`, transport.MaxMessage, evaluation)
}

// Run is page.eval.
func Run(c tab.Call, params schema.EvalParams) (schema.Evaluated, error) {
	if err := c.Ready(); err != nil {
		return schema.Evaluated{}, err
	}
	in, body := c.Main(), params.Script
	if params.Frame != "" {
		var err error
		if in, err = frameAt(c, params.Frame); err != nil {
			return schema.Evaluated{}, err
		}
	}
	if !params.Body {
		body = "return (" + expression(body) + "\n)"
	}
	c.SetDelivered(true)
	value, err := evaluate(c, in, body, params.Args)
	if errors.Is(err, engine.ErrScript) && !params.Body && strings.Contains(err.Error(), "SyntaxError") {
		err = schema.Errorf(schema.Script, "%v (the script must be one expression; for statements, set body and use return)", err)
	}
	return schema.Evaluated{Value: value}, err
}

// Holds reports whether an expression is true in a frame.
func Holds(c tab.Call, in *tab.Frame, source string) (bool, error) {
	value, err := evaluate(c, in, "return !!await ("+expression(source)+"\n)", nil)
	return string(value) == "true", err
}

func evaluate(c tab.Call, in *tab.Frame, body string, arguments json.RawMessage) (json.RawMessage, error) {
	if in == nil {
		return nil, engine.ErrGone
	}
	// A script that awaits a promise never answers once its document has gone.
	ctx, stop := context.WithCancel(c.Ctx)
	defer stop()
	go func() {
		_ = in.UntilGone(ctx)
		stop()
	}()
	running, view := c.Tab.View()
	wrapped := bounded(script.Evaluation(body, cmp.Or(string(arguments), "undefined")))
	var encoded string
	var err error
	if in.IsMain || running.Driver.Can(engine.FrameScripts) {
		encoded, err = running.Engine.Evaluate(ctx, engine.Evaluation{View: view, Frame: in.ID, Body: wrapped})
	} else if encoded, err = tab.Ask(ctx, in, pagewire.Evaluate, pagewire.EvaluateParams{Body: wrapped}); err != nil && fail.Classify(err).Kind == schema.Unsupported {
		err = schema.Errorf(schema.Unsupported, "this frame forbids scripts that are not its own, and %v", running.Need(engine.FrameScripts))
	}
	if err != nil && ctx.Err() != nil && c.Ctx.Err() == nil {
		err = engine.ErrGone
	}
	if err != nil {
		return nil, err
	}
	var result struct {
		Value    json.RawMessage
		Error    *string
		TooLarge bool
	}
	if err := json.Unmarshal([]byte(encoded), &result); err != nil {
		return nil, schema.Errorf(schema.Script, "the script's result could not be read: %v", err)
	}
	if result.TooLarge {
		return nil, schema.Errorf(schema.TooLarge, "the script's result is over 64 MiB; return it in parts")
	}
	if result.Error != nil {
		return nil, schema.Errorf(schema.Script, "%s", runes.Shorten(*result.Error, maxErrorText))
	}
	return result.Value, nil
}

// frameAt finds the one child frame whose address holds some text.
func frameAt(c tab.Call, part string) (*tab.Frame, error) {
	var matches []*tab.Frame
	var addresses []string
	for _, each := range c.Tab.Frames() {
		if got, err := each.Heading(c.Ctx); err == nil && !each.IsMain {
			addresses = append(addresses, runes.Shorten(got.URL, 200))
			if strings.Contains(got.URL, part) {
				matches = append(matches, each)
			}
		}
	}
	if len(matches) != 1 {
		return nil, fail.Invalid("frame %.200q matches %d of the page's frames, not one; they are at %q", part, len(matches), addresses)
	}
	return matches[0], nil
}
