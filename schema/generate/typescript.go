package main

import (
	"fmt"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/webskiff/webskiff/internal/typegen"
	"github.com/webskiff/webskiff/schema"
)

func typeScript(definitions jsonschema.Definitions) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n\n/** The version of the wire. */\nexport const PROTOCOL = %d;\n", notice, schema.Protocol)
	out.WriteString(typegen.Interfaces(definitions))
	out.WriteString("\n/** Every method, with its parameters and result. */\nexport interface Methods {\n")
	for _, method := range schema.Methods() {
		fmt.Fprintf(&out, "%s  '%s': { params: %s; result: %s };\n", typegen.DocComment("  ", method.Doc), method.Name, method.Params.Name(), method.Result.Name())
	}
	out.WriteString("}\n")
	return out.String()
}
