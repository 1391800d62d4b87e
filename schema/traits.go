package schema

import (
	"reflect"
	"strings"
)

// Trait is something that is true of a method. Code that treats some methods apart asks
// [Method.Is], and keeps no list of its own.
type Trait uint

const (
	// ReadOnly methods change neither a page nor what is stored.
	ReadOnly Trait = 1 << iota
	// Acts marks the methods that send a page input, or load one.
	Acts
	// TypesText marks those whose parameter "text" goes into a field, and may be a secret.
	TypesText
	// Journaled methods are recorded when they succeed, and become steps of a script.
	Journaled
	// Incidental methods look around or tidy up, so a script's closing checkpoint is not about them.
	Incidental
	// LocalOnly methods open a port or a window on the server. A network client may not call them.
	LocalOnly
	// Verbatim results are what the caller's own script computed. Only declared secrets are hidden in
	// them, and not every password that a page has seen.
	Verbatim
	// Rare methods are tools of MCP only when all are asked for, as each tool costs a model tokens in every turn.
	Rare
	// Disturbs marks the methods that send no input, and yet change the page under a person who has taken over.
	Disturbs

	// action is what most of the methods that return an [Outcome] are.
	action = Acts | Journaled
)

// Is reports whether the method has a trait, or any one of several.
func (m *Method) Is(trait Trait) bool { return m.traits&trait != 0 }

// Positional lists the parameters that the SDK takes by position, in order.
func (m *Method) Positional() []string { return strings.Fields(m.positional) }

// Tool is a method as a model is offered it.
type Tool struct {
	Name string
	// Doc replaces the method's own description, unless it is empty.
	Doc string
	// Params are the parameters that the model may give.
	Params []string
}

// fact is a part of a method's declaration.
type fact interface{ addTo(*Method) }

func (t Trait) addTo(method *Method) { method.traits |= t }

// positional names parameters, with spaces between.
type positional string

func (p positional) addTo(method *Method) { method.positional = string(p) }

// offer makes a method a tool of MCP or of the built-in agent. Its params are names, with spaces between.
// The tool is named after the method unless name is set: page.click is click.
type offer struct{ name, params, doc string }

func (o offer) tool(method *Method) *Tool {
	if o.name == "" {
		o.name = strings.ReplaceAll(strings.TrimPrefix(method.Name, "page."), ".", "_")
	}
	return &Tool{Name: o.name, Doc: o.doc, Params: strings.Fields(o.params)}
}

type (
	mcpTool   offer
	agentTool offer
)

// addTo also offers a browser that the method requires, as an MCP client may have several.
func (o mcpTool) addTo(method *Method) {
	// Every command runs this as it starts, and listing all the fields would take a twentieth of a call.
	first := method.Params.Field(0)
	for first.Anonymous {
		first = first.Type.Field(0)
	}
	if first.Tag.Get("json") == "browser" {
		o.params = "browser " + o.params
	}
	method.MCP = offer(o).tool(method)
}

func (o agentTool) addTo(method *Method) { method.Agent = offer(o).tool(method) }

// What is true of a field stands in its tag "webskiff".
const (
	// localTag is on a parameter that names a file, a program or a port of the server's. After "=", it may
	// say what a network client can do instead.
	localTag = "local"
	// addressTag is on a parameter that is loaded, and so may name a local file.
	addressTag = "address"
	// verbatimTag is on a part of a result that is not page text, or that the caller asked for as it is.
	verbatimTag = "verbatim"
)

// IsVerbatim reports whether a result's field is passed on without hiding passwords in it.
func IsVerbatim(field reflect.StructField) bool { return field.Tag.Get("webskiff") == verbatimTag }

// CheckNetworkCall refuses decoded parameters that would let a client on the network reach the
// server's own machine.
func (m *Method) CheckNetworkCall(params any, isWebAddress func(string) bool) error {
	if m.Is(LocalOnly) {
		return Errorf(InvalidParams, "a network client may not call %s, which opens a port or a window on the server", m.Name)
	}
	for _, field := range Fields(m.Params) {
		value := reflect.ValueOf(params).FieldByIndex(field.Index)
		switch tag, remedy, _ := strings.Cut(field.Tag.Get("webskiff"), "="); {
		case value.IsZero():
		case tag == localTag:
			return Errorf(InvalidParams, "%s", strings.TrimSuffix("a network client may not give "+field.Key+", which reaches the server's own machine; "+remedy, "; "))
		case tag == addressTag && !isWebAddress(value.String()):
			return Errorf(InvalidParams, "a network client may open only http, https and data addresses, and about:blank, and %s is none of them", field.Key)
		}
	}
	return nil
}
