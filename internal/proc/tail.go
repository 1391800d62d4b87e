package proc

import (
	"cmp"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/internal/lazy"
)

const tailBytes = 2000

// dumpStart matches the first line of a crash's dump, as Go and Chrome write it.
var dumpStart = lazy.Regexp(`(?m)^(SIG[A-Z]+: |panic: |fatal error: |Received signal \d|\[\S*:FATAL:)`)

// tail keeps the end of what is written to it.
type tail struct {
	most int
	// stopsAtDump makes it keep the start of a dump instead, which names the cause, and the lines before.
	stopsAtDump bool

	// mu guards the fields below.
	mu     sync.Mutex
	kept   []byte
	isFull bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isFull {
		return len(data), nil
	}
	most := cmp.Or(t.most, tailBytes)
	t.kept = append(t.kept, data...)
	if dump := dumpStart().FindIndex(t.kept); t.stopsAtDump && dump != nil && len(t.kept) >= dump[0]+most/2 {
		t.kept, t.isFull = t.kept[:dump[0]+most/2], true
	}
	t.kept = t.kept[max(0, len(t.kept)-most):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), ""))
}
