package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/textfile"
	"github.com/webskiff/webskiff/schema"
)

// pageCommand is a command that calls one method on one browser.
type pageCommand struct {
	use, example string
	// short replaces the method's own description.
	short  string
	method *schema.Method
	// flags are the parameters that become flags as they are declared.
	flags []string
	// aims gives it --selector, --name and their kind, and typed gives it --stdin.
	aims, typed bool
	// ownFlags adds flags that no parameter matches.
	ownFlags func(*cobra.Command)
	// read turns the arguments after the id into parameters.
	read func(*invocation) error
	// call replaces the plain call of the method.
	call func(*invocation) (json.RawMessage, error)
	// print is for a result that is not printed as JSON.
	print func(*invocation, json.RawMessage) error
}

// invocation is a page command that is being run.
type invocation struct {
	cli     *cli
	ctx     context.Context
	command *cobra.Command
	method  *schema.Method
	page    schema.Call
	args    []string
	params  params
}

func (c *cli) pageCommand(spec pageCommand, line []string) *cobra.Command {
	command := &cobra.Command{
		Use: spec.use, Short: cmp.Or(spec.short, summaryOf(spec.method)), Long: cmp.Or(spec.short, spec.method.Doc), Example: examples(spec.example),
		Annotations: map[string]string{takesValues: "yes"}, ValidArgsFunction: c.completeID,
	}
	// Making every command's flags takes a tenth of a call, and one that the line does not name is only listed.
	if !slices.Contains(line, command.Name()) {
		command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		return command
	}
	wire := addWireFlags(command, spec.method, spec.flags...)
	timeout := addSeconds(command, "timeout", 0, time.Hour, "how long the call may take")
	if spec.aims {
		addTargetFlags(command)
	}
	if spec.typed {
		command.Flags().Bool("stdin", false, "take the text from standard input, without its last line break")
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if spec.typed && strings.HasPrefix(err.Error(), "unknown flag") {
			return fmt.Errorf("%w; if that is the text, put -- before it", err)
		}
		return err
	})
	if spec.ownFlags != nil {
		spec.ownFlags(command)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		in := &invocation{cli: c, ctx: command.Context(), command: command, method: spec.method, args: args, params: wire.given()}
		in.page.TimeoutMs = int(math.Ceil(timeout.Seconds() * 1000))
		err := in.run(spec)
		if spec.print == nil {
			return printFailure(err, in.page.Browser)
		}
		return err
	}
	return command
}

func summaryOf(method *schema.Method) string {
	first, _, _ := strings.Cut(method.Doc, ". ")
	return strings.TrimSuffix(first, ".")
}

func examples(lines string) string {
	return "  webskiff " + strings.ReplaceAll(lines, "\n", "\n  webskiff ")
}

func (in *invocation) run(spec pageCommand) error {
	if len(in.args) > 0 && browser.IsID(in.args[0]) {
		in.page.Browser = in.next()
	} else if spec.method == schema.PageLook.Method && len(in.args) > 0 {
		done, err := in.visit(in.next())
		if err != nil {
			return err
		}
		defer done()
	} else if in.page.Browser = in.cli.latest; in.cli.latest == "" {
		return usagef("give a browser's id first: 8 hex digits, which 'webskiff <url>' and 'webskiff list' print")
	}
	in.params["browser"], in.params["timeoutMs"] = in.page.Browser, in.page.TimeoutMs
	if spec.read != nil {
		if err := spec.read(in); err != nil {
			return err
		}
	}
	if slices.Contains(in.args, "true") || slices.Contains(in.args, "false") {
		return usagef("there are too many arguments for '%s'; a switch takes its value after =, as in --checked=false", spec.use)
	} else if len(in.args) > 0 {
		return usagef("there are too many arguments for '%s'; quote text that has spaces", spec.use)
	}
	if spec.call == nil {
		spec.call = (*invocation).send
	}
	result, err := spec.call(in)
	if err != nil {
		return err
	}
	if spec.print == nil {
		return printResult(result)
	}
	if place := decoded[schema.Place](result); place.Resumed {
		warn(resumedNote)
	}
	return spec.print(in, result)
}

// send calls the method, and tells of a resume itself if the result has no field for that.
func (in *invocation) send() (json.RawMessage, error) {
	if _, err := in.method.Decode([]byte(plain.JSON(in.params))); err != nil {
		return nil, usageError{err}
	}
	var listing schema.BrowserListing
	if _, isTold := in.method.Result.FieldByName("Resumed"); !isTold {
		var err error
		if listing, err = schema.BrowserList.Call(in.ctx, in.cli, schema.None{}); err != nil {
			return nil, err
		}
	}
	result, err := in.cli.raw(in.ctx, in.method, in.params)
	if err == nil && slices.ContainsFunc(listing.Browsers, func(each schema.BrowserInfo) bool { return each.Saved && each.Browser == in.page.Browser }) {
		warn(resumedNote)
	}
	return result, err
}

