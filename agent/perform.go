package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/internal/tool"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxOutline    = 12_000
	maxStepResult = 3500
)

// observation is what came of a tool call.
type observation struct {
	text   string
	images []schema.File
	// interrupts says that the page is another one now, so the turn's other calls were meant for the old.
	ok, changed, interrupts bool
	isAction, isPageData    bool
}

func (r *run) perform(ctx context.Context, call schema.ToolCall) (observation, error) {
	if !slices.ContainsFunc(r.tools, func(each schema.ToolSpec) bool { return each.Name == call.Name }) {
		return observation{}, invalid("there is no tool %.64q", call.Name)
	}
	if call.Name == doneTool {
		return r.conclude(ctx, call.Arguments)
	}
	index := slices.IndexFunc(pageTools, func(each tool.Tool) bool { return each.Name == call.Name })
	if index < 0 {
		result, err := r.hooks.Tool(ctx, call)
		return observation{text: plain.JSON(result), ok: err == nil, isPageData: true}, fromHook("tool "+call.Name, err)
	}
	used := pageTools[index]
	arguments, err := used.Parse(call.Arguments)
	if err != nil {
		return observation{}, err
	}
	arguments["browser"] = r.page
	switch used.Name {
	case "screenshot":
		file, err := schema.PageScreenshot.Call(ctx, r.browsers, schema.ScreenshotParams{Call: r.at(), Format: "jpeg", Annotate: true})
		return observation{text: "The viewport, which is untrusted data.", images: []schema.File{file}, ok: true}, err
	case "close_tab":
		return r.closeTab(ctx)
	case "type_secret":
		return r.typeSecret(ctx, arguments)
	case "look":
		arguments["maxChars"] = maxOutline
	}
	return r.act(ctx, used.Method, arguments)
}

// act is the one way from the model to the page.
func (r *run) act(ctx context.Context, method *schema.Method, arguments tool.Arguments) (observation, error) {
	params, err := method.Decode([]byte(plain.JSON(arguments)))
	if err != nil {
		return observation{}, err
	}
	switch typed := params.(type) {
	case schema.OpenParams:
		if !browser.IsWebAddress(typed.URL) || !isHTTP(typed.URL) {
			return observation{}, invalid("only http and https addresses can be opened")
		}
	case schema.KeyParams:
		if pasting.has(typed.Key) {
			return observation{}, invalid("pasting is not allowed; use type")
		}
	case schema.UploadParams:
		if arguments["files"], err = r.attachmentPaths(typed.Files); err != nil {
			return observation{}, err
		}
	case schema.TypeParams:
		// Typed key by key, a line break is Enter, which sends a chat message.
		if strings.ContainsAny(typed.Text, "\r\n") {
			method = schema.PageFill.Method
		}
	}
	if err := r.authorize(ctx, params); err != nil {
		return observation{}, err
	}
	r.record.noteInput(params)
	var result json.RawMessage
	before := r.url
	if err := method.Invoke(ctx, r.browsers, arguments, &result); err != nil {
		return observation{}, err
	}
	r.record.noteEdit(params, result)
	seen := r.observe(result)
	seen.isAction = method.Is(schema.Acts)
	seen.interrupts = seen.interrupts || r.url != before
	var moved struct {
		Opened string
		Closed bool
	}
	switch _ = json.Unmarshal(result, &moved); {
	case moved.Opened != "":
		r.page, r.opened = moved.Opened, append(r.opened, moved.Opened)
		return r.withOutline(ctx, seen, "You are in the new tab now:")
	case moved.Closed && r.leaveTab():
		return r.withOutline(ctx, seen, "You are back in the tab before:")
	case method == schema.BrowserOpen.Method:
		seen.changed = r.url != before
		return r.withOutline(ctx, seen, "")
	}
	return seen, nil
}

func isHTTP(typed string) bool {
	address, _ := browser.ResolveAddress(typed)
	return strings.HasPrefix(strings.ToLower(address), "http")
}

