// Package sitedata reads and writes a storage's cookies, local storage and IndexedDB.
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
	"github.com/webskiff/webskiff/browser/internal/store"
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
		// WebKit says None of a cookie that said nothing, and Chromium drops such a one unless it is secure.
		if each.SameSite == "None" && !each.Secure {
			each.SameSite = ""
		}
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
func visitOrigins(c tab.Call, home *store.Storage, origins []string, visit func(scratch *tab.Tab, i int) error) error {
	if len(origins) == 0 {
		return nil
	}
	scratch := c.Tab.Set.Scratch(home)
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
		if err := visit(scratch, i); err != nil {
			return err
		}
	}
	return nil
}

// Export is page.storageState.
func Export(c tab.Call, params schema.StorageStateParams) (schema.StorageState, error) {
	slow := c.Allowing(timeouts.Navigation)
	list, err := Cookies(slow, schema.CookiesParams{})
	data := schema.StorageState{Cookies: list.Cookies, Origins: []schema.OriginStorage{}}
	if err != nil {
		return data, err
	}
	origins := c.Tab.Storage.Origins()
	if err := CatchUp(slow, origins...); err != nil {
		return data, err
	}
	err = visitOrigins(slow, c.Tab.Storage, origins, func(scratch *tab.Tab, i int) (err error) {
		found := schema.OriginStorage{Origin: origins[i]}
		if found.LocalStorage, err = readItems(slow, scratch); err == nil && params.IndexedDB {
			var lost []string
			found.IndexedDB, lost, err = readDatabases(slow, scratch)
			for _, each := range lost {
				data.Errors = append(data.Errors, "IndexedDB records of "+origins[i]+" that cannot be exported were left out: "+each)
			}
		}
		if len(found.LocalStorage)+len(found.IndexedDB) > 0 {
			data.Origins = append(data.Origins, found)
		}
		return err
	})
	if err == nil && params.SessionStorage {
		err = addSessions(slow, &data)
	}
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
	// What others have for these origins is older, so it must not come in afterwards.
	if err := CatchUp(c, origins...); err != nil {
		return err
	}
	if err := setCookies(c, data.Cookies, false); err != nil {
		return err
	}
	return visitOrigins(c, c.Tab.Storage, origins, func(scratch *tab.Tab, i int) error {
		if err := tab.Do(c.Ctx, scratch.State().Main, pagewire.WriteStorage, pagewire.WriteStorageParams{Items: data.Origins[i].LocalStorage}); err != nil {
			return err
		}
		scratch.HandOverLocalStorage()
		return writeDatabases(c, scratch, data.Origins[i])
	})
}

// LeftOut names what Import cannot load of a state that Playwright wrote.
func LeftOut(data *schema.StorageState) (warnings []string) {
	if data != nil && len(data.Credentials) > 0 {
		warnings = append(warnings, "storageState: its passkeys (credentials) were not loaded")
	}
	if data != nil && slices.ContainsFunc(data.Origins, func(each schema.OriginStorage) bool { return len(each.OPFS) > 0 }) {
		warnings = append(warnings, "storageState: its sites' private files (opfs) were not loaded")
	}
	return warnings
}

func readItems(c tab.Call, scratch *tab.Tab) ([]schema.StorageItem, error) {
	items, err := tab.Get(c.Ctx, scratch.State().Main, pagewire.ReadStorage)
	slices.SortFunc(items, func(a, b schema.StorageItem) int { return cmp.Compare(a.Name, b.Name) })
	return items, err
}

// CatchUp gives a storage the local storage that others of its jar have for some origins.
func CatchUp(c tab.Call, origins ...string) error {
	for _, origin := range origins {
		if err := catchUp(c, origin); err != nil {
			return err
		}
	}
	return nil
}

func catchUp(c tab.Call, origin string) error {
	home, origins := c.Tab.Storage, []string{origin}
	var keepers []schema.StorageItem
	if keeper := c.Tab.Set.Store.Keeper(home, origin); keeper != nil {
		defer c.Tab.Set.Store.Release(keeper)
		if err := visitOrigins(c, keeper, origins, func(scratch *tab.Tab, _ int) (err error) {
			keepers, err = readItems(c, scratch)
			return err
		}); err != nil {
			return err
		}
	}
	owed, taken := home.Owed(origin, keepers)
	if len(owed) > 0 {
		if err := visitOrigins(c, home, origins, func(scratch *tab.Tab, _ int) error { return scratch.State().Main.ChangeLocalStorage(c.Ctx, owed) }); err != nil {
			return err
		}
	}
	taken()
	return nil
}
