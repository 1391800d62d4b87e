package secret

import (
	"net/url"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

func TestRedactorHidesEverySpelling(t *testing.T) {
	var secrets Set
	secrets.AddPasswords(`a&b "c" <é>`, "hunter22", "hunter22-long", "tiny")
	for text, want := range map[string]string{
		`?p=a%26b+%22c%22+%3C%C3%A9%3E`: "?p=" + Mask, `a%26b%20%22c%22%20%3C%C3%A9%3E`: Mask,
		`a&amp;b &quot;c&quot; &lt;é&gt;`: Mask, `a&b \"c\" <é>`: Mask, "hunter22-long": Mask, "a tiny word": "a tiny word",
	} {
		if got := secrets.Hide(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestRedactorReachesIntoResults(t *testing.T) {
	var secrets Set
	secrets.AddPasswords("hunter22")
	dialog := &schema.Dialog{Message: "hunter22"}
	got := secrets.HideIn(schema.Outcome{Dialog: dialog, Errors: []string{"hunter22"}, Opened: "hunter22"}).(schema.Outcome)
	if got.Dialog.Message != Mask || got.Errors[0] != Mask || got.Opened != "hunter22" || dialog.Message != "hunter22" {
		t.Errorf("got %+v with %+v", got, got.Dialog)
	}
}

func FuzzRedactor(f *testing.F) {
	f.Add("hunter22", "Your password is ")
	f.Add("aaaaaa", "aaa")
	f.Add("50% \\ \"é\"\n", "\xff")
	f.Fuzz(func(t *testing.T, secret, around string) {
		if len(secret) < minPasswordLength || strings.ContainsAny(secret, Mask+"\ufffd") {
			return
		}
		var secrets Set
		secrets.AddPasswords(secret)
		for _, form := range []string{secret, url.QueryEscape(secret)} {
			if got := secrets.Hide(around + form + around); strings.Contains(got, form) {
				t.Fatalf("%q shows in %q", form, got)
			}
		}
	})
}
