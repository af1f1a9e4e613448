package testkit

import (
	"errors"
	"testing"
	"time"
)

// spy notes a failure in place of the test.
type spy struct {
	testing.TB
	failed bool
}

func (s *spy) Fatalf(string, ...any) { s.failed = true }

func TestEqualSeesWhatJSONHides(t *testing.T) {
	type private struct {
		Shown   int
		Skipped int `json:"-"`
		hidden  int
	}
	noon := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		got, want any
		differ    bool
	}{
		"an exported field":   {private{Shown: 1}, private{}, true},
		"an unexported field": {private{hidden: 1}, private{}, true},
		"a skipped field":     {private{Skipped: 1}, private{}, true},
		"behind a pointer":    {&private{hidden: 1}, private{}, true},
		"in a mixed list":     {[]any{new(int64(2)), private{hidden: 1}}, []any{2, private{}}, true},
		"in a map":            {map[string]private{"a": {hidden: 1}}, map[string]private{"a": {}}, true},
		"errors":              {errors.New("a"), errors.New("b"), true},
		"bytes that are bad":  {"\xff", "\xfe", true},
		"the same fields":     {private{1, 2, 3}, &private{1, 2, 3}, false},
		"numbers of any type": {map[string]any{"a": new(int64(2))}, map[string]any{"a": 2}, false},
		"one moment":          {noon, noon.In(time.FixedZone("", 0)), false},
		"nothing":             {[]string(nil), nil, false},
	} {
		s := &spy{TB: t}
		if Equal(s, c.got, c.want); s.failed != c.differ {
			t.Errorf("%s: failed is %t", name, s.failed)
		}
	}
}

func TestContainsRefusesACheckThatCannotFail(t *testing.T) {
	for _, c := range []struct {
		parts []string
		fails bool
	}{{nil, true}, {[]string{"a", ""}, true}, {[]string{"z"}, true}, {[]string{"!a"}, true}, {[]string{"a", "!z"}, false}} {
		s := &spy{TB: t}
		if Contains(s, "abc", c.parts...); s.failed != c.fails {
			t.Errorf("%q: failed is %t", c.parts, s.failed)
		}
	}
}
