package cookiefile

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webskiff/webskiff/schema"
)

var now = time.Unix(1_800_000_000, 0)

func TestEveryExportGivesTheSameCookies(t *testing.T) {
	want := []schema.Cookie{
		{Name: "sid", Value: "a=b", Domain: ".shop.test", Path: "/", Expires: 1_900_000_000, HTTPOnly: true, Secure: true},
		{Name: "empty", Domain: "shop.test", Path: "/cart", Expires: -1},
	}
	netscape := "# Netscape HTTP Cookie File\n\n#HttpOnly_shop.test\tTRUE\t/\tTRUE\t1900000000\tsid\ta=b\nshop.test\tFALSE\t/\tFALSE\t5\told\t1\nshop.test\tFALSE\t/cart\tFALSE\t0\tempty\t\n"
	for name, text := range map[string]string{
		"cookies.txt":           netscape,
		"from Windows, trimmed": strings.NewReplacer("\t\n", "\r\n", "\n", "\r\n").Replace(netscape),
		"in milliseconds":       strings.Replace(netscape, "1900000000", "1900000000000", 1),
		"an extension": `[{"domain":"shop.test","hostOnly":false,"name":"sid","value":"a=b","path":"/","expirationDate":1900000000,"httpOnly":true,"secure":true,"sameSite":"unspecified","id":1},
			{"domain":"shop.test","hostOnly":true,"name":"empty","value":"","path":"/cart","session":true,"sameSite":null,"partitionKey":{"topLevelSite":"x"}}]`,
		"Selenium": `[{"domain":".shop.test","name":"sid","value":"a=b","path":"/","expiry":1900000000,"httpOnly":true,"secure":true},{"url":"http://shop.test:81/","name":"empty","value":"","path":"/cart"}]`,
		"Playwright": `{"by":"me","origins":[{"origin":"https://shop.test","sessionStorage":[]}],"cookies":[{"domain":".shop.test","name":"sid","value":"a=b","path":"/","expires":1900000000,"httpOnly":true,"secure":true,"size":6},
			{"domain":"shop.test","name":"empty","value":"","path":"/cart","expires":-1}]}`,
	} {
		if got, err := parse(text, now); err != nil || !slices.Equal(got.Cookies, want) {
			t.Errorf("%s: got %+v, %v", name, got.Cookies, err)
		}
	}
}

func TestOtherFilesAreRefusedWithTheirCause(t *testing.T) {
	for text, cause := range map[string]string{
		" \n":                             "empty",
		"# note\nsid=hunter2; theme=dark": "line 2",
		"a\tTRUE\t/\tTRUE\thunter2\tn\tv": "expiry",
		`{"name":"package"}`:              "neither",
		`[{"Name raw":"hunter2"}]`:        "cookie 1",
		`{"cookies":[`:                    "JSON",
	} {
		if _, err := parse(text, now); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", text, err, cause)
		}
	}
}
