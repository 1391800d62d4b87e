package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

// usualOutputLimit includes thinking. A reply of much more would outlast a request that does not stream.
const usualOutputLimit = 20_000

var cached = object{"type": "ephemeral"}

// blocksOf leaves out empty text, which the API refuses.
func blocksOf(message schema.ModelMessage) (blocks []object) {
	// A turn with thinking must come back as it was, in its order.
	var native []map[string]json.RawMessage
	_ = json.Unmarshal(message.Native, &native)
	for _, fields := range native {
		block := object{}
		for key, value := range fields {
			block[key] = value
		}
		blocks = append(blocks, block)
	}
	if blocks != nil {
		return blocks
	}
	if strings.TrimSpace(message.Text) != "" {
		blocks = append(blocks, object{"type": "text", "text": message.Text})
	}
	for _, image := range message.Images {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.MimeType, "data": image.Data}})
	}
	for _, call := range message.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": asObject(call.Arguments)})
	}
	if blocks == nil {
		blocks = []object{{"type": "text", "text": "(nothing)"}}
	}
	if message.Role == "tool" {
		return []object{{"type": "tool_result", "tool_use_id": message.CallID, "content": blocks, "is_error": message.IsError}}
	}
	return blocks
}

type turn struct {
	Role    string   `json:"role"`
	Content []object `json:"content"`
}

// turnsOf puts all the results of one turn's calls into one message of the user's.
func turnsOf(messages []schema.ModelMessage) (turns []turn) {
	for _, message := range messages {
		role := strings.Replace(message.Role, "tool", "user", 1)
		if len(turns) == 0 || turns[len(turns)-1].Role != role {
			turns = append(turns, turn{Role: role})
		}
		last := &turns[len(turns)-1]
		last.Content = append(last.Content, blocksOf(message)...)
	}
	return turns
}

// messages calls the Messages API, and caches the tools with the system prompt, and the turns so far.
func (e endpoint) messages(ctx context.Context, request schema.ModelRequest) (reply schema.ModelReply, err error) {
	turns := turnsOf(request.Messages)
	latest := turns[len(turns)-1].Content
	latest[len(latest)-1]["cache_control"] = cached
	body := object{
		"model": e.name, "max_tokens": cmp.Or(e.outputLimit(request.MaxTokens), usualOutputLimit), "messages": turns,
		"system": []object{{"type": "text", "text": request.System, "cache_control": cached}},
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters})
	}
	if tools != nil {
		body["tools"] = tools
	}
	if e.effort != "" {
		body["output_config"] = object{"effort": e.effort}
	}
	var got struct {
		Content    []json.RawMessage
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
		}
	}
	e.base = strings.TrimSuffix(e.base, "/v1")
	header := http.Header{"X-Api-Key": {e.key}, "Anthropic-Version": {"2023-06-01"}}
	// A key that belongs to no one workspace must name one.
	if workspace := strings.TrimSpace(os.Getenv("ANTHROPIC_WORKSPACE_ID")); workspace != "" {
		header.Set("Anthropic-Workspace-Id", workspace)
	}
	if err := e.post(ctx, "/v1/messages", header, body, &got); err != nil {
		return reply, err
	}
	if got.Content == nil {
		return reply, errors.New("the model's reply has no content")
	}
	reply.Stop = stopReasons[got.StopReason]
	var kept []json.RawMessage
	hasThinking := false
	for i, raw := range got.Content {
		var block struct {
			Type, Text, ID, Name string
			Input                json.RawMessage
		}
		switch _ = json.Unmarshal(raw, &block); block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			// A call that was cut short is valid JSON all the same, and would run without its last arguments.
			if got.StopReason != "tool_use" && got.StopReason != "end_turn" && got.StopReason != "" && i == len(got.Content)-1 {
				continue
			}
			reply.Calls = append(reply.Calls, schema.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
		case "thinking", "redacted_thinking":
			hasThinking = true
		}
		if block.Type != "text" || strings.TrimSpace(block.Text) != "" {
			kept = append(kept, raw)
		}
	}
	if hasThinking && (reply.Text != "" || reply.Calls != nil) {
		reply.Native, _ = json.Marshal(kept)
	}
	// This API counts cached input apart from the rest.
	used := got.Usage
	reply.Usage = &schema.Usage{InputTokens: used.Input + used.Read + used.Written, OutputTokens: used.Output, CachedTokens: used.Read, CacheWriteTokens: used.Written}
	return reply, nil
}
