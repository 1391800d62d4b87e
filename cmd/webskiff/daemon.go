package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/rpc/daemon"
)

const usualIdle = 30 * time.Minute

func parseIdle(text string) (time.Duration, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return usualIdle, nil
	case "off", "never":
		return 0, nil
	}
	idle, err := parseSeconds(text)
	if err != nil {
		return 0, usagef("the idle timeout: %v", err)
	}
	return idle, nil
}

func (c *cli) daemonCommand() *cobra.Command {
	var idle string
	group := &cobra.Command{
		Use: "daemon start|status|log|stop", Short: "Controls the process that keeps browsers between commands",
		Example: examples("daemon start --idle-timeout 2h\ndaemon stop"), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("give start, status, log or stop") },
	}
	add := func(name, short string, run func(context.Context, daemon.Home) error) *cobra.Command {
		command := &cobra.Command{Use: name, Short: short, Example: examples("daemon " + name), Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
			home, err := daemonHome()
			if err != nil {
				return err
			}
			return run(command.Context(), home)
		}}
		group.AddCommand(command)
		return command
	}
	start := add("start", "Starts it, as any command does", func(ctx context.Context, _ daemon.Home) error {
		err := c.connect(ctx, idle)
		if err == nil {
			printLine("running")
		}
		return err
	})
	status := add("status", "Prints 'running' or 'not running'", func(ctx context.Context, home daemon.Home) error {
		isRunning, err := home.IsRunning(ctx, warn)
		if err == nil {
			printLine(map[bool]string{true: "running", false: "not running"}[isRunning])
		}
		return err
	})
	status.Long = status.Short + ", and fails if the daemon does not answer. 'webskiff env' has its process id and version."
	add("log", "Prints the path of its log", func(_ context.Context, home daemon.Home) error {
		printLine(home.Log())
		return nil
	})
	add("stop", "Stops it; its browsers resume on their next command", func(ctx context.Context, home daemon.Home) error {
		err := home.Stop(ctx, home.Dial(ctx, warn))
		if c.link = nil; err == nil {
			printLine("not running")
		}
		return err
	})
	run := add("run", "Is the daemon", func(ctx context.Context, home daemon.Home) error {
		timeout, err := parseIdle(idle)
		if err != nil {
			return err
		}
		options, err := c.engine.poolOptions()
		if err != nil {
			return err
		}
		return home.Run(ctx, options, timeout)
	})
	run.Hidden = true
	for _, each := range []*cobra.Command{start, run} {
		each.Flags().StringVar(&idle, "idle-timeout", "", "leave after this many `seconds` with no command and no window, or never with off (default 30m, or WEBSKIFF_IDLE_TIMEOUT)")
	}
	return group
}
