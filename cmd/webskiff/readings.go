package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

const (
	usualResourceWait = 8 * time.Second
	maxResourceWait   = 100 * time.Second
)

func addResourceTimeout(usual time.Duration) func(*cobra.Command) {
	return func(command *cobra.Command) {
		addSeconds(command, "resource-timeout", usual, maxResourceWait, "wait this long at most for images, styles and fonts")
	}
}

// narrow reads the part of the page to read. --within alone names a row, a form or a section.
func narrow(in *invocation) error {
	if in.has("within") && !in.isAimedByFlags() {
		in.params["within"] = params{"text": in.flag("within")}
		if index, err := parseIndex(in.flag("within")); err == nil {
			in.params["within"] = params{"index": index}
		}
		return nil
	}
	return in.optionalTarget("within", 0)
}

func readingCommands() []pageCommand {
	paging := []string{"maxChars", "offset"}
	return []pageCommand{
		{
			use: "look <id> [<n>] | <url>", example: "look 1a2b3c4d\nlook 1a2b3c4d --find price\nlook 1a2b3c4d --selector main\nlook example.com --links",
			method: schema.PageLook.Method, flags: append(paging, "find", "viewport", "links"), aims: true, read: narrow, print: printText,
		},
		{
			use: "page <id>", example: "page 1a2b3c4d\npage 1a2b3c4d --fields title,actions --selectors", method: schema.PageSnapshot.Method,
			flags: []string{"fields", "selectors"}, read: readSnapshot, call: takeSnapshot, ownFlags: func(command *cobra.Command) {
				command.Flags().Bool("action-details", false, "the same as --selectors")
				addResourceTimeout(0)(command)
			},
		},
		{use: "text <id> [<n>]", example: "text 1a2b3c4d --selector article", method: schema.PageText.Method, flags: paging, aims: true, read: narrow, print: printText},
		{use: "html <id> [<n>]", example: "html 1a2b3c4d --selector form", method: schema.PageHTML.Method, flags: paging, aims: true, read: narrow, print: printText},
		extractCommand(),
		{use: "console <id>", example: "console 1a2b3c4d --clear", method: schema.PageConsole.Method, flags: []string{"clear"}},
		{
			use: "eval <id> <script>", example: "eval 1a2b3c4d document.title\neval 1a2b3c4d --body 'const n = 2; return n * 21'",
			method: schema.PageEval.Method, flags: []string{"body", "frame"}, typed: true, print: printValue,
			read: func(in *invocation) error { return in.text("script") },
		},
		{
			use: "screenshot <id> [<n>] <file.png|jpg>", example: "screenshot 1a2b3c4d page.png\nscreenshot 1a2b3c4d page.jpg --full-page --annotate",
			method: schema.PageScreenshot.Method, flags: []string{"fullPage", "annotate"}, aims: true, read: readScreenshot, print: printSaved,
			ownFlags: func(command *cobra.Command) {
				addResourceTimeout(usualResourceWait)(command)
				addSeconds(command, "capture-delay", 0, maxResourceWait, "pause this long before the capture")
			},
		},
		{use: "pdf <id> <file.pdf>", example: "pdf 1a2b3c4d page.pdf", method: schema.PagePDF.Method, read: readPath, print: printSaved},
		{
			use: "cookies <id> [<name=value>...]", example: "cookies 1a2b3c4d\ncookies 1a2b3c4d theme=dark\ncookies 1a2b3c4d --clear",
			method: schema.PageCookies.Method, flags: []string{"clear"}, read: readCookies,
		},
		{use: "storage-state <id>", example: "storage-state 1a2b3c4d > login.json", method: schema.PageStorageState.Method, flags: []string{"indexedDB", "sessionStorage"}},
		{
			use: "wait-resources <id>", short: "Waits for images, styles and fonts; running out of time is no failure", example: "wait-resources 1a2b3c4d --resource-timeout 10",
			method: schema.PageSnapshot.Method, ownFlags: addResourceTimeout(3 * time.Second),
			read: func(in *invocation) error {
				// The summary takes the whole snapshot, and copes with a page that is too large for one.
				in.params["fields"] = []string{"url"}
				return in.settleResources()
			},
			print: func(in *invocation, _ json.RawMessage) error {
				return in.cli.printSummary(in.ctx, schema.Opened{Place: schema.Place{Browser: in.page.Browser}})
			},
		},
		{
			use: "resize <id> [<width> <height>]", example: "resize 1a2b3c4d 390 844\nresize 1a2b3c4d", method: schema.BrowserResize.Method,
			read: func(in *invocation) error {
				if len(in.args) == 0 {
					return nil
				}
				if width, height, ok := strings.Cut(in.args[0], "x"); ok && len(in.args) == 1 {
					in.args = []string{width, height}
				}
				return in.numbers(in.params, "width", "height")
			},
		},
		showCommand(),
		{use: "hide <id>", example: "hide 1a2b3c4d", method: schema.BrowserHide.Method},
	}
}

