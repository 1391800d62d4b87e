// Command capabilities rewrites the table in docs/engines.md from what the engines declare.
// `go generate` runs it in the folder above.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/webskiff/webskiff/browser/chrome"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/remote"
	"github.com/webskiff/webskiff/browser/webext"
	"github.com/webskiff/webskiff/browser/webkitgtk"
	"github.com/webskiff/webskiff/browser/wkwebview"
)

const page = "../../docs/engines.md"

func main() {
	table := "| Capability | wkwebview | webkitgtk | chrome, launched | chrome, attached or relayed | chrome, on a grid | safari, firefox | Kept over ws:// |\n|---|---|---|---|---|---|---|---|\n"
	everything := engine.Driver{Capabilities: engine.AllCapabilities()}
	drivers := []engine.Driver{wkwebview.Driver(), webkitgtk.Driver(nil), chrome.Driver(nil), chrome.Driver(map[string]string{"relay": "on"}), chrome.Driver(map[string]string{"grid": "grid"}), webext.Browsers()[0].Driver(), remote.Confined(everything)}
	for _, capability := range everything.Capabilities {
		table += fmt.Sprintf("| `%s` |", capability)
		for _, driver := range drivers {
			table += map[bool]string{true: " yes |", false: " no |"}[driver.Can(capability)]
		}
		table += "\n"
	}
	content, err := os.ReadFile(page)
	if err == nil {
		err = os.WriteFile(page, regexp.MustCompile(`(?m)^\| Capability \| wkwebview.*\n(\|.*\n)*`).ReplaceAllLiteral(content, []byte(table)), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
