package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/schema"
)

const unchecked = "no checkpoint shows that the last step did its work; add one with 'webskiff checkpoint' or page.checkpoint"

var figures = lazy.Regexp(`\S*\d\S*`)

func parse(address string) *url.URL {
	if parsed, err := url.Parse(address); err == nil {
		return parsed
	}
	return &url.URL{}
}

// isNew reports whether some of the words that an entry showed or waited for tell its page from the first.
func isNew(entry schema.JournalEntry, words string) bool {
	words = strings.ToLower(strings.Join(strings.Fields(words), " "))
	return !slices.ContainsFunc(entry.Familiar, func(old string) bool { return strings.Contains(old, words) })
}

func startAddress(first schema.JournalEntry) string {
	if first.Method == schema.BrowserOpen.Name {
		return first.To
	}
	return first.From
}

// awaited returns what a wait waited to see, if a checkpoint can say the same and the start did not show it.
func awaited(first, entry schema.JournalEntry) (kind, value string) {
	var wait schema.WaitParams
	switch _ = json.Unmarshal(entry.Params, &wait); {
	case entry.Method != schema.PageWait.Name || wait.Gone:
	case wait.Text != "" && isNew(entry, wait.Text):
		return "text", wait.Text
	case wait.URL != "" && !wildcard.Holds(startAddress(first), wait.URL):
		return "url", wait.URL
	}
	return "", ""
}

func isIncidental(entry schema.JournalEntry) bool {
	method := schema.Lookup(entry.Method)
	return method != nil && method.Is(schema.Incidental)
}

// lastAction returns the index of the last entry that is more than looking around or tidying up.
func lastAction(entries []schema.JournalEntry) int {
	// Until something is done, what a wait sees is the start page filling itself in.
	firstAction := slices.IndexFunc(entries, func(each schema.JournalEntry) bool {
		isStart := each.Method == schema.BrowserOpen.Name && each.To == startAddress(entries[0])
		return !isStart && each.Method != schema.PageWait.Name && each.Method != schema.BrowserResize.Name
	})
	for i, entry := range slices.Backward(entries) {
		kind, _ := awaited(entries[0], entry)
		if firstAction >= 0 && (kind != "" || entry.Shown != "" || !isIncidental(entry)) {
			return i
		}
	}
	return -1
}

func (w *writer) checkpoint(browser, name, kind, value string) string {
	w.flags.isPattern = true
	defer func() { w.flags.isPattern = false }()
	return fmt.Sprintf("await %s.checkpoint(%s, %s);", w.pages[browser], quote(name), w.flags.value(map[string]any{kind: value}, ""))
}

// checkEnd gives the last action a checkpoint that would not hold at the start, if it has none.
func (w *writer) checkEnd(entries []schema.JournalEntry, at int) {
	last := entries[at]
	kind, value := awaited(entries[0], last)
	if kind != "" {
		w.lines = w.lines[:len(w.lines)-1] // a checkpoint waits too
	} else if kind, value = "text", w.steadyWords(last); len(value) < 5 {
		kind, value = "url", newAddress(entries[0], last)
	}
	isChecked := func(each schema.JournalEntry) bool {
		return each.Method == schema.PageCheckpoint.Name || (each.Download != "" && !each.Closed)
	}
	switch {
	case isChecked(last):
	case value != "" && !last.Closed && last.Unrepeatable == "":
		w.add("%s", w.checkpoint(last.Browser, "finished", kind, value))
	default:
		w.warnings = append(w.warnings, unchecked)
	}
}

// steadyWords is the longest new part of an entry's line that holds no figure and no parameter. Order numbers
// and dates differ from run to run, and a page may write a parameter in its own way.
func (w *writer) steadyWords(entry schema.JournalEntry) (longest string) {
	line := entry.Shown
	for _, name := range slices.Sorted(maps.Keys(w.flags.values)) {
		if value := w.flags.values[name]; value != "" {
			line = regexp.MustCompile("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(value, ""))).ReplaceAllString(line, "0")
		}
	}
	for _, part := range figures().Split(line, -1) {
		if part = strings.TrimSpace(part); len(part) > len(longest) && isNew(entry, part) {
			longest = part
		}
	}
	return longest
}

// newAddress is the plainest pattern for where a step led that the first address does not match.
func newAddress(first, last schema.JournalEntry) string {
	start, ended := startAddress(first), parse(last.To)
	if last.Method == schema.BrowserOpen.Name || last.To == last.From {
		return ""
	}
	steady := func(path string) string {
		parts := strings.Split(path, "/")
		for i := range parts {
			parts[i] = figures().ReplaceAllString(parts[i], "*")
		}
		return strings.Join(parts, "/")
	}
	path := steady(ended.EscapedPath())
	patterns := []string{path}
	for pair := range strings.SplitSeq(ended.RawQuery, "&") {
		if key, _, ok := strings.Cut(pair, "="); ok {
			patterns = append(patterns, path+"?*"+key+"=")
		}
	}
	patterns = append(patterns, path+"?"+ended.RawQuery, "#"+steady(ended.EscapedFragment()))
	for _, pattern := range patterns {
		if wildcard.Holds(last.To, pattern) && !wildcard.Holds(start, pattern) && !wildcard.Holds(last.From, pattern) {
			return pattern
		}
	}
	return ""
}
