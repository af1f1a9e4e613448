package incident

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/tracker"
)

// A cause explains a loss if its share of the requests lies above the usual one by half of that loss, and by these.
const (
	leastRise = 0.05
	// leastDoubtfulRise is for requests that may have succeeded on a retry, and for a source with no usual shares yet.
	leastDoubtfulRise = 0.25
)

// mostRetried is the share of attempts that fail if every request succeeds on its third retry.
const mostRetried = 0.75

// Mix is the usual share of a source's requests that fail for each cause. It leaves out those that are 0.
type Mix struct {
	Shares map[finding.Cause]float64 `json:"mix,omitempty"`
	Known  bool                      `json:"mix_known,omitempty"`
}

// MixOf is the share of a run's requests that failed for each cause. It is nil if that is unknown.
func MixOf(run *crawl.Run) map[finding.Cause]float64 {
	if run.Tries() == 0 {
		return nil
	}
	shares := map[finding.Cause]float64{}
	for _, c := range causes {
		if c.ofRequests() {
			shares[c.name] = c.shareIn(run)
		}
	}
	return shares
}

// Inquiry looks for the causes of a run's failures.
type Inquiry struct {
	run   *crawl.Run
	usual *Mix
	// UsualItems is 0 if it is unknown.
	UsualItems float64
	// proven is a cause that a rule has already found too frequent in this run.
	proven *cause
}

// Into starts one.
func Into(run *crawl.Run, usual *Mix) *Inquiry { return &Inquiry{run: run, usual: usual} }

// Diagnose gives a failing result's verdict its cause. The results come in the order of their table.
func (q *Inquiry) Diagnose(r *check.Result, v *tracker.Verdict) {
	switch r.Figure.Name {
	case metric.Refused:
		if !r.IsSet {
			v.Message = "" // the evidence says it all
		}
		q.Explain(metric.Refused, v, 0)
	case metric.RateLimited, metric.Errors:
		q.Explain(r.Figure.Name, v, r.Loss())
	case metric.Category:
		q.Explain(metric.Category, v, r.Loss())
		// Refusals beyond the limit and a lost category bear each other out, so there is no need to see them twice.
		v.Conclusive = q.proven != nil && v.Cause == q.proven.name
	case metric.Added:
		q.Explain(metric.Items, v, r.Loss())
	case metric.Items:
		q.diagnoseItems(r, v)
	default: // no request explains it
	}
}

func (q *Inquiry) diagnoseItems(r *check.Result, v *tracker.Verdict) {
	if !r.Falls || r.Value == 0 && q.run.Blind[crawl.PlaceFeed] != "" {
		return
	}
	if told := q.run.Reported; told != nil && *told > 2*r.Figure.Count {
		q.blame(v, causeNamed(finding.OutputLost), "The scraper told of "+text.Plural(*told, "item")+", which its table lacks")
		return
	}
	q.Explain(metric.Items, v, r.Loss())
	gotNoPages := r.Value == 0 && v.Evidence != "" && v.Cause != finding.Layout
	if gotNoPages && r.Usual > 0 { // the limit is beside the point
		Restate(v, "0 items, usually "+text.Number(r.Usual))
		v.Provisional = ""
	}
}

// Explain gives a failure of a figure its cause, if the run has evidence of one. loss is the share of its work that failed.
func (q *Inquiry) Explain(figure metric.Name, v *tracker.Verdict, loss float64) {
	switch figure {
	case metric.RateLimited:
		q.blame(v, causeNamed(finding.RateLimited), "")
	case metric.Refused:
		isRefusal := func(c *cause) bool { return c.name == finding.Blocked || c.name == finding.SiteDown }
		q.proven = q.mostRisen(func(c *cause) bool { return isRefusal(c) && c.responsesIn(q.run) > 0 })
		q.blame(v, q.proven, q.proven.describeRequests(q.run, q.usual))
	default:
		q.ExplainLoss(v, loss)
	}
}

