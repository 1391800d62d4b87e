package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/internal/textfile"
	"github.com/webskiff/webskiff/schema"
)

func debuggingCommands() []pageCommand {
	return []pageCommand{
		{
			use: "network <id> [<request>]", example: "network 1a2b3c4d --failed\nnetwork 1a2b3c4d --find /api/\nnetwork 1a2b3c4d 12\nnetwork 1a2b3c4d --har requests.har",
			method: schema.PageNetwork.Method, flags: []string{"find", "failed", "request", "all", "har", "clear"}, read: readNetwork,
		},
		{
			use: "route <id> [<url>]", method: schema.PageRoute.Method, flags: []string{"method", "abort", "remove"}, read: readRoute,
			example: "route 1a2b3c4d /api/cart --status 503 --body '{\"error\":\"down\"}'\nroute 1a2b3c4d '/api/items/*' --body-file item.json --delay 2\n" +
				"route 1a2b3c4d /api/cart --method POST --abort\nroute 1a2b3c4d --remove",
			ownFlags: func(command *cobra.Command) {
				flags := command.Flags()
				flags.Int("status", 0, "answer with this status; 200 if only a body is given")
				flags.String("body", "", "answer with this text")
				flags.String("body-file", "", "answer with this file's text")
				flags.StringArray("header", nil, "a header of the answer, as 'Name: value'; may be repeated")
				addSeconds(command, "delay", 0, 10*time.Minute, "hold the request this long first")
			},
		},
		{
			use: "emulate <id>", method: schema.PageEmulate.Method, read: readEmulation,
			example: "emulate 1a2b3c4d --device iphone --color-scheme dark\nemulate 1a2b3c4d --timezone Asia/Tokyo --geolocation 35.68,139.69\n" +
				"emulate 1a2b3c4d --offline\nemulate 1a2b3c4d --offline=false\nemulate 1a2b3c4d --reset",
			flags: []string{"colorScheme", "reducedMotion", "offline", "timezone", "permissions", "headerOrigins", "device", "passkeys", "reset"},
			ownFlags: func(command *cobra.Command) {
				command.Flags().String("geolocation", "", "the position that pages get, as LATITUDE,LONGITUDE")
				command.Flags().StringArray("header", nil, "an extra request header, as 'Name: value'; may be repeated")
			},
		},
		{
			use: "layout <id>", example: "layout 1a2b3c4d", method: schema.PageLayout.Method,
			print: func(_ *invocation, result json.RawMessage) error {
				printLine(decoded[schema.Layout](result).Layout)
				return nil
			},
		},
		{use: "downloads <id>", example: "downloads 1a2b3c4d", method: schema.PageDownloads.Method},
	}
}

func readNetwork(in *invocation) (err error) {
	if len(in.args) > 0 {
		err = in.numbers(in.params, "request")
	}
	if in.has("har") && err == nil {
		in.params["har"], err = filepath.Abs(in.flag("har"))
	}
	return err
}

// headers returns nil where there is no --header.
func (in *invocation) headers() (map[string]string, error) {
	lines, err := in.command.Flags().GetStringArray("header")
	if len(lines) == 0 {
		return nil, err
	}
	headers := map[string]string{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, usagef("a header is written 'Name: value'")
		}
		headers[name] = value
	}
	return headers, nil
}

func readRoute(in *invocation) error {
	if len(in.args) > 0 {
		in.params["url"] = in.next()
	}
	in.params["delayMs"] = in.length("delay").Milliseconds()
	headers, err := in.headers()
	if err != nil || !slices.ContainsFunc([]string{"status", "body", "body-file", "header"}, in.has) {
		return err
	}
	answer := params{"headers": headers, "body": in.flag("body")}
	if in.params["fulfill"] = answer; in.has("status") {
		answer["status"] = json.Number(in.flag("status"))
	}
	if !in.has("body-file") {
		return nil
	}
	if in.has("body") {
		return usagef("give --body or --body-file, not both")
	}
	content, err := os.ReadFile(in.flag("body-file"))
	text, misread := textfile.DecodeChecked(content)
	if answer["body"] = text; cmp.Or(err, misread) != nil {
		return fmt.Errorf("--body-file: %w", cmp.Or(err, misread))
	}
	return nil
}

func readEmulation(in *invocation) (err error) {
	if in.params["headers"], err = in.headers(); err != nil || !in.has("geolocation") {
		return err
	}
	position, others := params{}, in.args
	if in.args = strings.Fields(strings.ReplaceAll(in.flag("geolocation"), ",", " ")); len(in.args) != 2 {
		return usagef("--geolocation is written LATITUDE,LONGITUDE, as in 59.91,10.75")
	}
	err = in.numbers(position, "latitude", "longitude")
	in.params["geolocation"], in.args = position, others
	return err
}
