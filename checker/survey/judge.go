package survey

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"time"

	"crawlwatch/checker/probe"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Judgement is how one source stands, and what there is to store about it.
type Judgement struct {
	Source *Source
	rules.Result
	Live []rules.LiveRun
	// Watched is false for a source that is retired, or was only ever a name in the config.
	Watched bool

	inbox inbox
	// replayedAfter is the time from which the runs were judged again, if replayed.
	replayed      bool
	replayedAfter time.Time
	// These are encoded, and nil if they have not changed.
	state, memory []byte
}

// Judge judges sources on every core, and gives the results in their order. An error is the last thing that it gives.
func (s *Survey) Judge(ctx context.Context, sources []*Source) iter.Seq2[*Judgement, error] {
	const ahead = 64 // enough to keep the cores busy during a commit
	return parallel.Map(ctx, parallel.Values(sources), ahead, s.judge)
}

func (s *Survey) judge(ctx context.Context, source *Source) (*Judgement, error) {
	in, err := s.readInbox(ctx, source)
	if err != nil {
		return nil, err
	}
	from, err := s.startingPoint(ctx, source, in.queue)
	if err != nil {
		return nil, err
	}

	seen := s.observe(source, &in)
	state := source.State
	j := &Judgement{Source: source, Live: seen.Live, inbox: in, replayed: from.replay}
	var readErr error
	switch {
	case from.replay:
		j.replayedAfter = After(from.memory)
		seen.Replay, seen.Checkpoint = true, from.memory
		seen.Pages = UntilError(s.db.History(ctx, in.queue, j.replayedAfter), &readErr)
	case state.Waiting != nil: // its parts have left the queue
		state.Memory = from.memory
		seen.Pages = UntilError(s.db.History(ctx, in.queue, After(from.memory)), &readErr)
	case from.memory != nil:
		state.Memory = from.memory
		seen.Pages = UntilError(s.db.Arrivals(ctx, in.queue), &readErr)
	}
	j.Result = rules.Judge(&source.Config.Rules, state, seen, s.Now)
	if readErr != nil {
		return nil, readErr
	}
	j.Watched, err = s.watched(ctx, j, seen)
	mayGoStale := slices.ContainsFunc(j.Findings, func(f finding.Finding) bool { return f.Rule == "stale" })
	if err == nil && !j.Watched && mayGoStale && !source.Config.Retired {
		// A name that has left the config must not go stale by the max_age of a pattern or of [defaults].
		gone := *source
		gone.Config = &config.Source{Retired: true, Rules: rules.Settings{Disable: rules.Names()}}
		return s.judge(ctx, &gone)
	}
	if err == nil && !s.BetweenPasses {
		err = j.encode()
	}
	j.State.Memory = nil // thousands of them need not stay in memory
	return j, err
}

// start is the memory to which a source's runs are added. It is nil if there are none, or the replay is of all.
type start struct {
	memory *rules.Memory
	replay bool
}

func (s *Survey) startingPoint(ctx context.Context, source *Source, queue *store.Queue) (start, error) {
	settings, changedFrom := &source.Config.Rules, queue.ChangedFrom
	if waiting := source.State.Waiting; waiting != nil && (changedFrom.IsZero() || waiting.From.Before(changedFrom)) {
		changedFrom = waiting.From
	}
	replayBefore := func(at time.Time) (start, error) {
		memory, err := Checkpoint(ctx, s.db, settings, source.Name, queue, at)
		return start{memory: memory, replay: true}, err
	}
	switch changed := !changedFrom.IsZero(); {
	case source.Outdated:
		return start{replay: true}, nil
	case changed && !changedFrom.After(source.State.Through):
		return replayBefore(changedFrom)
	case !changed && !s.AllFindings:
		return start{}, nil
	}
	encoded, err := s.db.Memory(ctx, source.Name)
	memory := rules.DecodeMemory(settings, encoded)
	switch {
	case memory == nil || memory.Summary.Runs != source.State.Runs:
		return start{replay: true}, err
	case isReached(memory, queue):
		return replayBefore(After(memory))
	}
	return start{memory: memory}, nil
}

