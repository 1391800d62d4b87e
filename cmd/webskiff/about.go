package main

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

func plainCommand(use, short string, run func(*cobra.Command) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Example: examples(use), Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return run(command) }}
}

func (c *cli) aboutCommands() []*cobra.Command {
	return []*cobra.Command{
		plainCommand("version", "Prints the version", func(*cobra.Command) error {
			printLine(version)
			return nil
		}),
		plainCommand("env", "Prints where this project's state lives, and its daemon if one runs", printEnvironment),
		plainCommand("info", "Prints the version, the engine and why it was chosen, and what else there is", c.printInfo),
		plainCommand("engines", "Lists the engines, transports and models", func(*cobra.Command) error {
			options, err := c.engine.poolOptions()
			for _, driver := range options.Engines {
				printLine(describeEngine(driver))
			}
			printLine("engine exec:COMMAND or ws://HOST:PORT: any program that speaks the engine wire")
			for _, kind := range transport.Kinds() {
				printLine(strings.TrimSpace("transport " + kind.Name + " " + kind.Form))
			}
			for _, provider := range model.Providers() {
				printLine(strings.TrimSpace("model " + provider.Name + " " + provider.Key))
			}
			return err
		}),
	}
}

func printEnvironment(command *cobra.Command) error {
	home, homeErr := daemonHome()
	project, err := state.Project()
	if err := cmp.Or(homeErr, err); err != nil {
		return err
	}
	about := params{"directory": home, "project": project, "format": state.Format, "log": home.Log()}
	if link := home.Dial(command.Context(), warn); link != nil {
		about["daemon"] = link.Info
	}
	printJSON(about)
	return nil
}

func (c *cli) printInfo(command *cobra.Command) error {
	options, err := c.engine.poolOptions()
	if err != nil {
		return err
	}
	info := struct {
		schema.ServerInfo
		Platform   string   `json:"platform"`
		Engines    []string `json:"engines"`
		Transports []string `json:"transports"`
		Models     []string `json:"models"`
		Caveats    []string `json:"caveats,omitempty"`
	}{Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info.ServerInfo, err = schema.Initialize.Call(command.Context(), browser.NewPool(options), schema.None{}); err != nil {
		return err
	}
	for _, driver := range options.Engines {
		info.Engines = append(info.Engines, driver.Name)
		if driver.Caveat != "" {
			info.Caveats = append(info.Caveats, driver.Name+": "+driver.Caveat)
		}
	}
	for _, kind := range transport.Kinds() {
		info.Transports = append(info.Transports, kind.Name)
	}
	for _, provider := range model.Providers() {
		info.Models = append(info.Models, provider.Name)
	}
	printJSON(info)
	return nil
}
