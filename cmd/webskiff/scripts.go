package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/agent"
	"github.com/webskiff/webskiff/agent/gate"
	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/agent/script"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/rpc"
	"github.com/webskiff/webskiff/schema"
)

func journalCommands() []pageCommand {
	return []pageCommand{
		{
			use: "checkpoint <id> <name>", short: "Checks a condition, and records it for the script", method: schema.PageCheckpoint.Method, flags: []string{"text", "url", "download"}, aims: true,
			example: "checkpoint 1a2b3c4d ordered --text 'Thank you'\ncheckpoint 1a2b3c4d 'logged in' --name 'Log out'",
			read:    func(in *invocation) error { return cmp.Or(in.optionalTarget("target", 1), in.text("name")) },
		},
		{
			use: "describe <id> [<n>]", example: "describe 1a2b3c4d 7", method: schema.PageDescribe.Method, aims: true,
			read: func(in *invocation) error { return in.optionalTarget("target", 0) },
		},
	}
}

func (c *cli) journalCommand() *cobra.Command {
	command := &cobra.Command{Use: "journal <id>", Short: summaryOf(schema.BrowserJournal.Method), Example: examples("journal 1a2b3c4d --clear   # record afresh from here"), Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeID}
	clears := command.Flags().Bool("clear", false, "forget the entries once they are printed")
	command.RunE = func(command *cobra.Command, args []string) error {
		journal, err := schema.BrowserJournal.Call(command.Context(), c, schema.JournalParams{BrowserRef: schema.BrowserRef{Browser: args[0]}, Clear: *clears})
		if err == nil {
			printJSON(journal)
		}
		return err
	}
	return command
}

func (c *cli) scriptCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "script <id>", Short: "Prints what a browser has done as a program that needs no model", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeID,
		Example: examples("script 1a2b3c4d > flow.mjs\nscript 1a2b3c4d --param origin=SEA --param date=2027-03-14 > flights.mjs"),
	}
	values := addPairs(command, "param", "turn the recorded VALUE into the flag --KEY")
	command.RunE = func(command *cobra.Command, args []string) error {
		journal, err := schema.BrowserJournal.Call(command.Context(), c, schema.JournalParams{BrowserRef: schema.BrowserRef{Browser: args[0]}})
		if err != nil {
			return err
		}
		program, err := script.Write(journal, values)
		for _, warning := range program.Warnings {
			warn(warning)
		}
		fmt.Print(program.Script)
		return err
	}
	return command
}

// addGateFlags adds what verify and craft share, and returns what reads it.
func addGateFlags(command *cobra.Command, choice *engineChoice) func(secretFlags []string) (gate.Options, error) {
	expected := command.Flags().StringArray("expect", nil, "a `condition` of your own on how the run ends: text=…, url=… or download=…")
	timeout := addSeconds(command, "timeout", 5*time.Minute, 24*time.Hour, "how long a script may run")
	return func(secretFlags []string) (options gate.Options, err error) {
		options.Timeout = *timeout
		options.Serve = rpc.ServeScript
		for _, text := range *expected {
			expectation, err := gate.ParseExpectation(text)
			if err != nil {
				return options, usageError{err}
			}
			options.Expect = append(options.Expect, expectation)
		}
		if options.Secrets, err = readSecrets(secretFlags); err == nil {
			options.Browsers, err = choice.poolOptions()
		}
		return options, err
	}
}

func verifyCommand(choice *engineChoice) *cobra.Command {
	command := &cobra.Command{
		Use: "verify <script.mjs> [-- <args>]", Short: "Runs a script in a fresh browser, and decides whether it did its work", Args: cobra.MinimumNArgs(1),
		Example: examples("verify flow.mjs\nverify flights.mjs --expect text=PDX --expect url=/booked -- --origin PDX\nverify flow.mjs --judge --task 'Order a red kettle.'"),
	}
	readGate, secrets := addGateFlags(command, choice), addSecretFlag(command)
	runs := command.Flags().String("runs", "runs", "the `folder` that keeps each run")
	start := command.Flags().String("start", "", "the `address` of the start page; by default the first that the script opens")
	judges := command.Flags().Bool("judge", false, "have a model hold the screenshots against --task")
	task := command.Flags().String("task", "", "what the script is meant to do")
	var judge schema.ModelChoice
	addModelFlags(command, &judge)
	command.RunE = func(command *cobra.Command, args []string) error {
		options, err := readGate(*secrets)
		options.Script, options.Args, options.Runs, options.Task, options.Start = args[0], args[1:], *runs, *task, *start
		if err == nil && *judges {
			if options.Judge, err = model.Choose(judge, nil); *task == "" {
				err = usagef("--judge needs --task")
			}
		}
		if err != nil {
			return err
		}
		result, err := gate.Run(command.Context(), options)
		if err != nil {
			return err
		}
		fmt.Fprint(os.Stderr, result.Output)
		printJSON(result)
		return failUnless(result.Status != gate.Failed)
	}
	return command
}

func craftCommand(choice *engineChoice) *cobra.Command {
	command := &cobra.Command{
		Use: "craft <task> --start <url> -o <folder> --allow-code", Short: "Has a model write a script until it passes 'verify'", Args: cobra.ExactArgs(1),
		Long: "Has a model write and run scripts until " + agent.FinalScript + " passes the gate. Exit statuses are those of 'run'.\n\n" +
			"The model's code runs on this machine. It gets no API keys and no secret's value, a time limit, and under Node's permission\n" +
			"model it reads no files but its own and starts no processes. Its network access, memory, disk space and signals are not confined,\n" +
			"and it acts on the real site with no confirmation.",
		Example: examples("craft 'List every title in the catalogue.' --start books.example.com -o catalogue --allow-code --expect text='Page 50 of 50'"),
	}
	readGate, task, flags := addGateFlags(command, choice), addTaskFlags(command), command.Flags()
	start := flags.String("start", "", "the address to start at")
	dir := flags.String("out", "", "the workspace `folder`; -o is short for it here")
	allowed := flags.Bool("allow-code", false, "agree to run the code that the model writes")
	judges := flags.Bool("judge", false, "have the model hold the final screenshots against the task too")
	addConfigFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		// -o is every command's flag for an engine's KEY=VALUE, and cobra cannot give it two meanings.
		if i := slices.IndexFunc(choice.settings, func(each string) bool { return !engineSetting().MatchString(each) }); i >= 0 {
			*dir = choice.settings[i]
			choice.settings = slices.Delete(choice.settings, i, i+1)
		}
		if !*allowed {
			return usagef("craft runs code that a model writes; pass --allow-code once you have read what is confined in 'webskiff craft --help'")
		} else if *dir == "" || *start == "" {
			return usagef("give --start and -o")
		}
		limits, limitErr := task.allLimits(command)
		options, err := readGate(*task.secrets)
		if err = cmp.Or(limitErr, err); err != nil {
			return err
		}
		crafted, err := agent.Craft(command.Context(), agent.Workshop{
			Task: args[0], Start: *start, Dir: *dir, ModelChoice: task.ModelChoice, Limits: limits, Inputs: task.inputs, Vision: task.vision, Judge: *judges, Gate: options, Step: showAttempt,
		})
		if err != nil {
			return err
		}
		printJSON(crafted)
		return exitFor(crafted.Status)
	}
	return command
}

func showAttempt(step schema.Step) { fmt.Fprintln(os.Stderr, "→", oneLine(step.Result, 300)) }

var engineSetting = lazy.Regexp(`^[A-Za-z-]+=`)
