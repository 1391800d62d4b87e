// Package report writes what `webskiff doctor` found as a file that is safe to make public.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/verdict"
)

// Name is the file's.
const Name = "webskiff-report.txt"

// Report gathers findings.
type Report struct {
	// IsLocal says that webskiff started the browser itself. What any other says may name its
	// address or its user's tabs, so the notes and the checks' details are then left out.
	IsLocal bool
	Notes   []string
	Checks  []verdict.Result

	head []string
	// private maps each text that must not appear to what stands in its place.
	private map[string]string
}

var relevantVariable = lazy.Regexp(`(?i)^(WEBSKIFF_|BROWSER_USE_|SSH_CONNECTION$|DISPLAY$|CI$)|_PROXY$`)

// New starts a report on this machine. settings are the engine's options, as KEY=VALUE.
func New(version string, settings []string) *Report {
	r := &Report{private: map[string]string{}}
	variables := slices.DeleteFunc(os.Environ(), func(each string) bool {
		name, value, _ := strings.Cut(each, "=")
		return value == "" || !relevantVariable().MatchString(name)
	})
	r.head = []string{
		fmt.Sprintf("webskiff %s on %s/%s, built with %s", version, runtime.GOOS, runtime.GOARCH, runtime.Version()),
		fmt.Sprintf("system: %s, %d processors", system(), runtime.NumCPU()),
		"engine options: " + r.namesOf(settings),
		"variables that are set: " + r.namesOf(variables),
	}
	home, _ := os.UserHomeDir()
	folder, _ := os.Getwd()
	program, _ := os.Executable()
	host, _ := os.Hostname()
	for _, each := range [][2]string{
		{folder, "<folder>"}, {filepath.Dir(program), "<program folder>"}, {filepath.Clean(os.TempDir()), "<temp>"}, {home, "<home>"},
		{host, "<host>"}, {cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), filepath.Base(home)), "<user>"},
	} {
		r.private[each[0]] = each[1]
	}
	return r
}

// namesOf lists the names of NAME=VALUE pairs, and keeps their values out of the report.
func (r *Report) namesOf(pairs []string) string {
	var names []string
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		names = append(names, name)
		// A plain word, such as "off" or an engine's name, is a choice and says nothing of anyone.
		if !slices.Contains([]string{"", "on", "off", "true", "false", "auto", "chrome", "webkitgtk", "wkwebview"}, value) {
			r.private[value] = "<" + name + ">"
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ", "), "none")
}

func system() string {
	command := map[string][]string{"darwin": {"sw_vers"}, "windows": {"cmd", "/c", "ver"}, "linux": {"uname", "-sr"}}[runtime.GOOS]
	if command == nil {
		return runtime.GOOS
	}
	printed, _ := exec.Command(command[0], command[1:]...).Output() // a report without it is still of use
	return strings.Join(strings.Fields(string(printed)), " ")
}

// Check adds a result.
func (r *Report) Check(result verdict.Result) { r.Checks = append(r.Checks, result) }

// Text returns the file's content.
func (r *Report) Text() []byte {
	lines := slices.Clone(r.head)
	if r.IsLocal {
		for _, note := range r.Notes {
			lines = append(lines, r.scrub(note))
		}
	} else {
		lines = append(lines, "The browser is not one that webskiff started, so its messages are left out.")
	}
	for _, result := range r.Checks {
		if result.Detail = r.scrub(result.Detail); !r.IsLocal {
			result.Detail = ""
		}
		lines = append(lines, fmt.Sprintf("%6d ms  %s", result.Ms, result))
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// scrub replaces the longest private text at each place. A name counts only as a whole word.
func (r *Report) scrub(text string) string {
	var patterns []string
	for _, each := range slices.SortedFunc(maps.Keys(r.private), func(a, b string) int { return len(b) - len(a) }) {
		if len(each) > 1 {
			patterns = append(patterns, wordEdge(each[0])+regexp.QuoteMeta(strings.ToValidUTF8(each, "\ufffd"))+wordEdge(each[len(each)-1]))
		}
	}
	if patterns == nil {
		return text
	}
	return regexp.MustCompile(strings.Join(patterns, "|")).ReplaceAllStringFunc(text, func(found string) string { return r.private[found] })
}

func wordEdge(letter byte) string {
	if lower := letter | 0x20; lower >= 'a' && lower <= 'z' {
		return `\b`
	}
	return ""
}
