// Package plain writes JSON for people and models to read.
package plain

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

// escape matches every escape, so that an escaped backslash before "u0026" is passed over whole.
var escape = lazy.Regexp(`\\(u00(26|3c|3e)|.)`)

var readable = strings.NewReplacer(`\u0026`, "&", `\u003c`, "<", `\u003e`, ">")

// JSON is a value on one line, with <, > and & as they are, in parts that were encoded earlier too.
func JSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only wire values come here
	}
	if !bytes.Contains(encoded, []byte(`\u00`)) {
		return string(encoded)
	}
	return escape().ReplaceAllStringFunc(string(encoded), readable.Replace)
}
