package rules

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"time"

	fastjson "github.com/segmentio/encoding/json" // it decodes in half the time, but would write every zero

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

const trendLength = 14

// Memory is all that the rules carry from one run to the next. It is a function of the
// settings and the runs alone, so it can always be rebuilt by replaying them.
type Memory struct {
	Version        string `json:"version"`
	RunFingerprint string `json:"run_settings"`
	// Summary lacks what summarise derives.
	Summary Summary `json:"summary"`
	// Checkpointed is the number of runs at the latest checkpoint.
	Checkpointed int      `json:"checkpointed,omitempty"`
	Outlines     Outlines `json:"outlines,omitempty"`

	Trackers tracker.Set  `json:"findings"`
	Series   check.Memory `json:"series"`
	Past     metric.Past  `json:"past,omitzero"`
	Batches  batch.Usual  `json:"batches,omitzero"`
	Short    shortSlices  `json:"short_slices,omitzero"`
	Gaps     series.Gaps  `json:"gaps,omitzero"`
	Habits   habitSeries  `json:"habits,omitzero"`
	// Logged holds the figures whose latest value was counted from a logger's levels.
	Logged map[string]bool `json:"logged,omitempty"`
	// ItemsAt is where the feed's items have been.
	ItemsAt *crawl.ItemsPlace `json:"items_at,omitempty"`
	// GoodAt has the times of the good runs that the limits rest on.
	GoodAt []int64 `json:"good_at,omitempty"`
}

func newMemory(settings *Settings) *Memory {
	return &Memory{Version: stateVersion, RunFingerprint: settings.runFingerprint(), Series: check.Memory{}}
}

// Encode returns the memory as it is stored.
func (m *Memory) Encode() []byte {
	m.Trackers.Word()
	encoded, _ := json.Marshal(m) // what cannot be written reads as damaged, and is rebuilt
	return encoded
}

// DecodeMemory returns nil for a memory that is damaged, of another version, or made under settings that judge runs differently.
func DecodeMemory(settings *Settings, encoded []byte) *Memory {
	m := &Memory{}
	err := fastjson.Unmarshal(encoded, m)
	whole := err == nil && m.Series != nil
	if !whole || m.Version != stateVersion || m.RunFingerprint != settings.runFingerprint() {
		return nil
	}
	return m
}

// IsReachedBy reports whether a later run with this start and batch id may be a part of a batch that the memory has judged.
func (m *Memory) IsReachedBy(start time.Time, batchID string) bool {
	return start.Before(m.Summary.Through) || m.Batches.IsReachedBy(start, batchID)
}

// batchesOf gives every batch of some runs, oldest first, and waits for none. Each has to be added before the next.
func (m *Memory) batchesOf(pages iter.Seq[[]crawl.Run]) iter.Seq[*batch.Batch] {
	return (&batch.Stream{Usual: &m.Batches}).Batches(pages)
}

func onePage(runs []crawl.Run) iter.Seq[[]crawl.Run] { return slices.Values([][]crawl.Run{runs}) }

// add judges a batch and learns from it. It also returns the steps that its findings took.
func (m *Memory) add(settings *Settings, b *batch.Batch) (j *judgement, steps []finding.Change) {
	if settings.firesOverdue() {
		steps = m.Trackers.FireOverdue(b.At)
	}
	j = m.judge(settings, b)
	run := j.run
	step := func(o opinion) {
		change := m.Trackers.Get(o.rule.name, o.Field).Step(settings.checkOfRun(o, run))
		if change != nil {
			steps = append(steps, *change)
		}
	}
	for _, o := range j.opinions {
		step(o)
	}
	for _, field := range m.learn(j) {
		for _, o := range m.farewells(field, run) {
			step(o)
			j.ended = append(j.ended, crawl.Subject{Rule: o.rule.name, Field: field})
		}
	}
	for _, subject := range j.ended {
		m.Trackers.Forget(subject.Rule, subject.Field)
	}
	return j, steps
}

// learn returns the fields that are gone for good.
func (m *Memory) learn(j *judgement) (goneFields []string) {
	run := j.run
	for _, subject := range j.dropped {
		m.Series.Drop(subject)
	}
	m.Series.Learn(j.results)
	for _, gone := range m.Past.Learn(j.measured) {
		m.Series.Forget(gone)
		if gone.Part == "" {
			goneFields = append(goneFields, gone.Field)
		}
	}
	for _, part := range j.batch.Runs() {
		m.Summary.Through = crawl.Latest(m.Summary.Through, part.At())
	}
	if !run.Counts() {
		return goneFields
	}
	m.Short.note(j.sum)
	if !run.OnChange && !run.IsShortSlice() { // a run that failed keeps the rhythm too, or the gap that it leaves would be learned
		m.Gaps.Note(run.At())
	}
	failed, failedLive := j.fails()
	m.Summary.add(run, j.brief(), !failed)
	m.Summary.Doubts = j.doubts
	if run.Status != crawl.OK {
		return goneFields
	}
	if !j.lacksParts() && !run.IsShortSlice() {
		m.Batches.Learn(j.batch, j.lack.Title != "")
	}
	if !failedLive {
		m.Habits.learn(run)
	}
	if !failed {
		m.GoodAt = series.Last(append(m.GoodAt, run.At().Unix()), series.Length)
	}
	m.noteMeasured(j)
	return goneFields
}

