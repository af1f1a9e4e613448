// Package rules judges sources. Everything here is a pure function of settings,
// observations, earlier state and the time it is given.
//
// This list of when each rule fails is also that of docs/reference.md:
//
//   - process_down: A supervised process is down past `max_down`.
//   - restart_storm: Restarts exceed `max_restarts`.
//   - failed: The run crashed, timed out or lost its output.
//   - parts: A usual shard is missing or nearly empty.
//   - hung: A run exceeds `max_silence` or `max_phase`.
//   - stale: No success within `max_age`, or `grace` of a slot.
//   - blind: A feed, log, table or stats file is unreadable.
//   - http_429: 429s exceed `max_429`.
//   - blocked: Refusals exceed `max_blocked`.
//   - duplicates: Repeats, by `key`, exceed `max_duplicates`.
//   - volume: Items break `min_volume`, `min_items`, `max_items` or `max_quiet`.
//   - error_rate: Errors exceed `max_error_rate`.
//   - dropped: Dropped items exceed `max_dropped`.
//   - null_share: A field is missing past `max_null_share`.
//   - fields: Items have far more fields.
//   - values: A field's values change character or break `expect`.
//   - segment: A category of `segment_by` collapses.
//   - turnover: Unusually many or few items are new or gone.
//   - frozen: Content stands still past `max_unchanged`.
//   - requests: Requests exceed `max_requests`.
//   - duration: A run outlasts `max_duration`.
//   - overlap: Runs keep being skipped for the lock.
//   - memory: Memory exceeds `max_memory`.
//   - coverage: Days in `coverage_window` are missing.
//   - parity: The `sinks` disagree.
//   - probe: The checker's own query or command fails.
//   - unreadable: A row of `crawl_runs` makes no sense.
//   - gate: The gate held back an unchecked or old run.
package rules

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/tracker"
)

// Schedule gives the times at which a source should start.
type Schedule interface {
	Next(after time.Time) time.Time
	String() string
}

// Limit429 is a count of 429s or, if IsShare, a share of requests.
type Limit429 struct {
	Value   float64
	IsShare bool
}

// Any stands for every name that a per-field, per-phase or per-rule table does not list.
const Any = "*"

// Settings are one source's rules. A zero value is unset: learned, or given its default.
type Settings struct {
	Listed bool `json:",omitzero"` // the config names this source
	// Own lists the keys set on the source itself, as opposed to in [defaults].
	Own        []string                    `json:",omitzero"`
	Disable    []string                    `json:",omitzero"`
	AlertAfter int                         `json:",omitzero"`
	Severity   map[string]finding.Severity `json:",omitzero"`

	MaxAge   time.Duration `json:",omitzero"`
	Schedule Schedule      `json:"-"`
	Grace    time.Duration `json:",omitzero"`
	Jitter   time.Duration `json:",omitzero"`

	MaxSilence  time.Duration            `json:",omitzero"`
	MaxPhase    map[string]time.Duration `json:",omitzero"`
	MaxDuration time.Duration            `json:",omitzero"`
	// StopOn names the rules for which a run in progress is stopped.
	StopOn []string `json:",omitzero"`

	MinVolume    *float64           `json:",omitzero"`
	Window       int                `json:",omitzero"`
	MinItems     *int64             `json:",omitzero"`
	MaxQuiet     time.Duration      `json:",omitzero"`
	MaxErrorRate *float64           `json:",omitzero"`
	Max429       *Limit429          `json:",omitzero"`
	MaxNullShare map[string]float64 `json:",omitzero"`
	// Profiling is carried out where the items are read.
	Profiling crawl.Profiling `json:",omitzero"`
	// Limits holds the values of the keys that Keys lists.
	Limits map[string]float64 `json:",omitzero"`
	// Accepted are times, in order. The first run from each is accepted.
	Accepted []time.Time `json:",omitzero"`

	MaxRestarts    *int64        `json:",omitzero"`
	MaxDown        time.Duration `json:",omitzero"`
	CoverageWindow time.Duration `json:",omitzero"`
	CoverageLag    time.Duration `json:",omitzero"`
	// FromTable says that the figures come from a table, which is read for the latest run only.
	FromTable bool     `json:",omitzero"`
	Sinks     []string `json:",omitzero"`
}

