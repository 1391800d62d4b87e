package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseBatch(t *testing.T) {
	for input, want := range map[string]string{
		"# note\rlook\rkey Enter\r":                 `[{2 [look]} {3 [key Enter]}]`,
		"fill 1 \\\r\n  hello \\ \n --submit\nlook": `[{1 [fill 1 hello --submit]} {4 [look]}]`,
		"fill 1 \"one \\\ntwo\"":                    `[{1 [fill 1 one two]}]`,
		"fill 1 a\\\\\nlook # not on \\\nlook":      `[{1 [fill 1 a\]} {2 [look]} {3 [look]}]`,
		"# caf\xe9\nfill 1 é # th\xe9":              `[{2 [fill 1 é]}]`,
		"\xff\xfel\x00o\x00o\x00k\x00\r\x00\n\x00":  `[{1 [look]}]`,
		"look\nfill 1 caf\xe9":                      "line 2: the text is not UTF-8",
		"l\x00o\x00o\x00k\x00":                      "line 1: the text is not UTF-8",
		"look\nfill 1 \\":                           "line 2: Unterminated backslash",
		"fill 1 'one\ntwo'":                         "a command is one line",
	} {
		steps, err := parseBatch([]byte(input))
		if got := fmt.Sprint(steps, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", input, got, want)
		}
	}
}
