// Command generate writes the viewer's types from those of package live. `go generate` runs it in that
// package's folder.
package main

import (
	"log"
	"os"
	"reflect"

	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/internal/typegen"
)

func main() {
	roots := []reflect.Type{reflect.TypeFor[live.News](), reflect.TypeFor[live.Input]()}
	definitions, err := typegen.Reflect(roots[0].PkgPath(), nil, roots)
	if err == nil {
		source := "// Generated from browser/internal/live by `make generate`. Do not edit.\n" + typegen.Interfaces(definitions)
		err = os.WriteFile("../../script/src/viewer/wire.gen.ts", []byte(source), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
