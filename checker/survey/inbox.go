package survey

import (
	"context"
	"fmt"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// pulseOverdue is how old a wrapper's pulse must be, on two passes, to prove its death.
// The second pass rules out a database that had only just come back.
const pulseOverdue = 8 * crawl.PulseInterval

// inbox is a source's queue, with its unfinished runs sorted into the living and the dead.
type inbox struct {
	queue     *store.Queue
	live      []rules.LiveRun
	overtaken int
	// presumed are the runs that are now among the queue's finished ones.
	presumed      []crawl.Run
	stoppedPulses []crawl.Heartbeat
}

func (s *Survey) readInbox(ctx context.Context, source *Source) (in inbox, err error) {
	if source.Queued == 0 {
		return inbox{queue: store.EmptyQueue(source.Name)}, nil
	}
	in.queue, err = s.db.Queue(ctx, source.Name, crawl.Latest(s.Now, s.Clock))
	if err != nil {
		return in, err
	}
	last := source.State.Last
	latestStart := crawl.Latest(in.queue.LatestStart, last.At.Add(-last.Took))
	for i := range in.queue.Unfinished {
		entry := &in.queue.Unfinished[i]
		beat, pulse, err := s.db.Heartbeat(ctx, source.Name, entry.ID)
		if err != nil {
			return in, err
		}
		if beat.PulseAt.IsZero() && entry.StartedAt.Before(latestStart) {
			silence := s.Now.Sub(crawl.Latest(beat.UpdatedAt, entry.StartedAt))
			in.addOvertaken(entry, silence <= source.State.Patience(&source.Config.Rules))
		} else {
			in.addRunning(entry, beat, pulse, s.BetweenPasses)
		}
	}
	slices.SortFunc(in.live, func(a, b rules.LiveRun) int { return a.StartedAt.Compare(b.StartedAt) })
	return in, nil
}

func (in *inbox) addRunning(entry *store.Entry, beat crawl.Heartbeat, pulse store.Pulse, betweenPasses bool) {
	overdue := pulse.Age >= pulseOverdue && !betweenPasses
	if overdue && pulse.SeenStopped {
		entry.PresumeDead(beat.PulseAt)
		in.presume(entry)
		return
	}
	if overdue {
		in.stoppedPulses = append(in.stoppedPulses, beat)
	}
	if !entry.Excluded {
		in.live = append(in.live, rules.LiveRun{Run: entry.Run, Beat: beat})
	}
}

// addOvertaken takes a run with no pulse, after which another has started.
// It is not listed as live, or one lost report would raise an alert while the later runs are fine.
func (in *inbox) addOvertaken(entry *store.Entry, mayOverlap bool) {
	switch {
	case !mayOverlap:
		entry.PresumeUnfinished()
		in.presume(entry)
	case !entry.Excluded:
		in.overtaken++
	}
}

// presume closes a run. If its real end overtakes this, that is queued, and the next pass corrects the verdict.
func (in *inbox) presume(entry *store.Entry) {
	in.queue.Finish(entry)
	in.presumed = append(in.presumed, entry.Run)
}

// Unreadable says of each row in a queue that cannot be judged why not.
func Unreadable(queue *store.Queue) (causes []string) {
	const causeBytes = 300
	for _, row := range queue.Unreadable {
		causes = append(causes, text.Clip(secret.Scrub(fmt.Sprintf("run %q: %v", row.ID, row.Unreadable)), causeBytes))
	}
	return causes
}
