package chrome

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"sync"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/internal/relay"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/rpc/transport"
)

// extension has the origin that follows from the key in extension/manifest.json.
var extension = relay.Extension{Port: 9339, Origin: "chrome-extension://poijjnlkdjdlgkdobigfkipbmnldjidn"}

//go:embed extension
var extensionFolder embed.FS

// WriteExtension writes the extension, paired with this user's webskiff, and returns its folder. An
// empty dir is one in the state folder, and port 0 keeps the port that there is.
func WriteExtension(dir string, port int) (string, error) {
	files := map[string][]byte{}
	for _, name := range []string{"manifest.json", "worker.gen.js"} {
		files[name], _ = extensionFolder.ReadFile("extension/" + name)
	}
	return extension.Write(dir, port, files)
}

// relayed is the connection to the extension. It outlasts the socket, which goes whenever Chrome
// stops the extension's worker.
type relayed struct {
	listener *relay.Listener

	// mu guards the fields below.
	mu     sync.Mutex
	socket transport.Conn
	// unsent holds what was written while there was no socket.
	unsent [][]byte
}

func awaitExtension(ctx context.Context) (link, error) {
	listener, err := extension.Listen()
	if errors.Is(err, relay.ErrUnpaired) {
		return link{}, fmt.Errorf("%w; run 'webskiff extension', and load it in Chrome", err)
	} else if err != nil {
		return link{}, err
	}
	r := &relayed{listener: listener}
	defer context.AfterFunc(ctx, func() { _ = r.Close() })()
	if r.accept() != nil {
		return link{}, errors.New("the extension did not connect; is Chrome running, with the folder from 'webskiff extension' loaded?")
	}
	return link{r, hungUp}, nil
}

// accept waits for the worker, and sends it what it has missed.
func (r *relayed) accept() error {
	socket, err := r.listener.Accept(timeouts.Extension)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, message := range r.unsent {
		_ = socket.Write(message) // the next read finds a socket that has gone
	}
	r.socket, r.unsent = socket, nil
	return nil
}

func (r *relayed) Read() ([]byte, error) {
	// Only this goroutine replaces the socket.
	if r.socket == nil {
		if err := r.accept(); err != nil {
			return nil, err
		}
	}
	message, err := r.socket.Read()
	if err == nil || errors.Is(err, transport.ErrTooLarge) {
		return message, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.socket.Close()
	r.socket = nil
	return nil, cdp.ErrInterrupted
}

func (r *relayed) Write(message []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.socket == nil {
		r.unsent = append(r.unsent, message)
	} else {
		_ = r.socket.Write(message) // the next read finds a socket that has gone
	}
	return nil
}

func (r *relayed) Close() error { return r.listener.Close() }
