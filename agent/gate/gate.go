// Package gate decides whether a script does its job. The script runs in a fresh folder, against
// browsers that the gate holds, so nothing that it prints or writes counts as proof.
package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/agent/internal/node"
	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// The statuses of a script's run.
const (
	// Replayed is a clean exit with every checkpoint holding, one of them false on the start page.
	Replayed = "replayed"
	// Verified is that, with the caller's own conditions or the judge holding too.
	Verified = "verified"
	Failed   = "failed"
)

// Service is what [Options.Serve] serves.
type Service interface {
	Enqueue(method *schema.Method, params json.RawMessage) (browser.Job, error)
}

// Options describe a run.
type Options struct {
	// Script is the path of an ES module, and Args are its arguments.
	Script string
	Args   []string
	// Runs is the folder in which each run gets a numbered one.
	Runs    string
	Timeout time.Duration
	// Start is the start page. Left out, it is the first that the script opens.
	Start string
	// Expect are the caller's own conditions on how the run ends.
	Expect []Expectation
	// Judge, if set, holds the screenshots against Task.
	Judge model.Model
	Task  string
	// Confined is for code that a model wrote. It gets a bare environment, and no files but its own.
	Confined bool
	// Secrets are typed by the gate. The script's variable of that name holds only a token for one.
	Secrets []Secret
	// Browsers configure the pool, whose state the gate keeps apart from any other.
	Browsers browser.Options
	// Serve answers the script's JSON-RPC.
	Serve func(context.Context, Service, transport.Conn)
}

// Secret is a secret with its value.
type Secret struct {
	schema.SecretRef
	Value string
}

// Expectation is a condition on the text, the address or a download.
type Expectation struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
	Holds bool   `json:"holds"`
}

// ParseExpectation reads text=…, url=… or download=….
func ParseExpectation(text string) (Expectation, error) {
	kind, value, _ := strings.Cut(text, "=")
	if kind = strings.TrimSpace(kind); !slices.Contains([]string{"text", "url", "download"}, kind) || strings.Trim(value, "* ") == "" {
		return Expectation{}, fmt.Errorf("%q is not text=…, url=… or download=…", text)
	}
	return Expectation{Kind: kind, Value: value}, nil
}

// Checkpoint is one that the script called.
type Checkpoint struct {
	Name  string `json:"name"`
	Holds bool   `json:"holds"`
	// Proves says that it held, and was false on the start page. Otherwise Note says why not.
	Proves     bool   `json:"proves"`
	Note       string `json:"note,omitempty"`
	Screenshot string `json:"screenshot,omitempty"`
}

// Result is how a run ended. It is also the run's result.json.
type Result struct {
	Status string `json:"status"`
	// Reasons say why it failed.
	Reasons []string `json:"reasons,omitempty"`
	// Dir holds the script, steps.jsonl, output.txt, the screenshots, result.json and report.html.
	Dir          string        `json:"dir"`
	Steps        int           `json:"steps"`
	Checkpoints  []Checkpoint  `json:"checkpoints"`
	Expectations []Expectation `json:"expectations,omitempty"`
	// Judgement is the judge's reason.
	Judgement string  `json:"judgement,omitempty"`
	Seconds   float64 `json:"seconds"`

	// Output is the end of what the script printed. Outline, Words and Picture are its last page.
	Output  string        `json:"-"`
	Outline string        `json:"-"`
	Words   *schema.Words `json:"-"`
	Picture *schema.File  `json:"-"`
}

const usualTimeout = 5 * time.Minute

// Ready says what would keep any script from running.
func Ready(ctx context.Context) error {
	_, err := node.Find(ctx)
	return err
}

// Run runs a script and judges it. The error is for what kept it from running at all.
func Run(ctx context.Context, options Options) (result Result, err error) {
	started := time.Now()
	source, err := os.ReadFile(options.Script)
	if err != nil {
		return result, err
	}
	runtime, err := node.Find(ctx)
	if err != nil {
		return result, err
	}
	scratch, err := os.MkdirTemp("", "webskiff-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(scratch)
	options.Browsers.StateDir = scratch
	pool := browser.NewPool(options.Browsers)
	defer pool.Close()
	o := &observer{pool: pool.Guest(options.Confined), options: options, secrets: &secret.Set{}, began: started, provenances: map[string]provenance{}}
	for _, each := range options.Secrets {
		o.secrets.Add(each.Value)
	}
	if err := o.loadStart(ctx); err != nil {
		return result, fmt.Errorf("the start page did not load: %w", err)
	}
	dir, err := newRunDir(options.Runs)
	if err != nil {
		return result, err
	}
	launch := node.Launch{
		Source: source, Args: options.Args, Folder: filepath.Join(dir, "work"), Scratch: scratch, Confined: options.Confined, Timeout: cmp.Or(options.Timeout, usualTimeout),
		Serve: func(ctx context.Context, conn transport.Conn) { options.Serve(ctx, o, conn) },
	}
	for _, each := range options.Secrets {
		launch.Secrets = append(launch.Secrets, each.Name)
	}
	output, failure, err := runtime.Run(ctx, launch)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return result, err
	}
	o.seeEnd(ctx)
	result = Result{Dir: dir, Steps: len(o.steps), Output: o.secrets.Hide(output), Outline: o.outline, Words: o.words, Picture: o.picture}
	result.Reasons = o.faults(failure)
	for _, each := range options.Expect {
		fault := o.unmet(each)
		if each.Holds = fault == ""; !each.Holds {
			result.Reasons = append(result.Reasons, fmt.Sprintf("the expectation %s=%s %s", each.Kind, each.Value, fault))
		}
		result.Expectations = append(result.Expectations, each)
	}
	if options.Judge != nil && len(result.Reasons) == 0 {
		var holds bool
		if holds, result.Judgement, err = o.judge(ctx); err != nil {
			result.Reasons = append(result.Reasons, "the judge could not be asked: "+err.Error())
		} else if !holds {
			result.Reasons = append(result.Reasons, "the judge does not see the task done: "+result.Judgement)
		}
	}
	switch result.Status, result.Seconds = Replayed, time.Since(started).Round(time.Millisecond).Seconds(); {
	case len(result.Reasons) > 0:
		result.Status = Failed
	case len(options.Expect) > 0 || options.Judge != nil:
		result.Status = Verified
	}
	return result, o.keep(&result, source, failure)
}

func (o *observer) faults(failure string) (reasons []string) {
	if failure != "" {
		reasons = append(reasons, o.secrets.Hide(failure))
		if len(o.steps) > 0 && !o.steps[len(o.steps)-1].OK {
			last := o.steps[len(o.steps)-1]
			reasons = append(reasons, fmt.Sprintf("step %d, %s, failed: %s", len(o.steps), last.Method, last.Message))
			if last.Nearest != nil {
				reasons = append(reasons, "the nearest lines on the page are:\n"+strings.Join(last.Nearest, "\n"))
			}
		}
	}
	var proves bool
	var notes []string
	for _, step := range o.steps {
		if each := step.checkpoint; each != nil && !each.Holds {
			reasons = append(reasons, fmt.Sprintf("the checkpoint %q does not hold", each.Name))
		} else if each != nil {
			proves, notes = proves || each.Proves, append(notes, fmt.Sprintf("%q %s", each.Name, each.Note))
		}
	}
	if !proves && reasons == nil {
		reasons = append(reasons, "no checkpoint shows any work: "+cmp.Or(strings.Join(notes, "; "), "the script has none"))
	}
	return reasons
}
