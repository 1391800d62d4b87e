package tab

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/store"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxDialogText = 2000
	// endlessDialogs is how many in a row show that a page will not stop.
	endlessDialogs = 4
)

// ErrNoDialog refuses an answer when nothing has asked.
var ErrNoDialog = fail.Refuse("no_dialog", "No dialog is open.")

// OpenDialog returns the dialog that holds the page, or nil.
func (s State) OpenDialog() *schema.Dialog {
	if s.Dialog == nil {
		return nil
	}
	return &schema.Dialog{Type: s.Dialog.Type, Message: runes.Shorten(s.Dialog.Text, maxDialogText), Default: runes.Shorten(s.Dialog.Default, maxDialogText)}
}

// DescribeDialog quotes the page's words, in a form that cannot pass for a mark of the outline.
func DescribeDialog(dialog *schema.Dialog) string {
	return dialog.Type + " " + strconv.Quote(strings.NewReplacer("[", "(", "]", ")").Replace(runes.Shorten(dialog.Message, 300)))
}

// DialogRefusal says that the tab waits on a dialog of its owner, which is itself or a relative.
func (t *Tab) DialogRefusal(owner *Tab) error {
	what, where := "a dialog", ""
	if dialog := owner.State().OpenDialog(); dialog != nil {
		what = "the dialog " + DescribeDialog(dialog)
	}
	if owner != t {
		where = " in browser " + owner.ID
	}
	return fail.Refuse("dialog_open", "The page waits on %s%s. Answer it with page.dialog.", what, where)
}

// AnswerDialog closes the open dialog. Without a text, a prompt gets its default.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string) error {
	var dialog *engine.Event
	t.update(func() { dialog, t.state.Dialog = t.state.Dialog, nil })
	if dialog == nil {
		return ErrNoDialog
	}
	running, _ := t.View()
	return running.Engine.Answer(ctx, engine.Answer{View: dialog.View, Prompt: dialog.Prompt, Accept: accept, Text: *cmp.Or(text, &dialog.Default)})
}

// Leave dismisses each dialog that the document opens until it is replaced or the call ends. Only the
// question whether to leave is still passed on.
func (t *Tab) Leave() { t.update(func() { t.dismissesDialogs = true }) }

// DismissDialogs closes the open dialog, and later ones as [Tab.Leave] does. It reports whether they keep coming.
func (c Call) DismissDialogs() (areEndless bool, err error) {
	t, before := c.Tab, c.Tab.State().dialogsDismissed
	t.Leave()
	err = t.AnswerDialog(c.Ctx, false, nil)
	for count := 1; err == nil && count <= endlessDialogs; count++ {
		if c.Within(timeouts.Handover).Until(func(now State) bool { return now.dialogsDismissed >= before+count }) != nil {
			return false, nil //nolint:nilerr // no more came
		}
	}
	return err == nil, err
}

func (t *Tab) noteDialog(from *store.Host, event engine.Event) {
	if t.dismissesDialogs && event.Type != "beforeunload" {
		t.state.dialogsDismissed++
		go store.Cleanup(from.Engine.Answer, engine.Answer{View: event.View, Prompt: event.Prompt})
		return
	}
	t.state.Dialog = &event
	t.interruptCall(fail.ErrDialog)
}

// OfferFiles sets the files that the next chooser gets. With none, it is dismissed.
func (t *Tab) OfferFiles(paths []string) { t.update(func() { t.offered = paths }) }

// OfferLogin sets the answer to an HTTP challenge.
func (t *Tab) OfferLogin(login *schema.Credentials) {
	t.Storage.Secrets.AddPasswords(login.Password)
	t.update(func() { t.login = login })
}

func (t *Tab) answerChooser(from *store.Host, event engine.Event) {
	if audience := t.Audience(); audience != nil && t.offered == nil && audience.Attends() {
		t.state.Chooser = &event
		return
	}
	files := t.offered
	t.offered, t.state.ChooserRefused = nil, len(files) == 0 || (len(files) > 1 && !event.Multiple)
	t.state.Choosers++
	go store.Cleanup(from.Engine.Answer, engine.Answer{View: event.View, Prompt: event.Prompt, Accept: !t.state.ChooserRefused, Files: files})
}

// answerChallenge gives credentials to their own origin only, and only once.
func (t *Tab) answerChallenge(from *store.Host, event engine.Event) {
	answer := engine.Answer{View: event.View, Prompt: event.Prompt}
	if t.login != nil && !event.Retry {
		if origin, err := engine.ParseOrigin(t.login.Origin); err == nil && origin.Covers(event.URL) {
			answer.Accept, answer.Username, answer.Password = true, t.login.Username, t.login.Password
		}
	}
	if !answer.Accept {
		t.state.Challenge = &event
	}
	go store.Cleanup(from.Engine.Answer, answer)
}
