package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
)

// A cause explains a loss if its share of the requests lies above the usual one by half of that loss, and by these.
const (
	leastRise = 0.05
	// leastDoubtfulRise is for requests that may have succeeded on a retry, and for a source with no usual shares yet.
	leastDoubtfulRise = 0.25
)

// mostRetried is the share of attempts that fail if every request succeeds on its third retry.
const mostRetried = 0.75

// inquiry looks for the cause of a failing verdict.
type inquiry struct {
	run   *crawl.Run
	usual *habits
	// proven is a cause that a rule has already found too frequent in this run.
	proven *cause
}

func causeNamed(name finding.Cause) *cause {
	return causes[slices.IndexFunc(causes, func(c *cause) bool { return c.name == name })]
}

// explain gives a failing verdict its cause, if the run has evidence of one. loss is the share of its work that failed.
func (q inquiry) explain(result *verdict, loss float64) {
	if result.Outcome != fail {
		return
	}
	frequent := q.mostRisen(func(c *cause) bool { return q.explainsLoss(c, loss) })
	for _, c := range causes {
		shown := ""
		if c == frequent {
			shown = c.describeRequests(q.run, q.usual)
		} else if c.shows != nil {
			shown = c.shows(q.run)
		}
		endedSo := c.reason != "" && c.reason == q.run.Reason || q.crashed() && c.names(q.run.Error)
		if shown != "" || endedSo {
			q.blame(result, c, shown)
			return
		}
	}
}

func (q inquiry) crashed() bool {
	return q.run.Status == crawl.Failed && q.run.Error != nil && q.run.Error.Fatal
}

func (q inquiry) rise(c *cause) float64 { return c.shareIn(q.run) - q.usual.Mix[c.name] }

// mostRisen is nil if no cause is eligible.
func (q inquiry) mostRisen(eligible func(*cause) bool) (most *cause) {
	for _, c := range causes {
		if c.ofRequests() && eligible(c) && (most == nil || q.rise(c) > q.rise(most)) {
			most = c
		}
	}
	return most
}

func (q inquiry) explainsLoss(c *cause, loss float64) bool {
	least := leastRise
	switch {
	case c.retried && lostNoRequest(q.run) && c.shareIn(q.run) <= mostRetried:
		return false
	case c == q.proven:
		least = 0
	case c.retried || !q.usual.MixKnown:
		least = leastDoubtfulRise
	}
	return q.rise(c) > 0 && q.rise(c) >= max(least, loss/2)
}

// lostNoRequest is false if that is unknown. Event lines count only the errors that were logged at that level.
func lostNoRequest(run *crawl.Run) bool {
	return run.Errors != nil && *run.Errors == 0 && run.Origins[crawl.FigureErrors] != crawl.OriginEvents
}

// blame puts a cause into a verdict's words.
func (q inquiry) blame(result *verdict, c *cause, shown string) {
	evidence := []string{shown}
	if q.crashed() || c.names(q.run.Error) {
		evidence = append(evidence, quoteError(q.run.Error))
	}
	result.Diagnosis = finding.Diagnosis{Cause: c.name}
	if c.shared != nil {
		result.Shared = c.shared(q.run)
	}
	result.Title, result.Advice = cmp.Or(c.title, result.Title), c.advice
	addEvidence(result, sentences(evidence...))
}

// addEvidence ends a verdict's text with it. A verdict with no text gets only that.
func addEvidence(result *verdict, evidence string) {
	if evidence == "" {
		return
	}
	own := result.Text
	result.Evidence = evidence + "."
	result.Text = func() string {
		if own == nil {
			return evidence
		}
		return sentences(own(), evidence)
	}
}

// restate gives a verdict other words of its own, and keeps its evidence.
func restate(result *verdict, own func() string) {
	result.Text = own
	addEvidence(result, strings.TrimSuffix(result.Evidence, "."))
}

// sentences joins those that are not empty, and leaves out the last full stop as a verdict's text does.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), ". ")
}

func (v *runView) inquiry() inquiry {
	return inquiry{run: v.run, usual: new(v.memory.habits(v.Settings)), proven: v.proven}
}

// explain is for a rule whose failure says that work was lost.
func (v *runView) explain(result *verdict, loss float64) {
	if result.Outcome == fail {
		v.inquiry().explain(result, loss)
	}
}
