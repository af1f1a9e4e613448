package web

import (
	"fmt"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

// partsListed is how many parts a list shows beneath a crawl. The page of any of them has all.
const partsListed = 8

// runRow is a run, or a crawl, with the titles of the findings that it failed.
type runRow struct {
	*report.Crawl
	Faults []string
	Judged bool
	// Listed are the parts that are shown, and Current is the id of the one whose page it is.
	Listed  []report.Part
	Current string
}

func newRunRow(c *report.Crawl, assessment rules.Assessment, judged bool) runRow {
	row := runRow{Crawl: c, Judged: judged, Listed: c.Parts}
	for _, f := range assessment.Failed {
		if !slices.Contains(row.Faults, f.Title) {
			row.Faults = append(row.Faults, f.Title)
		}
	}
	return row
}

// Headline names the first few faults.
func (r runRow) Headline() string {
	const named = 2
	if len(r.Faults) > named {
		return fmt.Sprintf("%s; and %d more", strings.Join(r.Faults[:named], "; "), len(r.Faults)-named)
	}
	return strings.Join(r.Faults, "; ")
}

// Unlisted counts the parts for which there was no room.
func (r runRow) Unlisted() int { return len(r.Parts) - len(r.Listed) }

// runRows has a row for each crawl of some runs.
func runRows(runs []crawl.Run, history *report.History) (rows []runRow) {
	for _, c := range history.CrawlsOf(runs) {
		assessment, judged := history.Assessments[c.ID]
		row := newRunRow(c, assessment, judged)
		if len(c.Parts) > partsListed { // of many, only those that failed or found nothing
			row.Listed = slices.DeleteFunc(slices.Clone(c.Parts), func(p report.Part) bool {
				return p.Status == crawl.OK && (p.Items == nil || *p.Items > 0)
			})
			row.Listed = row.Listed[:min(len(row.Listed), partsListed)]
		}
		rows = append(rows, row)
	}
	return rows
}
