package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxAttempts  = 4
	firstBackoff = 500 * time.Millisecond
	// maxRetryAfter is the longest wait that is taken. A longer one means that the model is unavailable.
	maxRetryAfter  = time.Minute
	requestTimeout = 10 * time.Minute
	maxReplyBytes  = 16 << 20
)

type object = map[string]any

// endpoint is where a model is served, and with what settings.
type endpoint struct {
	provider, base, key, name, effort string
	isOfficial                        bool
	numbers                           map[string]float64
	// needsResponses is set once the server has said that the model takes tools only on the Responses API.
	needsResponses *atomic.Bool
}

// stopReasons are the ways in which the three APIs say that a reply ended early.
var stopReasons = map[string]string{
	"length": schema.StopLength, "max_tokens": schema.StopLength, "max_output_tokens": schema.StopLength, "model_context_window_exceeded": schema.StopLength,
	"refusal": schema.StopRefusal, "content_filter": schema.StopRefusal,
}

// outputLimit is the lower of the user's setting and what the run has left, or 0 for neither.
func (e endpoint) outputLimit(left int) int {
	own := int(e.numbers["max_tokens"])
	return cmp.Or(min(own, left), own, left)
}

// A redirect would carry a key in a header of its own to another host.
var client = &http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// failure is one attempt's.
type failure struct {
	message     string
	isTransient bool
	retryAfter  time.Duration
}

func (e endpoint) post(ctx context.Context, path string, header http.Header, body object, reply any) error {
	if temperature, ok := e.numbers["temperature"]; ok {
		body["temperature"] = temperature
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	header.Set("Content-Type", "application/json")
	for attempt := 1; ; attempt++ {
		failed := e.attempt(ctx, path, header, encoded, reply)
		if failed == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		// Some servers quote the key that they refuse.
		if e.key != "" {
			failed.message = strings.ReplaceAll(failed.message, e.key, "(the key)")
		}
		failed.message = fmt.Sprintf("%.500s", failed.message)
		if !failed.isTransient {
			return fmt.Errorf("%s: %s", transport.Shown(e.base), failed.message)
		}
		if attempt == maxAttempts || failed.retryAfter > maxRetryAfter {
			return fmt.Errorf("%w: %s: %s", ErrUnavailable, transport.Shown(e.base), failed.message)
		}
		backoff := time.Duration(float64(firstBackoff<<(attempt-1)) * (0.75 + rand.Float64()/4))
		select {
		case <-time.After(cmp.Or(failed.retryAfter, backoff)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (e endpoint) attempt(ctx context.Context, path string, header http.Header, body []byte, reply any) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.base+path, bytes.NewReader(body))
	if err != nil {
		return &failure{message: transport.Cause(err).Error()}
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return &failure{message: transport.Cause(err).Error(), isTransient: true}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return &failure{message: err.Error(), isTransient: true}
	}
	message, code := errorIn(content)
	status := response.StatusCode
	if status == http.StatusOK && message == "" {
		if err := json.Unmarshal(content, reply); err != nil {
			return &failure{message: "the reply is not this API's JSON: " + err.Error()}
		}
		return nil
	}
	// OpenRouter reports a provider's failure inside a 200.
	if inner, err := strconv.Atoi(code); status == http.StatusOK && err == nil {
		status = inner
	}
	return &failure{
		message:     strings.TrimSpace(fmt.Sprintf("status %d: %s", status, cmp.Or(message, string(content)))),
		isTransient: isTransient(status, code, response.Header),
		retryAfter:  retryAfter(response.Header),
	}
}

// isTransient follows both makers' own clients, which let the server overrule the status.
func isTransient(status int, code string, header http.Header) bool {
	if told, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		return told
	}
	return (status >= 500 || status == 408 || status == 409 || status == 429) && code != "insufficient_quota"
}

// errorIn reads the error shapes of OpenAI, Anthropic and Ollama, whose error is a bare string.
func errorIn(content []byte) (message, code string) {
	var body struct{ Error json.RawMessage }
	var detail struct {
		Message string
		Code    json.RawMessage
		// Metadata is where OpenRouter puts the words of the provider that failed.
		Metadata struct{ Raw json.RawMessage }
	}
	if _ = json.Unmarshal(content, &body); json.Unmarshal(body.Error, &message) != nil && json.Unmarshal(body.Error, &detail) == nil {
		if raw := detail.Metadata.Raw; raw != nil && string(raw) != "null" {
			text := cmp.Or(textOf(raw), string(raw))
			cause, _ := errorIn([]byte(text))
			detail.Message += ": " + cmp.Or(cause, text)
		}
		return detail.Message, strings.Trim(string(detail.Code), `"`)
	}
	return message, ""
}

// retryAfter returns 0 where the server did not say.
func retryAfter(header http.Header) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = time.Until(when).Seconds()
	} else if seconds, err = strconv.ParseFloat(header.Get("Retry-After"), 64); err != nil {
		return 0
	}
	return max(time.Millisecond, time.Duration(min(seconds, time.Hour.Seconds())*float64(time.Second)))
}
