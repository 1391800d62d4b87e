package tab

import (
	"context"
	"errors"
	"fmt"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Ask runs a command in a frame's script. A nil frame is one that has gone.
func Ask[P, R any](ctx context.Context, in *Frame, command pagewire.Command[P, R], params P) (result R, err error) {
	message, err := command.Encode(params)
	if err != nil {
		return result, err
	}
	answer, err := in.send(ctx, command.Name, message)
	if err != nil {
		return result, err
	}
	result, refusal, err := command.Decode(answer)
	if err != nil || refusal == nil {
		return result, err
	}
	if kind := schema.ErrorKind(refusal.Reason); kind == schema.InvalidParams || kind == schema.Script || kind == schema.Unsupported {
		return result, schema.Errorf(kind, "%s", in.Text(refusal.Message))
	}
	return result, fail.Refuse(refusal.Reason, "%s", in.Text(refusal.Message))
}

// AskEffects gathers an action's effects. It keeps where the page is, as that may be too busy to say so again.
func AskEffects(ctx context.Context, in *Frame, params pagewire.EffectsParams) (pagewire.Changes, error) {
	if in == nil {
		return pagewire.Changes{}, engine.ErrGone
	}
	asked := in.tab.State()
	got, err := Ask(ctx, in, pagewire.Effects, params)
	if got.Heading != nil && in.IsMain {
		in.tab.noteHeading(*got.Heading, asked)
	}
	return got, err
}

// Get runs a command that has no parameters.
func Get[R any](ctx context.Context, in *Frame, command pagewire.Command[pagewire.None, R]) (R, error) {
	return Ask(ctx, in, command, pagewire.None{})
}

// Do runs a command that has no result.
func Do[P any](ctx context.Context, in *Frame, command pagewire.Command[P, pagewire.None], params P) error {
	_, err := Ask(ctx, in, command, params)
	return err
}

// Heading says where the frame's document is, and how large.
func (f *Frame) Heading(ctx context.Context) (pagewire.PageHeading, error) {
	return Get(ctx, f, pagewire.Heading)
}

func (f *Frame) send(ctx context.Context, command, message string) (string, error) {
	if f == nil {
		return "", engine.ErrGone
	}
	bounded := ctx
	if !f.IsMain && command != pagewire.Evaluate.Name {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, timeouts.ChildFrame)
		defer cancel()
	}
	running, view := f.tab.View()
	answer, err := running.Engine.Call(bounded, engine.Call{View: view, Frame: f.ID, Message: message})
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return "", fmt.Errorf("a frame does not answer: %w", engine.ErrGone)
	case errors.Is(err, engine.ErrScript) && !f.IsMain && (command == pagewire.Heading.Name || f.isReplaced(ctx)):
		f.tab.update(func() { f.tab.dropFrame(f.ID) })
		return "", engine.ErrGone
	case errors.Is(err, engine.ErrScript):
		return "", schema.Errorf(schema.Internal, "webskiff's page script failed in %s: %v", command, err)
	}
	return answer, err
}

// isReplaced tells a document that has left its frame, where even the simplest command fails. One
// that may run no scripts hears no pagehide, and so leaves without a word.
func (f *Frame) isReplaced(ctx context.Context) bool {
	_, err := f.Heading(ctx)
	return errors.Is(err, engine.ErrGone)
}
