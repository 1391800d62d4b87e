package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/webskiff/webskiff/agent/internal/node"
	"github.com/webskiff/webskiff/agent/internal/report"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/tool"
	"github.com/webskiff/webskiff/internal/turns"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// replay is the state of a run that has a script file, whether or not the file exists yet.
type replay struct {
	saved     savedScript
	isPlaying bool
	// done holds the effects of the script's steps, and whether the model has been warned off each.
	done map[string]bool
	// shows and gone are what the script has checked since its last action.
	shows, gone string
	// failure is why the script's latest call failed, if it did.
	failure string
	// line is where the script stopped, or 0.
	line int
	// pages holds the lines of the page after each change.
	pages [][]string
	// rows holds a digest of what each of the extractions gave, and extracted is the text of those that were replayed.
	extractions []extraction
	rows        []string
	extracted   string
}

// refuseRepeat keeps the model from doing again what the script did. A step such as Next may be needed
// twice, so the model can insist, unless the step cannot be undone.
func (p *replay) refuseRepeat(asked intent, isDoubted bool) error {
	if p == nil || p.isPlaying {
		return nil
	}
	switch wasWarned, isDone := p.done[asked.effect()]; {
	case isDone && (isDoubted || asked.risk() == irreversible):
		return invalid("the saved script has done this already, and it must not be done twice")
	case isDone && !wasWarned:
		p.done[asked.effect()] = true
		return invalid("the saved script has done this already; call it again only if the task needs it a second time")
	}
	return nil
}

// notePage keeps the page's text, which a saved claim is later held against.
func (r *run) notePage(ctx context.Context) {
	if r.replay == nil {
		return
	}
	if page, err := schema.PageText.Call(ctx, r.browsers, schema.ContentParams{Call: r.at()}); err == nil {
		var lines []string
		for line := range strings.Lines(page.Content) {
			if line = normalized(line); line != "" {
				lines = append(lines, line)
			}
		}
		r.replay.pages = append(r.replay.pages, lines)
	}
}

// play runs the saved script. It returns an ending if the run is over, and otherwise readies the model to take over.
func (r *run) play(ctx context.Context) error {
	returned, stopped, err := r.runScript(ctx)
	if err == nil && r.first == "" {
		_, err = r.openStart(ctx, schema.OpenParams{URL: r.params.Start})
	}
	if err == nil && stopped == "" {
		stopped, err = r.concludeReplay(ctx, returned)
	}
	if err != nil {
		return err
	}
	r.setAnswer("")
	if r.result.Replay.Stopped = clip(stopped, 1000); r.dialogue.noModel != nil {
		return end(schema.Unavailable, "the script stopped (%s), and no model can take over: %v", r.result.Replay.Stopped, r.dialogue.noModel)
	}
	var steps []string
	for _, step := range r.result.Steps {
		steps = append(steps, clip(fmt.Sprintf("- %s %s: %s", step.Tool, step.Arguments, step.Result), 250))
	}
	account := strings.Join(steps[max(0, len(steps)-40):], "\n") + r.replay.extracted + "\nIt stopped: " + r.result.Replay.Stopped
	r.dialogue.opening += "\n\nA saved script began this task. Go on from where it stopped, and do none of its work again:\n" + r.dialogue.untrusted(account)
	return nil
}

