package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/agent"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/wildcard"
	"github.com/webskiff/webskiff/rpc"
	"github.com/webskiff/webskiff/schema"
)

// runStatuses gives each way that a run can end its exit status. 2 is a usage error.
var runStatuses = map[string]exitStatus{
	schema.Failed: 1, schema.Unverified: 3, schema.NeedsLogin: 4, schema.NeedsInput: 5, schema.NeedsConfirmation: 6,
	schema.Blocked: 7, schema.Stuck: 8, schema.BudgetExceeded: 9, schema.Unavailable: 10,
}

func exitFor(status string) error {
	if code, ok := runStatuses[status]; ok {
		return code
	}
	return nil
}

// addRunFlags adds the flags that an operator sets for runs, and returns what reads them.
func addRunFlags(command *cobra.Command, readOpen func() (schema.OpenParams, error)) func() (schema.RunParams, agent.Hooks, error) {
	task := addTaskFlags(command)
	irreversible := command.Flags().Bool("allow-irreversible", false, "let the model buy, send and delete without asking")
	return func() (schema.RunParams, agent.Hooks, error) {
		open, openErr := readOpen()
		limits, limitErr := task.allLimits(command)
		secrets, err := readSecrets(*task.secrets)
		return schema.RunParams{
			ModelChoice: task.ModelChoice, Limits: limits, Inputs: task.inputs, Vision: task.vision, Secrets: secrets.refs(),
			Authorization: schema.Authorization{IrreversibleActions: *irreversible},
			Profile:       open.Profile, StorageState: open.StorageState, Width: open.Width, Height: open.Height, UserAgent: open.UserAgent, StorageSettings: open.StorageSettings,
		}, agent.Hooks{Secret: secrets.resolve}, cmp.Or(openErr, limitErr, err)
	}
}

func (c *cli) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run <task>", Short: "Gives a task to a model, and prints its answer with checked evidence", Args: cobra.ExactArgs(1),
		Long: "Gives a task to a model, shows its steps on standard error, and prints the result as JSON.\n" +
			"Exit status: 0 complete, 1 error, 2 usage, 3 unverified, 4 needs_login, 5 needs_input, 6 needs_confirmation, 7 blocked, 8 stuck, 9 budget_exceeded, 10 unavailable.",
		Example: examples("run 'Find the latest version of httpx.' --start pypi.org --max-dollars 0.1\n" +
			"run 'What does the red kettle cost?' --start shop.example.com --script price.mjs\n" +
			"run 'Log in as ada and download the invoice.' --start shop.example.com --secret password=SHOP_PASSWORD@shop.example.com --record trace.html"),
	}
	readRun, flags := addRunFlags(command, addOpenFlags(command)), command.Flags()
	start := flags.String("start", "", "the address to start at")
	id := flags.String("browser", "", "work in this browser of the command line's, by its `id`")
	output := flags.String("output", "", "a JSON Schema for the result's data, as a `file` or as JSON")
	record := flags.String("record", "", "write a trace to this HTML `file`")
	script := flags.String("script", "", "play this script `file` with no model, which takes over only where it fails; a run that completes writes it")
	attached := flags.StringArray("attach", nil, "a `file` that the model may upload")
	until := flags.String("until", "", "the final address must hold this `text`, in which * stands for anything")
	confirms := flags.Bool("confirm", false, "ask on the terminal before an irreversible action")
	addConfigFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		params, hooks, err := readRun()
		params.Task, params.Start, params.Browser, params.Record = args[0], *start, *id, *record
		params.Script, hooks.Serve = *script, rpc.ServeScript
		if err = cmp.Or(err, readRunFiles(&params, *output, *attached)); err != nil {
			return err
		}
		if hooks.Event = showEvent; *until != "" {
			hooks.Until = func(_ context.Context, url string) (bool, error) { return wildcard.Holds(url, *until), nil }
		}
		if *confirms {
			hooks.Confirm = askUser(bufio.NewScanner(os.Stdin))
		}
		run := func(browsers schema.Caller) error {
			result, err := agent.Run(command.Context(), browsers, params, hooks)
			if err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				warn(oneLine(warning, 600))
			}
			warn(fmt.Sprintf("%s after %d steps; %s", result.Status, len(result.Steps), agent.DescribeUsage(result.Usage)))
			printJSON(result)
			return exitFor(result.Status)
		}
		if params.Browser != "" {
			return run(c)
		}
		return c.engine.withPool(func(pool *browser.Pool) error { return run(pool) })
	}
	return command
}

func readRunFiles(params *schema.RunParams, output string, attached []string) (err error) {
	if params.Output = []byte(output); !strings.HasPrefix(strings.TrimSpace(output), "{") {
		if params.Output = nil; output != "" {
			params.Output, err = readJSON(output)
		}
	} else if !json.Valid(params.Output) {
		return usagef("--output is not JSON")
	}
	for _, path := range attached {
		data, err := os.ReadFile(path)
		if err != nil {
			return usageError{err}
		}
		params.Attachments = append(params.Attachments, schema.Attachment{Name: filepath.Base(path), Data: data})
	}
	// The daemon has a folder of its own, so a path is resolved here.
	if params.Start != "" && err == nil {
		params.Start, err = browser.ResolveAddress(params.Start)
	}
	return err
}

// oneLine keeps words from a page or a model from moving the terminal's cursor, or posing as our own lines.
func oneLine(text string, most int) string {
	return fmt.Sprintf("%.*s", most, strings.Join(strings.FieldsFunc(text, func(char rune) bool { return char == ' ' || !unicode.IsPrint(char) }), " "))
}

func showStep(step schema.Step) {
	verdict := map[bool]string{true: "changed", false: "ok"}[step.Changed]
	if !step.OK {
		verdict = "failed: " + step.Result
	}
	fmt.Fprintf(os.Stderr, "→ %s: %s\n", oneLine(step.Tool+" "+string(step.Arguments), 120), oneLine(verdict, 200))
}

func showEvent(_ context.Context, event schema.RunEvent) error {
	if event.Step != nil {
		showStep(*event.Step)
	} else if event.Type == "thought" {
		fmt.Fprintln(os.Stderr, " ", oneLine(event.Text, 300))
	}
	return nil
}

func askUser(answers *bufio.Scanner) func(context.Context, schema.Proposal) (bool, error) {
	return func(ctx context.Context, proposal schema.Proposal) (bool, error) {
		fmt.Fprintf(os.Stderr, "At %s the model wants to %s\nAllow it? [y/N] ", oneLine(proposal.URL, 200), oneLine(proposal.Action, 600))
		allowed := make(chan bool, 1)
		go func() {
			allowed <- answers.Scan() && slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answers.Text())))
		}()
		select {
		case yes := <-allowed:
			return yes, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}
