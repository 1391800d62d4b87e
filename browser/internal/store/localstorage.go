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
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasPrefix(origin, "http") && !slices.Contains(s.origins, origin) {
		s.origins = append(s.origins[max(0, len(s.origins)+1-maxOrigins):], origin)
	}
}

// Origins lists those that may have local storage.
func (s *Storage) Origins() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.origins)
}

// IsKeeper reports whether the storage has its jar's site data. Any other works on copies.
func (s *Storage) IsKeeper() bool { return s.isKeeper }

// Keeper returns, with one more user, the storage from which an origin's local storage is yet to be copied. It may be nil.
func (st *Store) Keeper(s *Storage, origin string) *Storage {
	s.mu.Lock()
	isWanted := !s.isKeeper && s.copied[origin] == nil && slices.Contains(s.origins, origin)
	s.mu.Unlock()
	st.mu.Lock()
	defer st.mu.Unlock()
	if isWanted && s.keeper != nil && s.keeper.AddUser() {
		return s.keeper
	}
	return nil
}

// Owed returns what the storage lacks of an origin's local storage, given the keeper's. Call taken once it has that.
func (s *Storage) Owed(origin string, keepers []schema.StorageItem) (items []schema.StorageItem, taken func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	owed := map[string]string{}
	for _, each := range keepers {
		owed[each.Name] = each.Value
	}
	if s.isKeeper || s.copied[origin] == nil {
		maps.Copy(owed, s.handed[origin])
	}
	for name, value := range owed {
		items = append(items, schema.StorageItem{Name: name, Value: value})
	}
	return items, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.isKeeper {
			delete(s.handed, origin)
		} else if s.copied[origin] == nil {
			s.copied[origin] = owed
		}
	}
}

// Hand keeps for the keeper what a page has written to a copy of its local storage.
func (s *Storage) Hand(origin string, items []schema.StorageItem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := map[string]string{}
	handed := map[string]string{}
	maps.Copy(handed, s.handed[origin])
	for _, each := range items {
		now[each.Name] = each.Value
		if old, had := s.copied[origin][each.Name]; !had || old != each.Value {
			handed[each.Name] = each.Value
		}
	}
	for name := range s.copied[origin] {
		if _, stays := now[name]; !stays {
			delete(handed, name)
		}
	}
	if s.copied[origin], s.handed[origin] = now, handed; len(handed) == 0 {
		delete(s.handed, origin)
	}
}

// allHanded may share the inner maps, which are replaced and never changed.
func (j *jar) allHanded() map[string]map[string]string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.handed) == 0 {
		return nil
	}
	return maps.Clone(j.handed)
}
