package crawl

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/text"
)

// Profiling is what a source's settings ask of its profile.
type Profiling struct {
	Key       []string               `json:"key,omitempty"`
	SegmentBy []string               `json:"segment_by,omitempty"`
	Ignore    FieldPatterns          `json:"ignore_fields,omitempty"`
	Private   FieldPatterns          `json:"private_fields,omitempty"`
	Expect    map[string]Expectation `json:"expect,omitempty"`
	// ExactRepeats says that duplicates are held to a setting, so no estimate will do.
	ExactRepeats bool `json:"exact_repeats,omitempty"`
}

// Named lists the fields that the settings spell out.
func (p *Profiling) Named() []string {
	names := slices.Concat(p.Key, p.SegmentBy)
	for name := range p.Expect {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FieldPatterns select fields by path, with * for any text.
type FieldPatterns []string

// Match also selects all that lies under a selected field. Case and the marks between words do not matter,
// since a table's header "E-Mail" is the field e_mail.
func (p FieldPatterns) Match(field string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		pattern, field := folded(strings.TrimSuffix(pattern, ".*")), folded(field)
		return text.Matches(pattern, field) || text.Matches(pattern+".*", field)
	})
}

func folded(name string) string {
	return strings.Map(func(c rune) rune {
		if c == ' ' || c == '-' {
			return '_'
		}
		return c
	}, strings.ToLower(name))
}

// The types that a value may be expected to have.
const (
	TypeNumber  = "number"
	TypeInteger = "integer"
	TypeText    = "text"
	TypeBoolean = "boolean"
)

// Expectation is what each value of a field must be. A missing value breaks none.
type Expectation struct {
	Type    string   `json:"type,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	OneOf   []string `json:"one_of,omitempty"`
	// Allow is the share of the items that may break it.
	Allow float64 `json:"allow,omitempty"`
}

// ID tells whether a run was measured against this expectation or another.
func (e Expectation) ID() string {
	e.Allow = 0                   // it is applied when the run is judged
	encoded, _ := json.Marshal(e) // its numbers are finite
	return ValueID(string(encoded))
}

// String completes "a value must be".
func (e Expectation) String() string {
	const choicesBytes = 100
	var parts []string
	if e.Type != "" {
		parts = append(parts, "of type "+e.Type)
	}
	if e.Min != nil {
		parts = append(parts, "at least "+strconv.FormatFloat(*e.Min, 'f', -1, 64))
	}
	if e.Max != nil {
		parts = append(parts, "at most "+strconv.FormatFloat(*e.Max, 'f', -1, 64))
	}
	if e.Pattern != "" {
		parts = append(parts, "like "+e.Pattern)
	}
	if e.OneOf != nil {
		parts = append(parts, "one of "+text.Clip(strings.Join(e.OneOf, ", "), choicesBytes))
	}
	return strings.Join(parts, " and ")
}
