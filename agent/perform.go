package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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
	maxFirstLook  = 6000
	maxStepResult = 3500
)

// observation is what came of a tool call.
type observation struct {
	// gist is what text says, without the numbers that every load renews.
	text, gist string
	images     []schema.File
	// interrupts says that the page is another one now, so the turn's other calls were meant for the old.
	ok, changed, interrupts         bool
	isAction, isPageData, isPending bool
}

func (r *run) perform(ctx context.Context, call schema.ToolCall) (observation, error) {
	switch {
	case !hasTool(r.tools, call.Name):
		return observation{}, invalid("there is no tool %.64q", call.Name)
	case hasTool(r.params.Tools, call.Name):
		result, err := r.hooks.Tool(ctx, call)
		return observation{text: plain.JSON(result), ok: err == nil, isPageData: true}, fromHook("tool "+call.Name, err)
	case call.Name == doneTool:
		return r.conclude(ctx, call.Arguments)
	case call.Name == noteTool:
		return r.dialogue.keepNote(call.Arguments)
	}
	used, _ := pageTool(call.Name)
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

// act adds the rules that hold for a model, and not for the user's own script.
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
	case schema.ExtractParams:
		return r.extract(ctx, typed)
	case schema.KeyParams:
		if pasting.has(typed.Key) {
			return observation{}, invalid("pasting is not allowed; use type")
		}
	case schema.UploadParams:
		if typed.Files, err = r.attachmentPaths(typed.Files); err != nil {
			return observation{}, err
		}
		params = typed
	case schema.TypeParams:
		// Typed key by key, a line break is Enter, which sends a chat message.
		if strings.ContainsAny(typed.Text, "\r\n") {
			method, params = schema.PageFill.Method, typed.FillParams
		}
	}
	before := r.url
	result, err := r.send(ctx, method, params)
	if err != nil {
		return observation{}, err
	}
	seen := r.observe(result)
	if seen.isAction = method.Is(schema.Acts); seen.isAction {
		seen = r.seeOut(ctx, seen)
	}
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
		seen.changed, seen.interrupts = r.url != before, true
	}
	return seen, nil
}

// seeOut waits once for what an action left pending, as the model would spend a turn on asking for that.
func (r *run) seeOut(ctx context.Context, seen observation) observation {
	if !seen.isPending {
		return seen
	}
	result, err := r.send(ctx, schema.PageWait.Method, schema.WaitParams{Call: r.at()})
	if err != nil {
		return seen // the action stands, and says that it is pending
	}
	late := r.observe(result)
	seen.text, seen.gist = seen.text+"\nAfter a wait: "+late.text, seen.gist+late.gist
	seen.changed, seen.interrupts = seen.changed || late.changed, seen.interrupts || late.interrupts || !late.ok
	return seen
}

// send is the one way to the page, for the model and for a saved script.
func (r *run) send(ctx context.Context, method *schema.Method, params any) (result json.RawMessage, err error) {
	asked, err := r.authorize(ctx, method, params)
	if err != nil {
		return nil, err
	}
	r.record.noteInput(params)
	before := r.url
	err = method.Invoke(ctx, r.browsers, forModel(params), &result)
	outcome := schema.Outcome{OK: err == nil}
	_ = json.Unmarshal(result, &outcome)
	r.record.noteOutcome(method, params, outcome)
	failure, _ := errors.AsType[*schema.Error](err)
	if mayBeDone := outcome.OK || (failure != nil && failure.Delivered); mayBeDone && asked != nil && r.replay != nil && r.replay.isPlaying {
		r.replay.done[asked.effect()] = false
	}
	if outcome.OK {
		r.noteTyping(ctx, method, params)
	}
	if outcome.Status != 0 || (err == nil && addressOnly(outcome.URL) != addressOnly(before)) {
		r.typed = ""
	}
	return result, err
}

// forModel has a call answer with a brief, and with the page's words. A caller's own browser keeps its setting.
func forModel(params any) map[string]json.RawMessage {
	fields := map[string]json.RawMessage{"forModel": []byte("true")}
	_ = json.Unmarshal([]byte(plain.JSON(params)), &fields) // parameters are objects
	return fields
}

