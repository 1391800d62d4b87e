package webkit

import (
	"encoding/json"

	"github.com/webskiff/webskiff/browser/engine"
)

type rule struct {
	Trigger struct {
		URLFilter    string   `json:"url-filter"`
		ResourceType []string `json:"resource-type,omitempty"`
	} `json:"trigger"`
	Action struct {
		Type string `json:"type"`
	} `json:"action"`
}

// contentRules returns a storage's rule list as JSON, or "" where it needs none. WebKit holds
// every request to the list: redirects, frames, popups, workers and sockets too.
func contentRules(options engine.StorageOptions) string {
	var rules []rule
	add := func(action, pattern string, kinds ...string) {
		var next rule
		next.Action.Type, next.Trigger.URLFilter, next.Trigger.ResourceType = action, pattern, kinds
		rules = append(rules, next)
	}
	if len(options.AllowedOrigins) > 0 {
		add("block", ".*")
		// A popup that is stopped here goes unreported, so it opens, and its load is stopped.
		add("ignore-previous-rules", ".*", "popup")
		for _, local := range []string{"^about:", "^data:", "^blob:"} {
			add("ignore-previous-rules", local)
		}
		for _, origin := range options.AllowedOrigins {
			for _, pattern := range origin.URLPatterns() {
				add("ignore-previous-rules", pattern)
			}
		}
	}
	if len(options.Block) > 0 {
		add("block", ".*", options.Block...)
	}
	if len(rules) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(rules) // strings always encode
	return string(encoded)
}
