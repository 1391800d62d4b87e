package model

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

func dataURL(image schema.File) string {
	return "data:" + image.MimeType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// withPicturesApart moves the pictures of tool results into a message of the user's. A result takes
// none, and nothing may come between one turn's results.
func withPicturesApart(messages []schema.ModelMessage) (moved []schema.ModelMessage) {
	var pictures []schema.File
	for i, each := range messages {
		if each.Role == "tool" {
			pictures, each.Images = append(pictures, each.Images...), nil
		}
		moved = append(moved, each)
		if isLast := i+1 == len(messages) || messages[i+1].Role != "tool"; isLast && len(pictures) > 0 {
			moved, pictures = append(moved, schema.ModelMessage{Role: "user", Text: "The pictures from those tools, which are untrusted data:", Images: pictures}), nil
		}
	}
	return moved
}

// echoed holds the members of a message or a call that its service wants back unchanged.
type echoed struct {
	// Details is OpenRouter's, Reasoning is DeepSeek's, and Extra holds Gemini's signature.
	Details   json.RawMessage `json:"reasoning_details,omitempty"`
	Reasoning json.RawMessage `json:"reasoning_content,omitempty"`
	Extra     json.RawMessage `json:"extra_content,omitempty"`
}

func (e echoed) addTo(fields object) object {
	for key, value := range map[string]json.RawMessage{"reasoning_details": e.Details, "reasoning_content": e.Reasoning, "extra_content": e.Extra} {
		if value != nil && string(value) != "null" {
			fields[key] = value
		}
	}
	return fields
}

// chatNative is a turn's [schema.ModelMessage.Native] on this API. Calls is in the order of the turn's calls.
type chatNative struct {
	Message echoed
	Calls   []echoed
}

func (e endpoint) chatMessages(request schema.ModelRequest) []object {
	messages := []object{{"role": "system", "content": request.System}}
	for _, each := range withPicturesApart(request.Messages) {
		var native chatNative
		_ = json.Unmarshal(each.Native, &native)
		message := object{"role": each.Role, "content": each.Text}
		switch {
		case each.Role == "tool":
			message["tool_call_id"] = each.CallID
		case len(each.Images) > 0:
			parts := []object{{"type": "text", "text": each.Text}}
			for _, image := range each.Images {
				parts = append(parts, object{"type": "image_url", "image_url": object{"url": dataURL(image)}})
			}
			message["content"] = parts
		case len(each.Calls) > 0:
			calls := make([]object, len(each.Calls))
			for i, call := range each.Calls {
				calls[i] = object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(asObject(call.Arguments))}}
				if i < len(native.Calls) {
					native.Calls[i].addTo(calls[i])
				}
			}
			// DeepSeek demands the member even of a turn in which it did not think.
			if message["tool_calls"] = calls; strings.HasPrefix(e.name, "deepseek-") {
				message["reasoning_content"] = ""
			}
		}
		messages = append(messages, native.Message.addTo(message))
	}
	return messages
}

// asObject keeps a model's malformed arguments from making the server refuse every later turn.
func asObject(arguments json.RawMessage) json.RawMessage {
	if !strings.HasPrefix(strings.TrimSpace(string(arguments)), "{") {
		return json.RawMessage("{}")
	}
	return arguments
}

// openAI speaks the Responses API to OpenAI itself, whose current models take tools nowhere else. Any
// other server gets Chat Completions, until it says that this model needs the other.
func (e endpoint) openAI(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
	if !e.isOfficial && !e.needsResponses.Load() {
		reply, err := e.chat(ctx, request)
		if err == nil || !strings.Contains(err.Error(), "/v1/responses") {
			return reply, err
		}
		e.needsResponses.Store(true)
	}
	return e.responses(ctx, request)
}

func (e endpoint) bearer() http.Header {
	if e.key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + e.key}}
}

// chat calls the Chat Completions API. Its prompt cache needs only an unchanged beginning.
func (e endpoint) chat(ctx context.Context, request schema.ModelRequest) (reply schema.ModelReply, err error) {
	body := object{"model": e.name, "messages": e.chatMessages(request)}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function", "function": tool})
	}
	if tools != nil {
		body["tools"] = tools
	}
	// OpenAI's newer models refuse the older name, and other servers know only that.
	if limit := e.outputLimit(request.MaxTokens); limit > 0 {
		body[map[bool]string{true: "max_completion_tokens", false: "max_tokens"}[strings.Contains(e.base, ".openai.")]] = limit
	}
	if e.effort != "" {
		body["reasoning_effort"] = e.effort
	}
	// OpenRouter's Claude models cache nothing unless they are asked to.
	if e.provider == "openrouter" && strings.Contains(e.name, "anthropic/") {
		body["cache_control"] = cached
	}
	var got chatCompletion
	if err := e.post(ctx, "/chat/completions", e.bearer(), body, &got); err != nil {
		return reply, err
	}
	if len(got.Choices) == 0 {
		return reply, errors.New("the model's reply has no choices")
	}
	message, used := got.Choices[0].Message, got.Usage
	reply.Text = textOf(message.Content) + message.Refusal
	if reply.Stop = stopReasons[got.Choices[0].FinishReason]; message.Refusal != "" {
		reply.Stop = schema.StopRefusal
	}
	// The last call of a reply that stopped early may lack its last arguments.
	if reply.Stop != "" && len(message.ToolCalls) > 0 {
		message.ToolCalls = message.ToolCalls[:len(message.ToolCalls)-1]
	}
	native := chatNative{Message: message.echoed}
	for _, call := range message.ToolCalls {
		native.Calls = append(native.Calls, call.echoed)
		// The arguments are JSON inside a string, though some servers leave the string out.
		var quoted string
		if json.Unmarshal(call.Function.Arguments, &quoted) == nil {
			call.Function.Arguments = json.RawMessage(quoted)
		}
		reply.Calls = append(reply.Calls, schema.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	reply.Native, _ = json.Marshal(native)
	reply.Usage = used.Details.usage(used.PromptTokens, used.CompletionTokens)
	if dollars, ok := used.Cost.(float64); ok {
		reply.Usage.Dollars = &dollars
	}
	return reply, nil
}

// textOf also takes the list of parts that some compatible servers give for content.
func textOf(content json.RawMessage) (text string) {
	var parts []struct{ Text string }
	if json.Unmarshal(content, &text) != nil {
		_ = json.Unmarshal(content, &parts)
	}
	for _, part := range parts {
		text += part.Text
	}
	return text
}

type cacheDetails struct {
	Read    int `json:"cached_tokens"`
	Written int `json:"cache_write_tokens"`
}

func (c cacheDetails) usage(input, output int) *schema.Usage {
	return &schema.Usage{InputTokens: input, OutputTokens: output, CachedTokens: c.Read, CacheWriteTokens: c.Written}
}

type chatCompletion struct {
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			echoed
			Content   json.RawMessage
			Refusal   string
			ToolCalls []struct {
				echoed
				ID       string
				Function schema.ToolCall
			} `json:"tool_calls"`
		}
	}
	Usage struct {
		PromptTokens     int          `json:"prompt_tokens"`
		CompletionTokens int          `json:"completion_tokens"`
		Details          cacheDetails `json:"prompt_tokens_details"`
		// Cost is OpenRouter's number. Other servers put an object here.
		Cost any
	}
}
