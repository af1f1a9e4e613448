package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// bulkRuns is more than an ordinary pass judges, and enough to outdate the database's statistics.
const bulkRuns = 10_000

// Batch is the work of a pass on some sources. A change of state and its message are never stored apart.
type Batch struct {
	Alerts     []*Alert
	Deliveries []Delivery

	states, memories, checkpoints, outdated [][]any
	stateBytes                              int
	stoppedPulses, stops                    []crawl.Heartbeat
	presumed                                []crawl.Run
	judged                                  []judgedRun
	dequeued, settledAcks                   []int64
	acks                                    []alertAck
}

type judgedRun struct {
	id, source string
	at         int64
}

// SetState replaces a source's state.
func (b *Batch) SetState(source string, state []byte) {
	b.states = append(b.states, []any{source, string(state)})
	b.stateBytes += len(state)
}

// SetMemory replaces a source's baselines.
func (b *Batch) SetMemory(source string, memory []byte) {
	b.memories = append(b.memories, []any{source, string(memory)})
	b.stateBytes += len(memory)
}

// DropCheckpoints removes those of a source that are later than a time, before any is added.
func (b *Batch) DropCheckpoints(source string, after time.Time) {
	b.outdated = append(b.outdated, []any{source, micros(after)})
}

// AddCheckpoint keeps a source's baselines as they were after the run of this time.
func (b *Batch) AddCheckpoint(source string, at time.Time, memory []byte) {
	b.checkpoints = append(b.checkpoints, []any{source, micros(at), string(memory)})
	b.stateBytes += len(memory)
}

// NotePulseStopped remembers that a pass found this pulse overdue.
func (b *Batch) NotePulseStopped(beat crawl.Heartbeat) {
	b.stoppedPulses = append(b.stoppedPulses, beat)
}

// AskToStop leaves a request for a run's wrapper.
func (b *Batch) AskToStop(source, runID, why string) {
	b.stops = append(b.stops, crawl.Heartbeat{Source: source, RunID: runID, Stop: why})
}

// Presume stores the end that was presumed for a run. If its real end has arrived by then, that stands.
func (b *Batch) Presume(run crawl.Run) { b.presumed = append(b.presumed, run) }

// Presumed returns a run as the batch will store it, if it presumes its end.
func (b *Batch) Presumed(id string) (run crawl.Run, found bool) {
	i := slices.IndexFunc(b.presumed, func(run crawl.Run) bool { return run.ID == id })
	if i < 0 {
		return run, false
	}
	return b.presumed[i], true
}

// TakeIn gives a queue's finished runs their places in the history, and removes the entries that are done with.
// Those that were added since it was read stay.
func (b *Batch) TakeIn(q *Queue) {
	for _, a := range q.Finished {
		b.judged = append(b.judged, judgedRun{id: a.ID, source: q.source, at: micros(a.At)})
	}
	b.dequeued = append(b.dequeued, q.done...)
}

// Size is about the number of rows to write.
func (b *Batch) Size() int {
	const rowBytes = 200 // what costs as much to write as one row
	ofRuns := len(b.judged) + len(b.dequeued) + len(b.presumed) + len(b.stoppedPulses) + len(b.stops)
	ofAlerts := len(b.Alerts) + len(b.Deliveries) + len(b.acks) + len(b.settledAcks)
	return ofRuns + len(b.states) + len(b.memories) + b.stateBytes/rowBytes + ofAlerts
}

// Commit writes and empties a batch, unless another checker has taken over.
//
// A large one takes several transactions. The first holds every state, alert and message. A run that a
// crash then leaves in the queue looks like a late one to the next pass, which replays to the same state.
func (l *Lead) Commit(ctx context.Context, b *Batch) error {
	if b.Size() == 0 {
		return nil
	}
	defer func() { *b = Batch{} }()
	steps := []step{func(tx session) error { return b.writeVerdicts(ctx, tx) }}
	slices.SortFunc(b.judged, func(a, b judgedRun) int { return strings.Compare(a.id, b.id) }) // the order of their index
	for runs := range slices.Chunk(b.judged, stepRows) {
		steps = append(steps, func(tx session) error { return tx.markJudged(ctx, runs) })
	}
	slices.Sort(b.dequeued)
	for ids := range slices.Chunk(b.dequeued, stepRows) {
		steps = append(steps, func(tx session) error {
			return tx.execRows(ctx, `DELETE FROM crawl_queue WHERE id IN (%s)`, rowsOf(ids))
		})
	}
	if l.store.dialect == &postgres && len(b.judged) >= bulkRuns {
		// PostgreSQL keeps the plans that it made for empty tables, and would read them whole for every source.
		steps = append(steps, func(tx session) error {
			return tx.exec(ctx, `ANALYZE (SKIP_LOCKED) crawl_judged, crawl_checkpoints`)
		})
	}

	fenced := func(yield func(step) bool) {
		for _, write := range steps {
			if !yield(func(tx session) error { return l.whileLeading(ctx, tx, write) }) {
				return
			}
		}
	}
	return l.store.writeInTurns(ctx, fenced)
}

func (l *Lead) whileLeading(ctx context.Context, tx session, write step) error {
	kept, err := tx.changed(ctx, `UPDATE crawl_meta SET value = value WHERE name = ? AND value = ?`,
		metaLeader, `"`+l.token+`"`)
	if err != nil {
		return err
	}
	if kept == 0 {
		return errors.New("another checker has taken over")
	}
	return write(tx)
}

func (b *Batch) writeVerdicts(ctx context.Context, tx session) error {
	for _, args := range b.outdated {
		if err := tx.exec(ctx, `DELETE FROM crawl_checkpoints WHERE source = ? AND at > ?`, args...); err != nil {
			return err
		}
	}
	for query, rows := range map[string][][]any{
		`INSERT INTO crawl_sources VALUES %s ON CONFLICT (source) DO UPDATE SET state = excluded.state`:           b.states,
		`INSERT INTO crawl_baselines VALUES %s ON CONFLICT (source) DO UPDATE SET memory = excluded.memory`:       b.memories,
		`INSERT INTO crawl_checkpoints VALUES %s ON CONFLICT (source, at) DO UPDATE SET memory = excluded.memory`: b.checkpoints,
	} {
		if err := tx.execRows(ctx, query, rows); err != nil {
			return err
		}
	}
	for _, beat := range b.stoppedPulses {
		if err := tx.notePulseStopped(ctx, beat); err != nil {
			return err
		}
	}
	for _, beat := range b.stops {
		if err := tx.AskToStop(ctx, beat.Source, beat.RunID, beat.Stop); err != nil {
			return err
		}
	}
	for i := range b.presumed {
		if err := tx.presume(ctx, &b.presumed[i]); err != nil {
			return err
		}
	}
	if err := tx.saveAlerts(ctx, b.Alerts); err != nil {
		return err
	}
	if err := b.writeAcks(ctx, tx); err != nil {
		return err
	}
	return tx.enqueue(ctx, b.Deliveries)
}

func (s session) markJudged(ctx context.Context, runs []judgedRun) error {
	rows := make([][]any, len(runs))
	for i, run := range runs {
		rows[i] = []any{run.id, run.source, run.at}
	}
	return s.execRows(ctx, `INSERT INTO crawl_judged (run_id, source, at) VALUES %s
		ON CONFLICT (run_id) DO UPDATE SET source = excluded.source, at = excluded.at`, rows)
}
