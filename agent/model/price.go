package model

import (
	"encoding/json"

	"github.com/webskiff/webskiff/schema"
)

// price is in dollars for a million tokens.
type price struct{ input, output, cached, cacheWrite float64 }

// prices are the makers' list prices, as of December 2026. They hold only at the makers' own endpoints.
var prices = map[string]price{
	"claude-opus-5-5":   {4, 20, 0.2, 5},
	"claude-sonnet-5-6": {2, 10, 0.1, 2.5},
	// This cache read is listed at 0.2, and by some at 0.1. The higher keeps a limit.
	"claude-sonnet-5-5": {2, 10, 0.2, 2.5},
	// This is the lowest tier. A run's prompts stay far below the length at which the price rises.
	"claude-haiku-5-5": {0.1, 0.5, 0.01, 0.125},
	"claude-haiku-4-5": {1, 5, 0.1, 1.25},
}

// givenPrice errs on the high side for cache prices that are left out.
func givenPrice(numbers map[string]float64) (*price, error) {
	input, hasInput := numbers["price_input"]
	output, hasOutput := numbers["price_output"]
	cached, hasCached := numbers["price_cached"]
	written, hasWritten := numbers["price_cache_write"]
	if hasInput != hasOutput || (!hasInput && (hasCached || hasWritten)) {
		return nil, invalid("give both of the model options price_input and price_output")
	} else if !hasInput {
		return nil, nil
	}
	given := &price{input, output, input, input * 1.25}
	if hasCached {
		given.cached = cached
	}
	if hasWritten {
		given.cacheWrite = written
	}
	return given, nil
}

func (p price) of(used schema.Usage) float64 {
	fresh := max(0, used.InputTokens-used.CachedTokens-used.CacheWriteTokens)
	return (float64(fresh)*p.input + float64(used.CachedTokens)*p.cached + float64(used.CacheWriteTokens)*p.cacheWrite + float64(used.OutputTokens)*p.output) / 1e6
}

// estimate errs on the high side too, so that a limit still binds.
func estimate(request schema.ModelRequest, reply schema.ModelReply) *schema.Usage {
	const bytesPerToken, tokensPerImage = 3, 1600
	tools, _ := json.Marshal(request.Tools)
	output, _ := json.Marshal(reply)
	used := &schema.Usage{InputTokens: (len(request.System) + len(tools)) / bytesPerToken, OutputTokens: len(output) / bytesPerToken, Estimated: true}
	for _, message := range request.Messages {
		used.InputTokens += Size(message)/bytesPerToken + len(message.Images)*tokensPerImage
	}
	return used
}

// Size is a message's length in bytes, without its images.
func Size(message schema.ModelMessage) int {
	size := len(message.Text)
	for _, call := range message.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return max(size, len(message.Native))
}
