package act

import (
	"cmp"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/sitedata"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/schema"
)

// Open is browser.open, on a tab that exists and with parameters that [CheckOpen] has passed.
func Open(c tab.Call, params schema.OpenParams) (schema.Opened, error) {
	t := c.Tab
	if params.Brief {
		t.MakeBrief()
	}
	if params.Adopt != "" {
		return adopt(c, params.Adopt)
	}
	if !t.Storage.Policy.AllowsPage(cmp.Or(weburl.Origin(params.URL), params.URL)) {
		return schema.Opened{}, schema.Errorf(schema.Navigation, "%s is not among allowedOrigins", runes.Shorten(params.URL, 200))
	}
	loading, err := prepareLoad(c, params)
	if err != nil {
		return schema.Opened{}, err
	}
	withdraw, err := sitedata.OfferSessions(loading, params.StorageState)
	if err != nil {
		return schema.Opened{}, err
	}
	defer withdraw()
	a, before := newAttempt(loading), t.State()
	a.load = loadOptions{noDiff: true, resources: params.WaitResources}
	outcome, err := a.finish(loading, a.loadURL(loading, params.URL))
	if err == nil && !outcome.OK {
		err = fail.Refuse(outcome.Reason, "%s", outcome.Message)
	}
	if err == nil && outcome.Download == nil && outcome.Dialog == nil && !outcome.Pending && !outcome.Closed && wasDropped(params.URL, before, t.State()) {
		err = schema.Errorf(schema.Navigation, "%s gave no page: the answer was empty, a proxy refused it, or browsers block its port", runes.Shorten(params.URL, 200))
	}
	if err == nil && t.State().Commits == 0 && outcome.Download != nil {
		// A browser that began with a download still needs a document.
		_, err = Open(c.Overtime(timeouts.Report), schema.OpenParams{URL: "about:blank"})
	}
	return withTraits(t, schema.Opened{
		Place: outcome.Place, Status: outcome.Status, Pending: outcome.Pending, Dialog: outcome.Dialog, Download: outcome.Download, Downloads: outcome.Downloads,
		Message: outcome.Message, Errors: append(outcome.Errors, sitedata.LeftOut(params.StorageState)...),
	}), err
}

// withTraits adds what sets this browser apart from the usual one.
func withTraits(t *tab.Tab, opened schema.Opened) schema.Opened {
	driver := t.Storage.Choice.Driver
	opened.UserStorage, opened.ScriptedInput = driver.Can(engine.Attach), driver.Can(engine.ScriptedInput)
	return opened
}

// prepareLoad gives the tab its login, site data and size, and returns the call for the load.
func prepareLoad(c tab.Call, params schema.OpenParams) (tab.Call, error) {
	if params.Credentials != nil {
		if driver := c.Tab.Storage.Choice.Driver; driver.Can(engine.ExtensionLimits) {
			return c, schema.Errorf(schema.Unsupported, "%s asks its own user for an HTTP login, and takes no credentials from an extension", driver.Name)
		}
		c.Tab.OfferLogin(params.Credentials)
	}
	loading, err := revive(c)
	if err == nil {
		err = sitedata.CatchUp(loading, weburl.Origin(params.URL))
	}
	if err == nil && params.StorageState != nil {
		err = sitedata.Import(loading, *params.StorageState)
		loading = c.Restart(timeouts.Navigation)
	}
	if now := c.Tab.Size(); err == nil && params.Width+params.Height > 0 {
		_, err = Resize(loading, schema.ResizeParams{Width: cmp.Or(params.Width, now.Width), Height: cmp.Or(params.Height, now.Height)})
	}
	return loading, err
}

// wasDropped finds a load that an engine ended with neither a page nor an error. For a blocked port,
// WebKit puts up a blank document.
func wasDropped(address string, before, now tab.State) bool {
	if now.Commits == before.Commits {
		return now.LoadsEnded > before.LoadsEnded
	}
	return now.Commits == before.Commits+1 && now.URL == "about:blank" && strings.HasPrefix(address, "http")
}

// Wake loads the page of a tab that was resumed, and returns the call for what the caller came to do.
// If the load fails, the tab keeps its address and sleeps on.
func Wake(c tab.Call) (tab.Call, error) {
	saved := c.Tab.State()
	if !saved.Asleep {
		return c, nil
	}
	if strings.Contains(saved.URL, secret.Mask) {
		return c, schema.Errorf(schema.Navigation, "the browser could not be resumed: its address held a password or a secret, which is never saved. Open an address in it; it was at %s", runes.Shorten(saved.URL, 200))
	}
	_, err := Open(c.WithoutTimeout(), schema.OpenParams{URL: saved.URL})
	c.Tab.Carried.Resumed = true
	c.SetDelivered(false)
	if err != nil {
		c.Tab.RestorePlace(saved)
		failure := fail.Classify(c.Explain(err))
		failure.Message = "the browser could not be resumed: " + failure.Message
		return c, failure
	}
	c.Tab.NoteAwake()
	return c.Restart(timeouts.Call), nil
}

// adopt makes the one tab of the user's that matches this tab's view. A whole address or title wins
// over a part of one.
func adopt(c tab.Call, wanted string) (schema.Opened, error) {
	tabs, err := c.Tab.Set.UserTabs(c.Unhurried().Ctx, c.Tab.Storage)
	if err != nil {
		return schema.Opened{}, err
	}
	matches := slices.DeleteFunc(slices.Clone(tabs), func(each engine.Tab) bool { return each.URL != wanted && each.Title != wanted })
	if len(matches) == 0 {
		matches = slices.DeleteFunc(tabs, func(each engine.Tab) bool {
			return !strings.Contains(runes.Fold(each.URL+" "+each.Title), runes.Fold(wanted))
		})
	}
	if len(matches) != 1 {
		reason := map[bool]string{true: "not_found", false: "ambiguous"}[len(matches) == 0]
		return schema.Opened{}, fail.Refuse(reason, "%.200q matches %d of the user's tabs, not one. browser.tabs lists them.", wanted, len(matches))
	}
	c.Tab.Adopt(matches[0].ID)
	loading, err := revive(c)
	if err != nil {
		return schema.Opened{}, err
	}
	page, err := tab.Read(loading, func(main *tab.Frame) (pagewire.PageHeading, error) { return main.Heading(loading.Ctx) })
	c.Tab.NoteSize(schema.Size{Width: page.Width, Height: page.Height})
	return withTraits(c.Tab, schema.Opened{Place: c.Place()}), err
}

// Resize is browser.resize.
func Resize(c tab.Call, params schema.ResizeParams) (schema.Size, error) {
	size := schema.Size{Width: cmp.Or(params.Width, tab.DefaultWidth), Height: cmp.Or(params.Height, tab.DefaultHeight)}
	running, view := c.Tab.View()
	if err := running.Engine.Resize(c.Ctx, engine.Size{View: view, Width: size.Width, Height: size.Height}); err != nil {
		return size, err
	}
	c.Tab.NoteSize(size)
	for now := c.Tab.State(); now.Main != nil && now.Dialog == nil; now = c.Tab.State() {
		got, err := now.Main.Heading(c.Ctx)
		if err == nil {
			err = c.NextFrame()
		}
		if err != nil || (got.Width == size.Width && got.Height == size.Height) {
			return size, err
		}
	}
	return size, nil
}
