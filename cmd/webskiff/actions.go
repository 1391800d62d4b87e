package main

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/schema"
)

func aimOnly(in *invocation) error { return in.target("target", 0) }

func aimAndText(in *invocation) error {
	if err := aimOrFocus(in, 1); err != nil {
		return err
	}
	return in.text("text")
}

func addFocusedFlag(command *cobra.Command) {
	command.Flags().Bool("focused", false, "give no target: the text goes in at the caret, and replaces nothing")
}

// aimOrFocus takes a target, unless the text is for what has the focus.
func aimOrFocus(in *invocation, after int) error {
	if in.flag("focused") != "true" {
		return in.target("target", after)
	}
	if in.isAimedByFlags() || len(in.args) > after {
		return usagef("--focused takes no target; quote text that has spaces")
	}
	return nil
}

func mouse(action string) func(*invocation) error {
	return func(in *invocation) error {
		if action == "down" && len(in.args) > 0 && (len(in.args) == 1 || !isNumber(in.args[len(in.args)-1])) {
			return usagef("press is for the mouse, at <x> <y>; for a key, use: webskiff key %s %s", in.page.Browser, strings.Join(in.args, " "))
		}
		in.method, in.params["action"] = schema.PageMouse.Method, action
		return in.numbers(in.params, "x", "y")
	}
}

func actionCommands() []pageCommand {
	return []pageCommand{
		{
			use: "click <id> <n> | <x> <y>", example: "click 1a2b3c4d 7\nclick 1a2b3c4d --name Remove --within Kettle\nclick 1a2b3c4d 9 --checked=false\nclick 1a2b3c4d 640 360",
			method: schema.PageClick.Method, flags: []string{"checked", "button", "count", "modifiers"}, aims: true, read: aimOnly,
		},
		{
			use: "type <id> <n> <text>", example: "type 1a2b3c4d 8 'SPRING5'\ntype 1a2b3c4d --name Password --secret password=SHOP_PASSWORD@shop.example.com\ntype 1a2b3c4d --focused 'ls -l'\ntype 1a2b3c4d 8 --stdin < letter.txt\ntype 1a2b3c4d 8 -- --verbose",
			method: schema.PageType.Method, flags: []string{"append"}, aims: true, typed: true, ownFlags: addTypingFlags, read: readTyping,
		},
		{
			use: "fill <id> <n> <text>", example: "fill 1a2b3c4d 4 Norway\nfill 1a2b3c4d --name Date 2027-03-14\nfill 1a2b3c4d 8 ''\nfill 1a2b3c4d 8 --append ' Thanks.'",
			method: schema.PageFill.Method, flags: []string{"append"}, aims: true, typed: true, ownFlags: addFocusedFlag, read: aimAndText,
		},
		formCommand,
		{
			use: "key <id> [<n>] <key>", example: "key 1a2b3c4d Enter\nkey 1a2b3c4d 8 Control+a", method: schema.PageKey.Method, aims: true,
			read: func(in *invocation) error { return cmp.Or(in.optionalTarget("target", 1), in.text("key")) },
		},
		{use: "submit <id> <n>", example: "submit 1a2b3c4d 8", method: schema.PageSubmit.Method, aims: true, read: aimOnly},
		{use: "hover <id> <n> | <x> <y>", example: "hover 1a2b3c4d 3", method: schema.PageHover.Method, aims: true, read: aimOnly},
		{
			use: "scroll <id> [<n> | <x> <y>] [<dx> <dy>]", example: "scroll 1a2b3c4d 0 600\nscroll 1a2b3c4d 640 360 0 -300\nscroll 1a2b3c4d 12",
			method: schema.PageScroll.Method, aims: true, read: readScroll,
		},
		{use: "press <id> <x> <y>", short: "Presses the mouse button at a point", example: "press 1a2b3c4d 100 200", method: schema.PageMouse.Method, flags: []string{"button"}, read: mouse("down")},
		{
			use: "drag <id> <x> <y> | <n> --to <m> | <n> --by <dx>,<dy>", short: "Moves the mouse to a point, or drags a target onto another or by an offset", example: "drag 1a2b3c4d 300 200\ndrag 1a2b3c4d 5 --to 9\ndrag 1a2b3c4d 5 --by 120,0",
			method: schema.PageDrag.Method, aims: true, read: readDrag, ownFlags: func(command *cobra.Command) {
				command.Flags().String("to", "", "drop on this `number`")
				command.Flags().String("to-name", "", "drop on the target with this name")
				command.Flags().String("to-selector", "", "drop on the target with this CSS selector")
				command.Flags().Float64Slice("by", nil, "drag this far right and down, as `dx,dy`")
				command.MarkFlagsMutuallyExclusive("to", "to-name", "to-selector", "by")
			},
		},
		{use: "release <id> <x> <y>", short: "Releases the mouse button at a point", example: "release 1a2b3c4d 300 200", method: schema.PageMouse.Method, flags: []string{"button"}, read: mouse("up")},
		{use: "upload <id> <n> <file>...", example: "upload 1a2b3c4d 6 cv.pdf", method: schema.PageUpload.Method, aims: true, read: readUpload},
		{use: "dialog <id> accept|dismiss [<text>]", example: "dialog 1a2b3c4d accept\ndialog 1a2b3c4d accept 'Ada'", method: schema.PageDialog.Method, read: readDialog},
		{
			use: "wait <id> [<n>]", example: "wait 1a2b3c4d   # for what is pending\nwait 1a2b3c4d --text 'Order placed' --timeout 30\nwait 1a2b3c4d --selector .spinner --gone",
			method: schema.PageWait.Method, flags: []string{"text", "url", "script", "resources", "gone"}, aims: true,
			read: func(in *invocation) error { return in.optionalTarget("target", 0) },
		},
		{use: "back <id>", example: "back 1a2b3c4d", method: schema.PageBack.Method},
		{use: "forward <id>", example: "forward 1a2b3c4d", method: schema.PageForward.Method},
		{use: "reload <id>", example: "reload 1a2b3c4d", method: schema.PageReload.Method},
	}
}

