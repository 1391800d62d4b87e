package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
)

func TestARecalledSecretIsHiddenInEverySpelling(t *testing.T) {
	for _, value := range []string{"tangerine-Kite-5817", `a "b" & <c> [é]😀+%41\n`, "4711"} {
		var first Set
		first.Add(value)
		first.Add(value)
		stored, _ := json.Marshal(first.Fingerprints())
		var fingerprints []Fingerprint
		if err := json.Unmarshal(stored, &fingerprints); err != nil || len(fingerprints) != 1 || strings.Contains(string(stored), "Kite") {
			t.Fatalf("stored %s: %v", stored, err)
		}
		quoted, _ := json.Marshal(value)
		for _, spelling := range []string{
			value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
			string(quoted[1 : len(quoted)-1]), base64.StdEncoding.EncodeToString([]byte(value)),
		} {
			var later Set
			later.Recall(fingerprints)
			if got := later.Hide("key: " + spelling + " here"); got != "key: "+Mask+" here" {
				t.Errorf("%q reads %q", spelling, got)
			}
			if other := "tangerine-Kite-5818 and 4712"; later.Hide(other) != other {
				t.Errorf("%q is taken for %q", other, value)
			}
		}
	}
}

func TestAShortPasswordIsHiddenInAddressesOnly(t *testing.T) {
	var set Set
	set.AddPasswords("73914", "admin", "a b", "7")
	for text, want := range map[string]string{
		"http://h/in?pin=73914&again=73914#x": "http://h/in?pin=" + Mask + "&again=" + Mask + "#x",
		"GET /in/73914/?p=a+b failed":         "GET /in/" + Mask + "/?p=" + Mask + " failed",
		"http://h/admin/?page=7&n=739141":     "",
		"73914 votes for admin, x=73914":      "",
	} {
		if got := set.Hide(text); got != want && (want != "" || got != text) {
			t.Errorf("%q reads %q", text, got)
		}
	}
}
