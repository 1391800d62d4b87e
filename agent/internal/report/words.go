package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

// quoted leaves the text as it is, so that a secret in it is still found and hidden.
func quoted(text string) string { return "“" + text + "”" }

// Target puts a target in words.
func Target(target *schema.Target) string {
	if target == nil {
		return ""
	}
	var parts []string
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	add(target.Index != 0, fmt.Sprintf("[%d]", target.Index))
	add(target.Role != "", target.Role)
	add(target.Name+target.Text != "", quoted(cmp.Or(target.Name, target.Text)))
	add(target.Selector != "", target.Selector)
	if target.X != nil && target.Y != nil {
		add(true, fmt.Sprintf("the point %g, %g", *target.X, *target.Y))
	}
	if target.Nth != nil {
		add(true, fmt.Sprintf("(match %d)", *target.Nth+1))
	}
	add(target.Within != nil, "in "+Target(target.Within))
	return strings.Join(parts, " ")
}

// Condition puts what a checkpoint or a wait looks for in a sentence. gone turns it round.
func Condition(wanted schema.CheckpointParams, gone bool) string {
	verb := func(holds, isGone string) string { return map[bool]string{false: holds, true: isGone}[gone] }
	switch {
	case wanted.Text != "":
		return "The page " + verb("shows ", "no longer shows ") + quoted(wanted.Text)
	case wanted.Target != nil:
		return "The page " + verb("shows ", "no longer shows ") + Target(wanted.Target)
	case wanted.URL != "":
		return "The address " + verb("holds ", "no longer holds ") + quoted(wanted.URL)
	case wanted.Download != "":
		return "A file is saved whose name holds " + quoted(wanted.Download)
	}
	return ""
}

// Call begins the section of a method or a tool. It never quotes text that was typed.
func Call(name string, wanted schema.CheckpointParams, gone, ok bool) Section {
	condition := Condition(wanted, gone)
	switch name = name[strings.LastIndex(name, ".")+1:]; name {
	case "checkpoint":
		return Section{Title: "Checkpoint: " + wanted.Name, Detail: condition, condition: condition, Verdict: map[bool]string{true: "holds", false: "does not hold"}[ok], Failed: !ok}
	case "wait":
		return Section{Title: name, Detail: condition, condition: condition, Failed: !ok}
	}
	return Section{Title: strings.TrimSpace(name + " " + Target(wanted.Target)), Failed: !ok}
}

// Expected says what a step needed, for one that failed.
func (s Section) Expected() string {
	return cmp.Or(s.condition, strings.TrimSpace("The page takes this step: "+s.Title+"\n"+s.Detail))
}
