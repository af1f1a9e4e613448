package rules

import (
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// Unchecked says what keeps a source's data from being checked although no rule fails.
type Unchecked struct {
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// Unchecked is nil for a source whose latest ok run was checked, or that has none.
func (s *State) Unchecked(settings *Settings) *Unchecked {
	switch {
	case s.LastOK.ID == "":
	case s.LastOK.Items == nil && !settings.Disabled("volume"):
		return s.uncounted(settings)
	case s.UnwatchedFields > 0 && !settings.Disabled("null_share"):
		return &Unchecked{
			Reason: fmt.Sprintf("%s not checked, past the limit of %s",
				text.Plural(s.UnwatchedFields, "field"), text.Number(metric.MaxFields)),
			Remedy: "Name the fields that matter in max_null_share, or move the keys that are data into a list. " +
				`To check no field, set disable = ["null_share"].`,
		}
	case len(s.Unmeasured) > 0:
		return &Unchecked{
			Reason: "not counted in its latest run: " + check.List(s.Unmeasured, ", "),
			Remedy: "A new setting is counted from the next run, " +
				"if crawl-ingest reads the same config or reports to a server that does. " +
				"Exact counts stop at 10 million items, and at 1,000 categories a field.",
		}
	case s.LastOK.Unprofiled > 0 && !settings.Disabled("values"):
		return &Unchecked{
			Reason: fmt.Sprintf("the values of %s not checked, past the limit of %d",
				text.Plural(s.LastOK.Unprofiled, "field"), crawl.MaxProfiledFields),
			Remedy: `Leave out those that do not matter with ignore_fields. To check no values, set disable = ["values"].`,
		}
	}
	return nil
}

func (s *State) uncounted(settings *Settings) *Unchecked {
	unchecked := &Unchecked{
		Reason: "data not checked: no run has had an item count",
		Remedy: "Name its output with --feed, or its log with --log-file (Scrapy with LOG_FILE), " +
			`or have it print event=stats items=N. For a job that has no items, set disable = ["volume"].`,
	}
	if len(s.Trend) > 0 {
		unchecked.Reason = "data not checked: its latest run had no item count"
	}
	if s.troubleWith(blindName).Rule != "" {
		unchecked.Remedy = "Mend what its blind finding names."
	} else if settings.FromTable {
		unchecked.Remedy = "The next pass reads its table, or says why it cannot."
	}
	return unchecked
}
