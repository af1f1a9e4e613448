package rules

import (
	"fmt"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/check"
	"crawlwatch/rules/tracker"
)

const partsName = "parts"

var parts = rule{
	name: partsName, severity: finding.Critical, onRun: judgeParts,
	advice: "See why that part did not do its work. If the crawl really has fewer parts now, run crawl-checker accept.",
}

// lackOfParts says which of a batch's usual parts are missing or have shrunk. It is blank if none is.
func (m *Memory) lackOfParts(settings *Settings, b *batch.Batch, sum *crawl.Run) (lack tracker.Verdict) {
	if sum.Status != crawl.OK || sum.IsShortSlice() || !m.Batches.IsSteady() || settings.Disabled(partsName) {
		return lack
	}
	var shrunk []string
	labels := b.Labels()
	for _, i := range m.Batches.Shrunk(b) {
		shrunk = append(shrunk, labels[i]+" has "+text.Plural(*b.Parts[i].Items, "item"))
	}
	switch {
	case !b.Due.IsZero():
		lack.Title, lack.Message = "a part is missing", "The latest crawl has "+partsIn(len(b.Parts), b.Usual, m.Batches.Missing(b))
	case shrunk != nil:
		lack.Title, lack.Advice = "a part found next to nothing", "Read that part's output. If it really has less, run crawl-checker accept."
		lack.Message = fmt.Sprintf("Of the latest crawl's %d parts, %s", len(b.Parts), check.List(shrunk, ", "))
	}
	lack.Value, lack.Threshold = new(float64(len(b.Parts)-len(shrunk))), new(float64(b.Usual))
	return lack
}

// partsIn writes "3 of its usual 4 parts, without shard=2".
func partsIn(count, usual int, missing []string) string {
	if count >= usual {
		return text.Plural(count, "part")
	}
	said := fmt.Sprintf("%d of its usual %d parts", count, usual)
	if missing != nil {
		said += ", without " + check.List(missing, ", ")
	}
	return said
}

func judgeParts(v runView) []tracker.Verdict {
	verdict := v.lack
	switch {
	case verdict.Title != "" && !v.acceptsParts():
		verdict.Outcome = tracker.Fail
	case v.run.Status != crawl.OK || v.run.IsShortSlice() || verdict.Value == nil && !v.memory.Trackers.Has(partsName, ""):
		return nil
	default:
		verdict.Outcome, verdict.Message = tracker.Pass, "The latest crawl has "+text.Plural(len(v.batch.Parts), "part")
		if v.acceptsParts() {
			verdict.CloseAs = finding.Accepted
		}
	}
	return []tracker.Verdict{verdict}
}

func (v runView) acceptsParts() bool { return v.run.Accepts(crawl.Subject{Rule: partsName}) }

// lacksParts reports whether the batch's figures are those of only some of the work, and so are not judged.
func (v runView) lacksParts() bool { return v.lack.Title != "" && !v.acceptsParts() }

// failedParts is the subject of a sentence about a batch that has failed.
func (v runView) failedParts() string {
	var failed []string
	var lead string
	for i, name := range v.batch.Labels() {
		part := v.batch.Parts[i]
		if part.ID == v.run.ID {
			lead = name
		} else if part.Status == crawl.Failed {
			failed = append(failed, name)
		}
	}
	if failed == nil {
		return fmt.Sprintf("part %s, one of %d,", lead, len(v.batch.Parts))
	}
	return fmt.Sprintf("part %s, like %s of its %d,", lead, check.List(failed, ", "), len(v.batch.Parts))
}

// Waiting is a batch that is not judged yet, because more of its parts may well come.
type Waiting struct {
	// From is when its first part ended, and LastOK when the latest did that succeeded.
	From   time.Time `json:"from"`
	LastOK time.Time `json:"last_ok,omitzero"`
	// Due is when it is judged as it is. It is zero if it waits only for a run in progress.
	Due     time.Time `json:"due,omitzero"`
	Parts   int       `json:"parts"`
	Usual   int       `json:"usual_parts,omitempty"`
	Missing []string  `json:"missing,omitempty"`
}

func (m *Memory) waitingOf(settings *Settings, b *batch.Batch) *Waiting {
	if b == nil {
		return nil
	}
	w := &Waiting{From: b.From(), Due: b.Due, Parts: len(b.Parts), Usual: b.Usual}
	visible, _ := m.visible(settings, b)
	w.Missing = m.Batches.Missing(visible)
	for _, part := range b.Parts {
		if part.Status == crawl.OK {
			w.LastOK = part.At()
		}
	}
	return w
}

// Tell makes a sentence about it, such as one that begins with "The latest crawl".
func (w *Waiting) Tell(subject string) string {
	if w.Due.IsZero() {
		return subject + " has " + text.Plural(w.Parts, "part") + " so far, and another is still running."
	}
	return subject + " has " + partsIn(w.Parts, w.Usual, w.Missing) + ". The rest is awaited until " + text.Moment(w.Due) + "."
}
