package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

func responseContent(text string, images []schema.File) []object {
	parts := []object{{"type": "input_text", "text": text}}
	for _, image := range images {
		parts = append(parts, object{"type": "input_image", "image_url": dataURL(image)})
	}
	return parts
}

func responseInput(messages []schema.ModelMessage) (items []any) {
	for _, each := range withPicturesApart(messages) {
		// A turn with reasoning must come back as it was, in its order.
		var native []json.RawMessage
		switch _ = json.Unmarshal(each.Native, &native); {
		case native != nil:
			for _, item := range native {
				items = append(items, item)
			}
			continue
		case each.Role == "tool":
			items = append(items, object{"type": "function_call_output", "call_id": each.CallID, "output": each.Text})
		case each.Role == "user":
			items = append(items, object{"role": "user", "content": responseContent(each.Text, each.Images)})
		case each.Text != "":
			items = append(items, object{"role": "assistant", "content": each.Text})
		}
		for _, call := range each.Calls {
			items = append(items, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(asObject(call.Arguments))})
		}
	}
	return items
}

// responses calls OpenAI's Responses API. Nothing is stored there, so reasoning travels sealed, with the turns.
func (e endpoint) responses(ctx context.Context, request schema.ModelRequest) (reply schema.ModelReply, err error) {
	body := object{"model": e.name, "instructions": request.System, "input": responseInput(request.Messages), "store": false}
	// The models from before reasoning refuse to be asked for it.
	if !strings.HasPrefix(e.name, "gpt-4") && !strings.HasPrefix(e.name, "gpt-3") {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	var tools []object
	for _, tool := range request.Tools {
		// Strict tools would have to give every parameter.
		tools = append(tools, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "strict": false})
	}
	if tools != nil {
		body["tools"] = tools
	}
	if limit := e.outputLimit(request.MaxTokens); limit > 0 {
		const leastAllowed = 16
		body["max_output_tokens"] = max(limit, leastAllowed)
	}
	if e.effort != "" {
		body["reasoning"] = object{"effort": e.effort}
	}
	var got response
	if err := e.post(ctx, "/responses", e.bearer(), body, &got); err != nil {
		return reply, err
	}
	if got.Output == nil {
		return reply, errors.New("the model's reply has no output")
	}
	return got.reply(), nil
}

type response struct {
	Output     []json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		Input   int          `json:"input_tokens"`
		Output  int          `json:"output_tokens"`
		Details cacheDetails `json:"input_tokens_details"`
	}
}

func (r response) reply() (reply schema.ModelReply) {
	reply.Stop = stopReasons[r.Incomplete.Reason]
	hasReasoning, isSealed := false, true
	for _, raw := range r.Output {
		var item struct {
			Type, Name, Arguments, Status string
			CallID                        string `json:"call_id"`
			Sealed                        string `json:"encrypted_content"`
			Content                       []struct{ Text, Refusal string }
		}
		switch _ = json.Unmarshal(raw, &item); item.Type {
		case "reasoning":
			hasReasoning, isSealed = true, isSealed && item.Sealed != ""
		case "function_call":
			if cmp.Or(item.Status, "completed") == "completed" {
				reply.Calls = append(reply.Calls, schema.ToolCall{ID: item.CallID, Name: item.Name, Arguments: json.RawMessage(item.Arguments)})
			}
		case "message":
			for _, part := range item.Content {
				if reply.Text += part.Text + part.Refusal; part.Refusal != "" {
					reply.Stop = schema.StopRefusal
				}
			}
		}
	}
	// Reasoning that is not sealed would be looked up by its id, and was not stored.
	if hasReasoning && isSealed && reply.Stop == "" {
		reply.Native, _ = json.Marshal(r.Output)
	}
	reply.Usage = r.Usage.Details.usage(r.Usage.Input, r.Usage.Output)
	return reply
}
