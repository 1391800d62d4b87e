// Package sitedata reads and writes a storage's cookies and local storage for a caller.
package sitedata

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// Cookies is page.cookies.
func Cookies(c tab.Call, params schema.CookiesParams) (schema.CookieList, error) {
	list := schema.CookieList{Cookies: []schema.Cookie{}}
	running, _ := c.Tab.View()
	if params.Clear || len(params.Set) > 0 {
		if err := setCookies(c, params.Set, params.Clear); err != nil {
			return list, err
		}
	}
	cookies, err := c.Tab.Storage.Cookies(c.Ctx, running)
	for _, each := range cookies {
		list.Cookies = append(list.Cookies, schema.Cookie{
			Name: each.Name, Value: each.Value, Domain: each.Domain, Path: each.Path, Expires: float64(cmp.Or(each.Expires, -1)),
			HTTPOnly: each.HTTPOnly, Secure: each.Secure, SameSite: cmp.Or(each.SameSite, "Lax"),
		})
	}
	return list, err
}

// setCookies checks every cookie before it changes any.
func setCookies(c tab.Call, cookies []schema.Cookie, clearFirst bool) error {
	change := engine.CookieChange{Storage: c.Tab.Storage.ID(), Clear: clearFirst}
	page, _ := url.Parse(weburl.Origin(c.Tab.State().URL))
	for _, each := range cookies {
		cookie := engine.Cookie{
			Name: each.Name, Value: each.Value, Domain: cmp.Or(each.Domain, page.Hostname()), Path: cmp.Or(each.Path, "/"),
			Expires: max(0, int64(each.Expires)), HTTPOnly: each.HTTPOnly, Secure: each.Secure, SameSite: cmp.Or(each.SameSite, "Lax"),
		}
		breaksHeader := func(char rune) bool { return char == ';' || unicode.IsControl(char) }
		switch {
		case cookie.Domain == "" || strings.ContainsAny(cookie.Domain, "/ "):
			return fail.Invalid("the cookie %q needs a domain, such as example.com", each.Name)
		case strings.ContainsFunc(cookie.Name+cookie.Value+cookie.Domain+cookie.Path, breaksHeader) || strings.Contains(cookie.Name, "="):
			return fail.Invalid("the cookie %q holds a semicolon or a control character, or = in its name", each.Name)
		}
		change.Cookies = append(change.Cookies, cookie)
	}
	running, _ := c.Tab.View()
	return running.Engine.SetCookies(c.Ctx, change)
}

// visitOrigins shows an empty document of each origin in a view of its own, with no request sent.
func visitOrigins(c tab.Call, origins []string, visit func(document *tab.Frame, i int) error) error {
	if len(origins) == 0 {
		return nil
	}
	scratch := c.Tab.Set.Scratch(c.Tab.Storage)
	defer scratch.CloseView()
	if err := scratch.Connect(c.Ctx); err != nil {
		return err
	}
	running, view := scratch.View()
	for i, origin := range origins {
		previous := scratch.State().Main
		if err := running.Engine.Navigate(c.Ctx, engine.Navigation{View: view, URL: origin + "/", Blank: true}); err != nil {
			return err
		}
		if err := scratch.Until(c.Ctx, func(now tab.State) bool { return now.Main != nil && now.Main != previous }); err != nil {
			return err
		}
		if err := visit(scratch.State().Main, i); err != nil {
			return err
		}
	}
	return nil
}

// Export is page.storageState.
func Export(c tab.Call, _ schema.Call) (schema.StorageState, error) {
	slow := c.Allowing(timeouts.Navigation)
	list, err := Cookies(slow, schema.CookiesParams{})
	data := schema.StorageState{Cookies: list.Cookies, Origins: []schema.OriginStorage{}}
	if err != nil {
		return data, err
	}
	origins := c.Tab.Storage.Origins()
	err = visitOrigins(slow, origins, func(document *tab.Frame, i int) error {
		items, err := tab.Get(slow.Ctx, document, pagewire.ReadStorage)
		slices.SortFunc(items, func(a, b schema.StorageItem) int { return cmp.Compare(a.Name, b.Name) })
		if len(items) > 0 {
			data.Origins = append(data.Origins, schema.OriginStorage{Origin: origins[i], LocalStorage: items})
		}
		return err
	})
	return data, err
}

// Import loads what Export gave, apart from origins that the storage may not reach.
func Import(c tab.Call, data schema.StorageState) error {
	data.Origins = slices.DeleteFunc(data.Origins, func(each schema.OriginStorage) bool { return !c.Tab.Storage.Policy.AllowsPage(each.Origin) })
	origins := make([]string, len(data.Origins))
	for i, each := range data.Origins {
		if origins[i] = weburl.Origin(each.Origin); !strings.HasPrefix(origins[i], "http") {
			return fail.Invalid("storageState: %q is not an http or https origin", each.Origin)
		}
	}
	if err := setCookies(c, data.Cookies, false); err != nil {
		return err
	}
	return visitOrigins(c, origins, func(document *tab.Frame, i int) error {
		return tab.Do(c.Ctx, document, pagewire.WriteStorage, pagewire.WriteStorageParams{Items: data.Origins[i].LocalStorage})
	})
}

// Unloaded names what an import leaves out, since a login may depend on it.
func Unloaded(data *schema.StorageState) (notes []string) {
	if data == nil {
		return nil
	}
	for _, each := range data.Origins {
		if len(each.IndexedDB) > 0 {
			notes = append(notes, "storageState: the IndexedDB data of "+each.Origin+" was not loaded")
		}
	}
	return notes
}
