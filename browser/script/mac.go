package script

import _ "embed"

//go:embed dist/mac.js
var mac string

// MacCall returns a function body that makes one call, such as "saveScroll()", to src/mac.ts.
func MacCall(call string) string { return mac + "\nreturn mac." + call }
