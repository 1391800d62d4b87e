// Command generate writes what derives from the declarations in package schema: the JSON Schema,
// the SDK's types and the protocol reference. `go generate` runs it in that package's folder.
package main

import (
	"encoding/json"
	"log"
	"os"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/webskiff/webskiff/internal/typegen"
	"github.com/webskiff/webskiff/schema"
)

func main() {
	definitions, err := reflectTypes()
	if err != nil {
		log.Fatal(err)
	}
	document, err := jsonSchema(definitions)
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range map[string]string{
		"schema.gen.json":               document,
		"../sdk-ts/src/protocol.gen.ts": typeScript(definitions),
		"../docs/protocol.md":           reference(definitions),
	} {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func reflectTypes() (jsonschema.Definitions, error) {
	var roots []reflect.Type
	for _, method := range append(schema.Methods(), schema.Callbacks()...) {
		roots = append(roots, method.Params, method.Result)
	}
	return typegen.Reflect(reflect.TypeFor[schema.Call]().PkgPath(), nil, roots)
}

func jsonSchema(definitions jsonschema.Definitions) (string, error) {
	methods := map[string]any{}
	for _, method := range schema.Methods() {
		methods[method.Name] = map[string]any{
			"description": method.Doc,
			"params":      map[string]string{"$ref": "#/$defs/" + method.Params.Name()},
			"result":      map[string]string{"$ref": "#/$defs/" + method.Result.Name()},
		}
	}
	encoded, err := json.MarshalIndent(map[string]any{
		"$schema": jsonschema.Version, "$comment": notice, "methods": methods, "$defs": definitions,
	}, "", "  ")
	return string(encoded) + "\n", err
}

const notice = "Generated from schema/ by `make generate`. Do not edit."
