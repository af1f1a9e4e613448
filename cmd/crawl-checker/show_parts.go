package main

import (
	"cmp"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// place says what a run is a piece of, if anything.
func (t table) place(run *crawl.Run, whole *report.Crawl) {
	if run.Batch != "" && run.Slice == 0 {
		t.row("batch", run.Batch)
	}
	if part := whole.Part(run.ID); part != nil && part.Name != "" {
		t.row("part", part.Name)
	}
	if run.IsShortSlice() {
		t.row("slice", "cut short, so its count of items is not judged")
	}
}

// parts leads from a run's own figures to those of its crawl.
func (t table) parts(whole *report.Crawl) {
	if whole.Parts == nil {
		return
	}
	t.heading(strings.TrimSuffix("Its crawl has "+itemsOf(whole)+"; "+whole.Awaited(), "; ") + ". The figures and fields below are the crawl's.")
	t.row("PART", "RUN", "STATUS", "ITEMS", "TOOK")
	for _, part := range whole.Parts {
		outcome := part.Outcome()
		if part.Retried {
			outcome += ", tried again"
		}
		t.row(cmp.Or(part.Name, "-"), part.ID, outcome, text.Known(part.Items, "-"), part.Took())
	}
	absence := "missing"
	if whole.Waiting != nil {
		absence = "awaited"
	}
	for _, name := range whole.Missing {
		t.row(name, "-", absence, "-", "-")
	}
}