// noteMeasured keeps what an ok run was counted for, and where its figures came from.
func (m *Memory) noteMeasured(j *judgement) {
	run := j.run
	m.Summary.Unmeasured = j.unmeasured
	if run.Items != nil && *run.Items > 0 {
		m.Summary.UnwatchedFields = j.measured.Unwatched
		m.ItemsAt = cmp.Or(run.ItemsAt, m.ItemsAt)
	}
	for _, figure := range loggedFigures {
		switch {
		case *run.Count(figure) == nil:
		case run.Origins[figure] != crawl.OriginLevels:
			delete(m.Logged, figure)
		case m.Logged == nil:
			m.Logged = map[string]bool{figure: true}
		default:
			m.Logged[figure] = true
		}
	}
}

// farewells end the findings about a field whose absence is no longer news.
func (m *Memory) farewells(field string, run *crawl.Run) (opinions []opinion) {
	by := finding.NewNormal
	if run.Accepts(crawl.Subject{Rule: "null_share", Field: field}) {
		by = finding.Accepted
	}
	for _, t := range m.Trackers {
		if t.Field == field {
			verdict := &tracker.Verdict{Field: field, CloseAs: by, Message: "The field " + field + " is gone"}
			opinions = append(opinions, opinion{rule: ruleNamed(t.Rule), Verdict: verdict})
		}
	}
	return opinions
}

func (s *Summary) add(run *crawl.Run, brief RunBrief, good bool) {
	s.Runs++
	s.Last = brief
	if run.Status == crawl.Failed {
		s.Crashes = withCrash(s.Crashes, run)
		return
	}
	if good {
		s.LastGood = nil
	} else if s.LastGood == nil {
		s.LastGood = new(s.LastOK)
	}
	s.LastOK = s.Last
	if items := brief.Volume(); items != nil {
		s.Trend = series.Last(append(s.Trend, *items), trendLength)
	}
	if len(run.Coverage) > 0 {
		s.Covered = crawl.MergeDays(append(s.Covered, run.Coverage...))
	}
}

func (j *judgement) brief() RunBrief {
	run := j.run
	brief := RunBrief{
		ID: run.ID, At: run.At(), Items: run.Items, HTTP429: run.HTTP429, Host: run.Host,
		Failed:     run.Status == crawl.Failed,
		Unfinished: run.Reason == crawl.ReasonUnfinished,
		Short:      run.IsShortSlice(), Added: j.measured.Added,
		TableUnread: run.Blind[crawl.PlaceTable] != "",
	}
	if run.Profile != nil {
		brief.Unprofiled = run.Profile.Unprofiled
	}
	if len(j.batch.Parts) > 1 {
		brief.Parts = len(j.batch.Parts)
	}
	for i := range j.measured.Figures {
		if f := &j.measured.Figures[i]; f.Name == metric.Items && f.Count != *run.Items {
			brief.Reported = new(f.Count)
		}
	}
	took, known := run.Duration()
	if known {
		brief.Took = took
	}
	return brief
}

// summarise returns what passes need when there is no new run.
func (m *Memory) summarise(settings *Settings) Summary {
	s := m.Summary
	s.Trouble = m.Trackers.Findings(finding.Pending)
	s.Offers = m.offers()
	s.Rhythm = m.Gaps.After(s.LastOK.At)
	s.Habits = m.habits(settings)
	duration := m.limitOf(check.Duration)
	s.UsualDuration = series.Seconds(duration.Usual)
	if duration.Known {
		s.DurationLimit = series.Seconds(duration.Line)
	}
	if items := m.items(); len(items.Good) > 0 {
		s.Usual = new(items.Usual(&series.Model{Window: settings.Window}))
	}

	s.KeepFrom = s.Last.At
	keep := func(at time.Time) {
		if !at.IsZero() && at.Before(s.KeepFrom) {
			s.KeepFrom = at
		}
	}
	keep(s.Good().At)
	keep(s.LastOK.At)
	if len(m.GoodAt) > 0 {
		keep(time.Unix(m.GoodAt[0], 0).UTC())
	}
	for _, trouble := range s.Trouble {
		keep(trouble.Since)
	}
	return s
}
