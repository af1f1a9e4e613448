package main

import (
	"fmt"
	"strings"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// titleOf adds a finding's cause to its title, where it has one.
func titleOf(found finding.Finding) string {
	return found.Title + causeOf(found)
}

func causeOf(found finding.Finding) string {
	if found.Cause == "" {
		return ""
	}
	return " (cause: " + string(found.Cause) + ")"
}

// itemsOf writes "1,200 items", or "1,200 items in 4 parts".
func itemsOf(c *report.Crawl) string {
	items := text.Known(c.Items, "unknown") + " items"
	if c.Parts == nil {
		return items
	}
	return items + " in " + c.PartsIn
}

// describePace writes "420 items so far, usually 1,200 in all; expected to end in 20m".
func describePace(p *report.Progress, now time.Time) string {
	pace := "no item count so far"
	if p.Totals.Items != nil {
		pace = text.Plural(*p.Totals.Items, "item") + " so far"
	}
	if p.UsualItems != nil {
		pace += ", usually " + text.Number(*p.UsualItems) + " in all"
	}
	switch {
	case p.ExpectedEnd == nil:
		return pace
	case p.ExpectedEnd.After(now):
		return pace + "; expected to end in " + roughSpan(p.ExpectedEnd.Sub(now))
	}
	return pace + "; was expected to end " + roughSpan(now.Sub(*p.ExpectedEnd)) + " ago"
}

// describeProgress adds the other totals to the pace, as far as they are known.
func describeProgress(p *report.Progress, now time.Time) string {
	parts := []string{describePace(p, now)}
	totals := &p.Totals
	if totals.Errors != nil {
		parts = append(parts, text.Plural(*totals.Errors, "error"))
	}
	if len(totals.Statuses) > 0 {
		parts = append(parts, "statuses "+crawl.DescribeCounts(totals.Statuses))
	}
	if totals.HTTP429 != nil && *totals.HTTP429 > totals.Statuses["429"] {
		parts = append(parts, text.Plural(*totals.HTTP429, "response")+" with status 429")
	}
	if len(totals.NetworkErrors) > 0 {
		parts = append(parts, "network errors "+crawl.DescribeCounts(totals.NetworkErrors))
	}
	return fmt.Sprintf("has been running for %s: %s.", roughSpan(now.Sub(p.StartedAt)), strings.Join(parts, "; "))
}

// roughSpan claims no more precision than an estimate has.
func roughSpan(span time.Duration) string {
	if span < time.Minute {
		return text.Span(max(span.Round(time.Second), time.Second))
	}
	return text.Span(span.Round(time.Minute))
}

func printFinding(found finding.Finding, lines ...string) {
	fmt.Println("\n" + text.Line(titleOf(found)))
	for _, line := range lines {
		if line != "" {
			fmt.Println("  " + text.Line(line))
		}
	}
}
