package act

import (
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// ByScript makes an action of something that the page script does, so that what it starts is waited for.
func ByScript(do func(tab.Call) error) Action {
	return func(tab.Call, *attempt) (plan, error) {
		return plan{deliver: func(c tab.Call, _ pagewire.Point) error { return byScript(c, do(c)) }}, nil
	}
}
