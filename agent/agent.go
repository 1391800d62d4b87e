// Package agent hands a task to a model. The model proposes; code decides what is sent to the page,
// when the run ends, and whether its answer stands. docs/agent.md has the rules.
package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/webskiff/webskiff/agent/internal/report"
	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/agent/script"
	"github.com/webskiff/webskiff/schema"
)

// Hooks are the caller's part in a run. Each may be nil, unless the run's parameters call for it. An
// error from one ends the run with the status "error".
type Hooks struct {
	Event   func(context.Context, schema.RunEvent) error
	Frame   func(context.Context, schema.File) error
	Until   func(ctx context.Context, url string) (bool, error)
	Confirm func(context.Context, schema.Proposal) (bool, error)
	Secret  func(context.Context, schema.SecretRequest) (string, error)
	Tool    func(context.Context, schema.ToolCall) (json.RawMessage, error)
	// Model is used when the parameters name the model "function".
	Model model.Model
}

// ending stops a run with a status.
type ending struct{ status, why string }

func (e ending) Error() string { return e.why }

func end(status, format string, args ...any) error {
	return ending{status, fmt.Sprintf(format, args...)}
}

// endingOf gives any error a status.
func endingOf(ctx context.Context, err error) ending {
	if ended, ok := errors.AsType[ending](cmp.Or(context.Cause(ctx), err)); ok {
		return ended
	}
	failure, _ := errors.AsType[*schema.Error](err)
	if errors.Is(err, model.ErrUnavailable) || (failure != nil && slices.Contains([]schema.ErrorKind{schema.EngineUnavailable, schema.Navigation, schema.Timeout, schema.ProfileInUse}, failure.Kind)) {
		return ending{schema.Unavailable, err.Error()}
	}
	return ending{schema.Failed, err.Error()}
}

// fromHook names the callback that failed, and keeps its error from passing for the browser's.
func fromHook(name string, err error) error {
	if err == nil {
		return nil
	}
	return end(schema.Failed, "the %s callback failed: %v", name, err)
}

type run struct {
	*dialogue
	browsers schema.Caller
	params   schema.RunParams
	hooks    Hooks
	tools    []schema.ToolSpec
	output   *outputSchema
	result   schema.RunResult

	// first is the browser that the run began in, and page the one that it is in now.
	first, page, url string
	// homeFile is the local file that the run began at, if any.
	homeFile string
	// opened are the browsers to close afterwards.
	opened []string
	// dialog is the one that holds the page.
	dialog   *schema.Dialog
	record   record
	progress progress
	trace    []report.Section
	// attachments is the folder of the files to upload, once one is needed.
	attachments string
	// rejections counts the data that was sent back to the model.
	rejections int
	// isReminded says that the last turn had no tool call.
	isReminded bool
}

// Run carries out a task in a browser of the caller's. Every way in which a run can end is a
// result. The error is for bad parameters, found before a browser opens, and for the end of ctx.
func Run(ctx context.Context, browsers schema.Caller, params schema.RunParams, hooks Hooks) (schema.RunResult, error) {
	r, err := prepare(browsers, params, hooks)
	if err != nil {
		return schema.RunResult{}, err
	}
	defer r.cleanUp(context.WithoutCancel(ctx))
	bounded, cancel := r.withDeadline(ctx)
	defer cancel()
	if err = r.begin(bounded); err == nil {
		err = r.loop(bounded)
	} else if failure, ok := errors.AsType[*schema.Error](err); ok && slices.Contains([]schema.ErrorKind{schema.InvalidParams, schema.UnknownBrowser, schema.Unsupported}, failure.Kind) {
		return schema.RunResult{}, err
	}
	if ctx.Err() != nil {
		return schema.RunResult{}, schema.Errorf(schema.Cancelled, "the run was cancelled")
	}
	ended := endingOf(bounded, err)
	r.writeScript(ctx)
	r.collectDownload(bounded)
	return r.finish(ctx, ended), nil
}

func (r *run) begin(ctx context.Context) error {
	p := r.params
	if r.page = p.Browser; p.Browser == "" || p.Start != "" {
		open := schema.OpenParams{URL: p.Start, Browser: p.Browser, Width: p.Width, Height: p.Height}
		open.Profile, open.StorageState, open.UserAgent, open.EngineChoice, open.StorageSettings = p.Profile, p.StorageState, p.UserAgent, p.EngineChoice, p.StorageSettings
		open.Private = p.Browser == "" && p.Profile == ""
		opened, err := schema.BrowserOpen.Call(ctx, r.browsers, open)
		if err != nil {
			return err
		}
		r.noteDownload(opened.Download)
		if r.page = opened.Browser; p.Browser == "" {
			r.opened = append(r.opened, r.page)
		}
	}
	r.first = r.page
	var outline json.RawMessage
	if err := schema.PageLook.Invoke(ctx, r.browsers, schema.LookParams{Call: r.at(), MaxChars: new(maxOutline)}, &outline); err != nil {
		return err
	}
	r.opening, r.firstPage = briefing(p), r.untrusted(r.observe(outline).text)
	r.homeFile = fileOf(r.url)
	if err := r.emit(ctx, schema.RunEvent{Type: "start", Text: r.page}); err != nil {
		return err
	}
	return r.picture(ctx, report.Section{Title: "Start", Note: r.url})
}