func causeNamed(name finding.Cause) *cause {
	return causes[slices.IndexFunc(causes, func(c *cause) bool { return c.name == name })]
}

// ExplainLoss is Explain for a failure that may have any cause.
func (q *Inquiry) ExplainLoss(result *tracker.Verdict, loss float64) {
	frequent := q.mostRisen(func(c *cause) bool { return q.explainsLoss(c, loss) })
	for _, c := range causes {
		shown := ""
		if c == frequent {
			shown = c.describeRequests(q.run, q.usual)
		} else if c.shows != nil {
			shown = c.shows(q.run)
		}
		if shown != "" || c.reason != "" && c.reason == q.run.Reason || q.endedOn(c) {
			q.blame(result, c, shown)
			return
		}
	}
	endedByItself := q.run.Reason == "" || q.run.Reason == crawl.ReasonExit
	result.Unclear = endedByItself && !wasAnswered(q.run)
}

// endedOn reports whether the run's error is of a cause, and accounts for its loss.
func (q *Inquiry) endedOn(c *cause) bool {
	const nearlyAll = 0.9
	run := q.run
	switch {
	case !c.names(run.Error):
		return false
	case !q.crashed(): // the scraper caught it, so it counts only if it is all that is known of an empty run
		return c.name != finding.Crash && run.Tries() == 0 && run.Items != nil && *run.Items == 0
	case run.Error.Kind != crawl.ErrorStatus || c.name == finding.Crash:
		return true
	}
	// A status that comes once the pages are in is not the site's, but that of the place that the items go to.
	hasItsItems := run.Items != nil && *run.Items > 0 && float64(*run.Items) >= nearlyAll*q.UsualItems
	return c.responsesIn(run) > 0 || !hasItsItems
}

func (q *Inquiry) crashed() bool {
	return q.run.Status == crawl.Failed && q.run.Error != nil && q.run.Error.Fatal
}

func (q *Inquiry) rise(c *cause) float64 { return c.shareIn(q.run) - q.usual.Shares[c.name] }

// mostRisen is nil if no cause is eligible.
func (q *Inquiry) mostRisen(eligible func(*cause) bool) (most *cause) {
	for _, c := range causes {
		if c.ofRequests() && eligible(c) && (most == nil || q.rise(c) > q.rise(most)) {
			most = c
		}
	}
	return most
}

func (q *Inquiry) explainsLoss(c *cause, loss float64) bool {
	least := leastRise
	switch {
	case c.retried && q.run.LostNoRequest() && c.shareIn(q.run) <= mostRetried:
		return false
	case c == q.proven:
		least = 0
	case c.retried || !q.usual.Known:
		least = leastDoubtfulRise
	}
	return q.rise(c) > 0 && q.rise(c) >= max(least, loss/2)
}

// blame puts a cause into a verdict's words.
func (q *Inquiry) blame(result *tracker.Verdict, c *cause, shown string) {
	evidence := []string{shown}
	if q.crashed() || c.names(q.run.Error) {
		evidence = append(evidence, quoteError(q.run.Error))
	}
	result.Diagnosis = finding.Diagnosis{Cause: c.name, Unclear: c.name == finding.Network || c.name == finding.Timeout}
	if c.shared != nil {
		result.Shared = c.shared(q.run)
	}
	result.Title, result.Advice = cmp.Or(c.title, result.Title), c.advice
	if c.name == finding.Network && q.run.Error != nil && q.run.Error.Unplaced {
		result.Cause, result.Advice = "", "Check that the site is up, and the proxy if it has one."
	}
	if said := sentences(evidence...); said != "" {
		result.Evidence = said + "."
		Restate(result, result.Message)
	}
}

// Restate gives a verdict words of its own, and ends them with its evidence.
func Restate(v *tracker.Verdict, own string) {
	v.Message = sentences(own, strings.TrimSuffix(v.Evidence, "."))
}

// sentences joins those that are not empty, and leaves out the last full stop as a verdict's message does.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), ". ")
}
