package act

import (
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// form sets fields one after another, under one watch.
type form struct {
	attempt *attempt
	params  schema.FillFormParams
	// set holds the fields that have their values.
	set []locate.Subject
	// sentFrom is the frame of the form, once its button has been pressed.
	sentFrom *tab.Frame
}

// FillForm is page.fillForm.
func FillForm(params schema.FillFormParams) Action {
	return func(_ tab.Call, a *attempt) (plan, error) {
		a.inForm = true
		f := &form{attempt: a, params: params}
		return plan{deliver: func(c tab.Call, _ pagewire.Point) error { return f.fill(c) }, verify: f.verifySent}, nil
	}
}

func (f *form) fill(c tab.Call) error {
	sent := false
	// A later step that sends nothing must not hide what the earlier ones did.
	defer func() { c.SetDelivered(c.Delivered() || sent) }()
	for _, field := range f.params.Fields {
		err := f.refuseLeft(c)
		if err == nil {
			err = f.setField(c.Excusing(0), field)
		}
		if err != nil {
			return unfinished(c, err, f.progress())
		}
		sent = sent || c.Delivered()
	}
	if !f.params.Submit {
		return nil
	}
	err := f.refuseLeft(c)
	if err == nil {
		c.SetDelivered(false)
		err = f.submit(c.Excusing(0))
	}
	if err != nil && (!c.Delivered() || fail.ReasonOf(err) != "") {
		return unfinished(c, err, f.progress())
	}
	return err
}

// refuseLeft keeps the rest of the text out of a page that it was not meant for.
func (f *form) refuseLeft(c tab.Call) error {
	if f.attempt.hasNavigated(c.Tab.State()) {
		return engine.ErrGone
	}
	return c.Interruption()
}

func (f *form) setField(c tab.Call, field schema.FormField) error {
	a, aimed := f.attempt, schema.TargetParams{Call: f.params.Call, Target: field.Target}
	params := schema.FillParams{TargetParams: aimed, Text: field.Text}
	a.recorder.NextStep(c, schema.PageFill.Method, params)
	target, err := a.findEnabled(c, field.Target)
	if err != nil {
		return err
	}
	var planned plan
	told := a.outcome.Message
	a.outcome.Message = ""
	defer func() { a.outcome.Message = strings.TrimSpace(told + " " + a.outcome.Message) }()
	switch checked := field.Checked(); {
	case target.Facts.Checked == nil:
		planned, err = a.planEntry(c, target, params, nil)
	case checked == nil:
		err = fail.Refuse("invalid_value", "%s takes true or false.", target.Label)
	default:
		a.recorder.Recast(schema.PageClick.Method, schema.ClickParams{TargetParams: aimed, Checked: checked})
		planned, err = a.planToggle(target, plainClick, *checked)
		a.outcome.Message = ""
	}
	if err == nil {
		err = a.step(c, planned)
	}
	if err != nil {
		return err
	}
	f.set = append(f.set, target)
	// With several fields, a remark must say which one it is about.
	if remark := a.outcome.Message; remark != "" {
		a.outcome.Message, a.outcome.Value = fmt.Sprintf("%s: %s", target.Label, remark), nil
	}
	return nil
}

func (f *form) submit(c tab.Call) error {
	a, last := f.attempt, f.params.Fields[len(f.set)-1].Target
	a.recorder.NextStep(c, schema.PageSubmit.Method, schema.TargetParams{Call: f.params.Call, Target: last})
	target, err := locate.Inspect(c, f.set[len(f.set)-1].Element())
	if err == nil {
		a.recorder.NoteTarget(c, last, target)
	} else if fail.ReasonOf(err) == "stale" {
		// The page rebuilt its form as it was filled in.
		target, err = a.find(c, last)
	}
	if err != nil {
		return err
	}
	planned, err := a.planSubmit(c, target)
	if err != nil {
		return err
	}
	f.sentFrom = target.Frame
	return a.perform(c, planned)
}

func (f *form) verifySent(c tab.Call) error {
	if f.sentFrom == nil {
		return nil
	}
	// A frame that has gone has sent its form.
	if isHeld, _ := tab.Get(c.Ctx, f.sentFrom, pagewire.WasHeldBack); isHeld {
		return fail.Refuse("invalid_value", "%s", f.progress())
	}
	return nil
}

func (f *form) progress() string {
	words := "It stopped at the first field."
	if len(f.set) > 0 {
		var labels []string
		for _, each := range f.set {
			labels = append(labels, each.Label)
		}
		words = fmt.Sprintf("Set %d of %d fields: %s.", len(f.set), len(f.params.Fields), strings.Join(labels, "; "))
	}
	if f.params.Submit {
		words += " The form was not sent."
	}
	return words
}
