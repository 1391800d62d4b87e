package agent

import (
	"testing"

	"github.com/webskiff/webskiff/schema"
)

func TestWhatCodeDecidesOfAnAction(t *testing.T) {
	const site = "https://shop.example"
	link := func(name, href string) intent {
		return intent{verb: clicking, page: site + "/", control: schema.Description{Kind: "link", Name: name, Href: href, Origin: site}}
	}
	click := func(control schema.Description) intent { return intent{verb: clicking, control: control} }
	press := func(key, typed string, field schema.Description) intent {
		field.Kind = "fill"
		return intent{verb: keying, key: key, typed: typed, control: field}
	}
	for name, each := range map[string]struct {
		intent
		want risk
	}{
		"a link within the site":       {link("Kettles", site+"/kettles"), harmless},
		"a link named by a noun":       {link("Purchase history", site+"/history"), harmless},
		"a link named by a command":    {link("Delete history", site+"/history"), irreversible},
		"a link that removes":          {link("×", site+"/items/3?do=remove_item"), unsure},
		"a link to another site":       {link("Kettles", "https://other.example/"), unsure},
		"a link to nowhere":            {link("Go", site+"/#"), unsure},
		"a link that is a script":      {link("Go", "javascript:go()"), unsure},
		"a tab":                        {click(schema.Description{Kind: "button", Role: "tab", Name: "Reviews"}), harmless},
		"a disclosure":                 {click(schema.Description{Kind: "button", Name: "More", Expanded: new(false)}), harmless},
		"a disclosure that deletes":    {click(schema.Description{Kind: "button", Name: "Delete", Expanded: new(false)}), irreversible},
		"a box in a form":              {click(schema.Description{Kind: "toggle", Name: "Gift wrap", Submit: "Pay"}), harmless},
		"a switch by itself":           {click(schema.Description{Kind: "toggle", Name: "Public"}), unsure},
		"any other button":             {click(schema.Description{Kind: "button", Name: "OK"}), unsure},
		"a button that buys":           {click(schema.Description{Kind: "button", Name: "Purchase"}), irreversible},
		"editing a field":              {press("Backspace", "", schema.Description{Name: "Send to"}), harmless},
		"a search":                     {press("Enter", "rm command", schema.Description{Role: "searchbox"}), harmless},
		"a command":                    {press("Enter", "\nls -l", schema.Description{}), unsure},
		"a command that removes":       {press("Enter", "\ncd x && sudo rm -r y", schema.Description{}), irreversible},
		"a word that ends in rm":       {press("Enter", "\nwarm socks", schema.Description{}), unsure},
		"a line break in a terminal":   {intent{verb: entering, typed: "rm a\n", control: schema.Description{Kind: "fill"}}, irreversible},
		"a line break in a form":       {intent{verb: entering, typed: "Hi\nAda", control: schema.Description{Kind: "fill", Submit: "Send"}}, harmless},
		"Enter in a form that pays":    {press("Enter", "", schema.Description{Submit: "Pay now"}), irreversible},
		"Enter in a list's text field": {press("Enter", "", schema.Description{Role: "combobox", Expanded: new(false)}), unsure},
	} {
		if got := each.risk(); got != each.want {
			t.Errorf("%s: got %d, want %d", name, got, each.want)
		}
	}
}

func TestOneVerdictCoversOneControl(t *testing.T) {
	kind := func(verb, name, around, typed string) string {
		return intent{verb: verb, typed: typed, control: schema.Description{Kind: "button", Name: name, Around: around}}.kind()
	}
	if kind(clicking, "Add", "2 items", "tea") != kind(clicking, "Add", "3 items", "milk") {
		t.Error("other figures or other text should need no other verdict")
	}
	for name, pair := range map[string][2]string{
		"another dialog":  {kind(clicking, "OK", "Sort the list?", ""), kind(clicking, "OK", "Drop the list?", "")},
		"another query":   {kind(clicking, "Run", "", "select 1"), kind(clicking, "Run", "", "update t")},
		"another command": {kind(keying, "", "", "ls"), kind(keying, "", "", "kill 1")},
	} {
		if pair[0] == pair[1] {
			t.Errorf("%s needs another verdict", name)
		}
	}
}
