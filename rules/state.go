package rules

import (
	"cmp"
	"iter"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

// stateVersion names the shape and the meaning of what is stored. State of another version is rebuilt from the runs.
// Raise the number with any change to either; a new rule changes the version by itself.
var stateVersion = "15." + (&Settings{Own: Names()}).fingerprint()

// State is what one pass leaves for the next about a source. It is small, since every pass reads it.
type State struct {
	Version   string    `json:"version"`
	FirstSeen time.Time `json:"first_seen"`
	// Fingerprint is that of the settings, and RunFingerprint that of those that the runs were judged by.
	Fingerprint    string `json:"settings"`
	RunFingerprint string `json:"run_settings"`
	Summary
	Readings []Reading `json:"readings,omitempty"`
	// Waiting is the first batch that the summary does not take in yet, or nil.
	Waiting *Waiting `json:"waiting,omitempty"`
	// Inherited says that Trouble is still as an earlier version left it, because no run has come since the upgrade.
	Inherited bool `json:"inherited,omitempty"`
	// UpgradedAt is the first pass of this version, if an earlier one had judged the source.
	UpgradedAt time.Time     `json:"upgraded_at,omitzero"`
	Clock      tracker.Set   `json:"clock,omitempty"`
	Process    processMemory `json:"process,omitzero"`
	Marks      *marks        `json:"marks,omitempty"`
	Onset      Onset         `json:"onset,omitzero"`
	// Memory is stored apart, and needed only to judge runs and to list healthy findings.
	Memory *Memory `json:"-"`
}

// Onset is the latest run with which trouble began, and the number of the pass that first saw that.
type Onset struct {
	RunID string `json:"run_id"`
	Pass  int64  `json:"pass"`
}

func (s *State) noteOnset(pass int64) {
	var latest finding.Finding
	for _, trouble := range s.Trouble {
		if trouble.Since.After(latest.Since) {
			latest = trouble
		}
	}
	if latest.SinceRunID != s.Onset.RunID {
		s.Onset = Onset{RunID: latest.SinceRunID, Pass: pass}
	}
}

// Summary is what the runs judged so far amount to.
type Summary struct {
	Runs int `json:"runs,omitempty"` // that count, with a batch as one
	// Through is the time of the latest run, which may have been skipped.
	Through time.Time `json:"through,omitzero"`
	Last    RunBrief  `json:"last,omitzero"`
	LastOK  RunBrief  `json:"last_ok,omitzero"`
	// LastGood is the last ok run that broke no rule, if that is not LastOK.
	LastGood *RunBrief `json:"last_good,omitempty"`
	Usual    *float64  `json:"usual_items,omitempty"`
	// Trend is the item counts of the latest ok runs, oldest first.
	Trend []int64 `json:"trend,omitempty"`
	// KeepFrom is the oldest run that a baseline or an open finding rests on.
	KeepFrom time.Time `json:"keep_from,omitzero"`

	Trouble       []finding.Finding `json:"trouble,omitempty"` // the run findings that are pending or firing
	Rhythm        series.Rhythm     `json:"rhythm,omitzero"`
	DurationLimit time.Duration     `json:"duration_limit,omitempty"`
	// UsualDuration is 0 if no good run had both a start and an end.
	UsualDuration time.Duration `json:"usual_duration,omitempty"`
	Habits        habits        `json:"habits,omitzero"`
	Crashes       []time.Time   `json:"crashes,omitempty"`
	Covered       []crawl.Days  `json:"covered,omitempty"`
	// Doubts say what may be wrong with the latest run's items, before it counts towards an alert.
	Doubts []string `json:"doubts,omitempty"`
	// Offers are the findings in Trouble that can be accepted.
	Offers []offer `json:"offers,omitempty"`
	// UnwatchedFields counts the latest run's fields for which there was no room.
	UnwatchedFields int `json:"unwatched_fields,omitempty"`
	// Unmeasured lists the settings that the latest ok run was not counted for.
	Unmeasured []string `json:"unmeasured,omitempty"`
}

// Good returns the last ok run that broke no rule. Its ID is empty if there was none.
func (s *Summary) Good() RunBrief {
	if s.LastGood != nil {
		return *s.LastGood
	}
	return s.LastOK
}

// RunBrief is enough of a run to mention it.
type RunBrief struct {
	ID      string        `json:"run_id"`
	At      time.Time     `json:"at"`
	Took    time.Duration `json:"took,omitempty"`
	Items   *int64        `json:"items,omitempty"`
	HTTP429 *int64        `json:"http_429,omitempty"`
	Failed  bool          `json:"failed,omitempty"`
	Host    string        `json:"host,omitempty"`
	// Parts counts those of a batch, for which the rest stands. Added is what it added to an output that keeps its items.
	Parts int    `json:"parts,omitempty"`
	Added *int64 `json:"added,omitempty"`
	// Reported is the count that an upsert was judged by. Short marks a slice that was too short for that.
	Reported *int64 `json:"reported,omitempty"`
	Short    bool   `json:"short,omitempty"`
	// Unfinished marks a failure that is only a start with no end.
	Unfinished  bool `json:"unfinished,omitempty"`
	TableUnread bool `json:"table_unread,omitempty"`
	// Unprofiled counts the fields for which its profile had no room.
	Unprofiled int `json:"unprofiled,omitempty"`
}

// Volume is the count that was held against the usual one, or nil.
func (b *RunBrief) Volume() *int64 {
	if b.Short {
		return nil
	}
	return cmp.Or(b.Reported, b.Items)
}

// Observation is what a pass has seen of a source.
type Observation struct {
	// Runs are finished runs, oldest first. They are those after the memory's or, if Replay, all after the
	// Checkpoint, which is the whole history if that is nil. Pages, if not nil, gives more of them.
	Runs       []crawl.Run
	Pages      iter.Seq[[]crawl.Run]
	Replay     bool
	Checkpoint *Memory
	// New holds the ids of runs that no pass has judged. True marks those that are news,
	// as opposed to imported or older than the first pass.
	New map[string]bool

	Live []LiveRun
	// Overtaken counts the runs that have not finished, show no sign of life, and have seen a later one start.
	Overtaken int
	// Beat is the heartbeat of a scraper that is not wrapped.
	Beat *crawl.Heartbeat
	// Watched describes the file, row or table in which an unwrapped scraper leaves its traces.
	Watched   string
	NewestRow time.Time
	// Supervised says that the source names a process; Process is nil if its probe gave no answer.
	Supervised bool
	Process    *Process
	Covered    []crawl.Days
	// ProbesCoverage says that Covered comes from a table.
	ProbesCoverage bool
	// ProbeFailures maps each probe that could not run to the cause.
	ProbeFailures map[string]string
	Unreadable    []string
	// Glance marks a look between passes, which adds to no count. Pass is the number of the pass, or of the next.
	Glance bool
	Pass   int64
}

// LiveRun is a run that has not finished.
type LiveRun struct {
	crawl.Run
	Beat crawl.Heartbeat
}

// Result is the outcome of judging a source.
type Result struct {
	State    State
	Findings []finding.Finding
	Changes  []finding.Change
	// Checkpoints are those that the runs passed, oldest first.
	Checkpoints []Checkpoint
	// Stop is set if stop_on asks for the end of a run.
	Stop *Stop
}