// runScript returns what the script's function returned, or else why it stopped.
func (r *run) runScript(ctx context.Context) (returned json.RawMessage, stopped string, err error) {
	runtime, err := node.Find(ctx)
	if err != nil {
		return nil, "", err
	}
	folder, err := os.MkdirTemp("", "webskiff-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(folder)
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	service := &player{run: r, ctx: playing, stop: stop}
	launch := node.Launch{
		Source: []byte(r.replay.saved.source), Folder: folder, Scratch: folder, Dir: filepath.Dir(r.replay.saved.path),
		Serve: func(ctx context.Context, conn transport.Conn) { r.hooks.Serve(ctx, service, conn) },
	}
	for _, each := range r.params.Secrets {
		launch.Secrets = append(launch.Secrets, each.Name)
	}
	r.replay.isPlaying = true
	returned, output, failure, err := runtime.Play(playing, launch, r.params.Inputs)
	if r.replay.isPlaying = false; failure != "" {
		stopped = cmp.Or(r.replay.failure, failure+": "+report.ErrorLine(output))
		r.replay.line = report.FailedLine(output)
	}
	return returned, stopped, cmp.Or(context.Cause(playing), err)
}

// concludeReplay ends the run as complete if the saved claim holds today, and otherwise says why it does not.
func (r *run) concludeReplay(ctx context.Context, returned json.RawMessage) (string, error) {
	arrived, err := r.hasArrived(ctx)
	if err != nil {
		return "", err
	}
	r.readForReplay(ctx)
	record := r.replay.saved.record
	claimed := claim{Shows: r.replay.shows, Gone: r.replay.gone}
	if record != nil {
		// The script's own checks stand in for the saved ones, as they follow its flags.
		if claimed = record.Claim; claimed.Shows != "" {
			claimed.Shows = r.replay.shows
		}
		if claimed.Gone != "" {
			claimed.Gone = r.replay.gone
		}
	}
	if r.output != nil && returned != nil && r.replay.saved.isEdited {
		claimed = claim{Data: returned, Shows: r.replay.shows, Gone: r.replay.gone, isComputed: true}
	}
	isQuoted := claimed.Evidence != nil || claimed.Derived != nil
	if !isQuoted {
		// The saved words may tell of the first run, such as its order number.
		claimed.Answer = "The saved script did the task."
	}
	// A script that only reads has changed nothing to show, and its checkpoint is a quote.
	if claimed.isComputed && r.record.changes == 0 && claimed.Shows != "" {
		claimed.Evidence, claimed.Shows = []schema.Evidence{{Quote: claimed.Shows}}, ""
	}
	if isQuoted {
		if r.replay.extracted, err = r.extractAgain(ctx, record.Extractions); err != nil {
			return "", err
		}
	}
	r.setAnswer(claimed.Answer)
	faults := r.verify(claimed, true, arrived)
	if isQuoted && len(faults) == 0 && record.Setting != r.replay.setting(claimed, r.params.Inputs) {
		faults = append(faults, "the inputs, the rows or the text around the saved answer's quotes have changed")
	}
	if r.hooks.Until != nil && !arrived {
		faults = append(faults, "until did not accept the final address")
	}
	if len(faults) > 0 {
		return "its steps are done, but " + strings.Join(faults, "; "), nil
	}
	return "", end(schema.Complete, "%s", schema.Complete)
}

// readForReplay reads the whole page, as no model is there to ask for the part that it needs.
func (r *run) readForReplay(ctx context.Context) {
	r.readWholePage(ctx)
	r.notePage(ctx)
}

// player stands between a script and the run's browsers, and holds it to the rules of any other step.
type player struct {
	// queue guards the run: only the call whose turn it is touches that.
	queue turns.Queue
	run   *run
	// ctx is the run's. Its callbacks go to whoever began the run, and those of a call's own context would go to the script.
	ctx context.Context
	// stop ends the script, and the run with it.
	stop context.CancelCauseFunc
}

func (p *player) Enqueue(method *schema.Method, raw json.RawMessage) (browser.Job, error) {
	turn := p.queue.Take()
	return func(call context.Context) (result any, err error) {
		ctx, cancel := context.WithCancel(p.ctx)
		defer cancel()
		defer context.AfterFunc(call, cancel)()
		err = schema.Errorf(schema.Cancelled, "the run has ended")
		turn.Run(ctx, func() {
			if ctx.Err() != nil {
				return
			}
			result, err = p.run.replayCall(ctx, method, raw)
			if isEnding(err) {
				p.stop(err)
			}
		})
		return result, err
	}, nil
}

func (r *run) replayCall(ctx context.Context, method *schema.Method, raw json.RawMessage) (json.RawMessage, error) {
	params, err := method.Decode(raw)
	if err != nil {
		return nil, err
	}
	var ref schema.BrowserRef
	_ = json.Unmarshal(raw, &ref)
	open, isOpen := params.(schema.OpenParams)
	switch {
	case method == schema.Browse.Method:
		return nil, invalid("a run's script cannot call browse, whose browser is outside the run")
	case method == schema.BrowserRemove.Method:
		// The model may yet need the first tab.
		if r.page = ref.Browser; !r.leaveTab() {
			return json.RawMessage("{}"), nil
		}
		return r.browsers.Call(ctx, method, raw)
	case isOpen && r.first == "":
		if _, err := r.openStart(ctx, open); err != nil {
			return nil, endingOf(ctx, err)
		}
		r.readForReplay(ctx)
		return json.Marshal(schema.Opened{Place: schema.Place{Browser: r.page, URL: r.url}})
	case isOpen && open.Browser == "":
		// Another tab stays within the run's storage, and so within its allowed origins.
		params = schema.OpenParams{URL: open.URL, ShareWith: r.first}
	case !method.Is(schema.Journaled):
		return r.browsers.Call(ctx, method, raw)
	}
	r.page = cmp.Or(ref.Browser, r.page)
	return r.replayStep(ctx, method, params)
}

func (r *run) replayStep(ctx context.Context, method *schema.Method, params any) (json.RawMessage, error) {
	started := time.Now()
	_ = r.locate(ctx) // the last known address will do
	result, err := r.replaySend(ctx, method, params)
	outcome := schema.Outcome{OK: err == nil}
	if _ = json.Unmarshal(result, &outcome); err == nil {
		r.observe(result)
	} else {
		outcome.Message = explained(err).Error()
	}
	step := schema.Step{Tool: strings.TrimPrefix(method.Name, "page."), Arguments: argumentsOf(params), OK: outcome.OK, Changed: outcome.Changed, URL: r.url, Result: "done", Replayed: true}
	if r.replay.failure = ""; !outcome.OK {
		step.Result = strings.TrimSpace(outcome.Reason + " " + outcome.Message)
		r.replay.failure = fmt.Sprintf("%s %s: %s", step.Tool, step.Arguments, step.Result)
	} else {
		r.result.Replay.Steps++
		r.followReplay(ctx, method, params, outcome)
	}
	if strayed := r.refuseForeignFile(ctx); strayed != nil {
		return nil, strayed
	}
	step.Ms = int(time.Since(started).Milliseconds())
	return result, cmp.Or(r.report(ctx, step, nil), err)
}

// replaySend puts in what a script holds only the name of: a secret, or an attachment.
func (r *run) replaySend(ctx context.Context, method *schema.Method, params any) (json.RawMessage, error) {
	if entered, ok := enteredBy(params); ok {
		for _, ref := range r.params.Secrets {
			if entered.Text == node.Token(ref.Name) {
				return r.sendSecret(ctx, ref, tool.Arguments{"browser": r.page, "target": targetOf(entered)})
			}
		}
	}
	if upload, ok := params.(schema.UploadParams); ok {
		for i, file := range upload.Files {
			if paths, err := r.attachmentPaths([]string{filepath.Base(file)}); err == nil {
				upload.Files[i] = paths[0]
			} else if !filepath.IsAbs(file) {
				upload.Files[i] = filepath.Join(filepath.Dir(r.replay.saved.path), file)
			}
		}
	}
	return r.send(ctx, method, params)
}

// followReplay notes what a step that succeeded did to the run's tabs, and what it proved.
func (r *run) followReplay(ctx context.Context, method *schema.Method, params any, outcome schema.Outcome) {
	if method.Is(schema.Acts) && !method.Is(schema.Incidental) {
		r.replay.shows, r.replay.gone = "", ""
	}
	switch typed := params.(type) {
	case schema.CheckpointParams:
		r.replay.shows = cmp.Or(typed.Text, r.replay.shows)
	case schema.WaitParams:
		if typed.Gone {
			r.replay.gone = cmp.Or(typed.Text, r.replay.gone)
		}
	case schema.OpenParams:
		if typed.Browser == "" {
			outcome.Opened = outcome.Browser
		}
	}
	if outcome.Opened != "" {
		r.page, r.opened = outcome.Opened, append(r.opened, outcome.Opened)
	} else if outcome.Closed {
		r.leaveTab()
	}
	r.readForReplay(ctx)
}

// argumentsOf gives a script's step for the result. Its text stays out, as that may be a password from the environment.
func argumentsOf(params any) json.RawMessage {
	var fields object
	_ = json.Unmarshal([]byte(plain.JSON(params)), &fields)
	delete(fields, "browser")
	delete(fields, "credentials")
	delete(fields, "fields")
	if _, isText := enteredBy(params); isText {
		delete(fields, "text")
	}
	return json.RawMessage(plain.JSON(fields))
}
