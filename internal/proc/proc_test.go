package proc

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestTailKeepsTheCauseOfADump(t *testing.T) {
	noise, frames := strings.Repeat("a warning\n", 900), strings.Repeat("main.frame()\n", 900)
	for _, start := range []string{"SIGSEGV: segmentation violation", "panic: no room", "[7:7:1229/06:FATAL:zygote.cc(1)] No sandbox"} {
		printed := noise + "bwrap: no such path\n" + start + "\n" + frames
		for _, size := range []int{1, 100, len(printed)} {
			kept := &tail{stopsAtDump: true}
			for part := range slices.Chunk([]byte(printed[len(noise)-3000:]), size) {
				_, _ = kept.Write(part)
			}
			if got := kept.String(); !strings.Contains(got, "bwrap: no such path\n"+start) || len(got) > tailBytes {
				t.Errorf("in writes of %d bytes, kept %q", size, got)
			}
		}
	}
}

func TestTailKeepsTheEndOfOtherOutput(t *testing.T) {
	kept := &tail{stopsAtDump: true}
	_, _ = kept.Write([]byte(strings.Repeat("do not panic: all is well\n", 900) + "the last words"))
	if got := kept.String(); !strings.HasSuffix(got, "the last words") {
		t.Errorf("kept %q", got)
	}
}

func TestASocketFolderGoesWithTheParentsScratch(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its engines make no sockets")
	}
	parents := filepath.Join(t.TempDir(), strings.Repeat("long", 20))
	if err := os.Mkdir(parents, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv(ScratchVariable, parents)
	scratch, err := Scratch()
	if err != nil {
		t.Fatal(err)
	}
	sockets, err := SocketDir(scratch)
	if err != nil || len(sockets) > maxSocketDir {
		t.Fatalf("got %q, %v", sockets, err)
	}
	RemoveScratch(parents)
	if _, err := os.Stat(sockets); !os.IsNotExist(err) {
		t.Errorf("%s is left: %v", sockets, err)
	}
}
