// Package remote carries the engine port over JSON-RPC, so that an engine can live in another
// process. docs/writing-an-engine.md describes the wire.
package remote

import (
	"encoding/json"
	"errors"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/rpc/transport"
)

// errorCodes lets the port's errors keep their identity.
var errorCodes = map[int64]error{
	1: engine.ErrUnsupported,
	2: engine.ErrUnavailable,
	3: engine.ErrGone,
	4: engine.ErrCrashed,
	5: engine.ErrScript,
	6: engine.ErrInUse,
	7: transport.ErrTooLarge,
}

func encodeError(err error) *jsonrpc2.Error {
	for code, known := range errorCodes {
		if errors.Is(err, known) {
			return &jsonrpc2.Error{Code: code, Message: err.Error()}
		}
	}
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
}

// wireError is an error from the far side.
type wireError struct{ sent *jsonrpc2.Error }

func (e wireError) Error() string { return e.sent.Message }
func (e wireError) Unwrap() error { return errorCodes[e.sent.Code] }

// cancellation is the parameter of $/cancelRequest.
type cancellation struct {
	ID json.RawMessage `json:"id"`
}
