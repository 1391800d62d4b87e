package sitedata

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// addSessions adds the session storage of the open documents. It belongs to the tab, so no other view can read it.
func addSessions(c tab.Call, data *schema.StorageState) error {
	if err := c.Ready(); err != nil {
		return err
	}
	for _, each := range c.Tab.Frames() {
		found, err := tab.Get(c.Ctx, each, pagewire.ReadSession)
		if err != nil && !errors.Is(err, engine.ErrGone) {
			return err
		}
		if len(found.Items) == 0 || !strings.HasPrefix(found.Origin, "http") {
			continue
		}
		at := slices.IndexFunc(data.Origins, func(known schema.OriginStorage) bool { return known.Origin == found.Origin })
		if at < 0 {
			at, data.Origins = len(data.Origins), append(data.Origins, schema.OriginStorage{Origin: found.Origin, LocalStorage: []schema.StorageItem{}})
		}
		slices.SortFunc(found.Items, func(a, b schema.StorageItem) int { return cmp.Compare(a.Name, b.Name) })
		data.Origins[at].SessionStorage = found.Items
	}
	return nil
}

// OfferSessions gives the documents of the next load the session storage in a state, which may be nil.
// withdraw ends that, so that a reload does not bring back what a page has removed.
func OfferSessions(c tab.Call, data *schema.StorageState) (withdraw func(), err error) {
	before := c.Tab.Conditions()
	next := before
	for _, each := range cmp.Or(data, &schema.StorageState{}).Origins {
		if len(each.SessionStorage) > 0 {
			next.Overrides.Sessions = append(next.Overrides.Sessions, pagewire.Session{Origin: weburl.Origin(each.Origin), Items: each.SessionStorage})
		}
	}
	if next.Overrides.Sessions == nil {
		return func() {}, nil
	}
	_, err = c.Tab.SetConditions(c.Ctx, next)
	return func() { _, _ = c.Tab.SetConditions(c.Overtime(timeouts.Cleanup).Ctx, before) }, err
}
