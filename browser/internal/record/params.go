package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/weburl"
	"github.com/webskiff/webskiff/schema"
)

// unrecorded are parameters that belong to one machine or one run.
var unrecorded = []string{"browser", "forModel", "profile", "private", "shareWith", "engine", "engineOptions", "storageState", "proxy", "downloadDir", "delayMinMs", "delayMaxMs", "rhythm"}

func usesIndex(target *schema.Target) bool {
	return target != nil && (target.Index != 0 || target.Nth != nil || usesIndex(target.Within))
}

func portableJSON(params any) json.RawMessage {
	var fields map[string]json.RawMessage
	encoded, _ := json.Marshal(params)
	_ = json.Unmarshal(encoded, &fields)
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return slices.Contains(unrecorded, key) })
	encoded, _ = json.Marshal(fields)
	return encoded
}

// addParams gives an entry the call's parameters, or says why it cannot have them.
func (r *Recorder) addParams(c tab.Call, entry *schema.JournalEntry) {
	secrets := c.Tab.Storage.Secrets
	params := r.repeatableParams(c, entry)
	entry.Params, entry.Secret = portableJSON(params), secrets.Hide(entry.Secret)
	if string(portableJSON(secrets.HideIn(params))) != string(entry.Params) {
		entry.Unrepeatable = "it has a password in it"
	} else if len(entry.Params) > maxParams {
		entry.Unrepeatable = "its text is too long for the journal"
	}
	if entry.Unrepeatable != "" {
		entry.Params = json.RawMessage("{}")
	}
}

// repeatableParams returns a copy of the call's parameters with stable targets, and without passwords.
func (r *Recorder) repeatableParams(c tab.Call, entry *schema.JournalEntry) any {
	params := reflect.New(r.method.Params).Elem()
	params.Set(reflect.ValueOf(r.params))
	for i, name := range []string{"Target", "To"} {
		field := params.FieldByName(name)
		if !field.IsValid() || field.IsZero() {
			continue
		}
		given := reflect.Indirect(field).Interface().(schema.Target)
		// A wait finds its target without locating it, and leaves the page as it is.
		if len(r.targets) == 0 && usesIndex(&given) {
			if found, err := locate.ResolveNow(c, given, locate.Mode{}); err == nil {
				r.targets = append(r.targets, locate.Stable(c, found.Element, given.Within))
			}
		}
		switch {
		case i < len(r.targets) && r.targets[i] != nil && field.Kind() == reflect.Pointer:
			field.Set(reflect.ValueOf(r.targets[i]))
		case i < len(r.targets) && r.targets[i] != nil:
			field.Set(reflect.ValueOf(*r.targets[i]))
		case usesIndex(&given):
			entry.Unrepeatable = "no name or row tells its target from the others"
		}
	}
	switch typed := params.Addr().Interface().(type) {
	case *schema.TypeParams:
		r.withhold(c, &typed.FillParams, entry)
	case *schema.FillParams:
		r.withhold(c, typed, entry)
	case *schema.KeyParams:
		if utf8.RuneCountInString(strings.TrimPrefix(typed.Key, "Shift+")) == 1 && (r.password || isInPassword(c)) {
			entry.Unrepeatable = "it is a key of a password"
		}
	case *schema.OpenParams:
		if typed.Adopt != "" {
			typed.URL, typed.Adopt = entry.To, ""
		}
		var inAddress *schema.Credentials
		typed.URL, inAddress = weburl.CutCredentials(typed.URL)
		if login := cmp.Or(typed.Credentials, inAddress); login != nil {
			typed.Credentials, entry.Secret = &schema.Credentials{Username: login.Username, Origin: login.Origin}, "HTTP password"
		}
	}
	return params.Interface()
}

func (r *Recorder) withhold(c tab.Call, params *schema.FillParams, entry *schema.JournalEntry) {
	if params.Secret != nil {
		entry.Secret, params.Text = params.Secret.Name, ""
	} else if params.Text != "" && (r.password || c.Tab.Storage.Secrets.Hide(params.Text) != params.Text) {
		entry.Secret, params.Text = cmp.Or(params.Target.Name, "password"), ""
	}
}

func isInPassword(c tab.Call) bool {
	if c.Interruption() != nil {
		return false
	}
	focus, err := locate.Focused(c)
	if err != nil || focus.Element.ID == 0 {
		return false
	}
	field, _ := locate.Inspect(c, focus.Element)
	return field.Facts.Password
}
