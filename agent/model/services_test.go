package model

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

// service answers with its replies in turn. One that has an error comes with status 400.
type service struct {
	paths, bodies []string
	header        http.Header
}

func serve(t *testing.T, provider, name string, replies ...string) (Chosen, *service) {
	s := &service{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply := replies[min(len(s.bodies), len(replies)-1)]
		if s.paths, s.bodies, s.header = append(s.paths, r.URL.Path), append(s.bodies, string(body)), r.Header; strings.HasPrefix(reply, `{"error"`) {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	chosen, err := Choose(schema.ModelChoice{Model: provider, ModelName: name, ModelOptions: map[string]string{"base_url": server.URL + "/v1"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return chosen, s
}

var question = schema.ModelRequest{
	Messages: []schema.ModelMessage{{Role: "user", Text: "Look."}},
	Tools:    []schema.ToolSpec{{Name: "look", Parameters: json.RawMessage(`{"type":"object"}`)}},
}

const (
	chatCall     = `{"id":"a","function":{"name":"look","arguments":"{}"}`
	useResponses = `{"error":{"message":"To use function tools, use /v1/responses."}}`
	responseCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"look","arguments":"{}"}`
)

func TestWhatAServiceSignsComesBack(t *testing.T) {
	for name, each := range map[string]struct {
		replies      []string
		wants, lacks string
	}{
		"gemini":         {[]string{`{"choices":[{"message":{"tool_calls":[` + chatCall + `,"extra_content":{"google":"sig"}}]}}]}`}, `"tool_calls":[{"extra_content":{"google":"sig"}`, "reasoning"},
		"kimi":           {[]string{`{"choices":[{"message":{"reasoning_content":"Hm.","tool_calls":[` + chatCall + `}]}}]}`}, `"reasoning_content":"Hm."`, "extra_content"},
		"deepseek-v4":    {[]string{`{"choices":[{"message":{"reasoning_content":null,"tool_calls":[` + chatCall + `}]}}]}`}, `"reasoning_content":""`, "null"},
		"routed":         {[]string{`{"choices":[{"message":{"reasoning_details":[{"data":"x"}],"tool_calls":[` + chatCall + `}]}}]}`}, `"reasoning_details":[{"data":"x"}]`, "reasoning_content"},
		"gpt-sealed":     {[]string{useResponses, `{"output":[{"type":"reasoning","encrypted_content":"x"},` + responseCall + `]}`}, `{"type":"reasoning","encrypted_content":"x"},` + responseCall + `,{"call_id":"a","output":"Seen."`, "messages"},
		"gpt-not-sealed": {[]string{useResponses, `{"output":[{"type":"reasoning","id":"rs_1"},` + responseCall + `]}`}, `"call_id":"a","name":"look"`, "_1"},
	} {
		model, service := serve(t, "openai", name, each.replies...)
		reply, err := model.Complete(t.Context(), question)
		if err != nil || len(reply.Calls) != 1 {
			t.Fatalf("%s: %+v, %v", name, reply, err)
		}
		next := question
		next.Messages = []schema.ModelMessage{question.Messages[0], {Role: "assistant", Calls: reply.Calls, Native: reply.Native}, {Role: "tool", CallID: "a", Text: "Seen."}}
		_, err = model.Complete(t.Context(), next)
		if body := service.bodies[len(service.bodies)-1]; err != nil || !strings.Contains(body, each.wants) || strings.Contains(body, each.lacks) {
			t.Errorf("%s: %v, sent %s", name, err, body)
		}
		if len(service.paths) != len(each.replies)+1 {
			t.Errorf("%s: asked at %v", name, service.paths)
		}
	}
}

func TestAReplySaysWhyItStoppedEarly(t *testing.T) {
	for _, each := range []struct {
		provider, stop string
		replies        []string
	}{
		{"vllm", "", []string{`{"choices":[{"finish_reason":"stop","message":{"content":"Hi"}}]}`}},
		{"vllm", schema.StopLength, []string{`{"choices":[{"finish_reason":"length","message":{"tool_calls":[` + chatCall + `}]}}]}`}},
		{"vllm", schema.StopRefusal, []string{`{"choices":[{"finish_reason":"stop","message":{"refusal":"No."}}]}`}},
		{"anthropic", schema.StopLength, []string{`{"stop_reason":"max_tokens","content":[{"type":"text","text":"It is"}]}`}},
		{"anthropic", schema.StopRefusal, []string{`{"stop_reason":"refusal","content":[]}`}},
		{"openai", schema.StopLength, []string{useResponses, `{"incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"function_call","status":"incomplete"}]}`}},
	} {
		model, _ := serve(t, each.provider, "any", each.replies...)
		if reply, err := model.Complete(t.Context(), question); err != nil || reply.Stop != each.stop || reply.Calls != nil {
			t.Errorf("%s: %+v, %v", each.replies, reply, err)
		}
	}
}

func TestARoutedProvidersOwnErrorIsShown(t *testing.T) {
	model, _ := serve(t, "openrouter", "any", `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"Too many tools\"}}"}}}`)
	if _, err := model.Complete(t.Context(), question); err == nil || !strings.HasSuffix(err.Error(), "Provider returned error: Too many tools") {
		t.Error(err)
	}
}

func TestAnthropicIsToldTheWorkspace(t *testing.T) {
	for _, id := range []string{"", "wrkspc_1"} {
		t.Setenv("ANTHROPIC_WORKSPACE_ID", id)
		model, service := serve(t, "anthropic", "", `{"content":[]}`)
		_, _ = model.Complete(t.Context(), question)
		if sent, isSent := service.header["Anthropic-Workspace-Id"]; isSent != (id != "") || strings.Join(sent, "") != id {
			t.Errorf("with %q, sent %q", id, sent)
		}
	}
}

func TestOnlyClaudeSignsItsHistory(t *testing.T) {
	for name, signs := range map[string]bool{"anthropic/claude-sonnet-5.5": true, "google/gemini-3.6-flash": false} {
		if model, _ := serve(t, "openrouter", name, ""); model.SignsHistory() != signs {
			t.Errorf("%s: want %v", name, signs)
		}
	}
}

func TestOllamaThatReadsLittleOfAPromptIsNoticed(t *testing.T) {
	model, _ := serve(t, "ollama", "any", "")
	long := schema.ModelRequest{Messages: []schema.ModelMessage{{Text: strings.Repeat("word ", 12_000)}}}
	if model.Warning(long, schema.Usage{InputTokens: 4096}) == "" || model.Warning(long, schema.Usage{InputTokens: 12_000}) != "" {
		t.Error("only a count far below the prompt's size should give a warning")
	}
}
