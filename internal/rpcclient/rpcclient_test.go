package rpcclient

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/rpc/transport"
)

// call starts a call, and returns once the far side has read it.
func call(ctx context.Context, t *testing.T, client *Client, far transport.Conn, result any) <-chan error {
	t.Helper()
	ended := make(chan error, 1)
	go func() { ended <- client.Call(ctx, "ask", nil, result) }()
	if _, err := far.Read(); err != nil {
		t.Fatal(err)
	}
	return ended
}

func say(t *testing.T, far transport.Conn, messages ...string) {
	t.Helper()
	for _, message := range messages {
		if err := far.Write([]byte(message)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRepliesFindTheirCallsAfterEarlierNotifications(t *testing.T) {
	near, far := transport.Memory()
	var heard, first string
	client := New(near, func(method string, params json.RawMessage) { heard = method + string(params) })
	one, two := call(t.Context(), t, client, far, &first), call(t.Context(), t, client, far, nil)
	say(t, far, `{"id":9,"result":0}`, `{"id":2,"error":{"code":3,"message":"gone"}}`, `{"method":"event","params":[1]}`, `{"id":1.0,"result":"kettle"}`)
	_ = far.Close()
	if err := <-one; err != nil || first != "kettle" || heard != "event[1]" {
		t.Errorf("got %q after %q: %v", first, heard, err)
	}
	if failure, ok := errors.AsType[*jsonrpc2.Error](<-two); !ok || failure.Code != 3 {
		t.Errorf("got %v", failure)
	}
}

func TestCancellingTellsTheFarSide(t *testing.T) {
	near, far := transport.Memory()
	ctx, cancel := context.WithCancel(t.Context())
	ended := call(ctx, t, New(near, nil), far, nil)
	cancel()
	if got, _ := far.Read(); string(got) != `{"method":"$/cancelRequest","params":{"id":1},"jsonrpc":"2.0"}` {
		t.Errorf("got %s", got)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestWhatIsNotJSONRPCEndsTheConnection(t *testing.T) {
	for _, message := range []string{"Starting", `{"id":1}`, "[]"} {
		near, far := transport.Memory()
		client := New(near, nil)
		ended := call(t.Context(), t, client, far, nil)
		say(t, far, message)
		if err := <-ended; !errors.Is(err, ErrDisconnected) || client.Close() {
			t.Errorf("%s: %v", message, err)
		}
	}
}
