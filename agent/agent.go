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

	"github.com/webskiff/webskiff/agent/gate"
	"github.com/webskiff/webskiff/agent/internal/report"
	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/agent/script"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/rpc/transport"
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
	// Serve answers the JSON-RPC of a saved script, as rpc.Serve does.
	Serve func(context.Context, gate.Service, transport.Conn)
}

// ending stops a run with a status.
type ending struct{ status, why string }

func (e ending) Error() string { return e.why }

func end(status, format string, args ...any) error {
	return ending{status, fmt.Sprintf(format, args...)}
}

func isEnding(err error) bool {
	_, is := errors.AsType[ending](err)
	return is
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
	dialogue *dialogue
	browsers schema.Caller
	params   schema.RunParams
	hooks    Hooks
	tools    []schema.ToolSpec
	output   *outputSchema
	result   schema.RunResult

	// first is the browser that the run began in, and page the one that it is in now.
	first, page, url string
	// start is the address that the run was sent to, and earlier how many entries the journal had by then.
	start   string
	earlier int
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
	// rejections counts the claims that were sent back to the model, and accepted is the one that was not.
	rejections int
	accepted   claim
	// typed is the text that the next action may send, and verdicts says of each kind of intent that the judge saw whether it is harmless.
	typed    string
	verdicts map[string]bool
	// replay is nil in a run with no script file.
	replay *replay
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
	bounded, cancel := r.dialogue.withDeadline(ctx)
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
	r.writeScript(ctx, ended)
	r.collectDownload(bounded)
	return r.finish(ctx, ended), nil
}

func (r *run) begin(ctx context.Context) (err error) {
	var first string
	if r.dialogue.opening = briefing(r.params); r.hasScript() {
		err = r.play(ctx)
	} else {
		first, err = r.openStart(ctx, schema.OpenParams{URL: r.params.Start, ForModel: true})
	}
	if err == nil && first == "" {
		first, err = r.outline(ctx)
	}
	if err != nil {
		return err
	}
	r.dialogue.firstPage = r.dialogue.untrusted(first)
	r.notePage(ctx)
	return nil
}

// openStart gives the run its browser, at the address asked for. The run's own settings override those asked for.
// It returns the first look, if one was asked for and the browser is new.
func (r *run) openStart(ctx context.Context, asked schema.OpenParams) (first string, _ error) {
	p := r.params
	if r.page, r.start = p.Browser, asked.URL; p.Browser != "" {
		journal, _ := schema.BrowserJournal.Call(ctx, r.browsers, schema.JournalParams{BrowserRef: schema.BrowserRef{Browser: p.Browser}})
		asked, r.earlier = schema.OpenParams{URL: asked.URL}, len(journal.Entries)+journal.Dropped
	}
	if p.Browser == "" || asked.URL != "" {
		own := schema.OpenParams{Browser: p.Browser, Width: p.Width, Height: p.Height, Profile: p.Profile, StorageState: p.StorageState, UserAgent: p.UserAgent, EngineChoice: p.EngineChoice, StorageSettings: p.StorageSettings}
		_ = json.Unmarshal([]byte(plain.JSON(own)), &asked) // only what is set is written
		asked.Private = p.Browser == "" && asked.Profile == ""
		opened, err := schema.BrowserOpen.Call(ctx, r.browsers, asked)
		if err != nil {
			return "", err
		}
		if r.page = opened.Browser; p.Browser == "" {
			r.opened = append(r.opened, r.page)
		}
		if seen := r.observe([]byte(plain.JSON(opened))); asked.ForModel {
			first = r.seeOut(ctx, seen).text
		}
	} else if err := r.locate(ctx); err != nil {
		return "", err
	}
	r.first, r.start, r.homeFile = r.page, cmp.Or(r.start, r.url), fileOf(r.url)
	if err := r.emit(ctx, schema.RunEvent{Type: "start", Text: r.page}); err != nil {
		return "", err
	}
	return first, r.picture(ctx, report.Section{Title: "Start", Note: r.url, Unnumbered: true})
}

func (r *run) at() schema.Call { return schema.Call{Browser: r.page} }

// locate asks the page where it is, as it may have moved on since the last step.
func (r *run) locate(ctx context.Context) error {
	look, err := schema.PageLook.Call(ctx, r.browsers, schema.LookParams{Call: r.at(), MaxChars: new(1)})
	r.url = cmp.Or(look.URL, r.url)
	return err
}

