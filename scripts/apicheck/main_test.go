package main

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

const library = `package lib
const Limit = 3
type hidden struct{ Shown int }
type Options struct { Name string; hidden; secret int }
type Engine interface{ Close() error }
type Box[T any] struct{ Value T }
func (b *Box[T]) Get() T { return b.Value }
func Open(options Options) (Engine, error) { return nil, nil }
`

func moduleOf(t *testing.T, source string) *apidiff.Module {
	checked, err := release{sources: map[string]string{"m/lib": source}, checked: map[string]*types.Package{}}.Import("m/lib")
	if err != nil {
		t.Fatal(err)
	}
	return &apidiff.Module{Path: "m", Packages: []*types.Package{checked}}
}

func TestOnlyBreaksAreReported(t *testing.T) {
	recorded := declarations(moduleOf(t, library))
	for _, each := range []struct{ old, new, broken string }{
		{"", "", ""},
		{"secret int", "Added bool", ""},
		{"func Open", "func Start", "Open: removed"},
		{"Name string", "Name int", "Options.Name: changed"},
		{"Shown int", "other int", "Shown: removed"},
		{"secret int", "secret []int", "comparable"},
		{"Close() error", "Close() error; Reset()", "Engine.Reset: added"},
		{"Get() T", "Fetch() T", "Get: removed"},
		{"Limit = 3", "Limit = 4", "Limit: value changed"},
	} {
		broken, err := breaks(recorded, moduleOf(t, strings.Replace(library, each.old, each.new, 1)), nil)
		if got := strings.Join(broken, "\n"); err != nil || (got == "") != (each.broken == "") || !strings.Contains(got, each.broken) {
			t.Errorf("%q to %q: got %q, %v; want %q", each.old, each.new, got, err, each.broken)
		}
	}
}
