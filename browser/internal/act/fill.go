package act

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// maxTyped bounds typing key by key. page.fill takes more.
const maxTyped = 20_000

// Fill is page.fill.
func Fill(params schema.FillParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) { return a.findEntry(c, params, nil) }
}

// Type is page.type.
func Type(params schema.TypeParams) Action {
	// A page that echoes each key would show a secret's beginnings, which no mask matches. Only a
	// code of digits goes key by key, as it often has a box for each.
	pace := &params
	if params.Secret != nil && !onlyDigits().MatchString(params.Text) {
		pace = nil
	}
	return func(c tab.Call, a *attempt) (plan, error) {
		if runes.Offset(params.Text, maxTyped) < len(params.Text) {
			return plan{}, schema.Errorf(schema.TooLarge, "page.type takes at most %d characters; use page.fill", maxTyped)
		}
		return a.findEntry(c, params.FillParams, pace)
	}
}

func (a *attempt) findEntry(c tab.Call, params schema.FillParams, pace *schema.TypeParams) (plan, error) {
	var target locate.Subject
	var err error
	if params.HasTarget() {
		target, err = a.findEnabled(c, params.Target)
	} else {
		target, err = a.findFocused(c)
	}
	if err != nil {
		return plan{}, err
	}
	return a.planEntry(c, target, params, pace)
}

// findFocused refuses a focus that takes no text, where letters could set off shortcuts.
func (a *attempt) findFocused(c tab.Call) (locate.Subject, error) {
	focus, err := locate.Focused(c)
	if err != nil {
		return locate.Subject{}, err
	}
	if !focus.Facts.TakesText {
		return locate.Subject{}, fail.Refuse("not_editable", "The focus is on %s, which takes no text. Click a field first, or give a target.", cmp.Or(focus.Label, "the page itself"))
	}
	target, err := locate.Inspect(c, focus.Element)
	target.Facts.Entry = pagewire.TextEntry
	a.recorder.NoteFocus(target)
	return target, err
}

func placementOf(params schema.FillParams) pagewire.Placement {
	switch {
	case params.Append:
		return pagewire.AtEnd
	case !params.HasTarget():
		return pagewire.AtCaret
	}
	return pagewire.Replacing
}

// planEntry sets any kind of field. One that takes text gets it key by key if there is a pace.
func (a *attempt) planEntry(c tab.Call, target locate.Subject, params schema.FillParams, pace *schema.TypeParams) (plan, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(params.Text)
	if params.Secret != nil {
		if err := a.prepareSecret(c, params, target); err != nil {
			return plan{}, err
		}
		target.Facts.Password = true
	}
	if target.Facts.Password {
		c.Tab.Storage.Secrets.AddPasswords(text)
	}
	place := placementOf(params)
	if target.Facts.Combobox && pace == nil && place == pagewire.Replacing && !target.Facts.Password && essence(text) != "" && !strings.Contains(text, "\n") {
		return a.planPick(target, text), nil
	}
	if err := refuseEntry(target, text); err != nil {
		return plan{}, err
	}
	if place == pagewire.AtEnd && target.Facts.Entry != pagewire.TextEntry {
		return plan{}, fail.Refuse("not_editable", "%s holds no text to add to. Give its whole value.", target.Label)
	}
	switch target.Facts.Entry {
	case pagewire.ValueEntry:
		return a.planAssign(target, text), nil
	case pagewire.SliderEntry:
		return a.planSlide(c, target, text)
	}
	t := &typist{target: target, text: text, place: place, secret: params.Secret, pace: pace}
	planned := a.planTyping(t)
	if !params.HasTarget() {
		// The caret stays where it is, so nothing is aimed at or focused.
		planned.input, planned.deliver = 0, func(c tab.Call, _ pagewire.Point) error { return t.write(c, a.watch.Frames) }
	}
	return planned, nil
}

// refuseEntry says why a target cannot take a text, or returns nil.
func refuseEntry(target locate.Subject, text string) error {
	switch facts := target.Facts; {
	case facts.Combobox && (facts.ReadOnly || facts.Entry != pagewire.TextEntry):
		return fail.Refuse("not_editable", "%s takes no text of its own. Give page.fill the name of one of its options.", target.Label)
	case facts.ReadOnly:
		return fail.Refuse("not_editable", "%s is read-only. If it opens a picker, click it instead.", target.Label)
	case facts.Entry == pagewire.ValueEntry || facts.Entry == pagewire.SliderEntry:
		return nil
	case facts.Entry == pagewire.FileEntry:
		return fail.Refuse("not_editable", "%s takes files. Use page.upload.", target.Label)
	case facts.Entry != pagewire.TextEntry:
		return fail.Refuse("not_editable", "%s is not a field that takes text. Click it, or aim at a field.", target.Label)
	case !facts.Multiline && strings.Contains(text, "\n"):
		return fail.Refuse("invalid_value", "%s holds one line, and the text has a line break. To press Enter, use page.key.", target.Label)
	case strings.ContainsFunc(text, func(char rune) bool { return unicode.IsControl(char) && char != '\n' && char != '\t' }):
		return fail.Refuse("invalid_value", "The text has a control character, which cannot be typed. For keys, use page.key.")
	}
	return nil
}

func (a *attempt) planTyping(t *typist) plan {
	return plan{
		target: t.target, input: locate.Keys,
		deliver: func(c tab.Call, _ pagewire.Point) error {
			if err := a.focus(c, t.target, &t.text); err != nil {
				return err
			}
			return t.write(c, a.watch.Frames)
		},
		verify: func(c tab.Call) error { return a.verifyTyping(c, t) },
	}
}

// admitSecret refuses a frame that the secret is not meant for, and returns the frame's origin.
func admitSecret(c tab.Call, ref *schema.SecretRef, in *tab.Frame) (string, error) {
	origin, err := tab.Get(c.Ctx, in, pagewire.FrameOrigin)
	if err != nil {
		return "", err
	}
	for _, text := range ref.Origins {
		allowed, err := engine.ParseOrigin(text)
		if err != nil {
			return "", fail.Invalid("secret.origins: %v", err)
		}
		if allowed.Covers(origin) {
			return origin, nil
		}
	}
	return "", fail.Refuse("wrong_origin", "The secret %s is not meant for %s, where that field is.", ref.Name, origin)
}

// prepareSecret lets a caller fetch a value only once it is known that the field may have it.
func (a *attempt) prepareSecret(c tab.Call, params schema.FillParams, target locate.Subject) error {
	origin, err := admitSecret(c, params.Secret, target.Frame)
	switch {
	case err != nil:
		return err
	case target.Facts.Entry != pagewire.TextEntry || target.Facts.ReadOnly:
		return fail.Refuse("not_editable", "%s is not a text field, so it takes no secret.", target.Label)
	case len(params.Text) > secret.MaxLength:
		return schema.Errorf(schema.TooLarge, "a secret holds at most %d bytes", secret.MaxLength)
	case params.Text == "":
		a.outcome.Origin = origin
		return fail.Refuse("secret_needed", "%s may have the secret %s. Call again with its value as text.", target.Label, params.Secret.Name)
	}
	c.Tab.Storage.Secrets.Add(params.Text)
	return nil
}
