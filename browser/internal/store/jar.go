package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/internal/secret"
)

// jar is what the browsers of a profile, or those joined by shareWith, have in common. An engine ties
// network rules to a storage, so browsers with other rules get a storage each, and the jar carries
// cookies between those.
type jar struct {
	secrets secret.Set
	profile *profile // nil when throwaway
	// members are the open storages, and keeper is the one that has the site data. Store.mu guards both.
	members []*Storage
	keeper  *Storage

	// syncing guards cookies, each member's replica and the profile's record. It is held across calls to engines.
	syncing  sync.Mutex
	cookies  cookieSet
	replicas map[*Storage]*replica

	// mu guards the fields below.
	mu      sync.Mutex
	origins []string
	// handed is local storage that other members wrote, by origin, until the keeper has it.
	handed map[string]Changes
}

func newJar() *jar {
	return &jar{cookies: cookieSet{}, replicas: map[*Storage]*replica{}, handed: map[string]Changes{}}
}

type (
	cookieKey struct{ domain, path, name string }
	cookieSet map[cookieKey]engine.Cookie
)

func setOf(cookies []engine.Cookie) cookieSet {
	set := cookieSet{}
	for _, each := range cookies {
		set[cookieKey{each.Domain, each.Path, each.Name}] = each
	}
	return set
}

func byPlace(a, b engine.Cookie) int {
	return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
}

// changesTo returns the cookies that turn one set into another. One that has gone is given as expired.
func (old cookieSet) changesTo(now cookieSet) cookieSet {
	changes := cookieSet{}
	for key, cookie := range old {
		if _, stays := now[key]; !stays {
			cookie.Expires = 1
			changes[key] = cookie
		}
	}
	for key, cookie := range now {
		if old[key] != cookie {
			changes[key] = cookie
		}
	}
	return changes
}

// replica is one storage's copy of the cookies. Only what changes there changes the jar, so a cookie
// that an engine failed to take is not lost.
type replica struct {
	host    *Host
	storage string
	// seen is what the engine had when last asked, and given what the jar had by then.
	seen, given cookieSet
}

func (r *replica) list(ctx context.Context) (cookieSet, error) {
	cookies, err := r.host.Engine.Cookies(ctx, engine.StorageRef{Storage: r.storage})
	return setOf(cookies), err
}

// collect takes in what a storage's pages have changed. If its engine has gone, what the jar has stands.
func (j *jar) collect(ctx context.Context, from *replica) {
	found, err := from.list(ctx)
	if err != nil {
		return
	}
	changes := from.seen.changesTo(found)
	from.seen = found
	now := time.Now().Unix()
	for _, set := range []cookieSet{j.cookies, from.given} {
		maps.Copy(set, changes)
		maps.DeleteFunc(set, func(_ cookieKey, cookie engine.Cookie) bool { return cookie.Expires != 0 && cookie.Expires <= now })
	}
}

// give brings a storage up to date. One cookie that the engine refuses does not keep out the rest.
func (j *jar) give(ctx context.Context, to *replica) error {
	changes := to.given.changesTo(j.cookies)
	if len(changes) == 0 {
		return nil
	}
	set := func(cookies ...engine.Cookie) error {
		return to.host.Engine.SetCookies(ctx, engine.CookieChange{Storage: to.storage, Cookies: cookies})
	}
	var refused error
	if all := slices.SortedFunc(maps.Values(changes), byPlace); set(all...) != nil {
		for _, each := range all {
			refused = cmp.Or(refused, set(each))
		}
	}
	taken, err := to.list(ctx)
	if err != nil {
		return cmp.Or(refused, err)
	}
	to.given = maps.Clone(j.cookies)
	for key := range changes {
		if cookie, has := taken[key]; has {
			to.seen[key] = cookie
		} else {
			delete(to.seen, key)
		}
	}
	return refused
}

// join gives the jar's cookies to a storage that an engine has just opened.
func (j *jar) join(ctx context.Context, s *Storage, running *Host) error {
	// An attached browser has one set of cookies, which are the user's own.
	if running.Driver.Can(engine.Attach) {
		return nil
	}
	j.syncing.Lock()
	defer j.syncing.Unlock()
	delete(j.replicas, s)
	for _, other := range j.replicas {
		j.collect(ctx, other)
	}
	j.replicas[s] = &replica{host: running, storage: s.ID(), seen: cookieSet{}, given: cookieSet{}}
	if err := j.give(ctx, j.replicas[s]); err != nil {
		return fmt.Errorf("the saved cookies could not all be restored, and stay saved: %w", err)
	}
	return nil
}

func (j *jar) leave(s *Storage) {
	j.syncing.Lock()
	defer j.syncing.Unlock()
	delete(j.replicas, s)
}

// ShareCookies makes sure that the storage has the cookies of the others in its jar.
func (s *Storage) ShareCookies() {
	s.jar.syncing.Lock()
	defer s.jar.syncing.Unlock()
	if own := s.jar.replicas[s]; len(s.jar.replicas) > 1 || (own != nil && !maps.Equal(own.given, s.jar.cookies)) {
		s.jar.exchange()
	}
}

// exchange carries each storage's changes to the others. The caller holds j.syncing.
func (j *jar) exchange() {
	ctx, cancel := context.WithTimeout(context.Background(), timeouts.Cleanup)
	defer cancel()
	for _, each := range j.replicas {
		j.collect(ctx, each)
	}
	for _, each := range j.replicas {
		// An engine that has gone gets them all when it is back.
		_ = j.give(ctx, each)
	}
}

// Keep passes the storage's cookies on, and writes the profile if it changed, so that even a kill loses no login.
func (s *Storage) Keep() error {
	s.jar.syncing.Lock()
	defer s.jar.syncing.Unlock()
	if s.jar.profile != nil || len(s.jar.replicas) > 1 {
		s.jar.exchange()
	}
	if s.jar.profile == nil {
		return nil
	}
	return s.jar.profile.write(profileRecord{
		Cookies: slices.SortedFunc(maps.Values(s.jar.cookies), byPlace), Origins: s.Origins(), Secrets: s.Secrets.Fingerprints(), Handed: s.jar.allHanded(),
	})
}
