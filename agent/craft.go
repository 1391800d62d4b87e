package agent

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/agent/gate"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

//go:embed craft.md
var craftPrompt string

// FinalScript is the file that must pass the gate.
const FinalScript = "final_script.mjs"

var scriptName = lazy.Regexp(`^\w[\w-]{0,60}\.mjs$`)

// Workshop describes a crafting: a model writes and runs scripts until one passes the gate.
type Workshop struct {
	Task, Start string
	// Dir gets the scripts, runs/ and transcript.jsonl.
	Dir string
	schema.ModelChoice
	Limits schema.Limits
	Inputs map[string]string
	// Vision shows the model each run's last page.
	Vision bool
	// Judge has the model hold the final script's screenshots against the task too.
	Judge bool
	// Gate holds the expectations, secrets and browsers of every run.
	Gate gate.Options
	// Step, if set, is told of each tool call.
	Step func(schema.Step)
}

// Crafted is how a crafting ended. Its Status is the gate's, if the script passed, or else a run's.
type Crafted struct {
	Status string `json:"status"`
	// Script is the path of the script that passed, and Run the folder of that run.
	Script string       `json:"script,omitempty"`
	Run    string       `json:"run,omitempty"`
	Error  string       `json:"error,omitempty"`
	Usage  schema.Usage `json:"usage"`
}

type crafting struct {
	dialogue *dialogue
	Workshop
	transcript *os.File
	passed     gate.Result
}

func craftTools() []schema.ToolSpec {
	return []schema.ToolSpec{
		spec("run", "Writes a script, if content is given, and runs it through the gate.", object{"type": "object", "required": []string{"file"}, "properties": object{
			"file": object{"type": "string", "description": "A name such as explore.mjs, or " + FinalScript + "."}, "content": aString, "args": listOf(aString), "saysNone": aString,
		}}),
		spec("give_up", "Ends without a script.", object{"type": "object", "required": []string{"status", "reason"}, "properties": object{
			"status": object{"type": "string", "enum": claimable[1:]}, "reason": aString,
		}}),
	}
}

