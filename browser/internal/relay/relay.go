// Package relay pairs webskiff with an extension in the user's browser, and takes its connections.
// browser/script/extension/pairing.ts is the other end.
package relay

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/rpc/transport"
)

// Extension describes one browser's extension.
type Extension struct {
	// Suffix ends the names of its pairing file and of its usual folder.
	Suffix string
	// Port is where it first looks for webskiff.
	Port int
	// Origin is what its connections must carry. One that ends in "://" stands for its whole scheme.
	Origin string
}

// pairing is what the extension and webskiff both know. Token shows webskiff that it is the
// extension. Secret is never sent, and shows the extension that it is not some other program on the port.
type pairing struct {
	Port   int    `json:"port"`
	Token  string `json:"token"`
	Secret string `json:"secret"`
}

// pairingPath is the user's, not the project's: one extension serves them all.
func (x Extension) pairingPath() (string, error) {
	dir, err := state.UserDir()
	return filepath.Join(dir, "relay"+x.Suffix+".json"), err
}

// Write writes the extension's files, paired with this user's webskiff, and returns their folder. An
// empty dir is one in the state folder, and port 0 keeps the port that there is.
func (x Extension) Write(dir string, port int, files map[string][]byte) (string, error) {
	path, err := x.pairingPath()
	if err != nil {
		return "", err
	}
	pair := pairing{x.Port, rand.Text(), rand.Text()}
	if err := state.Read(path, &pair); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, state.ErrDamaged) {
		return "", err
	}
	pair.Port = cmp.Or(port, pair.Port)
	if dir, err = filepath.Abs(cmp.Or(dir, filepath.Join(filepath.Dir(path), "extension"+x.Suffix))); err != nil {
		return "", err
	}
	if manifest, err := os.ReadFile(filepath.Join(dir, "manifest.json")); err == nil && !bytes.Contains(manifest, []byte("webskiff relay")) {
		return "", fmt.Errorf("%s holds another extension; name an empty folder", dir)
	}
	err = cmp.Or(state.Write(path, pair), os.MkdirAll(dir, 0o700))
	for name, content := range files {
		err = cmp.Or(err, state.Replace(filepath.Join(dir, name), content, 0o600))
	}
	content, _ := json.Marshal(pair)
	return dir, cmp.Or(err, state.Replace(filepath.Join(dir, "pairing.json"), content, 0o600))
}

// ErrUnpaired means that the extension has never been written.
var ErrUnpaired = errors.New("no extension is paired")

func (x Extension) pairing() (pair pairing, err error) {
	path, err := x.pairingPath()
	if err = cmp.Or(err, state.Read(path, &pair)); errors.Is(err, fs.ErrNotExist) {
		return pair, ErrUnpaired
	} else if err != nil {
		return pair, fmt.Errorf("%w (%w)", ErrUnpaired, err)
	}
	return pair, nil
}

// Check returns [ErrUnpaired] or nil.
func (x Extension) Check() error {
	_, err := x.pairing()
	return err
}

// Listener takes the extension's connections. A new one comes whenever the browser has unloaded it.
type Listener struct {
	sockets transport.Listener
	secret  string

	// mu guards the fields below.
	mu     sync.Mutex
	latest transport.Conn
}

// Listen opens the extension's loopback port.
func (x Extension) Listen() (*Listener, error) {
	pair, err := x.pairing()
	if err != nil {
		return nil, err
	}
	sockets, err := transport.ListenWebSocket(fmt.Sprint("127.0.0.1:", pair.Port), transport.Guard{Token: pair.Token, Origin: x.Origin})
	if err != nil {
		return nil, fmt.Errorf("%w; one webskiff process uses the extension at a time", err)
	}
	return &Listener{sockets: sockets, secret: pair.Secret}, nil
}

// Accept waits for the extension and answers its challenge. If that takes too long, the listener closes.
func (l *Listener) Accept(patience time.Duration) (transport.Conn, error) {
	defer time.AfterFunc(patience, func() { _ = l.Close() }).Stop()
	socket, err := l.sockets.Accept()
	if err != nil {
		return nil, io.EOF
	}
	l.mu.Lock()
	l.latest = socket
	l.mu.Unlock()
	challenge, _ := socket.Read()
	proof := hmac.New(sha256.New, []byte(l.secret))
	proof.Write(challenge)
	_ = socket.Write(fmt.Appendf(nil, "%x", proof.Sum(nil))) // the next read finds a socket that has gone
	return socket, nil
}

// Close ends the listener and its connection.
func (l *Listener) Close() error {
	err := l.sockets.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest != nil {
		_ = l.latest.Close()
	}
	return err
}
