package netpolicy

import (
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

func parsed(t *testing.T, settings schema.StorageSettings) Policy {
	t.Helper()
	policy, err := Parse(settings)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestAllowedOrigins(t *testing.T) {
	policy := parsed(t, schema.StorageSettings{AllowedOrigins: []string{"shop.test"}})
	for address, want := range map[string]bool{"https://shop.test/a": true, "about:blank": true, "data:,hi": true, "https://other.test/": false, "file:///a": false} {
		if policy.AllowsPage(address) != want || !(Policy{}).AllowsPage(address) {
			t.Errorf("%s: want %v, and true with no origins", address, want)
		}
	}
	if got := policy.ExplainRequest("https://other.test/", "failed"); got != "failed ("+outside+")" {
		t.Errorf("a request outside gave %q", got)
	}
	if got := policy.ExplainRequest("https://shop.test/", "failed"); got != "failed" {
		t.Errorf("a request inside gave %q", got)
	}
}

func TestAFailedLoadNamesItsSetting(t *testing.T) {
	for _, each := range []struct {
		settings    schema.StorageSettings
		cause, want string
	}{
		{schema.StorageSettings{}, "Blocked", "Blocked"},
		{schema.StorageSettings{AllowedOrigins: []string{"other.test"}}, "refused", outside},
		{schema.StorageSettings{AllowedOrigins: []string{"shop.test"}}, "Blocked", outside},
		{schema.StorageSettings{AllowedOrigins: []string{"shop.test"}}, "refused", "refused"},
		{schema.StorageSettings{}, "Bad certificate", "Bad certificate; if you trust this server, open it with ignoreHttpsErrors"},
		{schema.StorageSettings{IgnoreHTTPSErrors: true}, "Bad certificate", "Bad certificate"},
		{schema.StorageSettings{Proxy: "proxy.test:3128"}, "refused", "refused (through the proxy)"},
	} {
		if got := parsed(t, each.settings).ExplainLoad("https://shop.test/", each.cause); got != each.want {
			t.Errorf("%+v gave %q", each, got)
		}
	}
}

func TestABadProxyIsNotQuoted(t *testing.T) {
	if _, err := Parse(schema.StorageSettings{Proxy: "ftp://ann:hunter22@proxy.test"}); err == nil || strings.Contains(err.Error(), "hunter22") {
		t.Errorf("got %v", err)
	}
}
