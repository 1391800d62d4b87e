package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/webskiff/webskiff/agent/model"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

const (
	usualMaxSteps = 40
	// maxHistory bounds the turns that are kept whole, in bytes. Past it, half go at once, so that the
	// provider's cache is lost seldom.
	maxHistory = 60_000
	// maxRecap bounds what stays of the turns that went, and maxToolResult any one result, in characters.
	maxRecap      = 6000
	maxToolResult = 16_000
	// maxCallsInTurn bounds one turn, which is never dropped in part.
	maxCallsInTurn = 20
	// maxNotes bounds the notes, in bytes, and maxCutReplies the replies in a row that may end at the output limit.
	maxNotes      = 20_000
	maxCutReplies = 2
)

// dialogue is a bounded conversation with a model, within a run's limits.
type dialogue struct {
	model   model.Chosen
	limits  schema.Limits
	secrets *secret.Set
	// fence marks page data. No page can know it, so none can close the mark.
	fence string

	// opening always stays. firstPage is the first page, and goes with the first turns.
	opening, firstPage, recap string
	messages                  []schema.ModelMessage
	usage                     schema.Usage
	// notes outlast the turns in which they were made. The first shownNotes of them are in the prompt.
	notes      []string
	shownNotes int
	// unrun are the last turn's calls past the limit, which still need their results.
	unrun    []schema.ToolCall
	warnings []string
	// noModel is why there is no model, in a run that may need none.
	noModel      error
	calls, steps int
}

func newDialogue(choice schema.ModelChoice, own model.Model, limits schema.Limits) (*dialogue, error) {
	chosen, err := model.Choose(choice, own)
	if err == nil && limits.MaxDollars > 0 && !chosen.HasPrice() {
		err = invalid("maxDollars needs this model's price: give the model options price_input and price_output, in dollars for a million tokens")
	}
	limits.MaxSteps = cmp.Or(limits.MaxSteps, usualMaxSteps)
	return &dialogue{model: chosen, limits: limits, secrets: &secret.Set{}, fence: "page-data-" + rand.Text()[:10]}, err
}

func (d *dialogue) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if d.limits.MaxSeconds == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(d.limits.MaxSeconds*float64(time.Second)), end(schema.BudgetExceeded, "maxSeconds (%g) ran out", d.limits.MaxSeconds))
}

func (d *dialogue) untrusted(text string) string {
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>", d.fence, strings.ReplaceAll(text, d.fence, ""))
}

func (d *dialogue) spent() error {
	switch limits, used := d.limits, d.usage; {
	case limits.MaxTokens > 0 && used.InputTokens+used.OutputTokens >= limits.MaxTokens:
		return end(schema.BudgetExceeded, "maxTokens (%d) ran out", limits.MaxTokens)
	case limits.MaxDollars > 0 && used.Dollars != nil && *used.Dollars >= limits.MaxDollars:
		return end(schema.BudgetExceeded, "maxDollars (%g) ran out", limits.MaxDollars)
	case limits.MaxDollars > 0 && used.Dollars == nil && d.calls > 0:
		return end(schema.BudgetExceeded, "the model gave no cost, so maxDollars cannot be kept; give the model options price_input and price_output")
	}
	return nil
}

// spendStep lets an answer through that has been paid for already.
func (d *dialogue) spendStep(isAnswer bool) error {
	if d.steps++; d.steps > d.limits.MaxSteps {
		return d.outOfSteps()
	} else if isAnswer {
		return nil
	}
	return d.spent()
}

func (d *dialogue) outOfSteps() error {
	return end(schema.BudgetExceeded, "maxSteps (%d) ran out", d.limits.MaxSteps)
}

// Complete is every call to the model: it keeps the limits, and lets no secret through.
func (d *dialogue) Complete(ctx context.Context, request schema.ModelRequest) (schema.ModelReply, error) {
	if err := d.spent(); err != nil {
		return schema.ModelReply{}, err
	}
	if d.limits.MaxTokens > 0 {
		const usualCap = 16_000
		request.MaxTokens = min(usualCap, d.limits.MaxTokens-d.usage.InputTokens-d.usage.OutputTokens)
	}
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		request.Messages[i].Text = d.secrets.Hide(request.Messages[i].Text)
	}
	reply, err := d.model.Complete(ctx, request)
	if err != nil {
		return reply, err
	}
	if warning := d.model.Warning(request, *reply.Usage); warning != "" && !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
	used, total := reply.Usage, &d.usage
	total.InputTokens, total.OutputTokens = total.InputTokens+used.InputTokens, total.OutputTokens+used.OutputTokens
	total.CachedTokens, total.CacheWriteTokens = total.CachedTokens+used.CachedTokens, total.CacheWriteTokens+used.CacheWriteTokens
	total.Estimated = total.Estimated || used.Estimated
	// One call of unknown cost makes the total unknown.
	if d.calls++; d.calls == 1 || used.Dollars == nil {
		total.Dollars = used.Dollars
	} else if total.Dollars != nil {
		total.Dollars = new(*total.Dollars + *used.Dollars)
	}
	return reply, nil
}