// explained puts a crash in a few words. Its own message ends with the engine's log, which is no page.
func explained(err error) error {
	if failure, ok := errors.AsType[*schema.Error](err); ok && failure.Kind == schema.Crashed {
		return &schema.Error{Kind: failure.Kind, Message: "The browser crashed, and this step may or may not have taken effect. Load the page again with open, and check."}
	}
	return err
}

func resolved(typed string) string {
	address, _ := browser.ResolveAddress(typed)
	return address
}

func isHTTP(typed string) bool { return strings.HasPrefix(strings.ToLower(resolved(typed)), "http") }

func messageOf(dialog *schema.Dialog) string { return cmp.Or(dialog, &schema.Dialog{}).Message }

// observe takes in a result, and notes the page's words in it.
func (r *run) observe(result json.RawMessage) observation {
	got := schema.Outcome{OK: true}
	_ = json.Unmarshal(result, &got) // a result of ours
	r.url, r.dialog = cmp.Or(got.URL, r.url), got.Dialog
	r.record.noteRead(got.Place, got.Words, messageOf(got.Dialog))
	r.noteDownloads(got.Downloads)
	seen := observation{text: tool.Brief(result), ok: got.OK, changed: got.Changed, interrupts: got.Status != 0 || got.Dialog != nil, isPageData: true}
	seen.isPending = got.OK && got.Pending && got.Dialog == nil && got.Opened == "" && !got.Closed
	if got.Words != nil {
		seen.gist = digest(got.URL, got.Reason, got.Words, got.Dialog)
	}
	return seen
}

// outline reads a page that no reply has described.
func (r *run) outline(ctx context.Context) (string, error) {
	var look json.RawMessage
	if err := schema.PageLook.Invoke(ctx, r.browsers, forModel(schema.LookParams{Call: r.at(), MaxChars: new(maxFirstLook)}), &look); err != nil {
		return "", err
	}
	seen := r.observe(look)
	return fmt.Sprintf("at %s\n%s", r.url, seen.text), nil
}

func (r *run) withOutline(ctx context.Context, seen observation, note string) (observation, error) {
	seen.interrupts = true
	page, err := r.outline(ctx)
	if err != nil {
		// The action itself stands, and must not be repeated.
		seen.text += "\nThe page could not be read: " + explained(err).Error()
		return seen, ctx.Err()
	}
	seen.text, seen.gist = strings.TrimSpace(seen.text+"\n"+note+"\n"+page), r.url
	return seen, nil
}

// leaveTab returns to the tab before a popup, and reports whether there was one.
func (r *run) leaveTab() bool {
	if r.page == r.first {
		return false
	}
	r.opened = slices.DeleteFunc(r.opened, func(id string) bool { return id == r.page })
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
	return r.withOutline(ctx, observation{ok: true, changed: true, isAction: true, isPageData: true}, "You are back in the tab before:")
}

func (r *run) typeSecret(ctx context.Context, arguments tool.Arguments) (observation, error) {
	index := slices.IndexFunc(r.params.Secrets, func(each schema.SecretRef) bool { return plain.JSON(each.Name) == plain.JSON(arguments["secret"]) })
	if index < 0 {
		return observation{}, invalid("there is no such secret")
	}
	answer, err := r.sendSecret(ctx, r.params.Secrets[index], arguments)
	if err != nil {
		return observation{}, err
	}
	seen := r.observe(answer)
	seen.isAction = true
	return seen, nil
}

// sendSecret asks for the value only once the browser has said that this field may have it.
func (r *run) sendSecret(ctx context.Context, ref schema.SecretRef, arguments tool.Arguments) (answer json.RawMessage, err error) {
	arguments["secret"], arguments["text"], arguments["forModel"] = ref, "", true
	err = schema.PageType.Invoke(ctx, r.browsers, arguments, &answer)
	var probe schema.Outcome
	if _ = json.Unmarshal(answer, &probe); probe.Reason != "secret_needed" {
		return answer, err
	}
	value, err := r.hooks.Secret(ctx, schema.SecretRequest{Name: ref.Name, Origin: probe.Origin})
	if err == nil && (value == "" || len(value) > secret.MaxLength) {
		err = fmt.Errorf("%s is empty, or over %d bytes", ref.Name, secret.MaxLength)
	}
	if err != nil {
		return nil, fromHook("secret", err)
	}
	r.dialogue.conceal(value)
	arguments["text"] = value
	err = schema.PageType.Invoke(ctx, r.browsers, arguments, &answer)
	return answer, err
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
