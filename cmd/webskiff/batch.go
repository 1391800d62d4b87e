package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/textfile"
)

func (c *cli) batchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "batch [<id>]", Short: "Runs commands from standard input, and stops at the first that fails", Args: cobra.MaximumNArgs(1),
		Long: "Runs commands from standard input, one a line and quoted as in a shell, and stops at the first that is refused or fails.\n" +
			"A line that ends in a backslash goes on in the next.\n" +
			"A command without an id works on the batch's browser, or on the one that an earlier line opened.",
		Example: "  webskiff batch 1a2b3c4d <<'END'\n  type --name Search 'red kettle'\n  key Enter\n  look --find kettle\n  END",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				if c.latest = args[0]; !browser.IsID(c.latest) {
					return usagef("%.40q is not a browser's id; the commands come on standard input", c.latest)
				}
			}
			content, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			steps, err := parseBatch(content)
			for _, step := range steps {
				if status := c.execute(command.Context(), step.words); status != 0 {
					warn(fmt.Sprintf("stopped at line %d", step.line))
					return exitStatus(status)
				}
			}
			return err
		},
	}
}

type batchStep struct {
	line  int
	words []string
}

// splitLine drops a comment, which starts with a lone #, so that #id and #ff0000 need no quotes.
func splitLine(line string) ([]string, error) {
	for i := range line {
		if strings.HasPrefix(line[i:], " # ") {
			if words, err := shellquote.Split(line[:i]); err == nil {
				return words, nil
			}
		}
	}
	return shellquote.Split(line)
}

// parseBatch reads every line first, so that a stray quote stops the batch before it has acted.
func parseBatch(content []byte) (steps []batchStep, err error) {
	text, misread := textfile.DecodeChecked(content)
	lines := textfile.Lines(text)
	for i := 0; i < len(lines); i++ {
		first, line := i+1, strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' {
			continue
		}
		words, err := splitLine(line)
		for ; err != nil && strings.HasSuffix(line, `\`) && i+1 < len(lines); i++ {
			line += "\n" + strings.TrimRight(lines[i+1], " \t")
			words, err = splitLine(line)
		}
		if err != nil {
			return nil, usagef("line %d: %v; a command is one line, unless a backslash continues it", first, err)
		}
		// A comment may be in any encoding.
		if misread != nil && strings.ContainsAny(strings.Join(words, ""), "\ufffd\x00") {
			return nil, usagef("line %d: %v", first, misread)
		}
		if len(words) > 0 && words[0] == "webskiff" {
			words = words[1:]
		}
		if len(words) == 0 || slices.Contains([]string{"batch", "serve", "mcp"}, words[0]) || slices.Contains(words, "--stdin") {
			return nil, usagef("line %d has no command, or one that needs standard input, which the batch has", first)
		}
		steps = append(steps, batchStep{first, words})
	}
	return steps, nil
}
