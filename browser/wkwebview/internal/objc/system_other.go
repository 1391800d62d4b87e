//go:build !darwin

package objc

import "errors"

// System returns the system's runtime, which only macOS has.
func System() (Runtime, error) {
	return nil, errors.New("WKWebView exists on macOS only")
}
