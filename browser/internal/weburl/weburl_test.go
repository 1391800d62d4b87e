package weburl

import (
	"os"
	"strings"
	"testing"
)

func TestResolveAddress(t *testing.T) {
	t.Chdir(t.TempDir())
	for typed, want := range map[string]string{
		" shop.test/a?b#c ": "https://shop.test/a?b#c", "localhost:3000": "http://localhost:3000", "127.0.0.1": "http://127.0.0.1",
		"[::1]:81/x": "http://[::1]:81/x", "app.localhost": "http://app.localhost", "shop.test:443": "https://shop.test:443",
		"http://a.test/100%": "http://a.test/100%", "about:blank": "about:blank", "data:,hi": "data:,hi",
		"": "", "kettle": "", "two words": "", "absent.html": "", "./absent": "", "javascript:alert(1)": "", "http://": "", "http://a b/": "",
	} {
		if got, err := Resolve(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v; want %q", typed, got, err, want)
		}
	}
	if err := os.WriteFile("my #1.html", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Resolve("my #1.html"); err != nil || !strings.HasPrefix(got, "file:///") || !strings.HasSuffix(got, "/my%20%231.html") {
		t.Errorf("a file gave %q, %v", got, err)
	}
}

func TestAddressesGiveUpTheirLogin(t *testing.T) {
	address, login := CutCredentials("https://ann:p%40ss@shop.test/a@b")
	if address != "https://shop.test/a@b" || login == nil || login.Username != "ann" || login.Password != "p@ss" {
		t.Errorf("got %q, %+v", address, login)
	}
	for _, typed := range []string{"http://ann:hunter22@bad host/", "ftp://ann:hunter22@shop.test", "//ann:hunter22@shop.test"} {
		if _, err := Resolve(typed); err == nil || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("%q gave %v", typed, err)
		}
	}
}

func FuzzResolveAddressIsStable(f *testing.F) {
	for _, seed := range []string{"shop.test", "HTTP://A.test", "localhost:80/x", "bücher.test", "[::1]", "a:1", "data:1", "file:///x", "\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		address, err := Resolve(typed)
		if err != nil {
			return
		}
		if again, err := Resolve(address); again != address {
			t.Fatalf("%q gave %q, and that gave %q, %v", typed, address, again, err)
		}
	})
}
