package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxJournalEntries = 500
	maxJournalParams  = 20_000
	maxFirstText      = 100_000
)

// journal holds what a browser and its popups did. A lasting pool keeps it as journals/ID.json.
type journal struct {
	// owner is the id of the browser that it began with.
	owner string
	mu    sync.Mutex
	savedJournal
	// popups are those whose end is yet to be noted.
	popups []*tab
}

type savedJournal struct {
	schema.Journal
	// FirstText is the page on which the first action was taken. Its words prove no work.
	FirstText string `json:"firstText,omitempty"`
}

func (j *journal) add(entry schema.JournalEntry) {
	excess := max(0, len(j.Entries)+1-maxJournalEntries)
	j.Entries, j.Dropped = append(j.Entries[excess:], entry), j.Dropped+excess
}

// noteEnds records the popups that have gone since the last entry, which no call of theirs can do.
func (j *journal) noteEnds() {
	j.popups = slices.DeleteFunc(j.popups, func(popup *tab) bool {
		ended := popup.state().ended
		if errors.Is(ended, errRemoved) {
			j.add(schema.JournalEntry{Browser: popup.id, Method: schema.BrowserRemove.Name, Params: json.RawMessage("{}")})
		}
		for i := len(j.Entries) - 1; i >= 0 && errors.Is(ended, errClosed); i-- {
			if j.Entries[i].Browser == popup.id {
				j.Entries[i].Closed = true
				break
			}
		}
		return ended != nil
	})
}

// request is the call that a context was made for. Only the first tab to run it records it: a popup's
// first load runs in its opener's call.
type request struct {
	method    *schema.Method
	params    any
	isClaimed bool
}

type requestKey struct{}

// claim returns the request if it is one to record.
func claim(ctx context.Context) *request {
	asked, _ := ctx.Value(requestKey{}).(*request)
	if asked == nil || asked.isClaimed {
		return nil
	}
	asked.isClaimed = true
	if !asked.method.Is(schema.Journaled) {
		return nil
	}
	return asked
}

func (p *Pool) journalPath(owner string) string {
	return filepath.Join(p.options.StateDir, "journals", owner+".json")
}

// loadJournal returns the journal of a browser that is being resumed, which a relative may have open.
func (p *Pool) loadJournal(owner string) *journal {
	for _, each := range p.openTabs() {
		if each.journal.owner == owner {
			return each.journal
		}
	}
	loaded := &journal{owner: owner}
	if err := state.Read(p.journalPath(owner), &loaded.savedJournal); !errors.Is(err, fs.ErrNotExist) {
		p.warn(err)
	}
	return loaded
}

func (p *Pool) changeJournal(j *journal, change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.noteEnds()
	if change(); !p.options.Lasting {
		return
	}
	// A popup's journal goes with the browser that opened it.
	if _, err := os.Stat(p.savedPath(j.owner)); err == nil {
		p.warn(state.Write(p.journalPath(j.owner), j.savedJournal))
	}
}

func (p *Pool) prepareJournal(params schema.JournalParams) (Job, error) {
	found, err := p.find(params.Browser)
	if err != nil {
		return nil, err
	}
	// It takes its turn, but needs no page, so a saved browser sleeps on.
	return found.takeTurn(func(context.Context) (any, error) {
		var copied schema.Journal
		p.changeJournal(found.journal, func() {
			copied = schema.Journal{Entries: append([]schema.JournalEntry{}, found.journal.Entries...), Dropped: found.journal.Dropped}
			if params.Clear {
				found.journal.savedJournal = savedJournal{}
			}
		})
		return copied, nil
	}), nil
}

// noteTarget keeps a target's stable form. It must be taken before the action changes the page.
func (c *call) noteTarget(given schema.Target, found subject) {
	if c.request == nil || c.request.method == schema.PageMouse.Method {
		return
	}
	c.noteFirstText()
	var stable *schema.Target
	// A point on a canvas or a map means that very point.
	if given.X == nil || idMark.MatchString(found.label) {
		stable = c.stableTarget(found.element, given.Within)
	}
	if stable == nil && !usesIndex(&given) {
		stable = &given
	}
	c.targets, c.password = append(c.targets, stable), c.password || found.Password
}

