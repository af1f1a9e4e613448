package rules

import (
	"math"

	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
)

// MaxFieldGauges bounds the fields of one source and rule that have gauges, since a feed chooses their names.
const MaxFieldGauges = 50

// Reading is a finding without its words. The state keeps those that are not in trouble, so that a gauge needs no memory.
type Reading struct {
	Rule  string `json:"rule"`
	Field string `json:"field,omitempty"`
	// Unknown is false if it is ok.
	Unknown bool     `json:"unknown,omitempty"`
	Value   *float64 `json:"value,omitempty"`
}

func isOfSoundField(f finding.Finding) bool {
	return f.Field != "" && ruleNamed(f.Rule).checks != nil && !inTrouble(f)
}

// WithoutSoundFields leaves out the findings about fields that are not in trouble, which are most of a source's.
func WithoutSoundFields(findings []finding.Finding) (kept []finding.Finding) {
	for _, f := range findings {
		if !isOfSoundField(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (s *State) readingsOf(settings *Settings, ofRuns []finding.Finding) (readings []Reading) {
	isGauged, fields := s.gaugedFields(settings, ofRuns), map[string]int{}
	for _, f := range ofRuns {
		if inTrouble(f) {
			continue
		}
		if isOfSoundField(f) {
			if !isGauged[f.Field] || fields[f.Rule] == MaxFieldGauges {
				continue
			}
			fields[f.Rule]++
		}
		readings = append(readings, Reading{Rule: f.Rule, Field: f.Field, Unknown: f.State == finding.Unknown, Value: f.Value})
	}
	return readings
}

// gaugedFields are those that are not ok, or have a set limit.
// One that is only unknown has to be common as well, since a rare key may be an item's name.
func (s *State) gaugedFields(settings *Settings, findings []finding.Finding) map[string]bool {
	distinct, usual := s.itemsBehind(findings)
	gauged, unknown := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		unknown[f.Field] = unknown[f.Field] || f.State == finding.Unknown
	}
	for _, f := range findings {
		isCommon := f.Rule == check.Missing.Rule && finding.IsCommonField(math.Round(s.itemsWithField(f, distinct)), usual)
		if inTrouble(f) || settings.hasLimit(ruleNamed(f.Rule), f.Field) || unknown[f.Field] && isCommon {
			gauged[f.Field] = true
		}
	}
	return gauged
}

// itemsWithField counts them for a finding of null_share. If the latest run did not tell, it goes by the usual run.
func (s *State) itemsWithField(f finding.Finding, distinct float64) float64 {
	if f.Value != nil {
		return (1 - *f.Value) * distinct
	}
	missing := s.Memory.Series.Series(check.Missing, f.Field)
	if len(missing.Good) == 0 || s.Usual == nil {
		return 0
	}
	return (1 - missing.Usual(nil)) * min(distinct, *s.Usual)
}

// itemsBehind counts the distinct items behind the findings, and those of a whole run.
// A run of one item, or of its copies, must not make that item's keys look common.
func (s *Summary) itemsBehind(findings []finding.Finding) (distinct, usual float64) {
	usual = 1
	if s.Usual != nil {
		usual = max(usual, *s.Usual)
	}
	distinct = usual // an empty run leaves the findings as they were
	if latest := s.LastOK.Items; latest != nil && *latest > 0 {
		distinct = float64(*latest)
	}
	for _, f := range findings {
		if f.Rule == check.Repeats.Rule && f.Value != nil {
			distinct *= 1 - *f.Value
		}
	}
	return distinct, max(usual, distinct)
}

// Gauged lists the findings that have gauges, from the state and what a judgement of it has found. Not all have words.
func (s *State) Gauged(found []finding.Finding) []finding.Finding {
	gauged := WithoutSoundFields(found)
	for _, r := range s.Readings {
		f := finding.Finding{Rule: r.Rule, Field: r.Field, State: finding.OK, Value: r.Value}
		if r.Unknown {
			f.State = finding.Unknown
		}
		gauged = append(gauged, f)
	}
	return mergeFindings(gauged)
}
