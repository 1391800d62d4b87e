package webext

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/rpcclient"
)

type params map[string]any

// The codes of script/webext/wire.ts.
const (
	codeGone = iota + 2
	codeUnsupported
	codeScript
)

// accept waits for the background page, and tells it which tabs are ours.
func (e *webext) accept() (*rpcclient.Client, error) {
	socket, err := e.listener.Accept(timeouts.ExtensionAsleep)
	if err != nil {
		return nil, fmt.Errorf("the extension did not connect; is %s running, with the folder from 'webskiff extension --%s' loaded?", e.browser.title, e.browser.Name)
	}
	peer := rpcclient.New(socket, func(_ string, raw json.RawMessage) {
		var got news
		if json.Unmarshal(raw, &got) == nil {
			e.locked(func() { e.hear(got) })
		}
	})
	driven := []int{}
	e.locked(func() {
		for _, each := range e.views {
			driven = append(driven, each.tab)
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), timeouts.Extension)
	defer cancel()
	var theirs string
	err = peer.Call(ctx, "greet", params{"driven": driven}, &theirs)
	if _, ours := sources(); err == nil && theirs != ours {
		err = fmt.Errorf("another version of webskiff wrote the extension; run 'webskiff extension --%s', and load it again", e.browser.Name)
	}
	if err != nil {
		peer.Close()
		return nil, err
	}
	e.locked(func() {
		e.peer = peer
		close(e.connected)
	})
	return peer, nil
}

// stayConnected takes a new connection whenever the browser has unloaded the background page.
func (e *webext) stayConnected(peer *rpcclient.Client) {
	var err error
	for err == nil {
		select {
		case <-time.After(timeouts.ExtensionPulse):
			ctx, cancel := context.WithTimeout(context.Background(), timeouts.ExtensionPulse)
			_ = peer.Call(ctx, "pulse", nil, nil)
			cancel()
		case <-peer.Done():
			e.locked(func() { e.forgetPeer(peer) })
			if peer, err = e.accept(); err == nil {
				e.locked(e.catchUp)
			}
		}
	}
	e.locked(func() {
		close(e.connected)
		if !e.isClosed {
			e.emit(engine.Event{Kind: engine.Exited, Text: err.Error()})
		}
	})
}

func (e *webext) forgetPeer(gone *rpcclient.Client) {
	if e.peer == gone {
		e.peer, e.connected = nil, make(chan struct{})
	}
}

// catchUp finds what happened while there was no background page to tell of it.
func (e *webext) catchUp() {
	for _, each := range e.views {
		if !each.isNew {
			go func() { _ = each.inspect(context.Background()) }()
		}
	}
}

// call runs one of the background page's methods, once that page is there.
func (e *webext) call(ctx context.Context, method string, given params, result any) error {
	var connected chan struct{}
	e.locked(func() { connected = e.connected })
	select {
	case <-connected:
	case <-ctx.Done():
		return ctx.Err()
	}
	var peer *rpcclient.Client
	if e.locked(func() { peer = e.peer }); peer == nil {
		return fmt.Errorf("%w: the extension has gone", engine.ErrCrashed)
	}
	err := peer.Call(ctx, method, given, result)
	if errors.Is(err, rpcclient.ErrDisconnected) {
		e.locked(func() { e.forgetPeer(peer) })
		return fmt.Errorf("%w: %s unloaded the extension during the call; try again", engine.ErrCrashed, e.browser.title)
	}
	failure, isAnswer := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case !isAnswer:
		return err
	case failure.Code == codeGone:
		return engine.ErrGone
	case failure.Code == codeUnsupported:
		return unsupported(failure.Message)
	case failure.Code == codeScript:
		return fmt.Errorf("%w: %s", engine.ErrScript, failure.Message)
	}
	return fmt.Errorf("%s: %s", e.browser.title, failure.Message)
}

func unsupported(what string) error { return fmt.Errorf("%s is %w", what, engine.ErrUnsupported) }
