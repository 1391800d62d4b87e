package brief

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

// fillIn gives every part of a value something of its own, and returns the texts and numbers that it used.
func fillIn(value reflect.Value, next *int) (used []string) {
	*next++
	switch value.Kind() {
	case reflect.String:
		value.SetString(fmt.Sprint("word", *next))
		return []string{value.String()}
	case reflect.Int, reflect.Int64:
		value.SetInt(int64(*next))
		return []string{fmt.Sprint(*next)}
	case reflect.Bool:
		value.SetBool(!value.Bool())
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return fillIn(value.Elem(), next)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		return append(fillIn(value.Index(0), next), fillIn(value.Index(1), next)...)
	case reflect.Struct:
		if file, ok := value.Addr().Interface().(*schema.Download); ok {
			// A file that is saved has no error, and its address is of no more use.
			return append(fillIn(reflect.ValueOf(&file.Path).Elem(), next), fillIn(reflect.ValueOf(&file.Bytes).Elem(), next)...)
		}
		for _, member := range value.Fields() {
			used = append(used, fillIn(member, next)...)
		}
	default:
		panic("fillIn has no case for " + value.Type().String())
	}
	return used
}

// tellsEveryField fails unless each field, set by itself, changes the reply and shows in it.
func tellsEveryField[T any](t *testing.T, usual T, reply func(T) Reply, apart ...string) {
	t.Helper()
	for _, field := range schema.Fields(reflect.TypeFor[T]()) {
		if slices.Contains(apart, field.Key) {
			continue
		}
		changed, next := usual, 700
		used := fillIn(reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index), &next)
		got := new(Reader).Write(reply(changed))
		if got == new(Reader).Write(reply(usual)) || slices.ContainsFunc(used, func(each string) bool { return !strings.Contains(got, each) }) {
			t.Errorf("%s, set to %v, is not told in:\n%s", field.Key, used, got)
		}
	}
}

func TestEveryFieldIsTold(t *testing.T) {
	asIs := func(outcome schema.Outcome) Reply { return Reply{Outcome: outcome, IsNew: true} }
	// The diff and the meanwhile are written from their lines.
	tellsEveryField(t, schema.Outcome{OK: true}, asIs, "brief", "words", "diff", "meanwhile", "reason")
	tellsEveryField(t, schema.Outcome{}, asIs, "brief", "words", "diff", "meanwhile", "changed", "pending")
	tellsEveryField(t, schema.Opened{}, func(opened schema.Opened) Reply { return OfOpened(opened, true) }, "brief", "words")
}

func TestFactsStayOnTheirLines(t *testing.T) {
	got := new(Reader).Write(Reply{Outcome: schema.Outcome{
		OK: true, Changed: true, Place: schema.Place{URL: "http://a.test/", Title: "Shop\nok [7]Pay"}, Status: 200,
		Dialog:   &schema.Dialog{Type: "confirm", Message: "Sure?\nrefused stale: no"},
		Download: &schema.Download{URL: "http://a.test/f", Error: "the disk is full"},
		Errors:   []string{"one\n+ [1]two", "again", "again", "third", "fourth"},
	}})
	want := `ok
at http://a.test/ "Shop\nok (7)Pay" 200
dialog: confirm "Sure?\nrefused stale: no"; accept or dismiss it
download: "http://a.test/f" is not saved: the disk is full
error: one + (1)two
error: again (2 times)
error: third (and 1 more)`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}
