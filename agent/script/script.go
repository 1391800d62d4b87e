// Package script writes a browser's journal as a short program on the SDK.
package script

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

var flagName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_-]*$`)

type writer struct {
	flags    *flags
	lines    []string
	warnings []string
	// pages holds each browser's variable.
	pages map[string]string
	// needed holds the browsers that a step acts on, and files the variables of the downloads.
	needed map[string]bool
	files  []any
	// variables are the environment's, and sites says where each one is typed.
	variables []any
	sites     map[string]string
}

// Write returns an ES module that repeats the journal. Each of params is a recorded value that becomes
// a flag of that name.
func Write(journal schema.Journal, params map[string]string) (schema.Program, error) {
	if len(journal.Entries) == 0 {
		return schema.Program{}, schema.Errorf(schema.InvalidParams, "the journal is empty: this browser has done nothing yet")
	}
	w := &writer{flags: &flags{values: params, used: map[string]bool{}}, pages: map[string]string{}, needed: map[string]bool{}, sites: map[string]string{}}
	if journal.Dropped > 0 {
		w.warnings = append(w.warnings, fmt.Sprintf("the %d oldest actions are no longer in the journal, so the script starts after them", journal.Dropped))
	}
	entries := withoutBlankStart(journal.Entries)
	for _, entry := range entries {
		w.needed[entry.Browser] = true
	}
	last := lastAction(entries)
	if last < 0 {
		w.warnings = append(w.warnings, unchecked)
	}
	for i, entry := range entries {
		if w.write(entry); i == last {
			w.checkEnd(entries, last)
		}
	}
	if w.files != nil {
		w.add("return %s;", w.flags.value(map[string]any{"files": w.files}, ""))
	}
	defaults := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if defaults[name] = params[name]; !flagName().MatchString(name) || name == "help" {
			return schema.Program{}, schema.Errorf(schema.InvalidParams, "%.60q cannot be a flag: use letters, digits, - and _", name)
		} else if !w.flags.used[name] {
			return schema.Program{}, schema.Errorf(schema.InvalidParams, "no recorded step has the value of the parameter %s", name)
		}
	}
	imports, signature, merge := "Webskiff", "", ""
	if len(w.variables) > 0 {
		imports = "fromEnv, " + imports
	}
	if len(params) > 0 {
		signature, merge = "given = {}", "  const flags = { ...defaults, ...given };\n"
	}
	var help []string
	if imports += ` } from "webskiff";`; len(params) > 0 {
		help = append(help, "defaults")
		imports += "\n\nconst defaults = " + new(flags).value(defaults, "") + ";"
	}
	if len(w.variables) > 0 {
		help = append(help, "env: "+w.flags.value(w.variables, ""))
	}
	var options string
	if help != nil {
		options = ", { " + strings.Join(help, ", ") + " }"
	}
	text := fmt.Sprintf(frame, imports, signature, merge, strings.Join(w.lines, "\n    "), options)
	return schema.Program{Script: text, Warnings: w.warnings}, nil
}

//go:embed frame.txt
var frame string

// withoutBlankStart drops the blank page of a browser that was made first and sent somewhere afterwards.
func withoutBlankStart(entries []schema.JournalEntry) []schema.JournalEntry {
	isOpen := func(entry schema.JournalEntry) bool { return entry.Method == schema.BrowserOpen.Name }
	if len(entries) < 2 || !isOpen(entries[0]) || !isOpen(entries[1]) || entries[0].To != "about:blank" {
		return entries
	}
	var merged map[string]json.RawMessage
	_, _ = json.Unmarshal(entries[0].Params, &merged), json.Unmarshal(entries[1].Params, &merged)
	entries = slices.Clone(entries[1:])
	entries[0].Params, _ = json.Marshal(merged)
	return entries
}

func (w *writer) add(format string, args ...any) {
	w.lines = append(w.lines, fmt.Sprintf(format, args...))
}

func (w *writer) declare(browser string) string {
	if w.pages[browser] = "page"; len(w.pages) > 1 {
		w.pages[browser] = fmt.Sprint("tab", len(w.pages))
	}
	return "const " + w.pages[browser] + " = "
}

var notInName = lazy.Regexp(`[^A-Z0-9]+`)

// variableFor names the variable for a password field. A page chooses its field's name, and must not
// choose a variable that is set for something else, such as DB_PASSWORD.
func variableFor(field string) string {
	name := cmp.Or(strings.Trim(notInName().ReplaceAllString(strings.ToUpper(field), "_"), "_"), "PASSWORD")
	if name != "PASSWORD" {
		return "FIELD_" + name
	}
	return name
}

// fromEnv numbers a name that another site has taken, so that no site is sent another's password.
func (w *writer) fromEnv(wanted, address string) code {
	name, site := wanted, parse(address).Host
	for number := 2; cmp.Or(w.sites[name], site) != site; number++ {
		name = fmt.Sprint(wanted, "_", number)
	}
	if w.sites[name] = site; !slices.Contains(w.variables, any(name)) {
		w.variables = append(w.variables, name)
	}
	return code("fromEnv(" + quote(name) + ")")
}

func (w *writer) write(entry schema.JournalEntry) {
	_, method, _ := strings.Cut(entry.Method, ".")
	declared := schema.Lookup(entry.Method)
	if declared == nil {
		entry.Unrepeatable, method = "this release does not know its method", "step"
	}
	var params map[string]any
	_ = json.Unmarshal(entry.Params, &params)
	if login, ok := params["credentials"].(map[string]any); ok {
		login["password"] = w.fromEnv("HTTP_PASSWORD", entry.To)
	} else if params["secret"] != nil {
		params["text"] = w.fromEnv(entry.Secret, "")
	} else if entry.Secret != "" && params != nil {
		params["text"] = w.fromEnv(variableFor(entry.Secret), entry.From)
	}
	receiver, isKnown := w.pages[entry.Browser]
	prefix := ""
	switch {
	case method == "remove":
		if isKnown {
			w.add("await %s.close();", receiver)
		}
		return
	case isKnown:
	case len(w.pages) > 0:
		w.warnings = append(w.warnings, "no recorded step opened the tab at "+entry.From+", so the script opens that address itself")
		w.add("%sawait skiff.open(%s, { shareWith: page.id });", w.declare(entry.Browser), w.flags.value(entry.From, "url"))
		receiver = w.pages[entry.Browser]
	case method == "open":
		prefix, receiver = w.declare(entry.Browser), "skiff"
	default:
		w.add("%sawait skiff.open(%s);", w.declare(entry.Browser), w.flags.value(entry.From, "url"))
		receiver = w.pages[entry.Browser]
	}
	w.flags.isPattern = method == "wait" || method == "checkpoint"
	defer func() { w.flags.isPattern = false }()
	if entry.Unrepeatable != "" {
		warning := fmt.Sprintf("a %s at %s cannot be repeated: %s", method, entry.From, entry.Unrepeatable)
		w.warnings = append(w.warnings, warning)
		w.add("throw new Error(%s);", quote("Write this step by hand: "+warning))
		return
	}
	if target, _ := params["target"].(map[string]any); method == "mouse" || target["x"] != nil {
		w.warnOnce("a step at " + entry.From + " aims at a point, which hits something else if the layout changes")
	}
	var arguments []string
	for _, key := range declared.Positional() {
		arguments = append(arguments, w.flags.value(params[key], key))
		delete(params, key)
	}
	if len(params) > 0 || method == "resize" {
		arguments = append(arguments, w.flags.value(params, ""))
	}
	call := fmt.Sprintf("await %s.%s(%s)", receiver, method, strings.Join(arguments, ", "))
	if w.needed[entry.Opened] {
		prefix, call = w.declare(entry.Opened), "skiff.opened("+call+")"
	}
	if w.add("%s%s;", prefix, call); entry.Download != "" && !entry.Closed {
		file := fmt.Sprint("file", len(w.files)+1)
		w.files = append(w.files, code(file+".download.path"))
		w.add("const %s = %s", file, w.checkpoint(entry.Browser, "file saved", "download", "*"+path.Ext(entry.Download)))
	}
}

func (w *writer) warnOnce(warning string) {
	if !slices.Contains(w.warnings, warning) {
		w.warnings = append(w.warnings, warning)
	}
}
