package agent

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/tool"
	"github.com/webskiff/webskiff/schema"
)

//go:embed prompt.md
var systemPrompt string

const doneTool = "done"

type object = map[string]any

// pageTools are all that the model can do to a page. None runs a script or names a file.
var pageTools = append(tool.Declared(func(method *schema.Method) *schema.Tool { return method.Agent }),
	tool.Tool{Method: schema.PageType.Method, Tool: schema.Tool{Name: "type_secret", Params: []string{"target", "secret"}, Doc: "Types a secret, by its name, into a field."}})

func isReserved(name string) bool {
	return slices.ContainsFunc(pageTools, func(each tool.Tool) bool { return each.Name == name })
}

func spec(name, description string, parameters object) schema.ToolSpec {
	return schema.ToolSpec{Name: name, Description: description, Parameters: json.RawMessage(plain.JSON(parameters))}
}

func namesOf[T any](items []T, name func(T) string) object {
	var names []string
	for _, each := range items {
		names = append(names, name(each))
	}
	return object{"type": "string", "enum": names}
}

func (r *run) builtInTools() (specs []schema.ToolSpec) {
	p := r.params
	isOffered := map[string]bool{"screenshot": p.Vision, "upload": len(p.Attachments) > 0, "type_secret": len(p.Secrets) > 0}
	for _, each := range pageTools {
		if offered, isOptional := isOffered[each.Name]; isOptional && !offered {
			continue
		}
		parameters := each.Schema()
		switch properties := parameters["properties"].(object); each.Name {
		case "open":
			properties["url"], parameters["required"] = object{"type": "string"}, each.Params
		case "upload":
			properties["files"] = object{"type": "array", "items": namesOf(p.Attachments, func(file schema.Attachment) string { return file.Name })}
		case "type_secret":
			properties["secret"], parameters["required"] = namesOf(p.Secrets, func(ref schema.SecretRef) string { return ref.Name }), each.Params
		}
		specs = append(specs, spec(each.Name, each.Description(), parameters))
	}
	text := object{"type": "string"}
	properties := object{
		"status":   object{"type": "string", "enum": claimable},
		"answer":   object{"type": "string", "description": "The answer, what was done, or what is needed."},
		"evidence": object{"type": "array", "items": object{"type": "object", "properties": object{"quote": text, "url": text}, "required": []string{"quote", "url"}}},
	}
	if r.output != nil {
		properties["data"] = r.output.embedded
	}
	return append(specs, spec(doneTool, "Ends the task. With the status complete, give evidence, and data if it is listed.", object{"type": "object", "properties": properties, "required": []string{"status", "answer"}}))
}

// briefing is the caller's own message, and so the only one that carries orders.
func briefing(p schema.RunParams) string {
	text := "Task: " + p.Task
	if len(p.Inputs) > 0 {
		text += "\n\nValues to use: " + plain.JSON(p.Inputs)
	}
	if len(p.Secrets) > 0 {
		text += "\n\nSecrets, which you can type but not see: " + plain.JSON(p.Secrets)
	}
	for _, each := range p.Attachments {
		text += fmt.Sprintf("\nA file to upload: %q", each.Name)
	}
	return text
}
