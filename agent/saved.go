package agent

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/agent/script"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/state"
	"github.com/webskiff/webskiff/internal/textfile"
	"github.com/webskiff/webskiff/schema"
)

// recordMark begins the last line of a script that a run saved. The rest of that line is a [runRecord].
const recordMark = "// For 'webskiff run --script': "

// runRecord is what a later run needs, beside the steps, to finish without a model.
type runRecord struct {
	// Task is a digest of what was asked, and Start one of the address. Either may have held a password.
	Task  string `json:"task"`
	Start string `json:"start,omitempty"`
	// Flags are the inputs that the steps take as flags. Any other is part of Task.
	Flags []string `json:"flags,omitempty"`
	// Verdicts says of each kind of intent that the judge saw whether it is harmless.
	Verdicts map[string]bool `json:"verdicts,omitempty"`
	Claim    claim           `json:"claim"`
	// Extractions are made again before the claim is checked.
	Extractions []extraction `json:"extractions,omitempty"`
	// Setting is a digest of the inputs, the extracted rows and the text around the claim's quotes.
	Setting string `json:"setting,omitempty"`
	// Steps is a digest of the script without this line, which tells whether somebody has edited it.
	Steps string `json:"steps"`
}

// savedScript is the file of [schema.RunParams.Script], as it was when the run began.
type savedScript struct {
	path string
	// source is "" if there was no file, and record is nil if no run wrote it.
	source   string
	record   *runRecord
	isEdited bool
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(plain.JSON(parts))))
}

func taskDigest(params schema.RunParams, flags []string) string {
	fixed := map[string]string{}
	for name, value := range params.Inputs {
		if !slices.Contains(flags, name) {
			fixed[name] = value
		}
	}
	return digest(strings.Fields(params.Task), fixed)
}

// stepsDigest ignores what editors and git do to the ends of lines and of the file.
func stepsDigest(source string) string {
	return digest(textfile.Lines(strings.TrimSpace(source)))
}

func readScript(path string) (string, error) {
	source, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return source, err
}

// loadScript refuses a file that was saved for another task, whose steps would do the wrong thing.
func loadScript(params schema.RunParams) (saved savedScript, err error) {
	if saved.path, err = filepath.Abs(params.Script); err == nil {
		saved.source, err = readScript(saved.path)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(saved.path), 0o755)
	}
	if err != nil {
		return saved, invalid("script: %v", err)
	}
	if resolved, err := filepath.EvalSymlinks(saved.path); err == nil {
		saved.path = resolved
	}
	steps, rest, isRecorded := strings.Cut(saved.source, "\n"+recordMark)
	line, after, _ := strings.Cut(rest, "\n")
	if !isRecorded {
		saved.isEdited = strings.TrimSpace(saved.source) != ""
		return saved, nil
	}
	if json.Unmarshal([]byte(line), &saved.record) != nil || saved.record == nil {
		return saved, invalid("script: the line of %s that begins %q is damaged; remove it, or the file", params.Script, recordMark)
	}
	record := saved.record
	if record.Task != taskDigest(params, record.Flags) || (params.Start != "" && record.Start != startDigest(params.Start)) {
		return saved, invalid("script: %s was saved for another task, start or inputs; name another file, or remove it", params.Script)
	}
	saved.isEdited = record.Steps != stepsDigest(steps+after)
	return saved, nil
}

func startDigest(start string) string { return digest(strings.TrimSuffix(resolved(start), "/")) }

// saveScript writes the script of a completed run, and returns what the caller should know about that.
func (r *run) saveScript(journal schema.Journal) (warnings []string) {
	saved := r.replay.saved
	if now, err := readScript(saved.path); saved.isEdited || err != nil || now != saved.source {
		return []string{r.params.Script + " has edits of your own, so it was left as it is; the result's script has the steps that worked"}
	}
	// An input is a flag where the steps hold its value, and no other input has the same.
	flags := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(r.params.Inputs)) {
		flags[name] = r.params.Inputs[name]
		if _, err := script.Write(journal, flags); err != nil {
			delete(flags, name)
		}
	}
	program, err := script.Write(journal, flags)
	if err != nil {
		return []string{"no script was saved: " + err.Error()}
	}
	steps := r.dialogue.secrets.Hide(program.Script)
	record := runRecord{Flags: slices.Sorted(maps.Keys(flags)), Verdicts: r.verdicts, Claim: r.portableClaim(), Extractions: r.replay.extractions, Steps: stepsDigest(steps)}
	record.Task, record.Start, record.Setting = taskDigest(r.params, record.Flags), startDigest(r.start), r.replay.setting(record.Claim, r.params.Inputs)
	// This encoder escapes every character that would end a comment's line.
	line, _ := json.Marshal(record)
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(saved.path); err == nil {
		mode = info.Mode().Perm()
	}
	r.result.Script = fmt.Sprintf("%s\n%s%s\n", steps, recordMark, line)
	if err := state.Replace(saved.path, []byte(r.result.Script), mode); err != nil {
		return []string{"the script could not be saved: " + err.Error()}
	}
	r.result.Replay.Saved = true
	return program.Warnings
}

// portableClaim is the accepted claim without secrets, and without addresses, which differ from run to run.
func (r *run) portableClaim() claim {
	result := r.hiddenResult()
	kept := claim{Answer: result.Answer, Data: result.Data, Derived: result.Derived, Shows: r.dialogue.secrets.Hide(r.accepted.Shows), Gone: r.dialogue.secrets.Hide(r.accepted.Gone)}
	for _, each := range r.accepted.Evidence {
		kept.Evidence = append(kept.Evidence, schema.Evidence{Quote: r.dialogue.secrets.Hide(each.Quote)})
	}
	return kept
}

// setting is a digest of the text on which a claim's answer depends. A quote may still be on a page and no longer
// be the answer, as when a newer entry comes above it. So the lines next to each quote count, without their figures;
// and for a list or a derived value, the whole of each page that was quoted.
func (p *replay) setting(claimed claim, inputs map[string]string) string {
	var data any
	_ = json.Unmarshal(claimed.Data, &data)
	isBroad := claimed.Derived != nil || slices.ContainsFunc(leavesOf(leaf{value: data}), func(each leaf) bool { return each.inList })
	var around []string
	for _, each := range claimed.Evidence {
		around = append(around, p.around(normalized(unmarked(each.Quote)), isBroad))
	}
	for _, derivation := range claimed.Derived {
		for _, quote := range derivation.From {
			around = append(around, p.around(normalized(unmarked(quote)), true))
		}
	}
	return digest(plain.JSON(slices.Sorted(maps.Values(inputs))), append(around, p.rows...))
}

// around returns the text near a quote, on the latest page that has it. A quote that is on no one line gets the
// whole of the last page.
func (p *replay) around(quote string, isBroad bool) string {
	var near []string
	for i, lines := range slices.Backward(p.pages) {
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, quote) })
		if at >= 0 || i == len(p.pages)-1 {
			near = lines
		}
		if at >= 0 && !isBroad {
			near = lines[max(0, at-1):min(len(lines), at+2)]
		}
		if at >= 0 {
			break
		}
	}
	if text := strings.Join(near, "\n"); isBroad {
		return text
	}
	return digits().ReplaceAllString(strings.Join(near, "\n"), "0")
}