const longestPause = 5 * time.Second

func addTypingFlags(command *cobra.Command) {
	addFocusedFlag(command)
	addSecretFlag(command)
	command.MarkFlagsMutuallyExclusive("secret", "stdin")
	command.Flags().String("backend", "native", "native sends each key; js sets the text at once, as fill does")
	command.Flags().String("rhythm", "natural", "natural pauses longer at words and punctuation; flat does not")
	command.Flags().Float64("speed", 2, "divides every pause")
	addSeconds(command, "delay-min", 30*time.Millisecond, longestPause, "the shortest pause between keys")
	addSeconds(command, "delay-max", 120*time.Millisecond, longestPause, "the longest pause between keys")
}

func readTyping(in *invocation) error {
	speed, _ := in.command.Flags().GetFloat64("speed")
	least, most := in.length("delay-min"), in.length("delay-max")
	if !in.has("delay-min") {
		least = min(least, most)
	}
	switch backend := in.flag("backend"); {
	case !(speed > 0):
		return usagef("--speed must be above 0")
	case in.has("delay-max") && least > most:
		return usagef("--delay-min is above --delay-max")
	case max(least, most).Seconds()/speed > longestPause.Seconds():
		return usagef("--speed is so low that a pause would pass %v", longestPause)
	case backend == "js":
		in.method = schema.PageFill.Method
	case backend == "native":
		in.params["rhythm"], in.params["delayMinMs"], in.params["delayMaxMs"] = in.flag("rhythm"), least.Seconds()*1000/speed, most.Seconds()*1000/speed
	default:
		return usagef("--backend is native or js")
	}
	if in.has("secret") {
		return aimAndSecret(in)
	}
	return aimAndText(in)
}

func aimAndSecret(in *invocation) error {
	flags, _ := in.command.Flags().GetStringArray("secret")
	secrets, err := readSecrets(flags)
	if err != nil {
		return err
	}
	if len(secrets) > 1 {
		return usagef("a field takes one --secret")
	}
	in.params["secret"], in.params["text"] = secrets[0].SecretRef, secrets[0].Value
	return aimOrFocus(in, 0)
}

func readScroll(in *invocation) error {
	if len(in.args) > 0 && slices.Contains([]string{"up", "down", "left", "right"}, in.args[0]) {
		return usagef("scroll takes distances in pixels; to go down, use: webskiff scroll %s 0 600", in.page.Browser)
	}
	if len(in.args) < 2 {
		return in.target("target", 0)
	}
	if err := in.optionalTarget("target", 2); err != nil {
		return err
	}
	return in.numbers(in.params, "deltaX", "deltaY")
}

func readDrag(in *invocation) error {
	switch {
	case in.has("to"):
		index, err := parseIndex(in.flag("to"))
		if err != nil {
			return err
		}
		in.params["to"] = params{"index": index}
	case in.has("to-name"):
		in.params["to"] = params{"name": in.flag("to-name")}
	case in.has("to-selector"):
		in.params["to"] = params{"selector": in.flag("to-selector")}
	case in.has("by"):
		offset, _ := in.command.Flags().GetFloat64Slice("by")
		if len(offset) != 2 || slices.ContainsFunc(offset, func(part float64) bool { return math.IsNaN(part) || math.IsInf(part, 0) }) {
			return usagef("--by takes two numbers, as in --by 120,-40")
		}
		in.params["deltaX"], in.params["deltaY"] = offset[0], offset[1]
	case len(in.args) < 2:
		return in.missing("--to, or a point,")
	default:
		return mouse("move")(in)
	}
	return aimOnly(in)
}

func readUpload(in *invocation) error {
	if err := in.target("target", len(in.args)); err != nil {
		return err
	}
	if len(in.args) == 0 {
		return in.missing("a file")
	}
	var files []string
	for len(in.args) > 0 {
		path, err := filepath.Abs(in.next())
		if err != nil {
			return err
		}
		files = append(files, path)
	}
	in.params["files"] = files
	return nil
}

func readDialog(in *invocation) error {
	if len(in.args) == 0 || (in.args[0] != "accept" && in.args[0] != "dismiss") {
		return in.missing("accept or dismiss")
	}
	if in.params["accept"] = in.next() == "accept"; len(in.args) > 0 {
		in.params["text"] = in.next()
	}
	return nil
}
