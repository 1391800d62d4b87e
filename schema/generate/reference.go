package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/webskiff/webskiff/internal/typegen"
	"github.com/webskiff/webskiff/schema"
)

//go:embed rules.md
var rules string

const callbacksIntro = `
## Callbacks

During agent.run the server sends these requests to its client. Their parameters also hold "request",
the id of that call. An error in reply ends the run with the status error.

| Method | Parameters | Result | |
|---|---|---|---|
`

func link(name string) string { return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name)) }

func reference(definitions jsonschema.Definitions) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- %s -->\n\n%s\n## Methods\n\n| Method | Parameters | Result | |\n|---|---|---|---|\n", notice, rules)
	for _, method := range schema.Methods() {
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", method.Name, link(method.Params.Name()), link(method.Result.Name()), method.Doc)
	}
	out.WriteString(callbacksIntro)
	for _, method := range schema.Callbacks() {
		result := map[string]string{"RawMessage": "any JSON", "Value": "any JSON", "string": "a string"}[method.Result.Name()]
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", method.Name, link(method.Params.Name()), cmp.Or(result, link(method.Result.Name())), method.Doc)
	}
	out.WriteString("\n## Types\n\nA name that ends in `?` may be left out.\n")
	cell := strings.NewReplacer("|", `\|`, "*", `\*`)
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", name, definitions[name].Description)
		for i, each := range typegen.Members(definitions[name]) {
			if i == 0 {
				out.WriteString("\n| Name | Type | |\n|---|---|---|\n")
			}
			kind := "`" + cell.Replace(each.Kind) + "`"
			if item, isList := strings.CutSuffix(each.Kind, "[]"); definitions[item] != nil {
				kind = map[bool]string{true: "list of "}[isList] + link(item)
			}
			fmt.Fprintf(&out, "| `%s%s` | %s | %s |\n", each.Name, map[bool]string{false: "?"}[each.Required], kind, cell.Replace(each.Doc))
		}
	}
	return out.String()
}