// Craft runs code that a model wrote. The error is for bad options, and for the end of ctx.
func Craft(ctx context.Context, workshop Workshop) (Crafted, error) {
	params := schema.RunParams{Task: workshop.Task, Start: workshop.Start, Inputs: workshop.Inputs, Limits: workshop.Limits}
	for _, each := range workshop.Gate.Secrets {
		params.Secrets = append(params.Secrets, each.SecretRef)
	}
	talk, err := newDialogue(workshop.ModelChoice, nil, workshop.Limits)
	if err = cmp.Or(checkPlace(params), checkSecrets(params.Secrets, true), err); err != nil {
		return Crafted{}, err
	}
	if !isHTTP(workshop.Start) {
		return Crafted{}, invalid("start must be an http or https address")
	}
	if earlier, _ := fs.Glob(os.DirFS(workshop.Dir), "*.mjs"); len(earlier) > 0 {
		return Crafted{}, invalid("%s holds scripts already, which the model could overwrite; name another folder", workshop.Dir)
	}
	if err := gate.Ready(ctx); err != nil {
		return Crafted{}, err
	}
	c := &crafting{dialogue: talk, Workshop: workshop}
	if err = os.MkdirAll(c.Dir, 0o755); err == nil {
		c.transcript, err = os.OpenFile(filepath.Join(c.Dir, "transcript.jsonl"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	}
	if err != nil {
		return Crafted{}, err
	}
	defer c.transcript.Close()
	for _, each := range workshop.Gate.Secrets {
		c.dialogue.secrets.Add(each.Value)
	}
	c.dialogue.opening = briefing(params) + "\n\nStart at: " + workshop.Start
	c.note(schema.ModelMessage{Role: "user", Text: c.dialogue.opening})
	bounded, cancel := c.dialogue.withDeadline(ctx)
	defer cancel()
	ended := endingOf(bounded, c.loop(bounded))
	if ended.status == schema.Complete {
		return Crafted{Status: c.passed.Status, Script: filepath.Join(c.Dir, FinalScript), Run: c.passed.Dir, Usage: c.dialogue.usage}, nil
	}
	return Crafted{Status: ended.status, Error: c.dialogue.secrets.Hide(ended.why), Usage: c.dialogue.usage}, ctx.Err()
}

func (c *crafting) note(message schema.ModelMessage) {
	message.Images = nil // they are in runs/
	fmt.Fprintf(c.transcript, "%s\n", c.dialogue.secrets.HideInJSON([]byte(plain.JSON(message))))
}

func (c *crafting) loop(ctx context.Context) error {
	for {
		reply, err := c.dialogue.next(ctx, craftPrompt, craftTools())
		if err != nil {
			return err
		}
		if c.note(c.dialogue.messages[len(c.dialogue.messages)-1]); len(reply.Calls) == 0 {
			c.dialogue.steps++
			c.dialogue.say("Use the tools. You are done only when " + FinalScript + " has been run and has passed.")
			c.note(c.dialogue.messages[len(c.dialogue.messages)-1])
		}
		for _, call := range reply.Calls {
			if err := c.dialogue.spendStep(false); err != nil {
				return err
			}
			seen, err := c.perform(ctx, call)
			c.dialogue.answer(call, seen)
			if c.note(c.dialogue.messages[len(c.dialogue.messages)-1]); c.Step != nil {
				c.Step(schema.Step{Tool: call.Name, OK: seen.ok, Result: c.dialogue.secrets.Hide(seen.text)})
			}
			if err != nil {
				return err
			}
		}
	}
}

func (c *crafting) perform(ctx context.Context, call schema.ToolCall) (observation, error) {
	var asked struct {
		File, Status, Reason, SaysNone string
		Content                        *string
		Args                           []string
	}
	switch isRead := json.Unmarshal(call.Arguments, &asked) == nil; {
	case isRead && call.Name == "give_up" && slices.Contains(claimable[1:], asked.Status):
		return observation{text: asked.Reason, ok: true}, end(asked.Status, "%s", asked.Reason)
	case !isRead || call.Name != "run" || !scriptName().MatchString(asked.File):
		return observation{text: "Call run with a file name of letters, digits, - and _ that ends in .mjs, or give_up with one of its statuses."}, nil
	}
	options := c.Gate
	options.Script, options.Args, options.Runs, options.Task, options.Confined = filepath.Join(c.Dir, asked.File), asked.Args, filepath.Join(c.Dir, "runs"), c.Task, true
	options.Start = c.Start
	// What is handed over must work as it stands, with no arguments.
	isFinal := asked.File == FinalScript && len(asked.Args) == 0
	if !isFinal {
		options.Expect = nil
	} else if c.Judge {
		options.Judge = c.dialogue
	}
	if asked.Content != nil {
		if err := state.Replace(options.Script, []byte(*asked.Content), 0o644); err != nil {
			return observation{}, err
		}
	} else if !fileExists(options.Script) {
		return observation{text: "There is no such file yet. Give its content."}, nil
	}
	result, err := gate.Run(ctx, options)
	if err != nil {
		return observation{}, err
	}
	if isFinal && result.Status != gate.Failed && returnsNothing(result, asked.SaysNone) {
		result.Status, result.Reasons = gate.Failed, []string{"the script's data is empty, and saysNone gives no words of its last page that say there is none"}
	}
	seen := observation{ok: result.Status != gate.Failed, isPageData: true}
	seen.text = fmt.Sprintf("%s: %s\n%s\nOutput:\n%s\nLast page: %s", asked.File, result.Status, strings.Join(result.Reasons, "\n"), result.Output, result.Outline)
	if c.Vision && result.Picture != nil {
		seen.images = []schema.File{*result.Picture}
	}
	if c.passed = result; isFinal && seen.ok {
		return seen, end(schema.Complete, "")
	}
	return seen, nil
}

// returnsNothing reports whether a script ended by printing empty data that its last page does not account for.
func returnsNothing(result gate.Result, saysNone string) bool {
	output := strings.TrimSpace(result.Output)
	isEmpty := isEmptyData([]byte(output)) || isEmptyData([]byte(output[strings.LastIndexByte(output, '\n')+1:]))
	var last record
	last.noteRead(schema.Place{}, result.Words)
	_, fault := last.find(schema.Evidence{Quote: saysNone})
	return isEmpty && fault != ""
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
