package show

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/files"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/schema"
)

// prompt is a question for the person, and how to settle it.
type prompt struct {
	shown  live.Prompt
	settle func(context.Context, live.Answer) error
	// frame is the document that a picker is for.
	frame *tab.Frame
}

func promptFor(t *tab.Tab, now tab.State, kind string, event *engine.Event) live.Prompt {
	return live.Prompt{ID: fmt.Sprint(t.ID, " ", event.Prompt), Kind: kind, From: weburl.Origin(cmp.Or(event.URL, now.URL))}
}

// prompts lists what waits for an answer, most pressing first.
func (s *session) prompts() []prompt {
	open := s.dialogs()
	_, t := s.follow()
	now := t.State()
	var picker *prompt
	if s.locked(func() { picker = s.picker }); picker != nil && slices.Contains(t.Frames(), picker.frame) {
		open = append(open, *picker)
	}
	if now.Chooser != nil {
		shown := promptFor(t, now, "files", now.Chooser)
		shown.Multiple, shown.MaxBytes = now.Chooser.Multiple, files.MaxSent
		open = append(open, prompt{shown: shown, settle: func(ctx context.Context, answer live.Answer) error { return giveFiles(ctx, t, answer.Files) }})
	}
	if now.Challenge != nil && !now.Loading {
		shown := promptFor(t, now, "login", now.Challenge)
		if now.Challenge.Retry {
			shown.Message = "That name and password were not accepted."
		}
		open = append(open, prompt{shown: shown, settle: func(ctx context.Context, answer live.Answer) error { return s.logIn(ctx, t, shown.From, answer) }})
	}
	return open
}

// dialogs lists those of every tab, the front one's first, as a popup's may hold its opener too.
func (s *session) dialogs() (open []prompt) {
	tabs, front := s.follow()
	for _, t := range append([]*tab.Tab{front}, slices.DeleteFunc(tabs, func(each *tab.Tab) bool { return each == front })...) {
		if now := t.State(); now.Dialog != nil {
			dialog, shown := now.OpenDialog(), promptFor(t, now, now.Dialog.Type, now.Dialog)
			shown.Message, shown.Default = s.hide(dialog.Message), s.hide(dialog.Default)
			open = append(open, prompt{shown: shown, settle: func(ctx context.Context, answer live.Answer) error {
				// What the person saw of the default may have been cut or masked.
				if answer.Text == shown.Default {
					return t.AnswerDialog(ctx, answer.Accept, nil)
				}
				return t.AnswerDialog(ctx, answer.Accept, &answer.Text)
			}})
		}
	}
	return open
}

// Answer implements [live.Screen]. An answer to a prompt that has closed settles no other.
func (s *session) Answer(ctx context.Context, answer live.Answer) error {
	ctx, cancel := context.WithTimeout(ctx, timeouts.Navigation)
	defer cancel()
	for _, each := range s.prompts() {
		if each.shown.ID == answer.Prompt {
			s.locked(func() { s.attends = true })
			return each.settle(ctx, answer)
		}
	}
	if !answer.Accept {
		return nil
	}
	return fail.Invalid("That question had already closed, so your answer was not given.")
}

// offerPicker runs under the tab's lock.
func (s *session) offerPicker(t *tab.Tab, in *tab.Frame, picker pagewire.Picker) {
	for i, each := range picker.Choices {
		picker.Choices[i].Label = s.hide(each.Label)
	}
	settle := func(ctx context.Context, answer live.Answer) error {
		if s.locked(func() { s.picker = nil }); !answer.Accept {
			return nil
		}
		ctx, cancel := untilDialog(ctx, t)
		defer cancel()
		// The page may answer the change with a dialog, or with another page.
		if err := tab.Do(ctx, in, pagewire.Pick, pagewire.PickParams{Index: answer.Index, Value: answer.Text}); ctx.Err() == nil && !errors.Is(err, engine.ErrGone) {
			return err
		}
		return nil
	}
	s.locked(func() {
		s.serial++
		picker.Area = cmp.Or(picker.Area, &pagewire.Rect{Point: s.pointer.at})
		s.picker = &prompt{live.Prompt{ID: fmt.Sprint("picker ", s.serial), Kind: "picker", Picker: &picker}, settle, in}
	})
}

// giveFiles answers a chooser. The files stay until the tab ends, as a page may read them at any time.
func giveFiles(ctx context.Context, t *tab.Tab, chosen []engine.File) error {
	var paths []string
	for _, file := range chosen {
		// A folder each, so that two files of one name both keep it.
		dir, err := proc.Scratch()
		var path string
		if err == nil {
			t.AtEnd(func() { _ = os.RemoveAll(dir) })
			path, err = files.Save(dir, file)
		}
		if err != nil {
			return errors.Join(err, t.AnswerChooser(ctx, nil))
		}
		paths = append(paths, path)
	}
	return t.AnswerChooser(ctx, paths)
}

// logIn loads the page again with a login. The challenge itself was declined, as no engine lets one wait for a person.
func (s *session) logIn(ctx context.Context, t *tab.Tab, origin string, answer live.Answer) error {
	if t.ForgetChallenge(); !answer.Accept {
		return nil
	}
	t.OfferLogin(&schema.Credentials{Username: answer.Username, Password: answer.Text, Origin: origin})
	return s.travel(ctx, t, 0)
}