func decoded[T any](result json.RawMessage) (value T) {
	_ = json.Unmarshal(result, &value) // the daemon is of this version
	return value
}

func (in *invocation) next() string {
	word := in.args[0]
	in.args = in.args[1:]
	return word
}

func (in *invocation) flag(name string) string { return in.command.Flag(name).Value.String() }
func (in *invocation) has(name string) bool    { return in.command.Flags().Changed(name) }

func (in *invocation) length(name string) time.Duration {
	return in.command.Flag(name).Value.(*seconds).length
}

func (in *invocation) missing(what string) error {
	return usagef("%s is missing: webskiff %s", what, in.command.Use)
}

// numbers takes one argument for each of the named parameters.
func (in *invocation) numbers(into params, keys ...string) error {
	for _, key := range keys {
		if len(in.args) == 0 {
			return in.missing(key)
		}
		word := in.next()
		number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return usagef("%s must be a number, not %.60q", key, word)
		}
		into[key] = number
	}
	return nil
}

// text takes a parameter from the last argument, or from standard input.
func (in *invocation) text(key string) error {
	if in.has("stdin") {
		content, err := io.ReadAll(os.Stdin)
		text, misread := textfile.DecodeChecked(content)
		if misread != nil {
			return usagef("standard input: %v", misread)
		}
		in.params[key] = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
		return err
	}
	if len(in.args) == 0 {
		return in.missing("the " + key)
	}
	in.params[key] = in.next()
	return nil
}

func addTargetFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.String("selector", "", "aim by CSS selector instead of a number")
	flags.String("name", "", "aim by name instead of a number")
	// For wait and checkpoint, --text is a condition of its own.
	if flags.Lookup("text") == nil {
		flags.String("text", "", "aim by the text shown, for what has no number")
		_ = flags.SetAnnotation("text", aimsAt, nil)
	}
	flags.String("role", "", "aim by role, or narrow a name to it")
	flags.String("within", "", "look for the target only in the row, form or section with this text")
	flags.Int("nth", 0, "which of several matches, from 0")
}

// aimsAt annotates a --text that names a target.
const aimsAt = "aims"

// aimingFlags lists the flags that were given to name the target.
func (in *invocation) aimingFlags() []string {
	return slices.DeleteFunc([]string{"selector", "name", "role", "text"}, func(name string) bool {
		if !in.has(name) {
			return true
		}
		_, aims := in.command.Flag(name).Annotations[aimsAt]
		return name == "text" && !aims
	})
}

func (in *invocation) isAimedByFlags() bool { return len(in.aimingFlags()) > 0 }

// target takes a parameter from the flags, or else from a number. after is how many arguments must
// be left over; with one more to spare, the target is a point.
func (in *invocation) target(key string, after int) error {
	if in.command.Flag("stdin") != nil && in.has("stdin") {
		after--
	}
	target := params{}
	in.params[key] = target
	if in.has("within") {
		target["within"] = params{"text": in.flag("within")}
	}
	if in.has("nth") {
		target["nth"] = json.Number(in.flag("nth"))
	}
	switch {
	case in.isAimedByFlags():
		for _, name := range in.aimingFlags() {
			target[name] = in.flag(name)
		}
		return nil
	case len(in.args) == 0:
		return in.missing("a number, --selector or --name")
	case len(in.args) == after+2 && isNumber(in.args[0]) && isNumber(in.args[1]) && in.command.Flag("stdin") == nil:
		return in.numbers(target, "x", "y")
	}
	var err error
	target["index"], err = parseIndex(in.next())
	return err
}

// optionalTarget is for a command that works without one.
func (in *invocation) optionalTarget(key string, after int) error {
	if len(in.args) <= after && !in.isAimedByFlags() {
		return nil
	}
	return in.target(key, after)
}

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}

var bracketed = lazy.Regexp(`^\[(\d+)( [^\]]*)?\]$`)

// parseIndex takes a number also as the outline writes it: [7] or [7 button].
func parseIndex(word string) (int, error) {
	index, err := strconv.Atoi(bracketed().ReplaceAllString(strings.TrimSpace(word), "$1"))
	if err != nil || index < 1 {
		return 0, usagef("%.60q is not a number from the outline; to aim by words, use --name or --selector", word)
	}
	return index, nil
}

// awaitResources does not fail when time runs out.
func (in *invocation) awaitResources(patience time.Duration) (schema.Outcome, error) {
	page := schema.Call{Browser: in.page.Browser, TimeoutMs: max(1, int(patience.Milliseconds()))}
	return schema.PageWait.Call(in.ctx, in.cli, schema.WaitParams{Call: page, Resources: true})
}

func printValue(_ *invocation, result json.RawMessage) error {
	value := decoded[schema.Evaluated](result).Value
	if len(value) > 0 && value[0] == '"' {
		fmt.Println(decoded[string](value))
	} else {
		printLine(plain.JSON(value))
	}
	return nil
}