func (s *Settings) owns(key string) bool {
	return slices.Contains(s.Own, key)
}

// Disabled reports whether a rule is off.
func (s *Settings) Disabled(rule string) bool { return slices.Contains(s.Disable, rule) }

// firesOverdue is false if the user has said how many failures it takes.
func (s *Settings) firesOverdue() bool { return s.AlertAfter == 0 }

// fingerprint changes with any edit.
func (s *Settings) fingerprint() string {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(s) // plain data into a hash cannot fail
	if s.Schedule != nil {
		hash.Write([]byte(s.Schedule.String()))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// runFingerprint changes when an edit may change the verdict on a run, so that the runs must be replayed.
// It names what to leave out, so a setting that is forgotten here costs a replay and never a wrong verdict.
func (s *Settings) runFingerprint() string {
	ofRuns := *s
	ofRuns.Listed, ofRuns.Severity = false, nil
	ofRuns.MaxAge, ofRuns.Schedule, ofRuns.Grace, ofRuns.Jitter = 0, nil, 0, 0
	ofRuns.MaxSilence, ofRuns.MaxPhase, ofRuns.StopOn = 0, nil, nil
	ofRuns.MaxRestarts, ofRuns.MaxDown = nil, 0
	ofRuns.CoverageWindow, ofRuns.CoverageLag = 0, 0
	ofRuns.Own, ofRuns.Disable = nil, nil
	for _, key := range s.Own {
		if !slices.Contains(keysOfTheMoment, key) {
			ofRuns.Own = append(ofRuns.Own, key)
		}
	}
	for _, r := range registry {
		if (r.onRun != nil || r.checks != nil) && s.Disabled(r.name) {
			ofRuns.Disable = append(ofRuns.Disable, r.name)
		}
	}
	return ofRuns.fingerprint()
}

// keysOfTheMoment are those for which no verdict on a run asks whether the source sets them itself.
var keysOfTheMoment = []string{
	"disable", "severity", "max_age", "grace", "max_silence", "max_phase", "stop_on",
	"max_restarts", "max_down", "coverage_window", "coverage_lag",
}

// present gives a finding what is not stored with it, because it follows from the settings alone.
func (s *Settings) present(f *finding.Finding) {
	severity, set := lookUp(s.Severity, f.Rule)
	if set && f.Severity != "" {
		f.Severity = severity
	}
	f.Basis = s.basisOf(f)
}

// check puts a verdict into its circumstances.
func (s *Settings) check(r *rule, v *tracker.Verdict, at time.Time) tracker.Check {
	v.Advice = cmp.Or(v.Advice, r.advice)
	v.Severity = cmp.Or(v.Severity, r.severity)
	_, fixed := lookUp(s.Severity, r.name)
	return tracker.Check{Verdict: v, At: at, AlertAfter: s.AlertAfter, OwnAlertAfter: s.owns("alert_after"), FixedSeverity: fixed}
}

// checkOfRun is check for a verdict on a finished run.
func (s *Settings) checkOfRun(o opinion, run *crawl.Run) tracker.Check {
	o.RunID = run.ID
	o.Immediate = o.Immediate || run.HeldBack != "" && !s.Disabled(GateRule)
	c := s.check(o.rule, o.Verdict, run.At())
	c.OfRun, c.Acceptable = true, o.Outcome == tracker.Fail && !o.SetLimit && !o.Unacceptable && o.rule.accepts()
	return c
}

func lookUp[V any](table map[string]V, name string) (V, bool) {
	value, listed := table[name]
	if !listed {
		value, listed = table[Any]
	}
	return value, listed
}
