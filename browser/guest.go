package browser

// Guest returns an empty pool for one client of a shared server. It has the pool's engines and
// profiles, and browsers of its own. A distant guest is refused whatever reaches this machine's files.
func (p *Pool) Guest(isDistant bool) *Pool {
	return &Pool{tabs: p.tabs.Guest(), version: p.version, isGuest: true, isDistant: isDistant}
}

// Distant reports whether the pool's caller is on the network.
func (p *Pool) Distant() bool { return p.isDistant }
