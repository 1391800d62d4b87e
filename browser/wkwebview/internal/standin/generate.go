package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// signature is written in the words of Apple's table.
type signature struct {
	returns string
	args    []string
}

func parse(returns, args string) signature {
	return signature{returns, strings.FieldsFunc(args, func(r rune) bool { return r == ',' })}
}

// blockOf reads block(returns;arg;…).
func blockOf(kind string) (signature, bool) {
	inner, isBlock := strings.CutPrefix(kind, "block(")
	parts := strings.Split(strings.TrimSuffix(inner, ")"), ";")
	return signature{parts[0], parts[1:]}, isBlock
}

func cType(kind string) string {
	name, _, _ := strings.Cut(kind, "(")
	return name
}

// encoding is the Objective-C type encoding, with hidden after the result. As purego has it, a block
// is "@" and a BOOL is "B". A type that no callback takes is left out, which fails the comparison.
func (s signature) encoding(hidden string) string {
	letters := map[string]string{"void": "v", "id": "@", "block": "@", "SEL": ":", "bool": "B", "i64": "q", "u64": "Q"}
	encoded := letters[s.returns] + hidden
	for _, kind := range s.args {
		encoded += letters[cType(kind)]
	}
	return encoded
}

// generator writes C functions with Apple's prototypes, so that the C compiler decides where each
// value travels. Each function notes what it is given, and makes up what it gives.
type generator struct {
	text strings.Builder
	// packsStack asks for Apple's arm64 convention, where small arguments share a stack slot.
	packsStack bool
	count      int
}

func (g *generator) newName() string {
	g.count++
	return fmt.Sprint("generated", g.count)
}

func noting(kind, name string) string {
	switch kind {
	case "cstr":
		return fmt.Sprintf("note_text(%s);", name)
	case "out32":
		return fmt.Sprintf("give(%s, 4);", name)
	}
	return fmt.Sprintf("note(&%s, sizeof %[1]s);", name)
}

func giving(kind, name string) string {
	call := map[string]string{"cstr": "give_text(&%s);", "bool": "give_bool(&%s);"}[kind]
	if call == "" {
		call = "give(&%s, sizeof %[1]s);"
	}
	return kind + " " + name + "; " + fmt.Sprintf(call, name)
}

// callee writes a function whose first parameters are hidden, and whose body starts with prologue.
func (g *generator) callee(name string, hidden []string, prologue string, s signature) {
	const integerRegisters = 8
	parameters, body, integers, packed := slices.Clone(hidden), prologue, len(hidden), ""
	for i, kind := range s.args {
		arg := fmt.Sprint("a", i)
		isInteger := kind[0] != 'f' && !strings.HasPrefix(kind, "CG")
		if isInteger {
			integers++
		}
		if g.packsStack && isInteger && integers > integerRegisters {
			packed, arg = packed+cType(kind)+" "+arg+"; ", "stack."+arg
		} else {
			parameters = append(parameters, cType(kind)+" "+arg)
		}
		if inner, isBlock := blockOf(kind); isBlock {
			body += fmt.Sprintf("keep(%s, %q, %s);", arg, inner.encoding("@"), g.caller("block self", "self->invoke", "", []string{"block"}, []string{"self"}, inner))
		} else {
			body += noting(kind, arg)
		}
	}
	// Linux lays a small struct on the stack just as Apple lays its members there.
	if packed != "" {
		fmt.Fprintf(&g.text, "struct %s { %s}; _Static_assert(sizeof(struct %[1]s) <= 16);\n", name, packed)
		parameters = append(parameters, "struct "+name+" stack")
	}
	if s.returns != "void" {
		body += giving(s.returns, "result") + "return result;"
	}
	fmt.Fprintf(&g.text, "%s %s(%s) { %s }\n", s.returns, name, strings.Join(parameters, ", "), body)
}

// caller writes a function that calls target with made-up arguments, and returns its name.
func (g *generator) caller(parameter, target, body string, types, args []string, s signature) string {
	var epilogue string
	for i, kind := range s.args {
		arg := fmt.Sprint("a", i)
		if inner, isBlock := blockOf(kind); isBlock {
			invoke := g.newName()
			g.callee(invoke, []string{"block self"}, "if (self->invoke != "+invoke+") __builtin_trap();", inner)
			body += fmt.Sprintf("struct block %s = on_stack(%s);", arg, invoke)
			arg = "&" + arg
			epilogue += "spoil(" + arg + ");"
		} else {
			body += giving(kind, arg)
		}
		types, args = append(types, cType(kind)), append(args, arg)
	}
	call := fmt.Sprintf("((%s (*)(%s))%s)(%s);", s.returns, strings.Join(types, ", "), target, strings.Join(args, ", "))
	if s.returns != "void" {
		call = s.returns + " result = " + call + noting(s.returns, "result")
	}
	name := g.newName()
	fmt.Fprintf(&g.text, "void %s(%s) { %s %s %s }\n", name, parameter, body, call, epilogue)
	return name
}

func readTable(path string) (rows [][]string) {
	for _, line := range strings.Split(strings.TrimRight(string(must(os.ReadFile(path))), "\n"), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

// generate returns the C source for the tables in a folder.
func generate(tables string, packsStack bool) string {
	g := &generator{packsStack: packsStack}
	g.text.WriteString("#include \"standin.h\"\n")
	for _, row := range readTable(filepath.Join(tables, "apple-functions.tsv")) {
		g.callee(row[0], nil, "", parse(row[1], row[2]))
	}
	classes := map[string]bool{"__NSMallocBlock__": true}
	methods := map[string]signature{"runPosted:": parse("void", "id"), "menuOpened:": parse("void", "id")}
	for _, row := range readTable(filepath.Join(tables, "apple-api.tsv")) {
		owner, selector, declared := row[1], row[5], parse(row[6], row[7])
		if earlier, ok := methods[selector]; ok && fmt.Sprint(earlier) != fmt.Sprint(declared) {
			check(fmt.Errorf("%s has two signatures, and the stand-in sends by selector alone", selector))
		}
		classes[owner], methods[selector] = true, declared
	}
	var table string
	for _, selector := range slices.Sorted(maps.Keys(methods)) {
		declared, imp := methods[selector], g.newName()
		g.callee(imp, []string{"id self", "SEL command"}, "note_text(command->name);"+noting("id", "self"), declared)
		tell := g.caller("SEL command", "command->added", giving("id", "self"), []string{"id", "SEL"}, []string{"self", "command"}, declared)
		table += fmt.Sprintf("{%q, %s, %q, %s},\n", selector, imp, declared.encoding("@:"), tell)
	}
	fmt.Fprintf(&g.text, "struct selector selectors[] = {\n%s{0}};\n", table)
	// The rest of the array is for the classes that get defined.
	fmt.Fprintf(&g.text, "cstr classes[%d] = {\"%s\"};\n", len(classes)+32, strings.Join(slices.Sorted(maps.Keys(classes)), `", "`))
	return g.text.String()
}