// loop ends only with an error, which is most often an [ending].
func (r *run) loop(ctx context.Context) error {
	for {
		reply, err := r.dialogue.next(ctx, systemPrompt, r.tools)
		if err == nil && reply.Text != "" {
			err = r.emit(ctx, schema.RunEvent{Type: "thought", Text: reply.Text})
		}
		if err == nil && len(reply.Calls) == 0 {
			err = r.remind(reply.Text)
		}
		r.isReminded = len(reply.Calls) == 0
		isInterrupted, seen := false, observation{}
		for _, call := range reply.Calls {
			if err != nil {
				break
			}
			// A claim about the page that an action leads to is checked on that page.
			if isInterrupted && (call.Name != doneTool || !seen.ok || r.dialog != nil || !namesEffect(call)) {
				r.dialogue.answer(call, observation{text: "Not run, since the call before it was refused or left the page."})
				continue
			}
			seen, err = r.step(ctx, call)
			isInterrupted = !seen.ok || seen.interrupts
		}
		if err != nil {
			return err
		}
	}
}

func namesEffect(call schema.ToolCall) bool {
	var claimed claim
	return json.Unmarshal(call.Arguments, &claimed) == nil && claimed.Shows+claimed.Gone != ""
}

// remind takes a turn without a tool call for an answer, the second time in a row.
func (r *run) remind(text string) error {
	if r.isReminded {
		r.result.Answer = text
		return cmp.Or(r.dialogue.spent(), end(schema.Unverified, "the model answered without evidence"))
	}
	r.dialogue.say("Use the tools. To finish, call done with your answer and its evidence.")
	return nil
}

func (r *run) step(ctx context.Context, call schema.ToolCall) (observation, error) {
	if err := r.dialogue.spendStep(call.Name == doneTool); err != nil {
		return observation{}, err
	}
	started, aim := time.Now(), r.aimOf(ctx, call)
	seen, err := r.perform(ctx, call)
	if strayed := r.refuseForeignFile(ctx); strayed != nil {
		seen, err = observation{}, strayed
	}
	if failure, ok := errors.AsType[*schema.Error](explained(err)); ok && ctx.Err() == nil && failure.Kind != schema.EngineUnavailable && failure.Kind != schema.UnknownBrowser {
		seen, err = observation{text: failure.Message, isPageData: failure.Kind != schema.Crashed, isAction: true}, nil
	} else if err != nil {
		seen.text = err.Error()
	}
	r.dialogue.answer(call, seen)
	step := schema.Step{Tool: call.Name, Arguments: call.Arguments, OK: seen.ok, Changed: seen.changed, URL: r.url, Result: clip(r.dialogue.secrets.Hide(seen.text), maxStepResult), Ms: int(time.Since(started).Milliseconds())}
	if seen.changed || seen.interrupts || call.Name == doneTool {
		r.notePage(ctx)
	}
	return seen, cmp.Or(r.report(ctx, step, aim), err, r.progress.note(call, seen))
}

// report adds a step to the result and the trace, and tells the caller of it. aim is its target, if the step itself does not name that.
func (r *run) report(ctx context.Context, step schema.Step, aim *schema.Target) error {
	section := sectionOf(step, aim)
	r.result.Steps = append(r.result.Steps, step)
	if err := r.emit(ctx, schema.RunEvent{Type: "step", Step: &step}); err != nil || !step.Changed {
		r.trace = append(r.trace, section)
		return err
	}
	return r.picture(ctx, section)
}

func (r *run) emit(ctx context.Context, event schema.RunEvent) error {
	if r.hooks.Event == nil {
		return nil
	}
	if event.Type == "thought" {
		event.Text = r.dialogue.secrets.Hide(event.Text)
	} else if event.Step != nil {
		event.Step = new(r.hiddenStep(*event.Step))
	}
	return fromHook("event", r.hooks.Event(ctx, event))
}

func (r *run) finish(ctx context.Context, ended ending) schema.RunResult {
	result := &r.result
	result.Warnings = r.dialogue.warnings
	if result.Status, result.Usage, result.FinalURL = ended.status, r.dialogue.usage, r.url; ended.status != schema.Complete {
		result.Error = ended.why
	}
	if err := cmp.Or(r.writeTrace(ctx), r.emit(ctx, schema.RunEvent{Type: "end", Text: result.Status})); err != nil && result.Status != schema.Failed {
		result.Status, result.Error = schema.Failed, err.Error()
	}
	return r.hiddenResult()
}

// writeScript gives none for a run that strayed, as a script quotes the page that it ends on.
func (r *run) writeScript(ctx context.Context, ended ending) {
	journal, err := schema.BrowserJournal.Call(ctx, r.browsers, schema.JournalParams{BrowserRef: schema.BrowserRef{Browser: r.first}})
	if err != nil || r.isOnForeignFile() {
		return
	}
	if program, err := script.Write(r.portable(journal), nil); err == nil {
		r.result.Script = program.Script
	}
	if r.replay != nil && ended.status == schema.Complete && r.dialogue.calls > 0 && (!r.hasScript() || r.result.Replay.Stopped != "") {
		// What the caller's browser did before the run is no part of the task.
		own := schema.Journal{Entries: journal.Entries[max(0, r.earlier-journal.Dropped):], Dropped: max(0, journal.Dropped-r.earlier)}
		r.dialogue.warnings = append(r.dialogue.warnings, r.saveScript(own)...)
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
