package rules

import (
	"fmt"
	"math"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

var parity = rule{
	name: "parity", severity: finding.Warning, onRun: judgeParity,
	advice: "Run crawl-checker parity --verify to list the differences, and look for write errors in the run's output.",
}

func judgeParity(v runView) []tracker.Verdict {
	run := v.run
	if len(v.Sinks) == 0 || run.Status != crawl.OK {
		return nil
	}
	fewest, most, unstored := int64(math.MaxInt64), int64(0), int64(0)
	var counts, short []string
	for _, name := range v.Sinks {
		rows, counted := run.Sinks[name]
		if !counted {
			return []tracker.Verdict{{Message: "The sinks were not counted after this run"}}
		}
		fewest, most = min(fewest, rows.Total), max(most, rows.Total)
		counts = append(counts, name+" has "+text.Plural(rows.Total, "row"))
		stored := rows.Total
		if rows.OfRun != nil {
			stored = *rows.OfRun
		}
		if run.Items != nil && stored < *run.Items {
			unstored = max(unstored, *run.Items-stored)
			short = append(short, name+" stored "+text.Number(stored))
		}
	}
	totals := strings.Join(counts, ", ")
	result := tracker.Verdict{Outcome: tracker.Pass, Value: new(float64(most - fewest)), Threshold: new(0.0), Message: totals}
	switch {
	case most > fewest:
		result.Outcome, result.Title = tracker.Fail, "sinks disagree"
		result.Message = fmt.Sprintf("%s: a spread of %s, where 0 is allowed", totals, text.Number(most-fewest))
	case unstored > 0:
		result.Outcome, result.Title, result.Value = tracker.Fail, "items were not stored", new(float64(unstored))
		result.Message = fmt.Sprintf("The run scraped %s, but %s", text.Plural(*run.Items, "item"), strings.Join(short, " and "))
	}
	return []tracker.Verdict{result}
}
