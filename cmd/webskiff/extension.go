package main

import (
	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser/chrome"
	"github.com/webskiff/webskiff/browser/webext"
)

const (
	chromeSteps = "in Chrome, open chrome://extensions, turn on Developer mode, press 'Load unpacked' and choose that folder. It holds the pairing token: keep it private."
	keepPrivate = "that folder holds the pairing token: keep it private.\n"
)

func extensionCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "extension [<folder>]", Short: "Writes the extension through which webskiff works in your own Chrome, Safari or Firefox", Args: cobra.MaximumNArgs(1),
		Example: examples("extension\ntabs --relay\nextension --safari\n--engine safari --adopt Inbox"),
	}
	port := command.Flags().Uint16("port", 0, "the loopback port on which it looks for webskiff (at first 9339, 9340 for Safari and 9341 for Firefox)")
	for _, each := range webext.Browsers() {
		command.Flags().Bool(each.Name, false, "write the one for --engine "+each.Name)
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		write, steps, chosen := chrome.WriteExtension, chromeSteps, 0
		for _, each := range webext.Browsers() {
			if isChosen, _ := command.Flags().GetBool(each.Name); isChosen {
				write, steps, chosen = each.WriteExtension, keepPrivate+each.Steps, chosen+1
			}
		}
		if chosen > 1 {
			return usagef("each browser has a folder of its own: give --safari or --firefox, not both")
		}
		dir, err := write(append(args, "")[0], int(*port))
		if err == nil {
			printLine(dir)
			warn(steps)
		}
		return err
	}
	return command
}