func (c *call) noteFirstText() {
	c.journal.mu.Lock()
	isKnown := c.journal.FirstText != ""
	c.journal.mu.Unlock()
	if !isKnown {
		lines, _ := c.lines(args{"format": "text"}, nil)
		text := " " + shorten(c.storage.secrets.hide(strings.Join(lines, " ")), maxFirstText)
		c.journal.mu.Lock()
		defer c.journal.mu.Unlock()
		c.journal.FirstText = text
	}
}

func usesIndex(target *schema.Target) bool {
	return target != nil && (target.Index != 0 || target.Nth != nil || usesIndex(target.Within))
}

// unrecorded are parameters that belong to one machine or one run.
var unrecorded = []string{"browser", "profile", "private", "shareWith", "engine", "engineOptions", "storageState", "proxy", "downloadDir", "delayMinMs", "delayMaxMs", "rhythm"}

// addToJournal records a call that succeeded. result has had its passwords hidden.
func (c *call) addToJournal(from string, result any) {
	outcome, isAction := result.(schema.Outcome)
	if opened, ok := result.(schema.Opened); ok {
		outcome.Place, outcome.Download = opened.Place, opened.Download
	}
	if c.request == nil || (isAction && !outcome.OK) {
		return
	}
	hide := c.storage.secrets.hide
	entry := schema.JournalEntry{Browser: c.id, Method: c.request.method.Name, From: hide(from), To: outcome.URL, Opened: outcome.Opened, Closed: outcome.Closed}
	if file := outcome.Download; file != nil && file.Error == "" {
		entry.Download = hide(filepath.Base(cmp.Or(file.Path, "unfinished")))
	}
	params := c.recordedParams(&entry)
	entry.Params, entry.Secret = portableJSON(params), hide(entry.Secret)
	if string(portableJSON(c.storage.secrets.hideIn(params))) != string(entry.Params) {
		entry.Unrepeatable = "it has a password in it"
	} else if len(entry.Params) > maxJournalParams {
		entry.Unrepeatable = "its text is too long for the journal"
	}
	if entry.Unrepeatable != "" {
		entry.Params = json.RawMessage("{}")
	}
	popups := []*tab{c.pool.running(outcome.Opened), c.tab}
	c.pool.changeJournal(c.journal, func() {
		if entry.Secret != "" {
			// A demo site prints its password on the login page.
			c.journal.FirstText = hide(c.journal.FirstText)
		}
		if wait, ok := c.request.params.(schema.WaitParams); ok && wait.Text != "" {
			entry.Familiar = familiarParts(hide(wait.Text), folded(c.journal.FirstText))
		}
		// What a busy page shows, or what came with a remark, may not last.
		if !outcome.Pending && outcome.Message == "" {
			var familiar []string
			entry.Shown, familiar = firstNewWords(outcome.Diff, c.journal.FirstText)
			entry.Familiar = append(entry.Familiar, familiar...)
		}
		c.journal.add(entry)
		for _, each := range popups {
			if each != nil && each.id != c.journal.owner && !slices.Contains(c.journal.popups, each) {
				c.journal.popups = append(c.journal.popups, each)
			}
		}
	})
}

func portableJSON(params any) json.RawMessage {
	var fields map[string]json.RawMessage
	encoded, _ := json.Marshal(params)
	_ = json.Unmarshal(encoded, &fields)
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return slices.Contains(unrecorded, key) })
	encoded, _ = json.Marshal(fields)
	return encoded
}

