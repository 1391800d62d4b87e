package main

import (
	"strings"

	"github.com/webskiff/webskiff/schema"
)

var formCommand = pageCommand{
	use: "form <id> <n or name>=<text>...", example: "form 1a2b3c4d 4=Ada 5=Norway 6=true --submit\nform 1a2b3c4d 'First name=Ada' Date=2027-03-14",
	method: schema.PageFillForm.Method, flags: []string{"submit"}, read: readForm,
}

func readForm(in *invocation) error {
	if len(in.args) == 0 {
		return in.missing("a field")
	}
	var fields []params
	for len(in.args) > 0 {
		name, text, found := strings.Cut(in.next(), "=")
		// The argument is not quoted back, as it may be a password.
		if !found || strings.TrimSpace(name) == "" {
			return usagef("field %d is not a number or a name, then = and its text; quote one that has spaces, as in 'First name=Ada King'", len(fields)+1)
		}
		target := params{"name": name}
		if index, err := parseIndex(name); err == nil {
			target = params{"index": index}
		}
		fields = append(fields, params{"target": target, "text": text})
	}
	in.params["fields"] = fields
	return nil
}
