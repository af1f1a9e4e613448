package config

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
)

// profilingKeys are carried out where the items are read.
var profilingKeys = keys[Source]{
	// The fields that identify an item. Default: guessed.
	"key": func(s *Source, n node) error { return set(&s.Rules.Profiling.Key, n, node.fields) },
	// The fields that hold categories. Default: guessed.
	"segment_by": func(s *Source, n node) error { return set(&s.Rules.Profiling.SegmentBy, n, node.fields) },
	// Patterns of fields that are not read.
	"ignore_fields": func(s *Source, n node) error { return set(&s.Rules.Profiling.Ignore, n, node.fieldPatterns) },
	// Patterns of fields whose values are never stored.
	"private_fields": func(s *Source, n node) error { return set(&s.Rules.Profiling.Private, n, node.fieldPatterns) },
	"expect":         readExpectations,
}

// Privacy says which of a source's text may be stored and shown.
func (c *Config) Privacy(source string) crawl.Privacy { return c.Source(source).Rules.Privacy() }

// fields reads one field or a list. An empty list is unset, which undoes [defaults].
func (n node) fields() ([]string, error) {
	names, err := listOf(node.str)(n)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	for _, name := range names {
		err = crawl.CheckName("a field's name", name)
		if err != nil {
			return nil, n.errorf("%v", err)
		}
	}
	return names, nil
}

func (n node) fieldPatterns() (crawl.FieldPatterns, error) { return n.fields() }

var expectationKeys = keys[crawl.Expectation]{
	// `number`, `integer`, `text` or `boolean`.
	"type": func(e *crawl.Expectation, n node) error {
		return set(&e.Type, n, oneOf[string](crawl.TypeNumber, crawl.TypeInteger, crawl.TypeText, crawl.TypeBoolean))
	},
	// Least number or amount.
	"min": func(e *crawl.Expectation, n node) error { return set(&e.Min, n, optional(node.number)) },
	// Greatest number or amount.
	"max": func(e *crawl.Expectation, n node) error { return set(&e.Max, n, optional(node.number)) },
	// The allowed values.
	"one_of": func(e *crawl.Expectation, n node) error { return set(&e.OneOf, n, listOf(node.choice)) },
	// Share of values that may fail. Default: `0`.
	"allow": func(e *crawl.Expectation, n node) error { return set(&e.Allow, n, node.share) },
	// A Go regular expression, matching any part.
	"pattern": func(e *crawl.Expectation, n node) error {
		pattern, err := n.pattern()
		if err == nil {
			e.Pattern = pattern.String()
		}
		return err
	},
}

func (n node) number() (float64, error) {
	switch number := n.raw.(type) {
	case int64:
		return float64(number), nil
	case float64:
		if !math.IsNaN(number) && !math.IsInf(number, 0) {
			return number, nil
		}
	}
	return 0, n.errorf("must be a number, without quotes")
}

// choice reads a value as an item would spell it.
func (n node) choice() (string, error) {
	switch value := n.raw.(type) {
	case bool:
		return strconv.FormatBool(value), nil
	case int64:
		return strconv.FormatInt(value, 10), nil
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), nil
	}
	return n.str()
}

// readExpectations lays a table of fields over the inherited one. Nested tables give dotted names.
func readExpectations(s *Source, section node) error {
	merged := map[string]crawl.Expectation{}
	maps.Copy(merged, s.Rules.Profiling.Expect)
	var visit func(entry node) error
	visit = func(entry node) error {
		table, isTable := entry.raw.(map[string]any)
		if !isTable {
			return entry.errorf(`must be a table, such as { type = "number", min = 0 }`)
		}
		isSetting := func(key string) bool { return !entry.child(key).isTable() }
		if len(table) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(table)), isSetting) {
			return entry.each(visit)
		}
		e, err := entry.expectation()
		merged[strings.Join(entry.path[len(section.path):], ".")] = e
		return err
	}
	err := section.each(visit)
	if len(merged) > 0 {
		s.Rules.Profiling.Expect = merged
	}
	return err
}

func (n node) expectation() (e crawl.Expectation, err error) {
	err = expectationKeys.apply(&e, n)
	switch {
	case err != nil:
	case e.OneOf != nil && len(e.OneOf) == 0:
		err = n.child("one_of").errorf("is empty, so no value could pass")
	case e.String() == "":
		err = n.errorf("expects nothing; give a type, min, max, pattern or one_of")
	case e.Min != nil && e.Max != nil && *e.Min > *e.Max:
		err = n.child("min").errorf("is above max, so no value could pass")
	}
	return e, err
}

// checkNotIgnored refuses a source that has a check on a field that it does not read.
func checkNotIgnored(s *Source, table node) error {
	if len(s.Rules.Profiling.Ignore) == 0 {
		return nil
	}
	for _, field := range slices.AppendSeq(s.Rules.Profiling.Named(), maps.Keys(s.Rules.MaxNullShare)) {
		if field != "*" && s.Rules.Profiling.Ignore.Match(field) {
			return table.errorf("ignore_fields leaves out %q, which another setting checks", field)
		}
	}
	return nil
}
