package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// Report is how the sources stand.
type Report struct {
	Now     time.Time         `json:"now"`
	Pass    *store.PassRecord `json:"last_pass"`
	Sources []SourceReport    `json:"sources"`
	// Faults are findings about crawlwatch itself.
	Faults []finding.Finding `json:"faults"`
	// FaultsAck is to the faults what Ack is to a source.
	FaultsAck *store.Ack `json:"faults_ack,omitempty"`
}

// SourceReport is how one source stands.
type SourceReport struct {
	Name     string
	State    rules.State
	Findings []finding.Finding
	Changes  []finding.Change
	Live     []rules.LiveRun
	// Progress is that of the latest run in progress, or nil.
	Progress *Progress
	// AllProgress is that of each run in progress, oldest first.
	AllProgress []*Progress
	// Unchecked is set if no rule can see the source's data, or a part of it.
	Unchecked *rules.Unchecked
	// Only Look fills these in. Silenced is one reason why its alerts are held back, in short, and Holds is all of them.
	Silenced, Holds string
	NextExpected    time.Time
	// Ack is nil unless everything that is firing is acknowledged. Of several it is the latest.
	Ack *store.Ack
}

// Condition is the worst finding's. A source with nothing known to be right, or with unchecked data, is unknown.
func (s *SourceReport) Condition() finding.Condition {
	condition := finding.Unknown
	if s.State.LastOK.ID != "" {
		condition = finding.OK
	}
	for _, found := range s.Findings {
		inTrouble := found.State.Weight() >= finding.Pending.Weight()
		provesHealth := found.State == finding.OK && found.Rule != "hung" // a run that is not stuck may still fail
		if inTrouble && found.State.Weight() > condition.Weight() || provesHealth && condition == finding.Unknown {
			condition = found.State
		}
	}
	if condition == finding.OK && s.Unchecked != nil {
		return finding.Unknown
	}
	return condition
}

// Problems lists the findings that are firing, and then those that are pending.
func (s *SourceReport) Problems() []finding.Finding {
	harmless := func(f finding.Finding) bool { return f.State.Weight() < finding.Pending.Weight() }
	problems := slices.DeleteFunc(slices.Clone(s.Findings), harmless)
	slices.SortStableFunc(problems, WorstFirst)
	return problems
}

// ItemsNote qualifies the latest count of items: "4 parts", "12 added". It is empty for a plain run.
func (s *SourceReport) ItemsNote() string {
	var notes []string
	if parts := s.State.LastOK.Parts; parts > 0 {
		notes = append(notes, text.Plural(parts, "part"))
	}
	if added := s.State.LastOK.Added; added != nil {
		notes = append(notes, text.Number(*added)+" added")
	}
	if reported := s.State.LastOK.Reported; reported != nil {
		notes = append(notes, text.Number(*reported)+" scraped")
	}
	if s.State.LastOK.Short {
		notes = append(notes, "short slice")
	}
	return strings.Join(notes, ", ")
}

// Awaited tells of a crawl that is not judged yet, if there is one. "The latest crawl" is what the findings speak of.
func (s *SourceReport) Awaited() string {
	if s.State.Waiting == nil {
		return ""
	}
	return s.State.Waiting.Tell("A new crawl")
}

// WorstFirst orders findings from firing to healthy.
func WorstFirst(a, b finding.Finding) int { return b.State.Weight() - a.State.Weight() }

// MarshalJSON writes the public form.
func (s SourceReport) MarshalJSON() ([]byte, error) {
	public := map[string]any{
		"source": s.Name, "state": s.Condition(), "running": len(s.Live) > 0, "silenced": s.Silenced != "",
		"items": s.State.LastOK.Items, "usual_items": s.State.Usual, "findings": append([]finding.Finding{}, s.Findings...),
		"last_run_id": nil, "last_run_at": nil, "last_good_run_id": nil, "last_good_at": nil, "next_expected_at": nil,
		"unchecked": s.Unchecked, "progress": s.Progress, "ack": s.Ack,
		"parts": nil, "added_items": s.State.LastOK.Added, "waiting": s.State.Waiting,
	}
	last, good := s.State.Last, s.State.Good()
	if last.ID != "" {
		public["last_run_id"], public["last_run_at"] = last.ID, last.At
	}
	if good.ID != "" {
		public["last_good_run_id"], public["last_good_at"] = good.ID, good.At
	}
	if parts := s.State.LastOK.Parts; parts > 0 {
		public["parts"] = parts
	}
	if !s.NextExpected.IsZero() {
		public["next_expected_at"] = s.NextExpected
	}
	return json.Marshal(public)
}

// Firing counts the findings that are firing.
func (r *Report) Firing() (count int) {
	for i := range r.Sources {
		for _, found := range r.Sources[i].Findings {
			if found.State == finding.Firing {
				count++
			}
		}
	}
	return count + len(r.Faults)
}

// Overdue reports whether the checker seems to have stopped: no complete pass for two intervals and a little more.
func (r *Report) Overdue() bool {
	return r.Pass == nil || r.Now.Sub(r.Pass.CompleteAt) > 2*cmp.Or(r.Pass.Interval, DefaultInterval)+time.Minute
}

// DefaultInterval is the time between passes that the shipped timer keeps.
const DefaultInterval = 15 * time.Minute

// Ago writes how long before the report a time was.
func (r *Report) Ago(at time.Time) string {
	ago := r.Now.Sub(at)
	switch {
	case at.IsZero():
		return "never"
	case ago >= time.Minute:
		return text.Span(ago.Round(time.Minute)) + " ago"
	case ago <= -time.Minute:
		return "in " + text.Span(-ago.Round(time.Minute))
	}
	return "just now"
}

// CheckerHealth says in a sentence or two whether the checker is doing its job.
func (r *Report) CheckerHealth() string {
	if r.Pass == nil {
		return "No pass has run yet, so no alert has been sent. Run crawl-checker check every 15 minutes."
	}
	text := "Last pass " + r.Ago(r.Pass.At) + "; dead-man ping " + r.Pass.Ping + "."
	if r.Pass.Error != "" {
		text += " The last pass failed: " + r.Pass.Error + "."
	} else if r.Overdue() {
		text += " The checker seems to have stopped, so no alerts are going out."
	}
	return text
}

// Acceptable reports whether a finding can be accepted on the run that it names.
func (s *SourceReport) Acceptable(found finding.Finding) bool { return s.State.Acceptable(found) }

// Result is the report in the form that alerts are planned from.
func (s *SourceReport) Result() *rules.Result {
	return &rules.Result{State: s.State, Findings: s.Findings, Changes: s.Changes}
}
