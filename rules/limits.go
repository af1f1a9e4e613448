package rules

import (
	"cmp"
	"time"

	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// Limit gives the value of a check's key. Most are in Limits, and a few have a field of their own.
func (s *Settings) Limit(key check.Key, field string) (set check.Set, isSet bool) {
	switch key.Name {
	case "max_null_share":
		set.Value, isSet = lookUp(s.MaxNullShare, field)
	case "expect":
		expectation, expected := s.Profiling.Expect[field]
		set.Value, isSet = expectation.Allow, expected
	case "max_429":
		limit := cmp.Or(s.Max429, &Limit429{})
		return check.Set{Value: limit.Value, OnCount: !limit.IsShare}, s.Max429 != nil
	case "max_error_rate":
		set.Value, isSet = *cmp.Or(s.MaxErrorRate, new(0.0)), s.MaxErrorRate != nil
	case "min_items":
		set.Value, isSet = float64(*cmp.Or(s.MinItems, new(int64))), s.MinItems != nil
	case "max_quiet":
		set.Value, isSet = s.MaxQuiet.Seconds(), s.MaxQuiet > 0
	case "max_duration":
		set.Value, isSet = s.maxDuration().Seconds(), s.maxDuration() > 0
	default:
		set.Value, isSet = s.Limits[key.Name]
	}
	set.OnCount = key.Unit == check.Count
	return set, isSet
}

// setLimit is the reverse of Limit, for the keys that can be suggested.
func (s *Settings) setLimit(key check.Key, field string, value float64) {
	switch key.Name {
	case "max_null_share":
		s.MaxNullShare[field] = value
	case "max_429":
		s.Max429 = &Limit429{Value: value}
	case "max_error_rate":
		s.MaxErrorRate = &value
	default:
		s.Limits[key.Name] = value
	}
}

func (s *Settings) maxDuration() time.Duration {
	return cmp.Or(s.MaxDuration, series.Seconds(s.Limits["max_duration"]))
}

// Model is a check's, with the keys that shape the floor under the items.
func (s *Settings) Model(c *check.Check) *series.Model {
	if c != check.Floor {
		return &c.Model
	}
	m := c.Model
	m.Fraction, m.Window, m.MayBeZero = s.MinVolume, s.Window, s.mayBeEmpty()
	return &m
}

func (s *Settings) mayBeEmpty() bool {
	if s.MinItems != nil {
		return *s.MinItems == 0
	}
	return s.MaxQuiet > 0
}

// namedBy lists the fields that a check's keys spell out. For a check of the run as a whole, that is the empty one.
func (s *Settings) namedBy(c *check.Check) (fields []string) {
	switch c.Figure {
	case metric.Missing:
		for field := range s.MaxNullShare {
			if field != Any {
				fields = append(fields, field)
			}
		}
	case metric.Broken:
		for field := range s.Profiling.Expect {
			fields = append(fields, field)
		}
	case metric.Category:
		return s.Profiling.SegmentBy
	default:
		if c.Lacks != "" {
			return []string{""}
		}
	}
	return fields
}