// isReached reports whether a run in the queue may be a part of a batch that a memory has judged.
func isReached(memory *rules.Memory, queue *store.Queue) bool {
	return slices.ContainsFunc(queue.Finished, func(a store.Arrival) bool {
		return !a.StartedAt.IsZero() && memory.IsReachedBy(a.StartedAt, a.Batch)
	})
}

// Checkpoint returns a source's latest from before a time that nothing in its queue has made untrue, or nil.
func Checkpoint(
	ctx context.Context, db *store.Store, settings *rules.Settings, source string, queue *store.Queue, before time.Time,
) (*rules.Memory, error) {
	if !queue.ChangedFrom.IsZero() && queue.ChangedFrom.Before(before) {
		before = queue.ChangedFrom
	}
	for {
		encoded, err := db.Checkpoint(ctx, source, before)
		memory := rules.DecodeMemory(settings, encoded)
		if memory == nil || !isReached(memory, queue) {
			return memory, err
		}
		before = After(memory)
	}
}

// After is the time after which the runs follow that a memory has not seen. Nil has seen none.
func After(memory *rules.Memory) time.Time {
	if memory == nil {
		return time.Time{}
	}
	return memory.Summary.Through
}

// UntilError gives the rules, which know no errors, the pages before the first. That is left in failure.
func UntilError(pages store.Pages, failure *error) iter.Seq[[]crawl.Run] {
	return func(yield func([]crawl.Run) bool) {
		for runs, err := range pages {
			*failure = err
			if err != nil || !yield(runs) {
				return
			}
		}
	}
}

func (s *Survey) observe(source *Source, in *inbox) *rules.Observation {
	seen := cmp.Or(s.Probed[source.Name], &rules.Observation{})
	probe.Describe(source.Config, seen)
	seen.Glance, seen.Pass = s.BetweenPasses, s.LastPass.Number+1
	seen.Beat = cmp.Or(seen.Beat, s.beats[source.Name])
	seen.Live, seen.Overtaken, seen.Unreadable = in.live, in.overtaken, Unreadable(in.queue)
	if len(in.queue.Finished) > 0 {
		seen.New = make(map[string]bool, len(in.queue.Finished))
	}
	for _, arrival := range in.queue.Finished {
		if !arrival.Judged {
			seen.New[arrival.ID] = !arrival.Imported && !s.LastPass.At.IsZero()
		}
	}
	return seen
}

func (s *Survey) watched(ctx context.Context, j *Judgement, seen *rules.Observation) (bool, error) {
	showsLife := j.State.Last.ID != "" || j.State.Waiting != nil || seen.Beat != nil || seen.Overtaken+len(seen.Live)+len(seen.Unreadable) > 0
	switch {
	case j.Source.Config.Retired:
		return false, nil
	case j.Source.Config.Rules.Listed, showsLife:
		return true, nil
	}
	runs, err := s.db.Runs(ctx, j.Source.Name, 1) // they may all be skipped or excluded
	return len(runs) > 0, err
}

func (j *Judgement) encode() error {
	if reflect.DeepEqual(&j.State, &j.Source.State) { // as most are, and it is far cheaper than encoding
		return nil
	}
	state, err := json.Marshal(&j.State)
	if !bytes.Equal(state, j.Source.stored) {
		j.state = state
	}
	if j.replayed || !j.inbox.queue.ChangedFrom.IsZero() || j.Source.State.Waiting != nil {
		j.memory = j.State.Memory.Encode()
	}
	return err
}

// AddTo adds to a batch all that follows from the judgement, apart from its alerts.
func (j *Judgement) AddTo(batch *store.Batch) {
	name := j.Source.Name
	if j.state != nil {
		batch.SetState(name, j.state)
	}
	if j.memory != nil {
		batch.SetMemory(name, j.memory)
	}
	if j.replayed {
		batch.DropCheckpoints(name, j.replayedAfter)
	}
	for _, checkpoint := range j.Checkpoints {
		batch.AddCheckpoint(name, checkpoint.At, checkpoint.Memory)
	}
	for _, beat := range j.inbox.stoppedPulses {
		batch.NotePulseStopped(beat)
	}
	if j.Stop != nil {
		batch.AskToStop(name, j.Stop.RunID, j.Stop.Why)
	}
	for _, run := range j.inbox.presumed {
		batch.Presume(run)
	}
	batch.TakeIn(j.inbox.queue)
}