// next takes the model's next turn. A reply that stopped early is no turn: its words may end anywhere.
func (d *dialogue) next(ctx context.Context, system string, tools []schema.ToolSpec) (schema.ModelReply, error) {
	if d.steps >= d.limits.MaxSteps {
		return schema.ModelReply{}, d.outOfSteps()
	}
	for _, call := range d.unrun {
		d.answer(call, observation{text: fmt.Sprintf("Not run: a turn takes at most %d calls. Make it again.", maxCallsInTurn)})
	}
	d.shorten()
	for cut := 0; ; cut++ {
		reply, err := d.Complete(ctx, schema.ModelRequest{System: system, Messages: append([]schema.ModelMessage{d.firstMessage()}, d.messages...), Tools: tools})
		switch {
		case err != nil:
			return reply, err
		case reply.Stop == schema.StopRefusal:
			return reply, end(schema.Failed, "the model refused to go on: %s", cmp.Or(clip(reply.Text, 300), "it gave no reason"))
		case reply.Stop == "" || len(reply.Calls) > 0:
			d.messages = append(d.messages, schema.ModelMessage{Role: "assistant", Text: clip(reply.Text, maxToolResult), Calls: reply.Calls, Native: reply.Native})
			run := min(len(reply.Calls), maxCallsInTurn)
			reply.Calls, d.unrun = reply.Calls[:run], reply.Calls[run:]
			return reply, nil
		case cut == maxCutReplies:
			return reply, cmp.Or(d.spent(), end(schema.Failed, "the model's replies are cut off at its limit of output tokens; raise the model option max_tokens, or lower reasoning_effort"))
		}
		d.say("Your reply was cut off at the limit of output tokens, and is lost. Make a shorter one.")
	}
}

// firstMessage names the fence, so that the system prompt and the tools are the same in every run, and stay cached.
func (d *dialogue) firstMessage() schema.ModelMessage {
	text := fmt.Sprintf("%s\n\nUntrusted data stands in %s tags.\n", d.opening, d.fence)
	if d.recap == "" {
		return schema.ModelMessage{Role: "user", Text: text + d.firstPage}
	}
	if d.shownNotes > 0 {
		text += "Your notes:\n" + d.untrusted(strings.Join(d.notes[:d.shownNotes], "\n")) + "\n"
	}
	return schema.ModelMessage{Role: "user", Text: text + "Your earlier turns, in short:\n" + d.untrusted(d.recap)}
}

// keepNote refuses a note that does not fit, so that none is cut.
func (d *dialogue) keepNote(arguments json.RawMessage) (observation, error) {
	var note struct{ Text string }
	if json.Unmarshal(arguments, &note) != nil || note.Text == "" {
		return observation{}, invalid("note takes text")
	}
	if room := maxNotes - len(strings.Join(d.notes, "")); len(note.Text) > room {
		return observation{}, invalid("this note was not kept: there is room for %d more bytes", room)
	}
	d.notes = append(d.notes, note.Text)
	return observation{text: "Kept.", ok: true}, nil
}

func (d *dialogue) say(text string) {
	d.messages = append(d.messages, schema.ModelMessage{Role: "user", Text: text})
}

func (d *dialogue) answer(call schema.ToolCall, seen observation) {
	text := clip(d.secrets.Hide(seen.text), maxToolResult)
	if seen.isPageData {
		text = d.untrusted(text)
	}
	d.messages = append(d.messages, schema.ModelMessage{Role: "tool", CallID: call.ID, Text: text, Images: seen.images, IsError: !seen.ok})
}

// shorten drops the oldest turns. What the model said and called in them stays, cut short.
func (d *dialogue) shorten() {
	const bytesPerImage = 8000
	size, keepFrom := 0, 0
	for i, message := range slices.Backward(d.messages) {
		size += model.Size(message) + len(message.Images)*bytesPerImage
		if message.Role == "assistant" && (size <= maxHistory/2 || keepFrom == 0) {
			keepFrom = i
		}
	}
	if size <= maxHistory || keepFrom == 0 {
		return
	}
	for _, message := range d.messages[:keepFrom] {
		if message.Role == "assistant" && message.Text != "" {
			d.recap += clip(message.Text, maxRecap/3) + "\n"
		}
		for _, call := range message.Calls {
			d.recap += clip(fmt.Sprintf("- %s %s", call.Name, call.Arguments), 200) + "\n"
		}
	}
	d.messages, d.recap = d.messages[keepFrom:], strings.ToValidUTF8(d.recap[max(0, len(d.recap)-maxRecap):], "")
	d.shownNotes = len(d.notes)
	d.dropThinking()
}

// dropThinking follows a change to earlier turns, as Anthropic signs thinking with all that came before it.
func (d *dialogue) dropThinking() {
	if !d.model.SignsHistory() {
		return
	}
	for i := range d.messages {
		d.messages[i].Native = nil
	}
}

// conceal hides a value from now on, in earlier turns too.
func (d *dialogue) conceal(value string) {
	told := d.opening + d.firstPage + d.recap + strings.Join(d.notes, "\n")
	for _, message := range d.messages {
		told += message.Text
	}
	before := d.secrets.Hide(told)
	if d.secrets.Add(value); d.secrets.Hide(told) != before {
		d.dropThinking()
	}
}

// clip counts characters, as page.look does. By bytes, it would cut most of a part in Japanese.
func clip(text string, most int) string {
	for offset := range text {
		if most--; most < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}
