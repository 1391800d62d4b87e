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

const (
	doneTool = "done"
	noteTool = "note"
)

type object = map[string]any

var aString = object{"type": "string"}

// pageTools are all that the model can do to a page. None runs a script or names a file.
var pageTools = append(tool.Declared(func(method *schema.Method) *schema.Tool { return method.Agent }),
	tool.Tool{Method: schema.PageType.Method, Tool: schema.Tool{Name: "type_secret", Params: []string{"target", "secret"}, Doc: "Types a secret, by its name."}})

// replaceable are the built-in tools that give way to a caller's tool of the same name, which callers had first.
var replaceable = []string{noteTool, "fill_form", "extract"}

func pageTool(name string) (tool.Tool, bool) {
	at := slices.IndexFunc(pageTools, func(each tool.Tool) bool { return each.Name == name })
	if at < 0 {
		return tool.Tool{}, false
	}
	return pageTools[at], true
}

func isBuiltIn(name string) bool {
	_, isPageTool := pageTool(name)
	return isPageTool || name == doneTool || name == noteTool
}

func hasTool(specs []schema.ToolSpec, name string) bool {
	return slices.ContainsFunc(specs, func(each schema.ToolSpec) bool { return each.Name == name })
}

func spec(name, description string, parameters object) schema.ToolSpec {
	return schema.ToolSpec{Name: name, Description: description, Parameters: json.RawMessage(plain.JSON(parameters))}
}

func objectOf(properties object, required ...string) object {
	if required == nil {
		return object{"type": "object", "properties": properties}
	}
	return object{"type": "object", "properties": properties, "required": required}
}

func listOf(items object) object { return object{"type": "array", "items": items} }

func namesOf[T any](items []T, name func(T) string) object {
	var names []string
	for _, each := range items {
		names = append(names, name(each))
	}
	return object{"type": "string", "enum": names}
}

// builtInTools are sent with every turn, so they are as short as can be, and the same for every task.
func (r *run) builtInTools() (specs []schema.ToolSpec) {
	p := r.params
	isOffered := map[string]bool{"screenshot": p.Vision, "upload": len(p.Attachments) > 0, "type_secret": len(p.Secrets) > 0}
	for _, each := range pageTools {
		if offered, isOptional := isOffered[each.Name]; isOptional && !offered {
			continue
		}
		// Only a model that sees the page has a use for points.
		parameters := each.TerseSchema(p.Vision)
		switch properties := parameters["properties"].(object); each.Name {
		case "open":
			parameters["required"] = each.Params
		case "upload":
			properties["files"] = listOf(namesOf(p.Attachments, func(file schema.Attachment) string { return file.Name }))
		case "type_secret":
			properties["secret"], parameters["required"] = namesOf(p.Secrets, func(ref schema.SecretRef) string { return ref.Name }), each.Params
		}
		specs = append(specs, spec(each.Name, each.Description(), parameters))
	}
	specs = append(specs, spec(noteTool, "Keeps a note.", objectOf(object{"text": aString}, "text")), r.doneSpec())
	return slices.DeleteFunc(specs, func(each schema.ToolSpec) bool {
		return slices.Contains(replaceable, each.Name) && hasTool(p.Tools, each.Name)
	})
}

func (r *run) doneSpec() schema.ToolSpec {
	description := "Ends the task."
	properties := object{
		"status": object{"type": "string", "enum": claimable}, "answer": aString, "shows": aString, "gone": aString,
		"evidence": listOf(aString),
	}
	if r.output != nil {
		description += " Copy the values of data as the page has them. List under derived any that you worked out or reworded, or that is empty, " +
			"with its path (/total, /items/*/date) and the quotes that it rests on: one for each thing summed or counted."
		properties["data"] = r.output.embedded
		properties["derived"] = listOf(objectOf(object{"path": aString, "by": object{"type": "string", "enum": []string{bySum, byCount, byReading}}, "from": listOf(aString)}, "path", "by", "from"))
	}
	return spec(doneTool, description, objectOf(properties, "answer"))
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
