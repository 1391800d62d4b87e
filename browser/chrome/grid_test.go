package chrome

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/browser/engine"
)

func openOnGrid(t *testing.T, options settings) error {
	running, err := Driver(options).Start(t.Context(), engine.Config{Options: options}, func(engine.Event) {})
	if err != nil {
		return err
	}
	defer running.Close()
	return running.OpenStorage(t.Context(), engine.StorageOptions{Storage: "one"})
}

func TestAGridGetsItsSecretsAndNoErrorRepeatsThem(t *testing.T) {
	var asked struct {
		Capabilities struct {
			AlwaysMatch struct {
				BrowserName string
				Vendor      struct{ Key string }    `json:"vendor:options"`
				Chrome      struct{ Args []string } `json:"goog:chromeOptions"`
			}
		}
	}
	var heard string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &asked)
		name, password, _ := r.BasicAuth()
		heard = fmt.Sprint(r.URL.Path, " ", name, " ", password, " ", r.Header.Get("X-Team"), " ", asked.Capabilities.AlwaysMatch.Vendor.Key)
		w.WriteHeader(http.StatusInternalServerError)
		_ = json.NewEncoder(w).Encode(map[string]any{"value": map[string]string{"message": "No node for " + heard + string(body)}})
	}))
	defer server.Close()
	err := openOnGrid(t, settings{
		"grid": strings.Replace(server.URL, "//", "//ada:s3cr3t-1@", 1) + "/wd/hub", "grid-header": "X-Team: s3cr3t-2",
		"grid-capabilities": `{"vendor:options": {"key": "s3cr3t-3"}, "goog:chromeOptions": {"args": ["--lang=de"]}}`,
	})
	if heard != "/wd/hub/session ada s3cr3t-1 s3cr3t-2 s3cr3t-3" {
		t.Errorf("the grid heard %q", heard)
	}
	if wanted := asked.Capabilities.AlwaysMatch; wanted.BrowserName != "chrome" || !slices.Contains(wanted.Chrome.Args, "--headless") || !slices.Contains(wanted.Chrome.Args, "--lang=de") {
		t.Errorf("the grid was asked for %+v", wanted)
	}
	if said := fmt.Sprint(err); !strings.Contains(said, "No node for") || strings.Contains(said, "s3cr3t") {
		t.Errorf("the error is: %v", err)
	}
}

func TestASessionWithNoSocketIsEnded(t *testing.T) {
	var commands []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		commands = append(commands, r.Method+" "+r.URL.Path)
		fmt.Fprint(w, `{"value": {"sessionId": "7", "capabilities": {}}}`)
	}))
	err := openOnGrid(t, settings{"grid": server.URL})
	server.Close()
	if !strings.Contains(fmt.Sprint(err), "no se:cdp address") || !slices.Equal(commands, []string{"POST /session", "DELETE /session/7"}) {
		t.Errorf("after %q, the error is: %v", commands, err)
	}
}

func TestBadGridOptionsAreNamed(t *testing.T) {
	const some = "http://grid.invalid"
	for wanted, options := range map[string]settings{
		"grid is not an http":          {"grid": ""},
		"not an http or https URL":     {"grid": "ws://grid.invalid"},
		"not a JSON object":            {"grid": some, "grid-capabilities": "[]"},
		"not a number of seconds":      {"grid": some, "grid-timeout": "0"},
		"grid-header is written":       {"grid": some, "grid-header": "token"},
		"grid-timeout goes with grid":  {"grid-timeout": "5"},
		"choose one of relay and grid": {"grid": some, "relay": "on"},
	} {
		if err := openOnGrid(t, options); !strings.Contains(fmt.Sprint(err), wanted) {
			t.Errorf("%v gave %v, and should say %q", options, err, wanted)
		}
	}
}