func (r *run) at() schema.Call { return schema.Call{Browser: r.page} }

// locate asks the page where it is, as it may have moved on since the last step.
func (r *run) locate(ctx context.Context) {
	if look, err := schema.PageLook.Call(ctx, r.browsers, schema.LookParams{Call: r.at(), MaxChars: new(1)}); err == nil {
		r.url = look.URL
	}
}

// loop ends only with an error, which is most often an [ending].
func (r *run) loop(ctx context.Context) error {
	for {
		reply, err := r.next(ctx, systemPrompt, r.tools)
		if err == nil && reply.Text != "" {
			err = r.emit(ctx, schema.RunEvent{Type: "thought", Text: reply.Text})
		}
		if err == nil && len(reply.Calls) == 0 {
			err = r.remind(reply.Text)
		}
		r.isReminded = len(reply.Calls) == 0
		isInterrupted := false
		for _, call := range reply.Calls {
			if err != nil {
				break
			}
			if isInterrupted {
				r.answer(call, observation{text: "Not run, since the call before it was refused or left the page."})
				continue
			}
			var seen observation
			seen, err = r.step(ctx, call)
			isInterrupted = !seen.ok || seen.interrupts
		}
		if err != nil {
			return err
		}
	}
}

// remind takes a turn without a tool call for an answer, the second time in a row.
func (r *run) remind(text string) error {
	if r.isReminded {
		r.result.Answer = text
		return cmp.Or(r.spent(), end(schema.Unverified, "the model answered without evidence"))
	}
	r.say("Use the tools. To finish, call done with your answer and its evidence.")
	return nil
}

func (r *run) step(ctx context.Context, call schema.ToolCall) (observation, error) {
	if err := r.spendStep(call.Name == doneTool); err != nil {
		return observation{}, err
	}
	started := time.Now()
	seen, err := r.perform(ctx, call)
	if strayed := r.refuseForeignFile(ctx); strayed != nil {
		seen, err = observation{}, strayed
	}
	if failure, ok := errors.AsType[*schema.Error](err); ok && ctx.Err() == nil && failure.Kind != schema.EngineUnavailable && failure.Kind != schema.UnknownBrowser {
		seen, err = observation{text: failure.Message, isPageData: true, isAction: true}, nil
	} else if err != nil {
		seen.text = err.Error()
	}
	r.answer(call, seen)
	step := schema.Step{Tool: call.Name, Arguments: call.Arguments, OK: seen.ok, Changed: seen.changed, URL: r.url, Result: clip(r.secrets.Hide(seen.text), maxStepResult), Ms: int(time.Since(started).Milliseconds())}
	r.result.Steps = append(r.result.Steps, step)
	if failed := r.emit(ctx, schema.RunEvent{Type: "step", Step: &step}); failed != nil || err != nil {
		r.trace = append(r.trace, sectionOf(step))
		return seen, cmp.Or(failed, err)
	}
	if seen.changed {
		err = r.picture(ctx, sectionOf(step))
	} else {
		r.trace = append(r.trace, sectionOf(step))
	}
	return seen, cmp.Or(err, r.progress.note(call, seen))
}

func (r *run) emit(ctx context.Context, event schema.RunEvent) error {
	if r.hooks.Event == nil {
		return nil
	}
	if event.Type == "thought" {
		event.Text = r.secrets.Hide(event.Text)
	} else if event.Step != nil {
		event.Step = new(r.hiddenStep(*event.Step))
	}
	return fromHook("event", r.hooks.Event(ctx, event))
}

func (r *run) finish(ctx context.Context, ended ending) schema.RunResult {
	result := &r.result
	if result.Status, result.Usage, result.FinalURL = ended.status, r.usage, r.url; ended.status != schema.Complete {
		result.Error = ended.why
	}
	if err := cmp.Or(r.writeTrace(), r.emit(ctx, schema.RunEvent{Type: "end", Text: result.Status})); err != nil && result.Status != schema.Failed {
		result.Status, result.Error = schema.Failed, err.Error()
	}
	return r.hiddenResult()
}

// writeScript gives none for a run that strayed, as a script quotes the page that it ends on.
func (r *run) writeScript(ctx context.Context) {
	if r.isOnForeignFile() {
		return
	}
	if journal, err := schema.BrowserJournal.Call(ctx, r.browsers, schema.JournalParams{BrowserRef: schema.BrowserRef{Browser: r.first}}); err == nil {
		if program, err := script.Write(r.portable(journal), nil); err == nil {
			r.result.Script = program.Script
		}
	}
}

// portable names attachments as files beside the script, since their folder goes with the run.
func (r *run) portable(journal schema.Journal) schema.Journal {
	if r.attachments != "" {
		folder, _ := json.Marshal(r.attachments + string(os.PathSeparator))
		for i, entry := range journal.Entries {
			journal.Entries[i].Params = bytes.ReplaceAll(entry.Params, bytes.Trim(folder, `"`), nil)
		}
	}
	return journal
}

func (r *run) cleanUp(ctx context.Context) {
	for _, id := range r.opened {
		_, _ = schema.BrowserRemove.Call(ctx, r.browsers, schema.BrowserRef{Browser: id})
	}
	_ = os.RemoveAll(r.attachments)
}
