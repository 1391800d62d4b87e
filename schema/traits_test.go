package schema

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestDeclarationsNameRealParameters(t *testing.T) {
	for _, method := range Methods() {
		named := method.Positional()
		for _, tool := range []*Tool{method.MCP, method.Agent} {
			if tool != nil {
				named = append(named, tool.Params...)
			}
		}
		for _, key := range named {
			if !slices.ContainsFunc(Fields(method.Params), func(field Field) bool { return field.Key == key }) {
				t.Errorf("%s has no parameter %q", method.Name, key)
			}
		}
	}
}

func TestMCPToolsOfferTheBrowserThatTheyNeed(t *testing.T) {
	for _, method := range Methods() {
		needs := slices.ContainsFunc(Fields(method.Params), func(field Field) bool { return field.Key == "browser" && field.Required })
		if method.MCP != nil && needs != (slices.Index(method.MCP.Params, "browser") == 0) {
			t.Errorf("%s offers %v", method.Name, method.MCP.Params)
		}
	}
}

func TestTraitsAgree(t *testing.T) {
	for _, method := range Methods() {
		if method.Is(ReadOnly) && method.Is(Acts|TypesText) {
			t.Errorf("%s both acts and is read only", method.Name)
		}
		if method.Result == reflect.TypeFor[Outcome]() && !method.Is(Acts|ReadOnly) {
			t.Errorf("%s returns an outcome: declare it as an action, or as ReadOnly", method.Name)
		}
	}
}

// A parameter that is added without its tag would be open to network clients.
func TestParametersThatReachTheMachineAreTagged(t *testing.T) {
	for _, method := range Methods() {
		for _, field := range Fields(method.Params) {
			isSuspect := slices.Contains([]string{"path", "file", "files", "engine"}, field.Key) || strings.HasSuffix(field.Key, "Dir")
			if isSuspect && !strings.HasPrefix(field.Tag.Get("webskiff"), localTag) {
				t.Errorf(`%s: tag %s with webskiff:"local"`, method.Name, field.Key)
			}
		}
	}
}

func TestCheckNetworkCall(t *testing.T) {
	isWeb := func(address string) bool { return strings.HasPrefix(address, "http") }
	for _, each := range []struct {
		method *Method
		params any
		fault  string
	}{
		{BrowserOpen.Method, OpenParams{URL: "http://example.com"}, ""},
		{BrowserOpen.Method, OpenParams{URL: "notes.html"}, "only http"},
		{BrowserOpen.Method, OpenParams{StorageSettings: StorageSettings{DownloadDir: "out"}}, "downloadDir"},
		{Browse.Method, BrowseParams{URL: "notes.html"}, "only http"},
		{AgentRun.Method, RunParams{Start: "notes.html"}, "start"},
		{AgentRun.Method, RunParams{Record: "trace.html"}, "record"},
		{PagePDF.Method, PDFParams{Path: "out.pdf"}, "leave it out"},
		{BrowserShow.Method, ShowParams{}, "may not call"},
		// A condition on the address loads nothing.
		{PageWait.Method, WaitParams{URL: "/basket"}, ""},
		{PageCheckpoint.Method, CheckpointParams{URL: "/basket"}, ""},
	} {
		err := each.method.CheckNetworkCall(each.params, isWeb)
		if (err == nil) != (each.fault == "") || (err != nil && !strings.Contains(err.Error(), each.fault)) {
			t.Errorf("%s %+v: got %v, want %q", each.method.Name, each.params, err, each.fault)
		}
	}
}
