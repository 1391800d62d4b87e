package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// sectionMark comes before each package's path.
const sectionMark = "\n//// "

// recorder writes exported objects as Go source, with the unexported and internal types that they mention.
type recorder struct {
	module string
	// written holds each package's declarations by name, and imports its import lines.
	written, imports map[*types.Package]map[string]string
}

// declarations returns a module's API as one Go file after another, with empty function bodies.
func declarations(module *apidiff.Module) string {
	r := recorder{module.Path, map[*types.Package]map[string]string{}, map[*types.Package]map[string]string{}}
	for _, each := range module.Packages {
		for _, name := range each.Scope().Names() {
			if object := each.Scope().Lookup(name); object.Exported() {
				r.record(object)
			}
		}
	}
	text := "// The exported Go API of the last release. `make record-release` writes it.\n"
	for _, each := range slices.SortedFunc(maps.Keys(r.written), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) }) {
		text += fmt.Sprintf("%s%s\npackage %s\n", sectionMark, each.Path(), each.Name())
		for _, lines := range []map[string]string{r.imports[each], r.written[each]} {
			for _, name := range slices.Sorted(maps.Keys(lines)) {
				text += lines[name] + "\n"
			}
		}
	}
	return text
}

// qualified matches a name in a type that was written with [recorder.spell]'s placeholders for packages.
var qualified = regexp.MustCompile(`<([^<>\s]+)>\.(\w+)`)

// spell writes a type as it stands in a package, and records what of the module it mentions.
func (r recorder) spell(kind types.Type, in *types.Package) string {
	packages := map[string]*types.Package{}
	text := types.TypeString(kind, func(other *types.Package) string {
		packages[other.Path()] = other
		return "<" + other.Path() + ">"
	})
	return qualified.ReplaceAllStringFunc(text, func(mention string) string {
		parts := qualified.FindStringSubmatch(mention)
		owner, name := packages[parts[1]], parts[2]
		if strings.HasPrefix(owner.Path()+"/", r.module+"/") {
			r.record(owner.Scope().Lookup(name))
		}
		if owner == in {
			return name
		}
		r.imports[in][owner.Path()] = fmt.Sprintf("import %q", owner.Path())
		return owner.Name() + "." + name
	})
}

func (r recorder) record(object types.Object) {
	in, name := object.Pkg(), object.Name()
	if r.written[in] == nil {
		r.written[in], r.imports[in] = map[string]string{}, map[string]string{}
	}
	if _, isBegun := r.written[in][name]; isBegun {
		return
	}
	r.written[in][name] = ""
	var text string
	switch typed := object.(type) {
	case *types.Const:
		kind, value := r.spell(typed.Type(), in), typed.Val().ExactString()
		if typed.Val().Kind() == constant.Float {
			value = "1.0 * " + value
		}
		if text = fmt.Sprintf("const %s %s = %s", name, kind, value); strings.HasPrefix(kind, "untyped") {
			text = fmt.Sprintf("const %s = %s", name, value)
		}
	case *types.Var:
		text = fmt.Sprintf("var %s %s", name, r.spell(typed.Type(), in))
	case *types.Func:
		text = r.function("", typed)
	case *types.TypeName:
		if alias, ok := typed.Type().(*types.Alias); ok {
			text = fmt.Sprintf("type %s = %s", name, r.spell(alias.Rhs(), in))
		} else {
			text = r.named(typed.Type().(*types.Named))
		}
	}
	r.written[in][name] = text
}

func (r recorder) function(receiver string, function *types.Func) string {
	return "func " + receiver + function.Name() + strings.TrimPrefix(r.spell(function.Type(), function.Pkg()), "func") + " {}"
}

func (r recorder) named(named *types.Named) string {
	in := named.Obj().Pkg()
	var body string
	if fields, ok := named.Underlying().(*types.Struct); ok {
		body = r.structure(fields, in)
	} else {
		body = r.spell(named.Underlying(), in)
	}
	text := fmt.Sprintf("type %s %s", r.spell(named, in), body)
	for method := range named.Methods() {
		if method.Exported() {
			text += "\n" + r.function("("+r.spell(method.Signature().Recv().Type(), in)+") ", method)
		}
	}
	return text
}

// structure leaves out what is private. What embedded types promote, and whether == works, are not.
func (r recorder) structure(fields *types.Struct, in *types.Package) string {
	text := "struct {\n"
	for field := range fields.Fields() {
		if field.Embedded() {
			text += "\t" + r.spell(field.Type(), in) + "\n"
		} else if field.Exported() {
			text += "\t" + field.Name() + " " + r.spell(field.Type(), in) + "\n"
		}
	}
	if !types.Comparable(fields) {
		text += "\t_ [0]func()\n"
	}
	return text + "}"
}
