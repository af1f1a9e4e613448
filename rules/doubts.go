package rules

import (
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
)

const mostDoubts = 3

// findDoubts says what may be wrong with a batch's items, even if no result fails.
// An alert can wait for more items, but whoever is about to use these cannot.
func (j *judgement) findDoubts(unpooled []*check.Result) {
	var doubted []crawl.Subject
	note := func(r *check.Result, doubt string) {
		if !r.Accepted && len(doubted) < mostDoubts && !slices.Contains(doubted, r.Subject()) {
			doubted, j.doubts = append(doubted, r.Subject()), append(j.doubts, doubt)
		}
	}
	for _, r := range slices.Concat(unpooled, j.results) {
		if doubt := r.Suspicion(); doubt != "" {
			note(r, doubt)
		}
	}
	for _, group := range check.Group(unpooled) {
		before := j.memory.Trackers.Peek(group[0].Rule, group[0].Figure.Field)
		if j.measured.Scant && before.State == finding.Pending && j.memory.Series.Unanswered(group) {
			note(group[0], before.Title+", and too few items have come since to show otherwise")
		}
	}
}
