package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/rpcclient"
	"github.com/webskiff/webskiff/rpc/transport"
)

type handler func(context.Context, engine.Engine, json.RawMessage) (any, error)

func query[P, R any](method func(engine.Engine, context.Context, P) (R, error)) handler {
	return func(ctx context.Context, running engine.Engine, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return method(running, ctx, params)
	}
}

func command[P any](method func(engine.Engine, context.Context, P) error) handler {
	return query(func(running engine.Engine, ctx context.Context, params P) (any, error) {
		return nil, method(running, ctx, params)
	})
}

var handlers = map[string]handler{
	"openStorage":  command(engine.Engine.OpenStorage),
	"closeStorage": command(engine.Engine.CloseStorage),
	"cookies":      query(engine.Engine.Cookies),
	"setCookies":   command(engine.Engine.SetCookies),
	"tabs":         query(engine.Engine.Tabs),
	"openView":     command(engine.Engine.OpenView),
	"closeView":    command(engine.Engine.CloseView),
	"resize":       command(engine.Engine.Resize),
	"show":         command(engine.Engine.Show),
	"kill":         command(engine.Engine.Kill),
	"navigate":     command(engine.Engine.Navigate),
	"travel":       query(engine.Engine.Travel),
	"call":         query(engine.Engine.Call),
	"evaluate":     query(engine.Engine.Evaluate),
	"mouse":        command(engine.Engine.Mouse),
	"wheel":        command(engine.Engine.Wheel),
	"key":          command(engine.Engine.Key),
	"insertText":   command(engine.Engine.InsertText),
	"capture":      query(engine.Engine.Capture),
	"printPdf":     query(engine.Engine.PrintPDF),
	"answer":       command(engine.Engine.Answer),
}

// description is the result of "describe".
type description struct {
	Name         string              `json:"name"`
	Capabilities []engine.Capability `json:"capabilities"`
}

type server struct {
	driver  engine.Driver
	peer    *rpcclient.Peer
	cancels sync.Map // by request id

	mu      sync.Mutex // held for the whole start, so that shutdown waits for it
	running engine.Engine
}

// Serve offers the driver's engine on conn until the far side leaves or ctx ends, then closes it.
func Serve(ctx context.Context, driver engine.Driver, conn transport.Conn) error {
	s := &server{driver: driver, peer: rpcclient.NewPeer(transport.Until(ctx, conn))}
	calls, cancel := context.WithCancel(context.Background())
	go s.peer.Listen(func(request rpcclient.Message) { s.handle(calls, request) })
	select {
	case <-s.peer.Done():
	case <-ctx.Done():
		s.peer.Close()
	}
	cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return nil
	}
	return s.running.Close()
}

func (s *server) handle(ctx context.Context, request rpcclient.Message) {
	params := request.Params
	if params == nil {
		params = json.RawMessage("{}")
	}
	if !request.IsRequest() {
		var target cancellation
		if request.Method == rpcclient.CancelMethod && json.Unmarshal(params, &target) == nil {
			if cancel, ok := s.cancels.Load(string(target.ID)); ok {
				cancel.(context.CancelFunc)()
			}
		}
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(string(request.ID), cancel)
	go func() {
		defer s.cancels.Delete(string(request.ID))
		defer cancel()
		result, err := s.dispatch(ctx, request.Method, params)
		if err == nil {
			err = s.peer.Reply(request.ID, result)
		}
		if err != nil {
			_ = s.peer.Refuse(request.ID, encodeError(err))
		}
	}()
}

func (s *server) dispatch(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "describe":
		return description{s.driver.Name, s.driver.Capabilities}, nil
	case "start":
		return nil, s.start(ctx, params)
	}
	handle, ok := handlers[method]
	if !ok {
		return nil, fmt.Errorf("the method %q is %w", method, engine.ErrUnsupported)
	}
	s.mu.Lock()
	running := s.running
	s.mu.Unlock()
	if running == nil {
		return nil, errors.New(`call "start" first`)
	}
	return handle(ctx, running, params)
}

func (s *server) start(ctx context.Context, params json.RawMessage) error {
	var config engine.Config
	if err := json.Unmarshal(params, &config); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		return errors.New("the engine has started already")
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	running, err := s.driver.Start(ctx, config, func(event engine.Event) {
		_ = s.peer.Notify("event", event)
	})
	if err == nil {
		s.running = &locking{Engine: running}
	}
	return err
}
