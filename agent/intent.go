package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// The ways in which an action sets something off.
const (
	clicking   = "click"
	paging     = "click, once for each page of a list,"
	dropping   = "drop something on"
	keying     = "press"
	entering   = "enter a line break into"
	submitting = "send the form of"
	accepting  = "accept the dialog"
	opening    = "open"
)

// intent is what an action would do, as the page itself tells it, and never as the model does.
type intent struct {
	verb, key string
	// control is what the action works. For a dialog its Name is the message, and for an address its Href is that.
	control schema.Description
	// typed is the text that was entered last, which the action may send.
	typed string
	page  string
}

// risk is what code can say of an intent.
type risk int

const (
	unsure risk = iota
	harmless
	irreversible
)

var (
	// committing matches the names that are taken for irreversible with no model's opinion.
	committing = lazy.Regexp(`(?i)^\W*(yes\W+)?(buy|pay|purchase|order now|(place|confirm|submit|complete|cancel) (\w+ )?(order|payment|purchase|booking|subscription)|` +
		`book now|donate|send|transfer|publish|delete|erase|permanently|empty (the )?(trash|bin)|(close|deactivate) (\w+ )?account|unsubscribe)\b`)
	// nounPhrase matches the names in which one of those verbs is a noun.
	nounPhrase = lazy.Regexp(`(?i)^\W*(purchase|transfer)\W(history|orders|details|list|log|records)\b`)
	// removing matches what else, in a link, may do more than lead somewhere.
	removing = lazy.Regexp(`(?i)(^|[^a-z])(delete|remove|destroy|cancel|revoke|approve|confirm|reset|unsubscribe)($|[^a-z])`)
	// destructive matches typed commands that a shell or a database cannot undo.
	destructive = lazy.Regexp(`(?im)(^|[;&|!]|\$\()\s*(sudo\s+)?((rm|rmdir|shred|mkfs\S*)\s|dd\s.*of=|git\s+(reset\s+--hard|clean\s|push\s.*(-f|--force))|drop\s+(table|database|schema)\s|truncate\s+table\s|delete\s+from\s)`)
	// running matches the names of controls whose effect is whatever was typed.
	running = lazy.Regexp(`(?i)\b(run|execute|evaluate|query)\b`)
	digits  = lazy.Regexp(`\d+`)
)

// intentOf returns nil for an action that sets nothing off.
func (r *run) intentOf(ctx context.Context, method *schema.Method, params any) (*intent, error) {
	asked := &intent{typed: r.typed, page: r.url}
	var target *schema.Target
	switch typed := params.(type) {
	case schema.ClickParams:
		asked.verb, target = clicking, &typed.Target
	case schema.MouseParams:
		if typed.Action == "up" {
			asked.verb, target = clicking, &schema.Target{X: &typed.X, Y: &typed.Y}
		}
	case schema.ExtractParams:
		if typed.Next != nil {
			asked.verb, target = paging, typed.Next
		}
	case schema.DragParams:
		asked.verb, target = dropping, &typed.To
	case schema.TargetParams:
		if method == schema.PageSubmit.Method {
			asked.verb, target = submitting, &typed.Target
		}
	case schema.KeyParams:
		if pressing.has(typed.Key) {
			asked.verb, asked.key, target = keying, typed.Key, typed.Target
		}
	case schema.DialogParams:
		if typed.Accept && r.dialog != nil && r.dialog.Type != "alert" {
			return &intent{verb: accepting, control: schema.Description{Name: r.dialog.Message}, page: r.url}, nil
		}
	case schema.OpenParams:
		// A link to delete or unsubscribe works just as well from the address bar.
		if isCommittingAddress(typed.URL) {
			return &intent{verb: opening, control: schema.Description{Href: typed.URL}, page: r.url}, nil
		}
	}
	// A terminal or a chat takes a line break for Enter, however the text gets there.
	if entered, ok := enteredBy(params); ok && strings.ContainsAny(entered.Text, "\r\n") {
		asked.verb, asked.typed, target = entering, r.typed+"\n"+entered.Text, targetOf(entered)
	}
	if asked.verb == "" {
		return nil, nil
	}
	// The target is waited for as long as the action would wait.
	call := params.(interface{ Common() schema.Call }).Common()
	var err error
	asked.control, err = schema.PageDescribe.Call(ctx, r.browsers, schema.DescribeParams{Call: call, Target: target})
	return asked, err
}

// enteredBy returns the parameters of an action that puts text into a field.
func enteredBy(params any) (schema.FillParams, bool) {
	if typed, ok := params.(schema.TypeParams); ok {
		return typed.FillParams, true
	}
	filled, ok := params.(schema.FillParams)
	return filled, ok
}

