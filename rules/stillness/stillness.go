// Package stillness is the model of how long a source's content stays the same.
package stillness

import (
	"fmt"
	"math"
	"math/bits"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	// There is no limit until the content has changed this often.
	warmUpChanges = 5
	// A stall fails when it is longestFactor times the longest known,
	// and has more repeats than chance would give once in oneIn stalls.
	longestFactor = 2.5
	oneIn         = 1000
	fewestRepeats = 3
	// The stalls of this many days are kept, so that holidays are among them.
	daysKept = 100
	// A source that has rested for a night is allowed a weekend until it has been watched for longer than a week.
	firstWeek = 8 * crawl.Day
	night     = 5 * time.Hour
	weekend   = 3 * crawl.Day
	runsKept  = 64 // the bits in History.Repeated
)

// History is the present content, and how long earlier ones lasted.
type History struct {
	Content content `json:"content,omitzero"`
	First   int64   `json:"first,omitempty"`
	// Since and Until are the first and the latest run with the present content, and Repeats the runs after the first.
	Since   int64 `json:"since,omitempty"`
	Until   int64 `json:"until,omitempty"`
	Repeats int   `json:"repeats,omitempty"`
	// Stalls holds the seconds from a content's first run to its last.
	Stalls baseline.Peaks `json:"stalls,omitzero"`
	// Repeated has a bit for each of the latest Runs good runs, set if it had the content of the one before.
	Repeated uint64 `json:"repeated,omitempty"`
	Runs     int    `json:"runs,omitempty"`
}

// Judgement is the baseline's. Its value is the seconds for which the content has stood still.
type Judgement struct {
	baseline.Judgement
	Repeats int
	// Stamps are the fields that have changed although the content has not.
	Stamps []string

	run            *crawl.Run
	model          *baseline.Model
	runs, repeated int
}

// Judge changes nothing. The run has a profile, and setLine is 0 unless the user has set a limit.
func (h *History) Judge(run *crawl.Run, p baseline.Point, setLine float64, usualWait time.Duration) *Judgement {
	j := &Judgement{run: run, runs: h.Runs, repeated: bits.OnesCount64(h.Repeated)}
	same, stamps := h.Content.compare(run.Profile)
	if same {
		j.Repeats, j.Stamps = h.Repeats+1, stamps
		p.Value = float64(p.At.Unix() - h.Since)
	}
	j.model = baseline.Ceiling(setLine)
	if setLine == 0 {
		j.model = h.model(j.Repeats, usualWait)
	}
	j.Judgement = h.Stalls.Judge(j.model, p)
	return j
}

func (h *History) model(repeats int, usualWait time.Duration) *baseline.Model {
	model := &baseline.Model{
		WarmUp: 1, Length: daysKept,
		Limit: func(b *baseline.Baseline, p baseline.Point) baseline.Limit {
			limit := h.limitOn(b, p.At, usualWait)
			if repeats < h.unlikelyRepeats() { // a long wait between two runs is no stall
				limit.Line = max(limit.Line, p.Value)
			}
			return limit
		},
		Accepts: func(b *baseline.Baseline, p baseline.Point) bool { return p.Value > baseline.RestingOn(b).Highest },
	}
	if h.Stalls.Points < warmUpChanges {
		model.WarmUp, model.Accepts = math.MaxInt, func(*baseline.Baseline, baseline.Point) bool { return false }
	}
	return model.NeverMild()
}

// Limit is the learned one, once the content has changed often enough.
func (h *History) Limit(at time.Time, usualWait time.Duration) (limit baseline.Limit, known bool) {
	if h.Stalls.Points < warmUpChanges {
		return limit, false
	}
	return h.limitOn(&h.Stalls.Baseline, at, usualWait), true
}

func (h *History) limitOn(b *baseline.Baseline, at time.Time, usualWait time.Duration) baseline.Limit {
	limit := baseline.RestingOn(b)
	byChance := (float64(h.unlikelyRepeats()) - 0.5) * usualWait.Seconds()
	limit.Line = math.Round(max(longestFactor*limit.Highest, byChance))
	if limit.Highest >= night.Seconds() && at.Sub(time.Unix(h.First, 0)) < firstWeek {
		limit.Line = max(limit.Line, weekend.Seconds())
	}
	return limit
}

// unlikelyRepeats is how many in a row are too many for chance.
func (h *History) unlikelyRepeats() int {
	chance := float64(bits.OnesCount64(h.Repeated)+1) / float64(h.Runs+2)
	return max(fewestRepeats, int(math.Ceil(-math.Log(oneIn)/math.Log(chance))))
}

// Learn takes in a judged run. A stall teaches only when it has ended, or it would carry its own limit along.
func (h *History) Learn(j *Judgement) {
	at := j.At.Unix()
	switch {
	case h.First == 0:
		h.First = at
	case j.Repeats == 0:
		h.endStall(j)
	case j.Standing != baseline.Good || j.Moved:
		h.Stalls.Learn(j.model, &j.Judgement)
	}
	if j.Repeats == 0 {
		h.Since = at
	}
	h.Content, h.Until, h.Repeats = contentOf(j.run.Profile), at, j.Repeats
}

func (h *History) endStall(j *Judgement) {
	ended := j.Judgement
	if j.run.OnChange { // the runs that changed nothing are not known
		h.Until = j.At.Unix()
	}
	if len(h.Stalls.Off) == 0 {
		ended.Value = float64(h.Until - h.Since)
		h.Repeated = h.Repeated<<h.Repeats | (1<<min(h.Repeats, runsKept-1) - 1)
		h.Runs += h.Repeats
	}
	h.Repeated <<= 1
	h.Runs = min(h.Runs+1, runsKept)
	h.Stalls.Learn(j.model, &ended)
}

// Explain says what the learned limit rests on.
func (j *Judgement) Explain() string {
	return fmt.Sprintf("its content was new in %d of its last %d good runs; %s", j.runs-j.repeated, j.runs, DescribeLongest(j.Limit))
}

// DescribeLongest words the longest stall behind a learned limit.
func DescribeLongest(limit baseline.Limit) string {
	if limit.Highest == 0 {
		return "it has not stood still before"
	}
	return "it has stood still for at most " + text.Span(time.Duration(limit.Highest)*time.Second)
}
