package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
)

// Episode is one finding, from its firing to its end.
type Episode struct {
	Rule     string            `json:"rule"`
	Field    string            `json:"field"`
	FiredAt  time.Time         `json:"fired_at"`
	ClosedAt *time.Time        `json:"closed_at"`
	ClosedBy *finding.ClosedBy `json:"closed_by"`
	Title    string            `json:"title"`
	Message  string            `json:"message"`
	// Worsened marks a turn for the worse, which is news although an earlier episode is still open.
	Worsened bool `json:"worsened,omitempty"`
}

// passInterval is the time between the passes that a backtest imagines.
const passInterval = 15 * time.Minute

// Backtest replays finished runs, oldest first, through the steps that Judge takes, as if a
// pass had come every 15 minutes until now.
func Backtest(settings *Settings, runs []crawl.Run, now time.Time) []Episode {
	episodes, _ := BacktestFrom(settings, nil, runs, Scope{Moment: batch.Moment{Now: now}})
	return episodes
}

// Scope says what a replay is for.
type Scope struct {
	batch.Moment
	// Until, if not zero, ends it with the batches that have begun to end by then. Later runs may still be parts of those.
	Until time.Time
	// Field names the one whose measures to take, or is Any, Overview or Outline.
	Field string
}

// BacktestFrom is Backtest for the runs after a checkpoint, which it takes over. Nil is the beginning.
// It assesses each run by its batch.
func BacktestFrom(settings *Settings, checkpoint *Memory, runs []crawl.Run, scope Scope) ([]Episode, map[string]Assessment) {
	m, now := cmp.Or(checkpoint, newMemory(settings)), cmp.Or(scope.Until, scope.Now)
	state := State{Summary: m.summarise(settings), FirstSeen: m.Summary.Last.At}
	assessments := make(map[string]Assessment, len(runs))
	steps := m.openings()
	stream := &batch.Stream{Usual: &m.Batches, Moment: scope.Moment}
	for b := range stream.Batches(onePage(runs)) {
		if !scope.Until.IsZero() && b.From().After(scope.Until) {
			break
		}
		state.FirstSeen = cmp.Or(state.FirstSeen, b.From())
		steps = append(steps, state.passesUntil(settings, b.From())...)
		missing := m.Batches.Missing(b)
		j, ofRun := m.add(settings, b)
		steps, state.Summary = append(steps, ofRun...), m.summarise(settings)
		assessment := j.assess(&state.Summary, scope.Field).presented(settings)
		assessment.describe(j.batch, j.sum, missing)
		for _, run := range b.Runs() {
			assessments[run.ID] = assessment
		}
		if len(state.Clock) > 0 {
			steps = append(steps, state.passAt(settings, b.At)...)
		}
	}
	if b := stream.Waiting; b != nil {
		waiting := Assessment{LastGood: state.Good().ID, Waiting: m.waitingOf(settings, b)}
		visible, _ := m.visible(settings, b)
		waiting.describe(visible, visible.Sum(), waiting.Waiting.Missing)
		for _, run := range b.Runs() {
			assessments[run.ID] = waiting
		}
		if b.From().Before(now) {
			now = b.From()
		}
	}
	if !state.FirstSeen.IsZero() {
		steps = append(steps, state.passesUntil(settings, now)...)
	}
	if settings.firesOverdue() {
		steps = append(steps, m.Trackers.FireOverdue(now)...)
	}
	return episodesOf(steps), assessments
}

// openings are the steps by which the findings that are firing began to.
func (m *Memory) openings() (steps []finding.Change) {
	for _, open := range m.Trackers.Findings(finding.Firing) {
		steps = append(steps, finding.Change{Kind: finding.Fired, At: open.FiredAt, Finding: open})
	}
	return steps
}

// passesUntil makes those passes before a time that could change whether the source is stale.
func (s *State) passesUntil(settings *Settings, until time.Time) (steps []finding.Change) {
	d, judged := staleDeadline(settings, s, s.LastOK.At)
	if !judged || settings.Disabled("stale") {
		return nil
	}
	due := d.from.Add(d.limit)
	passAfter := func(at time.Time) time.Time { return at.Truncate(passInterval).Add(passInterval) }
	// While it is fresh, passes matter only as long as they wind down an earlier failure.
	for at := passAfter(s.Through); at.Before(until) && !at.After(due) && len(s.Clock) > 0; at = passAfter(at) {
		steps = append(steps, s.passAt(settings, at)...)
	}
	firing := func() bool { return s.Clock.Peek(stale.name, "").Firing() }
	for at := passAfter(crawl.Latest(due, s.Through)); at.Before(until) && !firing(); at = passAfter(at) {
		steps = append(steps, s.passAt(settings, at)...)
	}
	return steps
}

// passAt judges staleness alone: stored runs do not say what the other time rules would have seen.
func (s *State) passAt(settings *Settings, at time.Time) []finding.Change {
	_, steps := s.addPass(settings, []*rule{&stale}, &Observation{}, at, userChanges{})
	return steps
}

func episodesOf(steps []finding.Change) []Episode {
	episodes, open := []Episode{}, map[crawl.Subject][]int{}
	for _, step := range steps {
		subject := crawl.Subject{Rule: step.Rule, Field: step.Field}
		if step.Kind != finding.Closed {
			open[subject] = append(open[subject], len(episodes))
			episodes = append(episodes, Episode{
				Rule: step.Rule, Field: step.Field, FiredAt: step.At, Title: step.Title, Message: step.Message,
				Worsened: step.Kind == finding.Worsened,
			})
			continue
		}
		by := step.ClosedBy
		if by == finding.Accepted {
			by = finding.NewNormal
		}
		for _, i := range open[subject] {
			episodes[i].ClosedAt, episodes[i].ClosedBy = &step.At, &by
		}
		delete(open, subject)
	}
	slices.SortStableFunc(episodes, func(a, b Episode) int { return a.FiredAt.Compare(b.FiredAt) })
	return episodes
}