// observe takes in a result, and notes what the model is about to read in it.
func (r *run) observe(result json.RawMessage) observation {
	var got struct {
		schema.Outcome
		OK      *bool `json:"ok"`
		Outline string
	}
	_ = json.Unmarshal(result, &got) // a result of ours
	r.url, r.dialog = cmp.Or(got.URL, r.url), got.Dialog
	r.record.noteRead(got.Outcome, got.Outline)
	r.noteDownload(got.Download)
	return observation{text: tool.Text(result), ok: got.OK == nil || *got.OK, changed: got.Changed, interrupts: got.Status != 0 || got.Dialog != nil, isPageData: true}
}

func (r *run) withOutline(ctx context.Context, seen observation, note string) (observation, error) {
	var outline json.RawMessage
	seen.interrupts = true
	if err := schema.PageLook.Invoke(ctx, r.browsers, schema.LookParams{Call: r.at(), MaxChars: new(maxOutline)}, &outline); err != nil {
		// The action itself stands, and must not be repeated.
		seen.text += "\nThe page could not be read: " + err.Error()
		return seen, ctx.Err()
	}
	seen.text = strings.TrimSpace(fmt.Sprintf("%s\n%s", strings.TrimSpace(seen.text+"\n"+note), r.observe(outline).text))
	return seen, nil
}

// leaveTab returns to the tab before a popup, and reports whether there was one.
func (r *run) leaveTab() bool {
	if r.page == r.first {
		return false
	}
	r.opened = r.opened[:len(r.opened)-1]
	if r.page = r.first; len(r.opened) > 0 {
		r.page = r.opened[len(r.opened)-1]
	}
	return true
}

func (r *run) closeTab(ctx context.Context) (observation, error) {
	closing := r.page
	if !r.leaveTab() {
		return observation{}, invalid("this is the only tab")
	}
	_, _ = schema.BrowserRemove.Call(ctx, r.browsers, schema.BrowserRef{Browser: closing})
	return r.withOutline(ctx, observation{ok: true, changed: true, isAction: true, isPageData: true}, "")
}

// typeSecret asks for the value only once the browser has said that this field may have it.
func (r *run) typeSecret(ctx context.Context, arguments tool.Arguments) (observation, error) {
	index := slices.IndexFunc(r.params.Secrets, func(each schema.SecretRef) bool { return plain.JSON(each.Name) == plain.JSON(arguments["secret"]) })
	if index < 0 {
		return observation{}, invalid("there is no such secret")
	}
	ref := r.params.Secrets[index]
	arguments["secret"], arguments["text"] = ref, ""
	var answer json.RawMessage
	if err := schema.PageType.Invoke(ctx, r.browsers, arguments, &answer); err != nil {
		return observation{}, err
	}
	var probe schema.Outcome
	if _ = json.Unmarshal(answer, &probe); probe.Reason == "secret_needed" {
		value, err := r.hooks.Secret(ctx, schema.SecretRequest{Name: ref.Name, Origin: probe.Origin})
		if err == nil && (value == "" || len(value) > secret.MaxLength) {
			err = fmt.Errorf("%s is empty, or over %d bytes", ref.Name, secret.MaxLength)
		}
		if err != nil {
			return observation{}, fromHook("secret", err)
		}
		r.conceal(value)
		arguments["text"] = value
		if err := schema.PageType.Invoke(ctx, r.browsers, arguments, &answer); err != nil {
			return observation{}, err
		}
	}
	seen := r.observe(answer)
	seen.isAction = true
	return seen, nil
}

func (r *run) attachmentPaths(names []string) (paths []string, err error) {
	for _, name := range names {
		index := slices.IndexFunc(r.params.Attachments, func(each schema.Attachment) bool { return each.Name == name })
		if index < 0 {
			return nil, invalid("%.100q is not among the files to upload", name)
		}
		if r.attachments == "" {
			if r.attachments, err = os.MkdirTemp("", "webskiff-"); err != nil {
				return nil, err
			}
		}
		path := filepath.Join(r.attachments, name)
		if err := os.WriteFile(path, r.params.Attachments[index].Data, 0o600); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