// forgedNotice finds a line of the page's that could pass for the notice that printText adds.
var forgedNotice = lazy.Regexp(`(?im)^([^\pL\pN\n\[]*)\[(\PL*c\PL*u\PL*t\PL*:)`)

func printText(_ *invocation, result json.RawMessage) error {
	got := decoded[struct {
		Outline, Content, Message string
		Next                      int
	}](result)
	if got.Message != "" {
		fmt.Fprintln(os.Stderr, got.Message)
	}
	if got.Content != "" {
		got.Content = forgedNotice().ReplaceAllString(got.Content, "$1($2")
	}
	if printLine(got.Outline + got.Content); got.Next > 0 {
		fmt.Printf("[cut: go on with --offset %d]\n", got.Next)
	}
	return nil
}

func printSaved(in *invocation, result json.RawMessage) error {
	printLine(fmt.Sprint("saved ", in.params["path"]))
	var file schema.File
	if json.Unmarshal(result, &file) == nil && file.Message != "" {
		warn(file.Message)
	}
	return nil
}

func readSnapshot(in *invocation) error {
	if in.flag("action-details") == "true" {
		in.params["selectors"] = true
	}
	return in.settleResources()
}

// takeSnapshot adds the field jsonBytes, which is the size of what the command prints without flags.
func takeSnapshot(in *invocation) (json.RawMessage, error) {
	asked, _ := in.params["fields"].([]string)
	others := slices.DeleteFunc(slices.Clone(asked), func(field string) bool { return field == "jsonBytes" })
	if len(others) == len(asked) {
		return in.send()
	}
	var sized struct {
		schema.Snapshot
		JSONBytes int `json:"jsonBytes"`
	}
	if in.params["fields"] = others; len(others) > 0 {
		result, err := in.send()
		if err != nil {
			return nil, err
		}
		sized.Snapshot = decoded[schema.Snapshot](result)
	}
	whole, err := schema.PageSnapshot.Call(in.ctx, in.cli, schema.SnapshotParams{Call: in.page})
	sized.Resumed, whole.Resumed = sized.Resumed || whole.Resumed, false
	sized.JSONBytes = len(plain.JSON(whole))
	return []byte(plain.JSON(sized)), err
}

// settleResources waits as --resource-timeout says. It passes on news of a resume, which only the
// first call hears.
func (in *invocation) settleResources() error {
	patience := in.length("resource-timeout")
	if patience == 0 {
		return nil
	}
	outcome, err := in.awaitResources(patience)
	if outcome.Resumed {
		warn(resumedNote)
	}
	return err
}

func readPath(in *invocation) (err error) {
	if len(in.args) == 0 {
		return in.missing("the file")
	}
	in.params["path"], err = filepath.Abs(in.next())
	return err
}

func readScreenshot(in *invocation) error {
	if err := cmp.Or(in.optionalTarget("target", 1), readPath(in)); err != nil {
		return err
	}
	if !slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(in.params["path"].(string)))) {
		return usagef("a screenshot is a .png or a .jpg file")
	}
	err := in.settleResources()
	select {
	case <-time.After(in.length("capture-delay")):
	case <-in.ctx.Done():
	}
	return err
}

func readCookies(in *invocation) error {
	var cookies []schema.Cookie
	for len(in.args) > 0 {
		name, value, ok := strings.Cut(in.next(), "=")
		if !ok {
			return usagef("a cookie is written name=value")
		}
		cookies = append(cookies, schema.Cookie{Name: name, Value: value})
	}
	in.params["set"] = cookies
	return nil
}

const resumedNote = "the browser was resumed, so older numbers are stale"

// printSummary prints the line that tells a page's size without its content.
func (c *cli) printSummary(ctx context.Context, opened schema.Opened) error {
	summary := struct {
		schema.Opened
		Progress         float64 `json:"progress"`
		Actions          int     `json:"actions"`
		Resources        int     `json:"resources"`
		HTMLBytes        int     `json:"htmlBytes"`
		JSONBytes        int     `json:"jsonBytes"`
		Loading          bool    `json:"loading"`
		ResourcesLoading bool    `json:"resourcesLoading"`
	}{Opened: opened}
	page, err := schema.PageSnapshot.Call(ctx, c, schema.SnapshotParams{Call: schema.Call{Browser: opened.Browser}, Fields: []string{
		"browser", "title", "url", "text", "actions", "resources", "loading", "resourcesLoading", "progress", "htmlBytes",
	}})
	if err != nil {
		// The page has loaded, but is too large to count or is held by a dialog.
		opened.Errors = append(opened.Errors, err.Error())
		printJSON(opened)
		return nil
	}
	summary.Title, summary.URL, summary.Progress, summary.Loading, summary.ResourcesLoading = *page.Title, *page.URL, *page.Progress, *page.Loading, *page.ResourcesLoading
	summary.Actions, summary.Resources, summary.HTMLBytes = len(page.Actions), *page.ResourceCount, *page.HTMLBytes
	page.HTMLBytes = nil
	summary.JSONBytes = len(plain.JSON(page))
	printJSON(summary)
	return nil
}
