package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/schema"
)

func extractCommand() pageCommand {
	return pageCommand{
		use:     "extract <id> [<n> | <heading>]",
		example: "extract 1a2b3c4d\nextract 1a2b3c4d Prices --links\nextract 1a2b3c4d --all --csv > stock.csv\nextract 1a2b3c4d --next Next --max-rows 500",
		method:  schema.PageExtract.Method, flags: []string{"all", "maxRows", "links", "csv"}, aims: true, read: readExtract, print: printExtracted,
		ownFlags: func(command *cobra.Command) {
			command.Flags().String("next", "", "click the control with this name or number for each further page")
			command.Flags().String("next-selector", "", "the same, by CSS selector")
			command.MarkFlagsMutuallyExclusive("next", "next-selector")
		},
	}
}

func numberOrName(word string) params {
	if index, err := parseIndex(word); err == nil {
		return params{"index": index}
	}
	return params{"name": word}
}

func readExtract(in *invocation) error {
	if in.has("next") {
		in.params["next"] = numberOrName(in.flag("next"))
	} else if in.has("next-selector") {
		in.params["next"] = params{"selector": in.flag("next-selector")}
	}
	switch {
	case in.isAimedByFlags():
		return in.target("target", 0)
	case in.has("within"):
		in.params["target"] = numberOrName(in.flag("within"))
	case len(in.args) > 0:
		in.params["target"] = numberOrName(in.next())
	}
	return nil
}

// printExtracted keeps CSV alone on standard output, so that it can go to a file.
func printExtracted(_ *invocation, result json.RawMessage) error {
	got := decoded[schema.Extracted](result)
	if got.Rows != nil {
		printJSON(result)
		return nil
	}
	fmt.Print(got.CSV)
	if !got.Complete {
		got.Message = "incomplete. " + got.Message
	}
	if got.Message != "" {
		warn(strings.TrimSpace(got.Message))
	}
	return nil
}
