// Command webskiff is a browser for agents. It drives the system's web engine, and speaks JSON-RPC.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/internal/mainthread"
	"github.com/webskiff/webskiff/internal/release"
	"github.com/webskiff/webskiff/schema"
)

// version is set by the release build.
var version = "0.1.0"

// exitStatus ends the program with a status, when the output has said why already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const (
	errReported = exitStatus(1)
	exitUsage   = 2
)

// usageError is a command line that cannot be run as written.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsage(err error) bool {
	_, isMarked := errors.AsType[usageError](err)
	failure, isWire := errors.AsType[*schema.Error](err)
	return isMarked || (isWire && failure.Kind == schema.InvalidParams)
}

func main() {
	release.Version = version
	mainthread.Run(func() int {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		// A second Ctrl-C ends a command that does not heed the first, such as one reading its input.
		context.AfterFunc(ctx, stop)
		// A client that has gone must give a write error, so that the engines are shut down in order.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		return new(cli).execute(ctx, os.Args[1:])
	})
}

// execute runs one command line, and returns its exit status.
func (c *cli) execute(ctx context.Context, args []string) int {
	root, started := c.rootCommand(args), false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := command.ValidateFlagGroups()
		if started = err == nil; command.GroupID == pageGroup || command.GroupID == browserGroup || command == root {
			refreshSkills()
			mentionUpdate()
		}
		return err
	}
	root.SetArgs(shieldValues(root, args))
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if isUsage(err) || !started {
		warn(fmt.Sprintf("%v\nSee '%s --help'.", err, command.CommandPath()))
		return exitUsage
	}
	warn(err.Error())
	return int(errReported)
}

// The groups of the help page.
const (
	browserGroup = "Browsers:"
	pageGroup    = "Reading and acting:"
	taskGroup    = "Tasks and scripts:"
	serverGroup  = "For programs:"
	upkeepGroup  = "Upkeep:"
)

func (c *cli) rootCommand(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := c.opening(&cobra.Command{
		Use: "webskiff [<id>] <url>", Version: version, SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
		Long:    "A browser for agents. Open a page, read its outline, and act on its numbers.\nExit status: 0 done, 1 refused or failed, 2 usage.",
		Example: examples("example.com              # prints the new browser's id\nlook 1a2b3c4d            # the page, with each action's number\nclick 1a2b3c4d 7         # prints what changed"),
	})
	root.Flags().BoolP("version", "V", false, "print the version")
	c.engine.addFlags(root)
	help := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		describeFlags(command)
		help(command, args)
	})
	add := func(group string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: group, Title: group})
		for _, command := range commands {
			command.GroupID = group
			root.AddCommand(command)
		}
	}
	open := c.opening(&cobra.Command{Use: "open [<id>] <url>", Short: "Loads a page; the word 'open' may be left out", Example: examples("open localhost:3000 --private\nopen 1a2b3c4d ./report.html")})
	add(browserGroup, open, c.createCommand(), c.listCommand(), c.removeCommand(), c.tabsCommand(), c.batchCommand(), c.browseCommand())
	var pages []*cobra.Command
	for _, spec := range slices.Concat(readingCommands(), actionCommands(), debuggingCommands(), journalCommands()) {
		pages = append(pages, c.pageCommand(spec, args))
	}
	add(pageGroup, pages...)
	add(taskGroup, c.runCommand(), c.scriptCommand(), c.journalCommand(), verifyCommand(&c.engine), craftCommand(&c.engine))
	add(serverGroup, serveCommand(&c.engine), mcpCommand(&c.engine), engineCommand(&c.engine), installSkillCommand(), extensionCommand())
	add(upkeepGroup, append(c.aboutCommands(), c.daemonCommand(), updateCommand(), doctorCommand(&c.engine), conformanceCommand(&c.engine))...)
	root.SetHelpCommandGroupID(upkeepGroup)
	root.SetCompletionCommandGroupID(upkeepGroup)
	return root
}
