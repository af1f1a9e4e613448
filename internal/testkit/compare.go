package testkit

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Equal compares two values by their JSON, so that 2 equals a *int64 of 2.
// Where both have the same type, it also compares what JSON hides, such as unexported fields and the text of an error.
func Equal(t testing.TB, got, want any) {
	t.Helper()
	g, w := Must(json.Marshal(got)), Must(json.Marshal(want))
	if string(g) != string(w) {
		t.Fatalf("got  %.3000s\nwant %.3000s", g, w)
	}
	if diff := hiddenDifference(reflect.ValueOf(got), reflect.ValueOf(want)); diff != "" {
		t.Fatalf("the JSON is the same, but (-got +want):\n%.3000s", diff)
	}
}

var everyField = cmp.Options{cmp.Exporter(func(reflect.Type) bool { return true }), cmpopts.EquateEmpty()}

// hiddenDifference takes values whose JSON is the same.
func hiddenDifference(got, want reflect.Value) string {
	got, want = inner(got), inner(want)
	switch {
	case !got.IsValid() || !want.IsValid():
		return ""
	case got.Type() == want.Type() && reflect.DeepEqual(got.Interface(), want.Interface()):
		return "" // as is usual, and far quicker than cmp
	case isList(got) && isList(want) && got.Len() == want.Len():
		var diff string
		for i := 0; i < got.Len() && diff == ""; i++ {
			diff = hiddenDifference(got.Index(i), want.Index(i))
		}
		return diff
	case got.Type() == want.Type():
		return cmp.Diff(got.Interface(), want.Interface(), everyField, looselyTyped)
	}
	return ""
}

// looselyTyped leaves to the JSON such values of a map[string]any as differ in type.
var looselyTyped = cmp.FilterValues(func(got, want any) bool { return reflect.TypeOf(got) != reflect.TypeOf(want) }, cmp.Ignore())

func inner(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}

func isList(value reflect.Value) bool {
	return value.Kind() == reflect.Slice || value.Kind() == reflect.Array
}

// Contains checks that a text has each part, and lacks each that begins with "!". It refuses a check that could not fail.
func Contains(t testing.TB, text any, parts ...string) {
	t.Helper()
	if len(parts) == 0 || slices.Contains(parts, "") {
		t.Fatalf("every text has %q", parts)
	}
	printed := fmt.Sprint(text)
	for _, part := range parts {
		wanted, negated := strings.CutPrefix(part, "!")
		if strings.Contains(printed, wanted) == negated {
			t.Fatalf("expected %q in:\n%.5000v", part, text)
		}
	}
}
