package tool

import (
	"testing"

	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

func TestTargetsAsModelsWriteThem(t *testing.T) {
	click := Tool{*schema.PageClick.MCP, schema.PageClick.Method}
	for given, want := range map[string]string{
		`7`: `{"index":7}`, `"7"`: `{"index":7}`, `"[7 button]Save"`: `{"index":7}`, `"7 days"`: `{"name":"7 days"}`,
		`{"name":"7","within":"Kettle"}`: `{"name":"7","within":{"name":"Kettle"}}`,
	} {
		arguments, err := click.Parse([]byte(`{"browser":"","count":null,"target":` + given + `}`))
		if got := plain.JSON(arguments); err != nil || got != `{"target":`+want+`}` {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
}
