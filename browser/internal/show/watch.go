package show

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/capture"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxDetail       = 200
	maxOutcome      = 400
	maxOutcomeLines = 4
	masked          = "••••••"
)

// Watched runs a caller's call. If the tab is in a live view, the call is listed there, and an action is
// refused while a person has taken over.
func Watched(c tab.Call, method *schema.Method, params any, run func() (any, error)) (any, error) {
	t := c.Tab
	if method == schema.BrowserShow.Method || method == schema.BrowserHide.Method {
		return run()
	}
	t.NoteUse()
	s := sessionOf(t)
	if s == nil {
		return run()
	}
	given := givenIn(params)
	s.steps.start(t, live.Step{Tab: t.ID, Verb: verbOf(method), Target: s.clip(given.target(), maxDetail), Detail: s.clip(given.detail(method), maxDetail)})
	before := t.State().URL
	if !s.yieldTo(c, method) {
		run = func() (any, error) { return refuse(t, method) }
	}
	result, err := run()
	state, outcome := verdictOn(c, method, before, result, err)
	s.steps.finish(t, func(step *live.Step, isPlain bool) {
		step.State, step.Outcome = state, s.clip(outcome, maxOutcome)
		// Only now is it known that the text is no password.
		if method.Is(schema.TypesText) && isPlain && given.Secret == nil {
			step.Detail = s.clip(given.Text, maxDetail)
		}
	})
	return result, err
}

// yieldTo turns the view to the agent's tab, and reports whether its call may run.
func (s *session) yieldTo(c tab.Call, method *schema.Method) bool {
	acts := method.Is(schema.Acts)
	if s.isTakenOver() {
		return !acts && !method.Is(schema.Disturbs)
	}
	if acts {
		s.release(c.Ctx)
	}
	s.follow()
	s.locked(func() {
		if acts && !s.handover.isOpen() {
			s.handover = nil
		}
		// A caller that only polls must not pull the page from under the person's hands.
		if s.agents = c.Tab; !s.attends {
			s.front = c.Tab
		}
	})
	return true
}

func refuse(t *tab.Tab, method *schema.Method) (any, error) {
	if method.Result != reflect.TypeFor[schema.Outcome]() {
		return nil, errTakenOver
	}
	info := t.Info()
	place := schema.Place{Browser: t.ID, Title: info.Title, URL: runes.Shorten(info.URL, weburl.MaxShown)}
	return schema.Outcome{Place: place, Reason: fail.ReasonOf(errTakenOver), Message: errTakenOver.Error()}, nil
}

// clip hides secrets before it cuts, as half of one would not be known.
func (s *session) clip(text string, most int) string { return runes.Shorten(s.hide(text), most) }

func verbOf(method *schema.Method) string { return method.Name[strings.LastIndex(method.Name, ".")+1:] }

// given holds those of a call's parameters that say what it is for.
type given struct {
	Target                       schema.Target
	URL, Key, Text, Name, Script string
	Files                        []string
	Accept                       bool
	Secret                       *schema.SecretRef
}

func givenIn(params any) (found given) {
	encoded, _ := json.Marshal(params)
	_ = json.Unmarshal(encoded, &found) // a field of another type is left empty
	return found
}

// target is how the caller named it, which stands until it is found.
func (g given) target() string { return cmp.Or(g.Target.Name, g.Target.Text, g.Target.Selector) }

func (g given) detail(method *schema.Method) string {
	address, _ := weburl.CutCredentials(g.URL)
	switch {
	case method.Is(schema.TypesText):
		return masked
	case method == schema.PageDialog.Method:
		return map[bool]string{true: "accept", false: "dismiss"}[g.Accept]
	case utf8.RuneCountInString(strings.TrimPrefix(g.Key, "Shift+")) == 1:
		// It may be a key of a password.
		return "•"
	case method.Is(schema.Acts):
		return cmp.Or(address, g.Key, strings.Join(g.Files, ", "))
	}
	return cmp.Or(g.Name, g.Text, address, g.Script)
}

// verdictOn says in a few lines what came of a call.
func verdictOn(c tab.Call, method *schema.Method, before string, result any, err error) (state, text string) {
	outcome, isOutcome := result.(schema.Outcome)
	switch {
	case errors.Is(err, errTakenOver) || outcome.Reason == fail.ReasonOf(errTakenOver):
		return "refused", "You have taken over."
	case err != nil:
		return "failed", c.Explain(err).Error()
	case isOutcome && !outcome.OK:
		return "refused", outcome.Message
	case !method.Is(schema.Acts):
		return "read", ""
	}
	state = "done"
	if outcome.Pending {
		state = "pending"
	} else if isOutcome && !outcome.Changed {
		state = "unchanged"
	}
	if now := c.Tab.State(); now.URL != before || outcome.Status != 0 {
		return state, "Now at " + cmp.Or(now.Title, now.URL)
	}
	lines := slices.Clone(outcome.Requests)
	if outcome.Dialog != nil {
		lines = append(lines, "The page asks: "+outcome.Dialog.Message)
	}
	if outcome.Opened != "" {
		lines = append(lines, "It opened a tab.")
	}
	// A person needs the page's words, and none of the outline's marks.
	words := read.KeptWords(c)
	if len(words.Passages) > 0 {
		lines = append(lines, strings.Split(strings.Join(words.Passages, "\n"), "\n")...)
	} else if len(words.Gone) > 0 {
		lines = append(lines, "Gone: "+strings.Join(words.Gone, " "))
	}
	lines = slices.DeleteFunc(append(lines, outcome.Message), func(line string) bool { return line == "" })
	if len(lines) > maxOutcomeLines {
		lines = append(lines[:maxOutcomeLines], "…")
	}
	return state, strings.Join(lines, "\n")
}

// Found implements [tab.Audience].
func (s *session) Found(c tab.Call, target pagewire.Facts) {
	var name strings.Builder
	for _, span := range target.Label {
		if span.IsWording() && span.Kind != pagewire.ValueSpan && span.Kind != pagewire.EqualsSpan {
			name.WriteString(span.Text)
		}
	}
	s.steps.noteTarget(c.Tab, s.clip(strings.Trim(name.String(), " :|"), maxDetail), target.Password)
}

// Aimed implements [tab.Audience].
func (s *session) Aimed(c tab.Call, target tab.Element, at pagewire.Point) {
	area := pagewire.Rect{Point: at}
	if found, err := capture.AreaOf(c.Within(timeouts.Probe), target); err == nil {
		area = pagewire.Rect{Point: pagewire.Point{X: float64(found.Min.X), Y: float64(found.Min.Y)}, Width: float64(found.Dx()), Height: float64(found.Dy())}
	}
	s.steps.noteArea(c.Tab, area)
}

// Steps implements [live.Screen].
func (s *session) Steps(since int) ([]live.Step, int) {
	changed, revision := s.steps.since(since)
	// A password is often known for one only after it has been used.
	for i := range changed {
		step := &changed[i]
		step.Target, step.Detail, step.Outcome = s.hide(step.Target), s.hide(step.Detail), s.hide(step.Outcome)
	}
	return changed, revision
}
