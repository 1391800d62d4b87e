package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/state"
)

// newRunDir makes the next numbered folder. Runs side by side each get their own.
func newRunDir(runs string) (string, error) {
	err := os.MkdirAll(runs, 0o755)
	if err == nil {
		runs, err = filepath.Abs(runs)
	}
	if err == nil {
		runs, err = filepath.EvalSymlinks(runs) // Node's permissions go by real paths
	}
	last := 0
	earlier, _ := os.ReadDir(runs)
	for _, each := range earlier {
		number, _ := strconv.Atoi(each.Name())
		last = max(last, number)
	}
	for number := last + 1; err == nil; number++ {
		dir := filepath.Join(runs, strconv.Itoa(number))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
	return "", err
}

// keep writes the run's files. They are written last, over whatever the script may have put there.
func (o *observer) keep(result *Result, source []byte, crash string) error {
	var failures []error
	write := func(name string, content []byte) {
		failures = append(failures, state.Replace(filepath.Join(result.Dir, name), content, 0o600))
	}
	var log strings.Builder
	result.Checkpoints = []Checkpoint{}
	for _, each := range o.steps {
		log.WriteString(string(o.secrets.HideInJSON([]byte(plain.JSON(each)))) + "\n")
		if checkpoint := each.checkpoint; checkpoint != nil {
			if each.picture != nil {
				checkpoint.Screenshot = fmt.Sprintf("checkpoint-%d.png", len(result.Checkpoints)+1)
				write(checkpoint.Screenshot, each.picture.Data)
			}
			result.Checkpoints = append(result.Checkpoints, *checkpoint)
		}
	}
	for _, each := range o.downloads {
		path := each.path
		// One that the script saved to a folder of its own stays there.
		if content, err := os.ReadFile(path); err == nil && strings.HasPrefix(path, o.options.Browsers.StateDir) {
			failures = append(failures, os.MkdirAll(filepath.Join(result.Dir, "downloads"), 0o700))
			write(filepath.Join("downloads", filepath.Base(path)), content)
		}
	}
	encoded, _ := json.MarshalIndent(result, "", "  ")
	write("script.mjs", source)
	write("steps.jsonl", []byte(log.String()))
	write("output.txt", []byte(result.Output))
	write("result.json", append(o.secrets.HideInJSON(encoded), '\n'))
	return errors.Join(append(failures, o.page(*result, string(source), crash).Write(filepath.Join(result.Dir, "report.html"), o.secrets.Hide))...)
}
