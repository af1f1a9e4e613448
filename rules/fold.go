package rules

import (
	"encoding/json"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
	"crawlwatch/rules/counts"
	"crawlwatch/rules/rhythm"
	"crawlwatch/rules/segments"
	"crawlwatch/rules/stillness"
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
	Checkpointed int `json:"checkpointed,omitempty"`

	Trackers tracker.Set     `json:"findings"`
	Reported map[string]bool `json:"reported"`
	// Logged holds the figures whose latest value was counted from a logger's levels.
	Logged map[string]bool `json:"logged,omitempty"`
	// Baselines is keyed by rule, and then by field.
	Baselines map[string]map[string]*baseline.Baseline `json:"baselines"`
	Volume    counts.History                           `json:"volume,omitzero"`
	Ceiling   baseline.Peaks                           `json:"ceiling,omitzero"`
	Stillness stillness.History                        `json:"stillness,omitzero"`
	Segments  map[string]*segments.History             `json:"segments,omitempty"`
	Gaps      rhythm.History                           `json:"gaps,omitzero"`
	// Identity counts, for each field, the latest good runs in a row whose items it told apart.
	Identity map[string]int `json:"identity,omitempty"`
	// Common holds, for each field, the ids of the last good run's common values.
	Common map[string][]string `json:"common,omitempty"`
	// LogsItems is as in habits.
	LogsItems bool `json:"logs_items,omitempty"`
	// SparseRuns counts the runs that named only the fields they missed.
	SparseRuns      int `json:"sparse_runs,omitempty"`
	UnwatchedFields int `json:"unwatched_fields,omitempty"`

	// Fields is Baselines["null_share"], as of the latest Judge.
	Fields map[string]*baseline.Baseline `json:"-"`
	// Durations is a copy of the baseline of the rule duration, as of the latest Judge.
	Durations baseline.Baseline `json:"-"`
}

func newMemory(settings *Settings) *Memory {
	return &Memory{
		Version:        stateVersion,
		RunFingerprint: settings.runFingerprint(),
		Reported:       map[string]bool{},
		Baselines:      map[string]map[string]*baseline.Baseline{},
	}
}

// Encode returns the memory as it is stored.
func (m *Memory) Encode() []byte {
	m.Trackers.Findings(OK)
	encoded, _ := json.Marshal(m) // what cannot be written reads as damaged, and is rebuilt
	return encoded
}

// DecodeMemory returns nil for a memory that is damaged, of another version, or made under settings that judge runs differently.
func DecodeMemory(settings *Settings, encoded []byte) *Memory {
	m := &Memory{}
	err := json.Unmarshal(encoded, m)
	whole := err == nil && m.Reported != nil && m.Baselines != nil
	if !whole || m.Version != stateVersion || m.RunFingerprint != settings.runFingerprint() {
		return nil
	}
	return m
}

// opinion is one rule's verdicts on a run.
type opinion struct {
	rule     *rule
	verdicts []verdict
}

// judge gives each rule's opinion of a run, and what there is to learn from it. It changes nothing.
func (m *Memory) judge(settings *Settings, run *crawl.Run) (opinions []opinion, lessons []lesson) {
	run, _ = m.toJudge(settings, run)
	view := &runView{Settings: settings, run: run, memory: m, lessons: make([]lesson, 0, len(registry))}
	opinions = make([]opinion, 0, len(registry))
	for _, r := range registry {
		if r.onRun == nil || settings.disabled(r) {
			continue
		}
		view.rule = r
		earlierLessons := len(view.lessons)
		verdicts := r.onRun(view)
		why := view.unsound()
		if why != "" && r.ofItems {
			view.takeBack(verdicts, why)
			view.unlearn(earlierLessons)
		}
		view.noteFailures(verdicts)
		opinions = append(opinions, opinion{rule: r, verdicts: verdicts})
	}
	view.learnHabits()
	return opinions, view.lessons
}

