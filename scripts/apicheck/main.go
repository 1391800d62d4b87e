// Command apicheck holds a module's exported Go names against those of its last release, with apidiff.
//
//	apicheck [-write] MODULE_DIR FILE
//
// FILE keeps the release's API as Go declarations, so the check needs no git history.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/exp/apidiff"
)

func main() {
	log.SetFlags(0)
	writes := flag.Bool("write", false, "record the module's API in the file")
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: apicheck [-write] MODULE_DIR FILE")
	}
	if err := run(flag.Arg(0), flag.Arg(1), *writes); err != nil {
		log.Fatal(err)
	}
}

func run(dir, file string, writes bool) error {
	current, others, err := load(dir)
	if err != nil {
		return err
	}
	if writes {
		return os.WriteFile(file, []byte(declarations(current)), 0o644)
	}
	released, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	broken, err := breaks(string(released), current, others)
	if len(broken) > 0 {
		return fmt.Errorf("these changes break programs that were written against the release:\n%s", strings.Join(broken, "\n"))
	}
	return err
}

// load returns the packages that outsiders can import, as Linux sees them, and what imports any other.
func load(dir string) (*apidiff.Module, types.Importer, error) {
	command := exec.Command("go", "list", "-export", "-deps", "-json=ImportPath,Name,Export,DepOnly,Module", "./...")
	command.Dir, command.Stderr, command.Env = dir, os.Stderr, append(os.Environ(), "GOOS=linux", "CGO_ENABLED=0")
	listing, err := command.Output()
	if err != nil {
		return nil, nil, err
	}
	exports, module := map[string]string{}, &apidiff.Module{}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath, Name, Export string
			DepOnly                  bool
			Module                   struct{ Path string }
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, nil, err
		}
		if exports[listed.ImportPath] = listed.Export; listed.DepOnly || listed.Export == "" || listed.Name == "main" || isInternal(listed.ImportPath) {
			continue
		}
		imported, err := compiled.Import(listed.ImportPath)
		if err != nil {
			return nil, nil, err
		}
		module.Path, module.Packages = listed.Module.Path, append(module.Packages, imported)
	}
	return module, compiled, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// release imports the packages of a recorded API.
type release struct {
	sources map[string]string
	checked map[string]*types.Package
	others  types.Importer
}

func (r release) Import(path string) (*types.Package, error) {
	source, isRecorded := r.sources[path]
	if !isRecorded {
		return r.others.Import(path)
	}
	if r.checked[path] != nil {
		return r.checked[path], nil
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, 0)
	if err == nil {
		r.checked[path], err = (&types.Config{Importer: r, IgnoreFuncBodies: true}).Check(path, files, []*ast.File{file}, nil)
	}
	return r.checked[path], err
}

// breaks lists the incompatible changes since an API that [declarations] recorded.
func breaks(recorded string, current *apidiff.Module, others types.Importer) (broken []string, err error) {
	old := release{map[string]string{}, map[string]*types.Package{}, others}
	var public []string
	for _, section := range strings.Split(recorded, sectionMark)[1:] {
		path, source, _ := strings.Cut(section, "\n")
		if old.sources[path] = source; !isInternal(path) {
			public = append(public, path)
		}
	}
	if public == nil {
		return nil, errors.New("the recorded API has no packages")
	}
	released := &apidiff.Module{Path: current.Path}
	for _, path := range public {
		imported, err := old.Import(path)
		if err != nil {
			return nil, err
		}
		released.Packages = append(released.Packages, imported)
	}
	for _, change := range apidiff.ModuleChanges(released, current).Changes {
		if !change.Compatible {
			broken = append(broken, change.Message)
		}
	}
	return broken, nil
}
