package agent

import (
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

const shopURL = "https://shop.example/basket"

func (r *record) see(url, words string) {
	r.noteRead(schema.Place{URL: url}, &schema.Words{Passages: []string{words}})
}

func TestNumbersAsPagesWriteThem(t *testing.T) {
	for text, want := range map[string][]float64{
		"$1,234.50": {1234.5}, "1.234,50 €": {1234.5}, "1,234": {1.234, 1234}, "₹12,34,567": {1234567}, "12\u202f000 kr": {0, 12, 12000},
		"Discount -$5": {-5, 5}, "2027-03-14": {3, 14, 2027}, "[7 button]Add": nil, "v0.28.1": nil, "3 4": {3, 4},
	} {
		if got := numbersIn(unmarked(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAQuoteMayHoldTheOutlinesMarks(t *testing.T) {
	var read record
	read.see(shopURL, "Your basket\nKettle £24 Remove\nVoucher SPRING \"5\"\nSee note [1]\nprint(xs[0])")
	read.see(shopURL, "Delivery is free\nこれは長い文章です")
	for quote, counts := range map[string]bool{
		"# Your basket\n| Kettle | £24 | [7 button]Remove |": true, "+ * Kettle £24": true, `[8 fill]Voucher = "SPRING \"5\""`: true, "See note (1)": true, "`print(xs[0])`": true,
		"[7 button]": false, "7 button": false, "print(xs[1])": false, "Kettle £2": false, "Your bask": false, "our basket": false, "Your bask…": true, "長い": true, "print(xs[0]) Delivery": false,
	} {
		if _, fault := read.find(schema.Evidence{Quote: quote}); (fault == "") != counts {
			t.Errorf("%q: got %q", quote, fault)
		}
	}
}

func TestDataMustRestOnWhatWasRead(t *testing.T) {
	var read record
	read.see(shopURL, "Blue kettle £24.50\nMug £6\n3 reviews. No gifts found. Due 14 March 2027\nHelp (/help/returns)")
	both := []string{"Blue kettle £24.50", "Mug £6"}
	derive := func(path, by string, from ...string) []schema.Derivation {
		return []schema.Derivation{{Path: path, By: by, From: from}}
	}
	for _, each := range []struct {
		data    string
		derived []schema.Derivation
		fault   string
	}{
		{`{"name":"blue Kettle","price":24.5,"note":null,"inStock":true,"size":"large"}`, nil, ""},
		{`{"price":42}`, nil, "none of the quotes"},
		{`{"price":3}`, nil, "none of the quotes"},
		{`{"price":24}`, nil, "none of the quotes"},
		{`{"price":"£24"}`, nil, "not in what"},
		{`{"name":"Red kettle"}`, nil, "/name is not in what"},
		{`[{"name":"Mug","price":6}]`, nil, ""},
		{`[{"name":"Mug","price":7}]`, nil, "/0/price is not in what"},
		{`["https://shop.example/basket","https://shop.example/help/returns"]`, nil, ""},
		{`["https://shop.example/other"]`, nil, "not in what"},
		{`{}`, nil, "empty"},
		{`{"gifts":[],"name":" "}`, nil, "empty"},
		{`{"gifts":[]}`, derive("/gifts", byReading, "No gifts found"), ""},
		{`{"gifts":[]}`, derive("/gifts", byReading), "no quote"},
		{`{"total":30.5}`, derive("/total", bySum, both...), ""},
		{`{"total":31.5}`, derive("total", bySum, both...), "not the sum"},
		{`2`, derive("/", byCount, both...), ""},
		{`3`, derive("", byCount, both...), "not the count"},
		{`[{"due":"2027-03-14"}]`, derive("/*/due", byReading, "Due 14 March 2027"), ""},
		{`{"price":42}`, derive("/", byReading, both...), "none of the quotes"},
		{`{"price":42}`, derive("/price", byReading, both...), "none of the quotes"},
		{`{"price":42}`, derive("/price", "guess", both...), "none of sum"},
		{`{"total":"$4242"}`, derive("/total", bySum, both...), "not the sum"},
		{`{"items":"2 items"}`, derive("/items", byCount, both...), ""},
	} {
		got := strings.Join(read.dataFaults(claim{Data: []byte(each.data), Derived: each.derived, Evidence: []schema.Evidence{{Quote: both[0]}}}, []string{"large"}), "; ")
		if (got == "") != (each.fault == "") || !strings.Contains(got, each.fault) {
			t.Errorf("%s: got %q, want %q", each.data, got, each.fault)
		}
	}
}

func TestShowsAndGoneMustBeTheRunsWork(t *testing.T) {
	var read record
	expect := func(claimed claim, url, fault string) {
		t.Helper()
		if got := read.effectFault(claimed, url); (got == "") != (fault == "") || !strings.Contains(got, fault) {
			t.Errorf("%+v: got %q, want %q", claimed, got, fault)
		}
	}
	act := func(method *schema.Method, params any) {
		read.noteInput(params)
		read.noteOutcome(method, params, schema.Outcome{Changed: true})
	}
	read.see("https://shop.example/", "Welcome")
	expect(claim{Shows: "Welcome"}, "https://shop.example/", "changed nothing")
	act(schema.PageClick.Method, schema.ClickParams{})
	read.see(shopURL, "Your list\nOld mug")
	act(schema.PageFill.Method, schema.FillParams{Text: "New teapot"})
	expect(claim{Shows: "New teapot"}, shopURL, "own typing")
	act(schema.PageClick.Method, schema.ClickParams{})
	read.see(shopURL, "New teapot")
	expect(claim{Shows: "New teapot", Gone: "Old mug"}, shopURL, "")
	expect(claim{Shows: "Your list"}, shopURL, "before")
	expect(claim{Gone: "Never there"}, shopURL, "never read")
	expect(claim{Gone: "Welcome"}, shopURL, "never read")
}
