package model

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"iter"
	"strings"

	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

// Result is how one check ended. Its Status is "pass", "fail" or "skip".
type Result = verdict.Result

// Grade runs the contract that every model keeps, in a handful of small calls. Images are checked
// only with vision.
func Grade(ctx context.Context, model Model, vision bool) iter.Seq[Result] {
	lookup := schema.ToolSpec{Name: "lookup", Description: "Returns the code word of a city.", Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`)}
	question := schema.ModelMessage{Role: "user", Text: "Use the lookup tool to get the code word of Oslo, then tell me that word."}
	ask := func(ctx context.Context, tools []schema.ToolSpec, messages ...schema.ModelMessage) (schema.ModelReply, error) {
		return model.Complete(ctx, schema.ModelRequest{System: "Follow the user's request exactly.", Messages: messages, Tools: tools, MaxTokens: 2000})
	}
	expectWord := func(reply schema.ModelReply, word string) {
		verdict.Expect(strings.Contains(strings.ToLower(reply.Text), word), "the reply should say %q, and is %.200q, with %d tool calls", word, reply.Text, len(reply.Calls))
	}
	// The model's own turn is answered where it made one, as some services refuse a call that they did not sign.
	calling := schema.ModelMessage{Role: "assistant", Calls: []schema.ToolCall{{ID: "call_1", Name: "lookup", Arguments: json.RawMessage(`{"city":"Oslo"}`)}}}
	checks := []struct {
		name string
		run  func()
	}{
		{"text and usage", func() {
			reply := verdict.Must(ask(ctx, nil, schema.ModelMessage{Role: "user", Text: "Say the word pineapple."}))
			expectWord(reply, "pineapple")
			verdict.Expect(reply.Usage != nil && !reply.Usage.Estimated && reply.Usage.InputTokens > 0 && reply.Usage.OutputTokens > 0, "the reply counts no tokens")
		}},
		{"tool calls", func() {
			reply := verdict.Must(ask(ctx, []schema.ToolSpec{lookup}, question))
			verdict.Expect(len(reply.Calls) > 0, "there is no call, only %.200q", reply.Text)
			var arguments struct{ City string }
			call := reply.Calls[0]
			verdict.Expect(call.Name == "lookup" && json.Unmarshal(call.Arguments, &arguments) == nil && strings.EqualFold(arguments.City, "Oslo"), "the call is %s %s", call.Name, call.Arguments)
			calling.Text, calling.Calls, calling.Native = reply.Text, reply.Calls, reply.Native
		}},
		{"tool results", func() {
			messages := []schema.ModelMessage{question, calling}
			for _, call := range calling.Calls {
				messages = append(messages, schema.ModelMessage{Role: "tool", CallID: call.ID, Text: "The code word is walrus."})
			}
			expectWord(verdict.Must(ask(ctx, []schema.ToolSpec{lookup}, messages...)), "walrus")
		}},
		{"images", func() {
			if !vision {
				verdict.Skip("vision was not asked for")
			}
			var red bytes.Buffer
			verdict.Check(png.Encode(&red, image.NewPaletted(image.Rect(0, 0, 64, 64), color.Palette{color.RGBA{R: 255, A: 255}})))
			expectWord(verdict.Must(ask(ctx, nil, schema.ModelMessage{Role: "user", Text: "Name this picture's colour.", Images: []schema.File{{Data: red.Bytes(), MimeType: "image/png"}}})), "red")
		}},
		{"cancellation", func() {
			cancelled, cancel := context.WithCancel(ctx)
			cancel()
			_, err := ask(cancelled, nil, question)
			verdict.Expect(err != nil, "a cancelled call was answered")
		}},
	}
	return func(yield func(Result) bool) {
		for _, each := range checks {
			if !yield(verdict.Judge(each.name, each.run)) {
				return
			}
		}
	}
}
