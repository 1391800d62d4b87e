package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/cookiefile"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/textfile"
	"github.com/webskiff/webskiff/schema"
)

// addOpenFlags adds the flags that describe a new browser, and returns what reads them.
func addOpenFlags(command *cobra.Command, more ...string) func() (schema.OpenParams, error) {
	wire := addWireFlags(command, schema.BrowserOpen.Method, append(more,
		"profile", "width", "height", "userAgent", "locale", "colorScheme", "proxy", "ignoreHttpsErrors", "block", "allowedOrigins", "downloadDir")...)
	stateFile := command.Flags().String("storage-state", "", "start with the logins in this `file`: Playwright's storage state, a cookie extension's JSON or cookies.txt")
	return func() (open schema.OpenParams, err error) {
		given := wire.given()
		if *stateFile != "" {
			if given["storageState"], err = cookiefile.Read(*stateFile); err != nil {
				return open, usagef("%s: %v", *stateFile, err)
			}
		}
		checked, err := schema.BrowserOpen.Decode([]byte(plain.JSON(given)))
		if err != nil {
			return open, usageError{err}
		}
		if open = checked.(schema.OpenParams); open.DownloadDir != "" {
			open.DownloadDir, err = filepath.Abs(open.DownloadDir)
		}
		return open, err
	}
}

func readJSON(path string) (value json.RawMessage, err error) {
	text, err := textfile.Read(path)
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		return nil, usagef("%s: %v", path, err)
	}
	return value, nil
}

// opening makes a command load a page: the root, and "open".
func (c *cli) opening(command *cobra.Command) *cobra.Command {
	readOpen := addOpenFlags(command, "private", "shareWith", "adopt", "brief")
	timeout := addSeconds(command, "timeout", 0, time.Hour, "how long the load may take")
	waits := command.Flags().Bool("wait-resources", false, "also wait for images, styles and fonts")
	addResourceTimeout(usualResourceWait)(command)
	command.Args = cobra.ArbitraryArgs
	command.RunE = func(command *cobra.Command, args []string) error {
		open, err := readOpen()
		if err != nil {
			return err
		}
		if len(args) == 0 && open.Adopt == "" {
			if command.HasParent() || command.Flags().NFlag() > 0 {
				return usagef("the URL is missing; 'webskiff create' makes a blank browser")
			}
			return command.Help()
		}
		if open.Browser, open.URL, err = readDestination(command, args); err != nil {
			return err
		}
		open.TimeoutMs = int(timeout.Milliseconds())
		in := &invocation{cli: c, ctx: command.Context(), command: command}
		opened, err := c.open(in.ctx, open)
		if in.page.Browser = opened.Browser; err == nil && (*waits || in.has("resource-timeout")) {
			err = in.settleResources()
		}
		if err != nil {
			return printFailure(err, open.Browser)
		}
		if opened.Brief != "" {
			printLine(opened.Brief)
			return nil
		}
		return c.printSummary(in.ctx, opened)
	}
	return command
}

// otherWords are what other browser tools call our commands.
var otherWords = map[string]string{
	"goto": "open", "navigate": "open", "visit": "open", "new": "create", "ls": "list", "rm": "remove", "snapshot": "look",
	"select": "fill", "check": "click", "uncheck": "click", "evaluate": "eval", "refresh": "reload", "status": "daemon status", "stop": "daemon stop",
}

// readDestination reads "[<id>] <url>". A word that is neither is taken for a mistyped command.
func readDestination(command *cobra.Command, args []string) (id, address string, err error) {
	if len(args) == 0 {
		return "", "", nil
	}
	if browser.IsID(args[0]) {
		if id, args = args[0], args[1:]; len(args) == 0 {
			return "", "", usagef("give a URL after the id, or a command before it, as in: webskiff look %s", id)
		}
	}
	if address, err = browser.ResolveAddress(args[0]); err == nil && len(args) == 1 {
		return id, address, nil
	}
	var near []string
	if word := strings.ToLower(args[0]); otherWords[word] != "" {
		near = []string{otherWords[word]}
	} else if word != "" {
		near = command.Root().SuggestionsFor(word)
	}
	switch {
	case err == nil && browser.IsID(args[1]):
		return "", "", usagef("the id comes before the URL: webskiff %s <url>", args[1])
	case len(near) > 0 && id != "":
		return "", "", usagef("the command comes before the id: webskiff %s %s", near[0], id)
	case len(near) > 0:
		return "", "", usagef("there is no command %.40q. Did you mean %s?", args[0], strings.Join(near, " or "))
	case err == nil:
		return "", "", usagef("give one URL; quote it if it has spaces")
	}
	return "", "", usagef("there is no such command, and %v", err)
}

