// Package report writes a run as one HTML page, which needs no other file and runs no script.
package report

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/schema"
)

//go:embed head.html
var head string

// Page is a run.
type Page struct {
	// Summary says in a line how long it was.
	Title, Status, Summary string
	// Failure is nil for a run that succeeded.
	Failure  *Failure
	Facts    []Fact
	Sections []Section
	// Output is what a script printed.
	Output string
}

// Fact is a name with its value. One with no value is left out.
type Fact struct{ Name, Value string }

// Failure is what went wrong, which the page tells first.
type Failure struct {
	Heading string
	// Step is the number of the step that failed, or 0.
	Step            int
	Expected, Found string
	// More follows those two.
	More    []Fact
	Picture *schema.File
	Script  Excerpt
}

// Section is one step. Steps are numbered from 1, in order.
type Section struct {
	// Detail is what it was given, or a checkpoint's condition. Text is what came of it.
	Title, Detail, Note, Text string
	// Verdict is a word or two beside the title.
	Verdict string
	Failed  bool
	// Unnumbered is for a section that is no step, such as the start page.
	Unnumbered bool
	Picture    *schema.File
	// condition is that of a checkpoint or a wait.
	condition string
}

// writer passes every text through hide, and escapes it. html/template would add 2 MB to the binary,
// as it keeps the linker from dropping any method.
type writer struct {
	out  strings.Builder
	hide func(string) string
}

func (w *writer) write(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(w.hide(text))
	}
	fmt.Fprintf(&w.out, markup, escaped...)
}

// writeAny leaves out the markup of an empty text.
func (w *writer) writeAny(markup, text string) {
	if text != "" {
		w.write(markup, text)
	}
}

func tone(failed bool) string { return map[bool]string{true: "bad", false: "good"}[failed] }

// Write saves the page, with every text passed through hide.
func (p Page) Write(path string, hide func(string) string) error {
	w := &writer{hide: hide}
	w.out.WriteString(head)
	w.write(`<title>%s</title><h1><span class="`+tone(p.Failure != nil)+`">%s</span> %[1]s</h1><small>%[3]s</small>`+"\n", p.Title, p.Status, p.Summary)
	if p.Failure != nil {
		w.failure(*p.Failure)
	}
	w.facts(p.Facts)
	if len(p.Sections) > 0 {
		w.write("<h2>Steps</h2><ol>\n")
		number := 0
		for _, section := range p.Sections {
			if !section.Unnumbered {
				number++
			}
			w.section(section, strconv.Itoa(number))
		}
		w.write("</ol>")
	}
	w.writeAny("<h2>The script's output</h2><pre tabindex=\"0\">\n%s</pre>\n", p.Output)
	return state.Replace(path, []byte(w.out.String()), 0o600)
}

func (w *writer) facts(facts []Fact) {
	opening, closing := "<dl>", ""
	for _, fact := range facts {
		if fact.Value != "" {
			w.write(opening+"<dt>%s<dd>%s", fact.Name, fact.Value)
			opening, closing = "", "</dl>\n"
		}
	}
	w.write(closing)
}

func (w *writer) failure(f Failure) {
	if number := strconv.Itoa(f.Step); f.Step > 0 {
		w.write(`<section class="bad"><h2><a href="#step-`+number+`">Step `+number+`</a> failed: %s</h2>`, f.Heading)
	} else {
		w.write(`<section class="bad"><h2>%s</h2>`, f.Heading)
	}
	w.write(`<div class="pair"><div>`)
	w.facts(append([]Fact{{"Expected", f.Expected}, {"Found", f.Found}}, f.More...))
	if script := f.Script; script.Line > 0 {
		w.write(`<div class="script"><small>%s, line `+strconv.Itoa(script.Line)+`</small><pre>`, script.Name)
		for i, line := range script.lines(w.hide) {
			tag := map[bool]string{true: "mark", false: "span"}[i == script.Line]
			w.write("<"+tag+"><i>"+strconv.Itoa(i)+"</i>%s</"+tag+">", line)
		}
		w.write("</pre></div>")
	}
	w.write("</div>")
	w.picture(f.Picture, "The page as it failed")
	w.write("</div></section>\n")
}

func (w *writer) section(s Section, number string) {
	if s.Unnumbered {
		w.write(`<li class="` + tone(s.Failed) + `"><b aria-hidden="true">·</b>`)
	} else {
		w.write(`<li class="` + tone(s.Failed) + `" id="step-` + number + `"><b>` + number + `</b>`)
	}
	w.write(`<div class="pair"><div><h3>%s`, s.Title)
	w.writeAny(" <span>%s</span>", cmp.Or(s.Verdict, map[bool]string{true: "failed"}[s.Failed]))
	w.write("</h3>")
	w.writeAny("<p>%s</p>", s.Detail)
	w.writeAny("<small>%s</small>", s.Note)
	w.writeAny("<pre>\n%s</pre>", s.Text)
	w.write("</div>")
	w.picture(s.Picture, "The page after this step")
	w.write("</div>\n")
}

// picture can take the focus, which enlarges it.
func (w *writer) picture(file *schema.File, alt string) {
	if file != nil {
		fmt.Fprintf(&w.out, `<img tabindex="0" alt="%s" src="data:%s;base64,%s">`, alt, html.EscapeString(file.MimeType), base64.StdEncoding.EncodeToString(file.Data))
	}
}
