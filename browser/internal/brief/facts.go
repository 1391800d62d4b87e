package brief

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

const maxErrors, maxError, maxRequests, maxDialog = 3, 200, 5, 1000

var outcomeFields = schema.Fields(reflect.TypeFor[schema.Outcome]())

// worded are the fields of an outcome that a reply puts in words of its own.
var worded = strings.Fields(`ok changed pending reason message browser url title status resumed diff meanwhile brief words
	value hit focused origin requests dialog opened closed download downloads errors`)

// factNames lists the words that start the lines which tell what is not on the page.
func factNames() []string {
	names := strings.Fields("browser note dialog value hit focused origin opened closed download error meanwhile")
	for _, field := range outcomeFields {
		if !slices.Contains(worded, field.Key) {
			names = append(names, field.Key)
		}
	}
	return names
}

func facts(outcome schema.Outcome) (texts []string) {
	add := func(name, text string) {
		if text != "" {
			texts = append(texts, name+": "+oneLine(text))
		}
	}
	if outcome.Value != nil {
		texts = append(texts, "value: "+plain.JSON(*outcome.Value))
	}
	add("hit", outcome.Hit)
	add("focused", outcome.Focused)
	add("origin", outcome.Origin)
	texts = append(texts, listed("", outcome.Requests, maxRequests)...)
	if dialog := outcome.Dialog; dialog != nil {
		text := dialog.Type + " " + quoted(dialog.Message, maxDialog)
		if dialog.Default != "" {
			text += " = " + quoted(dialog.Default, maxDialog)
		}
		add("dialog", text+"; accept or dismiss it")
	}
	if outcome.Opened != "" {
		add("opened", "browser "+outcome.Opened)
	}
	if outcome.Closed {
		add("closed", "the page closed this browser")
	}
	for _, file := range downloadsOf(outcome) {
		add("download", describe(file))
	}
	texts = append(texts, listed("error: ", outcome.Errors, maxErrors)...)
	texts = append(texts, others(outcome)...)
	if outcome.Resumed {
		add("note", "The browser was resumed, so older numbers are stale.")
	}
	if outcome.OK {
		add("note", outcome.Message)
	}
	return texts
}

// others gives the fields that have no wording of their own as they are, so that none is ever lost.
func others(outcome schema.Outcome) (texts []string) {
	for _, field := range outcomeFields {
		if value := reflect.ValueOf(outcome).FieldByIndex(field.Index); !value.IsZero() && !slices.Contains(worded, field.Key) {
			texts = append(texts, field.Key+": "+plain.JSON(value.Interface()))
		}
	}
	return texts
}

func downloadsOf(outcome schema.Outcome) []schema.Download {
	if outcome.Download == nil || len(outcome.Downloads) > 0 {
		return outcome.Downloads
	}
	return []schema.Download{*outcome.Download}
}

func describe(file schema.Download) string {
	if file.Path != "" {
		return fmt.Sprintf("%s, %s", plain.JSON(file.Path), counted(int(file.Bytes), "byte"))
	}
	return quoted(file.URL, maxError) + " is not saved: " + outline.Defuse(cmp.Or(file.Error, "it is still coming"))
}

// listed gives the first few different texts, each once.
func listed(prefix string, all []string, most int) (texts []string) {
	counts := map[string]int{}
	var order []string
	for _, each := range all {
		if counts[each]++; counts[each] == 1 {
			order = append(order, each)
		}
	}
	for _, each := range order[:min(most, len(order))] {
		text := prefix + outline.Defuse(runes.Shorten(oneLine(each), maxError))
		if counts[each] > 1 {
			text += fmt.Sprintf(" (%d times)", counts[each])
		}
		texts = append(texts, text)
	}
	if len(order) > most {
		texts[most-1] += fmt.Sprintf(" (and %d more)", len(order)-most)
	}
	return texts
}