func (c *cli) open(ctx context.Context, open schema.OpenParams) (opened schema.Opened, err error) {
	if open.Browser == "" {
		if open.EngineChoice, err = c.engine.asked(); err != nil {
			return opened, err
		}
	}
	if opened, err = schema.BrowserOpen.Call(ctx, c, open); err != nil {
		return opened, err
	}
	c.latest = opened.Browser
	return opened, nil
}

// visit opens a browser for one command, and returns what removes it again.
func (in *invocation) visit(typed string) (done func(), err error) {
	address, err := browser.ResolveAddress(typed)
	if err != nil {
		return nil, usageError{err}
	}
	latest := in.cli.latest
	opened, err := in.cli.open(in.ctx, schema.OpenParams{URL: address, TimeoutMs: in.page.TimeoutMs})
	in.page.Browser, in.cli.latest = opened.Browser, latest
	done = func() {
		_, _ = schema.BrowserRemove.Call(context.WithoutCancel(in.ctx), in.cli, schema.BrowserRef{Browser: in.page.Browser})
	}
	if failure, ok := errors.AsType[*schema.Error](err); ok && failure.Browser != "" {
		in.page.Browser = failure.Browser
		done()
	}
	if opened.Status >= 400 {
		warn(fmt.Sprint("the server answered with status ", opened.Status))
	}
	return done, err
}

func (c *cli) createCommand() *cobra.Command {
	command := &cobra.Command{Use: "create", Short: "Makes a blank browser, and prints its id", Example: examples("create --private --width 390 --height 844"), Args: cobra.NoArgs}
	readOpen := addOpenFlags(command, "private", "shareWith", "adopt", "brief")
	command.RunE = func(command *cobra.Command, _ []string) error {
		open, err := readOpen()
		if err == nil {
			_, err = c.open(command.Context(), open)
		}
		if err == nil {
			printLine(c.latest)
		}
		return err
	}
	return command
}

func (c *cli) browseCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "browse [<url> | <json>]", Short: summaryOf(schema.Browse.Method), Args: cobra.MaximumNArgs(1),
		Long:    schema.Browse.Doc + " It takes flags, or a JSON object as its argument or on standard input. It needs no daemon.",
		Example: examples("browse example.com\nbrowse example.com --action click --selector a\nbrowse '{\"url\":\"example.com\",\"action\":\"evaluate\",\"script\":\"document.title\"}'"),
	}
	wire := addWireFlags(command, schema.Browse.Method, "url", "action", "selector", "text", "script", "allowedOrigins")
	command.RunE = func(command *cobra.Command, args []string) error {
		given := wire.given()
		if len(args) == 0 && given["url"] == nil && !isTerminal(os.Stdin) {
			content, err := io.ReadAll(os.Stdin)
			if args = []string{textfile.Decode(content)}; err != nil {
				return err
			}
		}
		if len(args) > 0 && !strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
			given["url"] = strings.TrimSpace(args[0])
		} else if len(args) > 0 {
			if err := json.Unmarshal([]byte(args[0]), &given); err != nil {
				return usagef("the request is not JSON: %v", err)
			}
		}
		if given["url"] == nil || given["url"] == "" {
			return usagef("the URL is missing")
		}
		return c.engine.withPool(func(pool *browser.Pool) error {
			var result json.RawMessage
			if err := schema.Browse.Invoke(command.Context(), pool, given, &result); err != nil {
				return printFailure(err, "")
			}
			return printResult(result)
		})
	}
	return command
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
