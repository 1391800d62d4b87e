// Command standin runs the engine's native layer on Linux, against a C stand-in for libobjc and the
// frameworks that it builds from Apple's signatures. Run it from the repository's root, as `make native` does.
//
// The code under test is internal/objc/system_darwin.go and purego's objc package, both unchanged.
// They are built for Linux through an overlay and a copy of purego.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	home   = "browser/wkwebview"
	purego = "github.com/ebitengine/purego"
)

type target struct {
	name, arch, machine string
	// isApple has purego and the stand-in follow Apple's arm64 calling convention.
	isApple bool
}

var targets = []target{
	{"amd64", "amd64", "x86_64", false},
	{"arm64", "arm64", "aarch64", false},
	{"arm64, with Apple's calling convention", "arm64", "aarch64", true},
}

func main() {
	work := must(os.MkdirTemp("", "standin-"))
	defer func() {
		_ = os.RemoveAll(work)
		if failure := recover(); failure != nil {
			fmt.Fprintln(os.Stderr, failure)
			os.Exit(1)
		}
	}()
	for _, each := range targets {
		fmt.Println("#", each.name)
		each.test(must(os.MkdirTemp(work, "")))
	}
}

func (t target) test(work string) {
	library, methods := filepath.Join(work, "standin.so"), filepath.Join(work, "methods.c")
	write(methods, generate(home+"/testdata", t.isApple))
	source := home + "/internal/standin/c"
	run(exec.Command(t.machine+"-linux-gnu-gcc", "-std=gnu2x", "-shared", "-fPIC", "-Wall", "-Werror", "-I", source, "-o", library, methods, source+"/runtime.c"))

	overlay, modfile, fork := filepath.Join(work, "overlay.json"), filepath.Join(work, "go.mod"), filepath.Join(work, "purego")
	write(overlay, string(must(json.Marshal(map[string]any{"Replace": map[string]string{home + "/internal/objc/system_other.go": home + "/internal/objc/system_darwin.go"}}))))
	t.copyPurego(fork)
	write(modfile, read("go.mod")+"\nreplace "+purego+" => "+fork+"\n")
	write(filepath.Join(work, "go.sum"), read("go.sum"))

	launcher := "env LD_PRELOAD=" + library
	if t.arch != runtime.GOARCH {
		launcher = fmt.Sprintf("qemu-%s -L /usr/%[1]s-linux-gnu -E LD_PRELOAD=%s", t.machine, library)
	}
	test := exec.Command("go", "test", "-trimpath", "-vet=off", "-tags=standin", "-modfile", modfile, "-overlay", overlay, "-exec", launcher, "-count=1", "-timeout=3m", "-v", "-run=^TestNative", "./"+home)
	test.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+t.arch)
	run(test)
}

func (t target) copyPurego(to string) {
	var module struct{ Dir string }
	check(json.Unmarshal(must(exec.Command("go", "mod", "download", "-json", purego).Output()), &module))
	check(os.CopyFS(to, os.DirFS(module.Dir)))
	for _, file := range must(filepath.Glob(to + "/objc/*_darwin.go")) {
		check(os.Rename(file, strings.TrimSuffix(file, "_darwin.go")+".go"))
	}
	// A purego that spells this otherwise keeps Linux's convention, and the test of key events fails.
	if t.isApple {
		write(to+"/func.go", strings.Replace(read(to+"/func.go"), "const isDarwin = ", "const isDarwin = true || ", 1))
	}
}

func run(command *exec.Cmd) {
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		check(fmt.Errorf("%s: %w", command.Args[0], err))
	}
}

func read(path string) string    { return string(must(os.ReadFile(path))) }
func write(path, content string) { check(os.WriteFile(path, []byte(content), 0o600)) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
