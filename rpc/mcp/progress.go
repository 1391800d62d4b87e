package mcp

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/webskiff/webskiff/rpc/internal/session"
)

// heartbeat is well inside the minute after which hosts give up on a silent call.
const heartbeat = 10 * time.Second

// reportProgress tells a host that asked for it that a call is alive: at each report, and at each
// heartbeat. Nothing is sent once stop has returned.
func reportProgress(ctx context.Context, token json.RawMessage) (report func(message string), stop func()) {
	client, _ := session.ClientOf(ctx)
	ctx, cancel := context.WithCancel(ctx)
	var mu sync.Mutex // guards sent, which must rise in the order of the messages
	sent := 0
	report = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if sent++; token != nil && string(token) != "null" && ctx.Err() == nil {
			_ = client.Notify("notifications/progress", object{"progressToken": token, "progress": sent, "message": message})
		}
	}
	var beating sync.WaitGroup
	beating.Go(func() {
		for ticks := time.Tick(heartbeat); ; report("working") {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
	})
	return report, func() {
		cancel()
		beating.Wait()
	}
}