// add judges a finished run and learns from it. It returns the steps that its findings took.
func (m *Memory) add(settings *Settings, run *crawl.Run) (steps []Change) {
	if !run.Counts() {
		return nil
	}
	opinions, lessons := m.judge(settings, run)
	if run.Status == crawl.OK {
		m.Summary.Unmeasured = m.unmeasured(settings, run)
	}
	good := true
	for _, o := range opinions {
		for i := range o.verdicts {
			v := &o.verdicts[i]
			good = good && v.Outcome != fail
			step := m.Trackers.Get(o.rule.name, v.Field).Step(settings.checkOfRun(o.rule, v, run))
			if step != nil {
				steps = append(steps, *step)
			}
		}
	}
	for _, lesson := range lessons {
		lesson.learn()
	}
	if run.Status == crawl.OK && !run.OnChange {
		m.Gaps.Learn(m.Summary.LastOK.At, run.At())
	}
	m.Summary.add(run, good)
	return steps
}

func (s *Summary) add(run *crawl.Run, good bool) {
	s.Runs++
	s.Last = briefOf(run)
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
	if run.Items != nil {
		s.Trend = baseline.Last(append(s.Trend, *run.Items), trendLength)
	}
	if len(run.Coverage) > 0 {
		s.Covered = crawl.MergeDays(append(s.Covered, run.Coverage...))
	}
}

func briefOf(run *crawl.Run) RunBrief {
	brief := RunBrief{
		ID: run.ID, At: run.At(), Items: run.Items, HTTP429: run.HTTP429, Host: run.Host,
		Failed:      run.Status == crawl.Failed,
		Unfinished:  run.Reason == crawl.ReasonUnfinished,
		TableUnread: run.Blind[crawl.PlaceTable] != "",
	}
	if run.Profile != nil {
		brief.Unprofiled = run.Profile.Unprofiled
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
	s.Trouble = m.Trackers.Findings(Pending)
	s.Offers = m.offers()
	s.Rhythm = m.Gaps.After(s.LastOK.At)
	s.DurationLimit = m.learnedDurationLimit()
	s.Habits = m.habits(settings)
	s.UnwatchedFields = m.UnwatchedFields
	if len(m.Volume.Good) > 0 {
		s.Usual = new(m.Volume.Median(settings.ofCounts()))
	}

	s.KeepFrom = s.Last.At
	keep := func(at time.Time) {
		if !at.IsZero() && at.Before(s.KeepFrom) {
			s.KeepFrom = at
		}
	}
	keep(s.Good().At)
	keep(s.LastOK.At)
	keep(m.Volume.Oldest())
	keep(m.Gaps.Waits.Oldest())
	for _, fields := range m.Baselines {
		for _, history := range fields {
			keep(history.Oldest())
		}
	}
	for _, trouble := range s.Trouble {
		keep(trouble.Since)
	}
	return s
}

// Checkpoint is a memory as it was some runs ago. A replay may start from one that lies before the first changed run.
type Checkpoint struct {
	At     time.Time // of its last run
	Memory []byte
}

const (
	// checkpointRuns is the most that lie between two checkpoints. That is more than the longest chart shows.
	checkpointRuns = 500
	// A source with many findings is slow to replay, so its checkpoints lie about this many verdicts apart.
	checkpointVerdicts   = 5000
	fewestCheckpointRuns = 30
)

func (m *Memory) checkpointSpacing() int {
	return min(max(checkpointVerdicts/max(len(m.Trackers), 1), fewestCheckpointRuns), checkpointRuns)
}

// checkpointsKept of one replay, so that one of them lies at least checkpointRuns back.
func (m *Memory) checkpointsKept() int {
	spacing := m.checkpointSpacing()
	return 1 + (checkpointRuns+spacing-1)/spacing
}

// checkpointBefore returns a checkpoint if one is due. It never parts two runs of the same time.
func (m *Memory) checkpointBefore(run *crawl.Run) (checkpoint Checkpoint, due bool) {
	if m.Summary.Runs-m.Checkpointed < m.checkpointSpacing() || !run.At().After(m.Summary.Last.At) {
		return checkpoint, false
	}
	m.Checkpointed = m.Summary.Runs
	return Checkpoint{At: m.Summary.Last.At, Memory: m.Encode()}, true
}