// targetOf returns nil for text that goes to whatever has the focus.
func targetOf(entered schema.FillParams) *schema.Target {
	if entered.Target == (schema.Target{}) {
		return nil
	}
	return &entered.Target
}

func isCommitting(name string) bool {
	return committing().MatchString(name) && !nounPhrase().MatchString(name)
}

func isCommittingAddress(address string) bool {
	return slices.ContainsFunc(wordsOf(address), isCommitting)
}

// sendsForm reports whether the action works a form's submit button without aiming at it.
func (i intent) sendsForm() bool {
	return i.control.Submit != "" && (i.verb == submitting || (i.verb == keying && i.control.Kind != "button" && sending.has(i.key)))
}

// name is that of the control that the action works. A field's own name says nothing of that.
func (i intent) name() string {
	if i.sendsForm() {
		return i.control.Submit
	} else if i.control.Kind == "fill" {
		return ""
	}
	return i.control.Name
}

// isPlainLink reports whether the control leads to another page of the same site, and does no more.
func (i intent) isPlainLink() bool {
	to, err := url.Parse(i.control.Href)
	from, _, _ := strings.Cut(i.page, "#")
	// A link to nowhere is a button that a script works.
	return err == nil && i.control.Kind == "link" && to.Scheme+"://"+to.Host == i.control.Origin && strings.TrimSuffix(i.control.Href, "#") != from &&
		!isCommittingAddress(i.control.Href) && !removing().MatchString(i.control.Name+" "+to.RequestURI())
}

func (i intent) risk() risk {
	control := i.control
	activates := i.verb == clicking || i.verb == paging || (i.verb == keying && control.Kind != "fill" && !i.sendsForm() && activating.has(i.key))
	sendsText := i.verb == entering || (i.verb == keying && sending.has(i.key))
	switch {
	case control.Kind == "fill" && (i.verb == clicking || (i.verb == keying && editing.has(i.key))):
		return harmless
	case isCommitting(i.name()):
		return irreversible
	case sendsText && control.Role == "searchbox":
		return harmless
	case i.verb == entering && control.Submit != "":
		return harmless // a text area of a form, which waits for its button
	case sendsText && destructive().MatchString(i.typed):
		return irreversible
	case !activates:
		return unsure
	case i.isPlainLink(), control.Expanded != nil, control.Kind == "select", slices.Contains([]string{"tab", "option", "combobox"}, control.Role):
		return harmless
	case control.Kind == "toggle" && control.Submit != "":
		return harmless
	}
	return unsure
}

// String is what the judge and the user are told.
func (i intent) String() string {
	text := i.verb
	switch i.verb {
	case accepting:
		return fmt.Sprintf("%s %.400q", text, i.control.Name)
	case opening:
		return fmt.Sprintf("%s %.400q", text, i.control.Href)
	case keying:
		text += fmt.Sprintf(" %q on", i.key)
	}
	if text += " " + i.control.Label; i.control.Href != "" {
		text += ", a link to " + i.control.Href
	}
	if i.sendsForm() {
		text += fmt.Sprintf(", which sends its form by %q", i.control.Submit)
	}
	if i.control.Around != "" {
		text += fmt.Sprintf(", within %q", i.control.Around)
	}
	if typed := strings.TrimSpace(i.typed); typed != "" {
		text += fmt.Sprintf(", after typing %q", strings.ToValidUTF8(typed[max(0, len(typed)-2000):], ""))
	}
	return text
}

// kind is the same for intents that need only one verdict: the same control in the same setting, whatever
// its figures. Typed text counts where it may be a command. A saved script keeps this, so it is a digest.
func (i intent) kind() string {
	c := i.control
	if (i.verb == clicking || i.sendsForm()) && !running().MatchString(i.name()) && !destructive().MatchString(i.typed) {
		i.typed = ""
	}
	// With no name to know a control by, its label stands in.
	setting := plain.JSON([]string{addressOnly(i.page), cmp.Or(c.Name, c.Label), c.Kind, c.Href, c.Submit, c.Around})
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(plain.JSON([]string{i.verb, i.key, i.typed, digits().ReplaceAllString(setting, "0")}))))
}

// effect is the same for intents that do the same thing, such as Enter in a form and a click on its button.
func (i intent) effect() string {
	var row *schema.Target
	if i.control.Stable != nil && i.control.Submit != i.name() {
		row = i.control.Stable.Within
	}
	return plain.JSON([]any{addressOnly(i.page), cmp.Or(i.name(), i.control.Href, strings.TrimSpace(i.typed), i.key, i.control.Label), row})
}

// addressOnly drops a query and a fragment.
func addressOnly(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}
