// Package fail makes refusals and errors, and gives any error its kind on the wire.
package fail

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
	"github.com/webskiff/webskiff/rpc/transport"
	"github.com/webskiff/webskiff/schema"
)

// These end a call from outside, as the cause of its context.
var (
	ErrDialog  = errors.New("a dialog opened")
	ErrRemoved = schema.Errorf(schema.Cancelled, "the browser was removed")
	ErrClosed  = schema.Errorf(schema.Cancelled, "the page closed its own browser")
)

// refusal is a reason not to act. An action returns it as an outcome.
type refusal struct{ reason, message string }

func (r *refusal) Error() string { return r.message }

// Refuse returns a reason not to act, which an action reports as its outcome.
func Refuse(reason, format string, args ...any) error {
	return &refusal{reason, fmt.Sprintf(format, args...)}
}

// ReasonOf returns a refusal's reason, or "" for any other error.
func ReasonOf(err error) string {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.reason
	}
	return ""
}

// Invalid returns the error for a caller's bad parameters.
func Invalid(format string, args ...any) error {
	return schema.Errorf(schema.InvalidParams, format, args...)
}

var errorKinds = []struct {
	cause error
	kind  schema.ErrorKind
}{
	{engine.ErrUnsupported, schema.Unsupported},
	{engine.ErrUnavailable, schema.EngineUnavailable},
	{engine.ErrInUse, schema.ProfileInUse},
	{files.ErrTooLarge, schema.TooLarge},
	{engine.ErrCrashed, schema.Crashed},
	{engine.ErrScript, schema.Script},
	{engine.ErrGone, schema.Navigation},
	{transport.ErrTooLarge, schema.TooLarge},
	{context.DeadlineExceeded, schema.Timeout},
	{context.Canceled, schema.Cancelled},
}

// Classify gives any error its kind. The result is a copy that the caller may change.
func Classify(err error) *schema.Error {
	if known, ok := errors.AsType[*schema.Error](err); ok {
		return new(*known)
	}
	classified := &schema.Error{Kind: schema.Internal, Message: err.Error()}
	if reason := ReasonOf(err); reason != "" {
		classified.Kind, classified.Reason = schema.Refused, reason
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		classified.Kind = schema.FileAccess
	}
	for _, each := range errorKinds {
		if errors.Is(err, each.cause) {
			classified.Kind = each.kind
			break
		}
	}
	return classified
}
