package record

import (
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// NextStep is for a call that stands for several. It records the step before as done, and follows
// the next as if it were the call. So each keeps its own stable target, and its own password out.
func (r *Recorder) NextStep(c tab.Call, method *schema.Method, params any) {
	if r == nil {
		return
	}
	address := c.Tab.State().URL
	if r.isStep {
		r.Finish(c, schema.Outcome{OK: true, Place: schema.Place{URL: c.Tab.Storage.Secrets.Hide(address)}})
	}
	*r = Recorder{method: method, params: params, from: address, isStep: true}
}

// NoteFocus is NoteTarget for a call that has none, and goes to what has the focus.
func (r *Recorder) NoteFocus(found locate.Subject) {
	if r != nil {
		r.password = found.Facts.Password
	}
}

// Recast changes what the present step is recorded as, once its target is known.
func (r *Recorder) Recast(method *schema.Method, params any) {
	if r != nil {
		r.method, r.params = method, params
	}
}
