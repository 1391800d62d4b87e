package act

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
)

// maxListScrolls bounds the search through a list that draws only some of its options.
const maxListScrolls = 400

// picker chooses an option of a select that the page has built itself.
type picker struct {
	attempt *attempt
	target  locate.Subject
	text    string
	before  pagewire.Combobox
	isRetry bool
}

func (a *attempt) planPick(target locate.Subject, text string) plan {
	p := &picker{attempt: a, target: target, text: text}
	return plan{target: target, input: locate.Keys, deliver: func(c tab.Call, _ pagewire.Point) error {
		// Each part waits for the page, so each has a call's time. One that sends nothing undoes no other.
		c.SetDelivered(true)
		err := p.pick(c)
		c.SetDelivered(true)
		return err
	}}
}

func (p *picker) isTypedInto() bool {
	return p.target.Facts.Entry == pagewire.TextEntry && !p.target.Facts.ReadOnly
}

func (p *picker) pick(c tab.Call) (err error) {
	if p.before, err = tab.Ask(c.Ctx, p.target.Frame, pagewire.BeginPick, pagewire.Ref{ID: p.target.ID}); err != nil {
		return err
	}
	option, err := p.search(c)
	switch {
	case err != nil:
		return unfinished(c, err, "No option was chosen.")
	case option.ID == 0 && p.isTypedInto():
		return p.keepText(c.Excusing(0), option)
	case option.ID == 0:
		return cmp.Or(p.shut(c.Excusing(0)), p.refuseText(option))
	case option.Undoes:
		p.attempt.note("It was chosen already.")
		return p.shut(c.Excusing(0))
	}
	if err := p.click(c.Excusing(0), option.ID); err != nil {
		return unfinished(c, err, "No option was chosen.")
	}
	if c.Interruption() != nil || p.attempt.hasNavigated(c.Tab.State()) {
		return nil //nolint:nilerr // the page has reacted to the choice
	}
	return p.verify(c.Excusing(0), option)
}

func (p *picker) state(c tab.Call) (pagewire.Combobox, error) {
	return tab.Get(c.Excusing(0).Ctx, p.target.Frame, pagewire.PickState)
}

func (p *picker) seek(c tab.Call, scroll bool) (pagewire.Sought, error) {
	return tab.Ask(c.Excusing(0).Ctx, p.target.Frame, pagewire.SeekOption, pagewire.SeekParams{Text: p.text, Scroll: scroll})
}

func (p *picker) click(c tab.Call, id int) error {
	target, err := locate.Inspect(c, tab.Element{Frame: p.target.Frame, ID: id})
	if err = cmp.Or(err, refuseBlocked(target)); err != nil {
		return err
	}
	return p.attempt.step(c, p.attempt.planClick(target, plainClick))
}

// narrow types into a field of the combobox. What the page makes of the text is for the list to show.
func (p *picker) narrow(c tab.Call, field locate.Subject, text string) error {
	planned := p.attempt.planTyping(&typist{target: field, text: text, place: pagewire.Replacing})
	planned.verify = nil
	return p.attempt.step(c.Excusing(0), planned)
}

// search opens the list, and then narrows or scrolls it until the option shows.
func (p *picker) search(c tab.Call) (option pagewire.Sought, err error) {
	if p.isTypedInto() {
		if err := p.narrow(c, p.target, p.text); err != nil {
			return option, err
		}
	}
	now, err := p.state(c)
	if err == nil {
		option, err = p.seek(c, false)
	}
	if err == nil && option.Count == 0 && !now.Expanded {
		if err = p.click(c.Excusing(0), p.target.ID); err == nil {
			option, err = p.seek(c, false)
		}
	}
	if err == nil && option.ID == 0 && !p.isTypedInto() {
		option, err = p.searchByFilter(c, option)
	}
	for scrolls := 0; err == nil && option.ID == 0 && scrolls < maxListScrolls; scrolls++ {
		if option, err = p.seek(c, true); !option.Scrolled {
			break
		}
		err = c.Excusing(0).NextFrame()
	}
	return option, err
}

// searchByFilter uses the search box in an open list, if it has one.
func (p *picker) searchByFilter(c tab.Call, option pagewire.Sought) (pagewire.Sought, error) {
	now, err := p.state(c)
	if err != nil || now.Filter == 0 {
		return option, err
	}
	filter, err := locate.Inspect(c.Excusing(0), tab.Element{Frame: p.target.Frame, ID: now.Filter})
	if err == nil {
		err = p.narrow(c, filter, p.text)
	}
	if err != nil {
		return option, err
	}
	return p.seek(c, false)
}

