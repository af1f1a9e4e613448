package checker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"crawlwatch/alerts"
	"crawlwatch/internal/config"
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
	Faults []rules.Finding `json:"faults"`
}

// SourceReport is how one source stands.
type SourceReport struct {
	Name     string
	State    rules.State
	Findings []rules.Finding
	Changes  []rules.Change
	Live     []rules.LiveRun
	// Unchecked is set if no rule can see the source's data, or a part of it.
	Unchecked *rules.Unchecked
	// Only Look fills these in.
	Silenced     string
	NextExpected time.Time
}

// Condition is the worst finding's. A source with nothing known to be right, or with unchecked data, is unknown.
func (s *SourceReport) Condition() rules.Condition {
	condition := rules.Unknown
	if s.State.LastOK.ID != "" {
		condition = rules.OK
	}
	for _, finding := range s.Findings {
		if finding.State == rules.OK && condition == rules.Unknown && finding.Rule != "hung" || finding.State.Weight() > max(condition.Weight(), rules.Unknown.Weight()) {
			condition = finding.State
		}
	}
	if condition == rules.OK && s.Unchecked != nil {
		return rules.Unknown
	}
	return condition
}

// Problems lists the findings that are firing, and then those that are pending.
func (s *SourceReport) Problems() []rules.Finding {
	problems := slices.DeleteFunc(slices.Clone(s.Findings), func(f rules.Finding) bool { return f.State.Weight() < rules.Pending.Weight() })
	slices.SortStableFunc(problems, worstFirst)
	return problems
}

func worstFirst(a, b rules.Finding) int { return b.State.Weight() - a.State.Weight() }

// MarshalJSON writes the public form.
func (s SourceReport) MarshalJSON() ([]byte, error) {
	public := map[string]any{
		"source": s.Name, "state": s.Condition(), "running": len(s.Live) > 0, "silenced": s.Silenced != "",
		"items": s.State.LastOK.Items, "usual_items": s.State.Usual, "findings": append([]rules.Finding{}, s.Findings...),
		"last_run_id": nil, "last_run_at": nil, "last_good_run_id": nil, "last_good_at": nil, "next_expected_at": nil,
		"unchecked": s.Unchecked,
	}
	if last := s.State.Last; last.ID != "" {
		public["last_run_id"], public["last_run_at"] = last.ID, last.At
	}
	if good := s.State.Good(); good.ID != "" {
		public["last_good_run_id"], public["last_good_at"] = good.ID, good.At
	}
	if !s.NextExpected.IsZero() {
		public["next_expected_at"] = s.NextExpected
	}
	return json.Marshal(public)
}

// Firing counts the findings that are firing.
func (r *Report) Firing() (count int) {
	for i := range r.Sources {
		for _, finding := range r.Sources[i].Findings {
			if finding.State == rules.Firing {
				count++
			}
		}
	}
	return count + len(r.Faults)
}

// Look reports on the named sources, or on all, worst first. It takes in the runs that no pass
// has seen yet, but stores nothing, runs no probe and adds to no count of failures.
func (c *Checker) Look(ctx context.Context, allFindings bool, names ...string) (*Report, error) {
	s := &survey{Checker: c, now: c.now(), allFindings: allFindings}
	if len(names) > 0 {
		s.only = names
	}
	report, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(report.Sources, func(source SourceReport) bool { return source.Name == name }) {
			return nil, c.noSuchSource(ctx, name)
		}
	}
	silences, err := c.DB.Silences(ctx, s.now)
	for i := range report.Sources {
		source := &report.Sources[i]
		source.Silenced = alerts.Silenced(c.Setup.Config, silences, source.Name, s.now)
		source.NextExpected = rules.NextExpected(&c.Setup.Config.Source(source.Name).Rules, &source.State)
	}
	slices.SortStableFunc(report.Sources, func(a, b SourceReport) int { return b.Condition().Weight() - a.Condition().Weight() })
	report.Faults = append([]rules.Finding{}, report.Faults...)
	return report, err
}

// SourceNames lists the sources that are configured or recorded.
func (c *Checker) SourceNames(ctx context.Context) ([]string, error) {
	names, err := c.DB.Sources(ctx)
	names = append(names, c.Setup.Config.SourceNames()...)
	slices.Sort(names)
	return slices.Compact(names), err
}

func (c *Checker) noSuchSource(ctx context.Context, name string) error {
	missing := fmt.Errorf("source %q: %w", name, store.ErrNotFound)
	names, err := c.SourceNames(ctx)
	if err != nil || len(names) == 0 {
		return errors.Join(missing, err)
	}
	if nearest := config.Nearest(name, names); nearest != name {
		return fmt.Errorf("%w; did you mean %q?", missing, nearest)
	}
	return fmt.Errorf("%w; it is retired, or has no runs", missing)
}

// Overdue reports whether the checker seems to have stopped: no complete pass for two intervals and a little more.
func (r *Report) Overdue() bool {
	return r.Pass == nil || r.Now.Sub(r.Pass.CompleteAt) > 2*cmp.Or(r.Pass.Interval, DefaultInterval)+time.Minute
}

// DefaultInterval is the time between passes that the shipped timer keeps.
const DefaultInterval = 15 * time.Minute

// Ago writes how long before the report a time was.
func (r *Report) Ago(at time.Time) string {
	if at.IsZero() {
		return "never"
	}
	if ago := r.Now.Sub(at); ago >= time.Minute {
		return text.Span(ago.Round(time.Minute)) + " ago"
	} else if ago <= -time.Minute {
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
