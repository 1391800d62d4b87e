package agent

import (
	"context"

	"github.com/webskiff/webskiff/schema"
)

// authorizeForm holds each step that a form stands for to the rule for that step, before any is taken.
// It returns the last intent among them.
func (r *run) authorizeForm(ctx context.Context, form schema.FillFormParams) (last *intent, err error) {
	allow := func(method *schema.Method, params any) {
		if err != nil {
			return
		}
		var asked *intent
		if asked, err = r.authorize(ctx, method, params); asked != nil {
			last = asked
		}
	}
	var aimed schema.TargetParams
	for _, field := range form.Fields {
		aimed = schema.TargetParams{Call: form.Call, Target: field.Target}
		if field.Checked() != nil {
			allow(schema.PageClick.Method, schema.ClickParams{TargetParams: aimed})
			continue
		}
		entered := schema.FillParams{TargetParams: aimed, Text: field.Text}
		allow(schema.PageFill.Method, entered)
		r.noteTyping(ctx, schema.PageFill.Method, entered)
	}
	if form.Submit {
		allow(schema.PageSubmit.Method, aimed)
	}
	return last, err
}
