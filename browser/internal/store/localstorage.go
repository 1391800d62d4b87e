package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

// maxOrigins bounds the origins whose local storage an export visits.
const maxOrigins = 200

// NoteOrigin remembers an origin that may now have local storage.
func (s *Storage) NoteOrigin(origin string) {
	s.jar.mu.Lock()
	defer s.jar.mu.Unlock()
	if strings.HasPrefix(origin, "http") && !slices.Contains(s.jar.origins, origin) {
		s.jar.origins = append(s.jar.origins[max(0, len(s.jar.origins)+1-maxOrigins):], origin)
	}
}

// Origins lists those that may have local storage.
func (s *Storage) Origins() []string {
	s.jar.mu.Lock()
	defer s.jar.mu.Unlock()
	return slices.Clone(s.jar.origins)
}

// IsKeeper reports whether the storage has its jar's site data. Any other works on copies.
func (s *Storage) IsKeeper() bool { return s.isKeeper }

// Keeper returns, with one more user, the storage from which an origin's local storage is yet to be copied. It may be nil.
func (st *Store) Keeper(s *Storage, origin string) *Storage {
	s.jar.mu.Lock()
	isWanted := !s.isKeeper && s.copied[origin] == nil && slices.Contains(s.jar.origins, origin)
	s.jar.mu.Unlock()
	st.mu.Lock()
	defer st.mu.Unlock()
	switch {
	case !isWanted:
	case s.jar.keeper == nil && s.jar.profile != nil:
		// Its browsers have gone, and its files are still there.
		reopened, _ := st.member(s.jar, s.Settings, s.Choice, true) // these settings have passed once
		return reopened
	case s.jar.keeper != nil && s.jar.keeper.AddUser():
		return s.jar.keeper
	}
	return nil
}

// Changes are values of local storage by name. Nil stands for an item that was removed.
type Changes map[string]*string

// Split returns the items to set, and the names to remove.
func (c Changes) Split() (items []schema.StorageItem, removed []string) {
	for name, value := range c {
		if value == nil {
			removed = append(removed, name)
		} else {
			items = append(items, schema.StorageItem{Name: name, Value: *value})
		}
	}
	return items, removed
}

func valuesOf(items []schema.StorageItem) map[string]string {
	values := map[string]string{}
	for _, each := range items {
		values[each.Name] = each.Value
	}
	return values
}

// Owed returns what the storage lacks of an origin's local storage, given the keeper's. Call taken once it has that.
func (s *Storage) Owed(origin string, keepers []schema.StorageItem) (owed Changes, taken func()) {
	s.jar.mu.Lock()
	defer s.jar.mu.Unlock()
	owed = Changes{}
	for _, each := range keepers {
		owed[each.Name] = &each.Value
	}
	if s.isKeeper || s.copied[origin] == nil {
		maps.Copy(owed, s.jar.handed[origin])
	}
	return owed, func() {
		s.jar.mu.Lock()
		defer s.jar.mu.Unlock()
		if s.isKeeper && maps.Equal(owed, s.jar.handed[origin]) {
			delete(s.jar.handed, origin)
		} else if !s.isKeeper && s.copied[origin] == nil {
			items, _ := owed.Split()
			s.copied[origin] = valuesOf(items)
		}
	}
}

// Hand keeps for the keeper what a page has changed in a copy of its local storage.
func (s *Storage) Hand(origin string, items []schema.StorageItem) {
	s.jar.mu.Lock()
	defer s.jar.mu.Unlock()
	now, handed := valuesOf(items), Changes{}
	maps.Copy(handed, s.jar.handed[origin])
	for name, value := range now {
		if old, had := s.copied[origin][name]; !had || old != value {
			handed[name] = &value
		}
	}
	for name := range s.copied[origin] {
		if _, stays := now[name]; !stays {
			handed[name] = nil
		}
	}
	if s.copied[origin] = now; len(handed) > 0 {
		s.jar.handed[origin] = handed
	}
}

// allHanded may share the inner maps, which are replaced and never changed.
func (j *jar) allHanded() map[string]Changes {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.handed) == 0 {
		return nil
	}
	return maps.Clone(j.handed)
}
