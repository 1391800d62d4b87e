package read

import (
	"slices"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Snapshot is page.snapshot.
func Snapshot(c tab.Call, params schema.SnapshotParams) (schema.Snapshot, error) {
	wants := func(field string) bool {
		return slices.Contains(params.Fields, field) || (len(params.Fields) == 0 && field != "htmlBytes")
	}
	return tab.Read(c, func(main *tab.Frame) (snapshot schema.Snapshot, err error) {
		if wants("text") || wants("actions") {
			text, actions, err := textAndActions(c, main, wants("actions"), params.Selectors)
			if err != nil {
				return snapshot, err
			}
			snapshot.Text, snapshot.Actions = chosen(wants("text"), text), actions
		}
		if wants("htmlBytes") {
			whole, err := markup(c, tab.Element{Frame: main})
			if err != nil {
				return snapshot, err
			}
			snapshot.HTMLBytes = new(len(whole))
		}
		loaded, err := tab.Get(c.Ctx, main, pagewire.Resources)
		if wants("resources") {
			snapshot.Resources = loaded.List
		}
		place := c.Place()
		snapshot.Browser, snapshot.Title, snapshot.URL = chosen(wants("browser"), place.Browser), chosen(wants("title"), place.Title), chosen(wants("url"), place.URL)
		snapshot.ResourceCount = chosen(wants("resourceCount") || wants("resources"), loaded.Count)
		snapshot.Loading, snapshot.ResourcesLoading = chosen(wants("loading"), loaded.Loading), chosen(wants("resourcesLoading"), loaded.PendingCount > 0)
		snapshot.Progress = chosen(wants("progress"), float64(100*(loaded.Count+1)/(loaded.Count+1+loaded.PendingCount))/100)
		snapshot.Resumed = place.Resumed
		return snapshot, err
	})
}

func chosen[T any](wanted bool, value T) *T {
	if !wanted {
		return nil
	}
	return &value
}

func textAndActions(c tab.Call, main *tab.Frame, withActions, details bool) (string, []schema.Action, error) {
	page, err := readFrame(c, main, pagewire.ContentParams{Format: pagewire.Markdown, Actions: withActions, Details: details})
	for _, got := range page.contents {
		if got.Cut {
			return "", nil, schema.Errorf(schema.TooLarge, "the page is too large or too deep to read whole; page.look gives what can be read, and marks the rest")
		}
	}
	if err != nil || !withActions {
		return page.plain("\n"), nil, err
	}
	return page.plain("\n"), page.actionsIn(main), nil
}

func (r reading) actionsIn(in *tab.Frame) []schema.Action {
	actions := []schema.Action{}
	for _, each := range r.contents[in].Actions {
		if each.Action == nil {
			actions = append(actions, r.actionsIn(in.Child(each.Frame))...)
			continue
		}
		each.Action.Index = in.Index(each.ID)
		actions = append(actions, *each.Action)
	}
	return actions
}