// leave takes the focus away, which closes most lists and drops text that was no choice.
func (p *picker) leave(c tab.Call) (pagewire.Combobox, error) {
	err := p.attempt.step(c, plan{deliver: func(c tab.Call, _ pagewire.Point) error {
		return tab.Do(c.Ctx, p.target.Frame, pagewire.LeavePick, pagewire.None{})
	}})
	if err != nil {
		return pagewire.Combobox{}, err
	}
	return p.state(c)
}

// shut closes a list that is still open, and would cover what comes next. Escape is the last resort,
// as it may also close a dialog around the combobox.
func (p *picker) shut(c tab.Call) error {
	now, err := p.state(c)
	if err == nil && now.Expanded {
		now, err = p.leave(c)
	}
	if err != nil || !now.Expanded {
		return err
	}
	return p.attempt.step(c.Excusing(0), plan{deliver: func(c tab.Call, _ pagewire.Point) error {
		_ = p.attempt.focus(c, p.target, nil) // one that takes no focus listens on the document
		return sendKey(c, "Escape")
	}})
}

// keepText is for a text that is no option. A field that only suggests keeps it, and a select drops it.
func (p *picker) keepText(c tab.Call, option pagewire.Sought) error {
	suggests := slices.ContainsFunc(option.Seen, func(name string) bool { return strings.Contains(essence(name), essence(p.text)) })
	if suggests && !p.attempt.inForm {
		p.attempt.note("No option has just that name, so none was chosen. The text is in the field.")
		return nil
	}
	now, err := p.leave(c)
	if err != nil {
		return err
	}
	if !strings.Contains(essence(now.Value+now.Shows), essence(p.text)) {
		return p.refuseText(option)
	}
	if now.Value != p.text && now.Value != "" {
		p.attempt.outcome.Value = new(runes.Shorten(now.Value, maxValue))
		p.attempt.note("The page reformatted the value.")
	}
	// Enter may follow. The click that looked for a list has left the caret anywhere.
	if p.attempt.focus(c.Excusing(0), p.target, nil) != nil {
		return nil //nolint:nilerr // the value is in, wherever the caret is
	}
	_, err = tab.Ask(c.Excusing(0).Ctx, p.target.Frame, pagewire.ReadyForKey, pagewire.ReadyForKeyParams{Place: pagewire.AtEnd, First: true})
	return err
}

func (p *picker) refuseText(option pagewire.Sought) error {
	if option.Count == 0 {
		return fail.Refuse("invalid_value", "%s showed no option for %q. Click it to see what it offers.", p.target.Label, p.text)
	}
	var names []string
	for _, name := range option.Seen {
		names = append(names, strconv.Quote(name))
	}
	if more := option.Count - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return fail.Refuse("invalid_value", "%q is not an option of %s. Its list showed %s.", p.text, p.target.Label, strings.Join(names, ", "))
}

// verify closes the list, and holds what the combobox then shows against the option.
func (p *picker) verify(c tab.Call, option pagewire.Sought) error {
	clicked, err := p.state(c)
	if err == nil {
		err = p.shut(c)
	}
	var now pagewire.Combobox
	if err == nil {
		now, err = p.state(c)
	}
	if fail.ReasonOf(err) == "stale" {
		// The page drew the combobox anew, which it does only for a choice that it took.
		return nil
	} else if err != nil {
		return err
	}
	shown := strings.TrimSpace(now.Value + " " + now.Shows)
	switch {
	case strings.Contains(runes.Fold(shown), runes.Fold(option.Name)):
		if !strings.EqualFold(option.Name, strings.TrimSpace(p.text)) {
			p.attempt.outcome.Value = &option.Name
		}
		return nil
	case !p.isRetry && strings.Contains(runes.Fold(p.before.Shows), runes.Fold(option.Name)):
		// It was chosen already, with no mark to say so, and the click has taken it out.
		p.isRetry = true
		return p.pick(c.Excusing(0))
	case clicked.Marked || p.attempt.showsElsewhere(c.Overtime(timeouts.Report), option.Name):
		return nil
	}
	p.attempt.outcome.Value = new(runes.Shorten(shown, maxValue))
	if shown == "" || (now.Value == p.before.Value && now.Shows == p.before.Shows) {
		return fail.Refuse("invalid_value", "%q was clicked, but %s did not take it; value has what it shows.", option.Name, p.target.Label)
	}
	p.attempt.note("The page shows the choice in other words.")
	return nil
}
