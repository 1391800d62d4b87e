package browser

import "strings"

// Guest returns an empty pool for one client of a shared server. It has the pool's engines and
// profiles, and browsers of its own. A distant guest is refused whatever reaches this machine's files.
func (p *Pool) Guest(isDistant bool) *Pool {
	return &Pool{options: p.options, commons: p.commons, tabs: map[string]*tab{}, isGuest: true, isDistant: isDistant}
}

// Distant reports whether the pool's caller is on the network.
func (p *Pool) Distant() bool { return p.isDistant }

// IsWebAddress reports whether [ResolveAddress] takes the text for something other than a local
// file or one of the engine's own pages.
func IsWebAddress(typed string) bool {
	address, err := ResolveAddress(typed)
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	return err == nil && scheme != "file" && (scheme != "about" || rest == "blank")
}
