package wkwebview

import (
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
)

var (
	// upToHost matches a scheme and its authority, in three parts of which the second is a login.
	upToHost = lazy.Regexp(`^([^:/?#]+://)(?:([^/?#]*)@)?([^/?#]*)`)
	// invalid matches what RFC 3986 forbids after the host, and an escape, so that it is passed over.
	invalid = lazy.Regexp(`%[[:xdigit:]]{2}|[^[:alnum:]\-._~!$&'()*+,;=:@/?]`)
)

// escapeAddress encodes what browsers take and NSURL does not. Foundation can do that too, but it
// then encodes the escapes that were there already a second time.
func escapeAddress(address string) string {
	var start string
	if parts := upToHost().FindStringSubmatch(address); parts != nil {
		start, address = parts[1], address[len(parts[0]):]
		if parts[2] != "" {
			start += strings.ReplaceAll(escape(parts[2]), "@", "%40") + "@"
		}
		start += parts[3]
	}
	if rest, fragment, hasFragment := strings.Cut(address, "#"); hasFragment {
		return start + escape(rest) + "#" + escape(fragment)
	}
	return start + escape(address)
}

func escape(text string) string {
	return invalid().ReplaceAllStringFunc(text, func(found string) (escaped string) {
		if len(found) > 1 && found[0] == '%' {
			return found
		}
		for _, each := range []byte(found) {
			escaped += fmt.Sprintf("%%%02X", each)
		}
		return escaped
	})
}
