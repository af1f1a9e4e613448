package metrics

import (
	"math"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/finding"
)

const nullShare, values, duplicates = "null_share", "values", "duplicates"

// withoutRareFields leaves out the healthy findings of fields that few items have, since such a key may be an item's name.
func withoutRareFields(source *report.SourceReport) []finding.Finding {
	distinct, usual := itemsOf(source)
	named := map[string]bool{"": true}
	for _, f := range source.Findings {
		isCommon := f.Rule == nullShare && f.Value != nil && finding.IsCommonField(math.Round((1-*f.Value)*distinct), usual)
		if isCommon || f.Basis == finding.Set || f.State.Weight() >= finding.Pending.Weight() {
			named[f.Field] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(source.Findings), func(f finding.Finding) bool {
		return (f.Rule == nullShare || f.Rule == values) && !named[f.Field]
	})
}

// itemsOf counts the distinct items behind the findings, and those of a whole run.
// A run of one item, or of its copies, must not make that item's keys look common.
func itemsOf(source *report.SourceReport) (distinct, usual float64) {
	usual = 1
	if source.State.Usual != nil {
		usual = max(usual, *source.State.Usual)
	}
	distinct = usual // an empty run leaves the findings as they were
	latest := source.State.LastOK.Items
	if latest != nil && *latest > 0 {
		distinct = float64(*latest)
	}
	for _, f := range source.Findings {
		if f.Rule == duplicates && f.Value != nil {
			distinct *= 1 - *f.Value
		}
	}
	return distinct, max(usual, distinct)
}