// recordedParams returns a copy of the call's parameters with stable targets, and without passwords.
func (c *call) recordedParams(entry *schema.JournalEntry) any {
	params := reflect.New(c.request.method.Params).Elem()
	params.Set(reflect.ValueOf(c.request.params))
	for i, name := range []string{"Target", "To"} {
		field := params.FieldByName(name)
		if !field.IsValid() || field.IsZero() {
			continue
		}
		given := reflect.Indirect(field).Interface().(schema.Target)
		// A wait finds its target without locating it, and leaves the page as it is.
		if len(c.targets) == 0 && usesIndex(&given) {
			if found, err := c.resolveNow(given, args{}); err == nil {
				c.targets = append(c.targets, c.stableTarget(found.element, given.Within))
			}
		}
		switch {
		case i < len(c.targets) && c.targets[i] != nil && field.Kind() == reflect.Pointer:
			field.Set(reflect.ValueOf(c.targets[i]))
		case i < len(c.targets) && c.targets[i] != nil:
			field.Set(reflect.ValueOf(*c.targets[i]))
		case usesIndex(&given):
			entry.Unrepeatable = "no name or row tells its target from the others"
		}
	}
	switch typed := params.Addr().Interface().(type) {
	case *schema.TypeParams:
		c.withhold(&typed.FillParams, entry)
	case *schema.FillParams:
		c.withhold(typed, entry)
	case *schema.KeyParams:
		if utf8.RuneCountInString(strings.TrimPrefix(typed.Key, "Shift+")) == 1 && (c.password || c.isInPassword()) {
			entry.Unrepeatable = "it is a key of a password"
		}
	case *schema.OpenParams:
		if typed.Adopt != "" {
			typed.URL, typed.Adopt = entry.To, ""
		}
		var inAddress *schema.Credentials
		typed.URL, inAddress = cutCredentials(typed.URL)
		if login := cmp.Or(typed.Credentials, inAddress); login != nil {
			typed.Credentials, entry.Secret = &schema.Credentials{Username: login.Username, Origin: login.Origin}, "HTTP password"
		}
	}
	return params.Interface()
}

func (c *call) isInPassword() bool {
	a := &action{call: c}
	if c.base.Err() != nil {
		return false
	}
	focused, err := a.findFocus("whereIsFocus", nil)
	if err != nil || focused.ID == 0 {
		return false
	}
	facts, _ := a.inspect(match{element: element{focused.in, focused.ID}}, false)
	return facts.Password
}

func (c *call) withhold(params *schema.FillParams, entry *schema.JournalEntry) {
	if params.Secret != nil {
		entry.Secret, params.Text = params.Secret.Name, ""
	} else if params.Text != "" && (c.password || c.storage.secrets.hide(params.Text) != params.Text) {
		entry.Secret, params.Text = cmp.Or(params.Target.Name, "password"), ""
	}
}

var (
	plainAddedLine = regexp.MustCompile(`(?m)^\+ (?:#+ |- )?(\pL[^\[\n|•…*\\\x60]{3,80})$`)
	removedLine    = regexp.MustCompile(`(?m)^- .*`)
	figure         = regexp.MustCompile(`\S*\d\S*`)
)

// firstNewWords finds a line that came, has no control in it, and so can serve as a checkpoint. More
// than its figures must be new, as those differ from run to run.
func firstNewWords(diff, firstText string) (words string, familiar []string) {
	lines := plainAddedLine.FindAllStringSubmatch(diff, 20)
	if lines == nil {
		return "", nil
	}
	old := folded(firstText + " " + strings.Join(removedLine.FindAllString(diff, -1), " "))
	for _, found := range lines {
		if slices.ContainsFunc(figure.Split(found[1], -1), func(part string) bool { return !strings.Contains(old, folded(part)) }) {
			return strings.TrimSpace(found[1]), familiarParts(found[1], old)
		}
	}
	return "", nil
}

// familiarParts returns the longest runs of a line's words that a folded text holds. A script cuts its
// parameters out of the line, and must know whether what is left is new.
func familiarParts(line, old string) (parts []string) {
	words, end := strings.Fields(folded(shorten(line, 500))), 0
	for start := range words {
		last := max(end, start)
		for end = last; end < len(words) && strings.Contains(old, strings.Join(words[start:end+1], " ")); {
			end++
		}
		if part := strings.Join(words[start:end], " "); end > last && len(part) > 2 {
			parts = append(parts, part)
		}
	}
	return parts
}
