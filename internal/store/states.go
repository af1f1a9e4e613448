package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"runtime"
	"sync"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

// StoredState is a source's state as the last pass wrote it.
// One that is damaged reads as empty, which makes the pass rebuild it from the runs.
type StoredState struct {
	rules.State
	text []byte
}

// States returns the state of the named sources, or of all that have been judged.
func (s *Store) States(ctx context.Context, only ...string) (map[string]*StoredState, error) {
	states := map[string]*StoredState{}
	// Decoding is most of a quiet pass's work, so it is done on every core while the rows are still being read.
	undecoded := make(chan *StoredState, 1024)
	var decoders sync.WaitGroup
	defer decoders.Wait()
	defer close(undecoded)
	for range runtime.GOMAXPROCS(0) {
		decoders.Go(func() {
			for stored := range undecoded {
				if json.Unmarshal(stored.text, &stored.State) != nil {
					stored.State = rules.State{}
				}
			}
		})
	}
	read := func(query string, args ...any) error {
		return s.each(ctx, query, args, func(rows *sql.Rows) error {
			var source string
			stored := &StoredState{}
			err := rows.Scan(&source, &stored.text)
			states[source] = stored
			undecoded <- stored
			return err
		})
	}
	if len(only) > 0 {
		return states, inChunks(`SELECT source, state FROM crawl_sources WHERE source IN (%s)`, rowsOf(only), read)
	}
	return states, read(`SELECT source, state FROM crawl_sources`)
}

// Memory returns a source's baselines, or nil if they have to be rebuilt.
func (s *Store) Memory(ctx context.Context, source string) (*rules.Memory, error) {
	text, err := first[string](ctx, s.session, `SELECT memory FROM crawl_baselines WHERE source = ?`, source)
	var memory rules.Memory
	if readable := json.Unmarshal([]byte(text), &memory) == nil; !readable || memory.Baselines == nil || memory.Reported == nil {
		return nil, err
	}
	return &memory, err
}

// Batch is the work of a pass on some sources. It is committed as one, so that a change
// of state and its message are never stored apart.
type Batch struct {
	states, memories, judged, dequeued [][]any
	Alerts                             []*Alert
	Deliveries                         []Delivery
}

// SetState adds a source's state if it differs from the stored one, and its memory if that has changed.
func (b *Batch) SetState(source string, stored *StoredState, state *rules.State, memoryChanged bool) error {
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	if !bytes.Equal(text, stored.text) {
		b.states = append(b.states, []any{source, string(text)})
	}
	if memoryChanged {
		text, err = json.Marshal(state.Memory)
		b.memories = append(b.memories, []any{source, string(text)})
	}
	return err
}

// MarkJudged gives a run its place in its source's history.
func (b *Batch) MarkJudged(run *crawl.Run) {
	b.judged = append(b.judged, []any{run.ID, run.Source, micros(run.At())})
}

// Dequeue removes one entry from the queue. Entries that were added since it was read stay.
func (b *Batch) Dequeue(id int64) {
	b.dequeued = append(b.dequeued, []any{id})
}

// Size is the number of rows to write.
func (b *Batch) Size() int {
	return len(b.states) + len(b.memories) + len(b.judged) + len(b.dequeued) + len(b.Alerts) + len(b.Deliveries)
}

// Commit writes and empties a batch, unless another checker has taken over.
func (l *Lead) Commit(ctx context.Context, b *Batch) error {
	if b.Size() == 0 {
		return nil
	}
	defer func() { *b = Batch{} }()
	return l.store.write(ctx, func(tx session) error {
		if kept, err := tx.changed(ctx, `UPDATE crawl_meta SET value = value WHERE name = ? AND value = ?`, metaLeader, `"`+l.token+`"`); err != nil {
			return err
		} else if kept == 0 {
			return errors.New("another checker has taken over")
		}
		for query, rows := range map[string][][]any{
			`INSERT INTO crawl_sources (source, state) VALUES %s ON CONFLICT (source) DO UPDATE SET state = excluded.state`:                         b.states,
			`INSERT INTO crawl_baselines (source, memory) VALUES %s ON CONFLICT (source) DO UPDATE SET memory = excluded.memory`:                    b.memories,
			`INSERT INTO crawl_judged (run_id, source, at) VALUES %s ON CONFLICT (run_id) DO UPDATE SET source = excluded.source, at = excluded.at`: b.judged,
			`DELETE FROM crawl_queue WHERE id IN (%s)`: b.dequeued,
		} {
			if err := tx.execRows(ctx, query, rows); err != nil {
				return err
			}
		}
		if err := tx.saveAlerts(ctx, b.Alerts); err != nil {
			return err
		}
		return tx.enqueue(ctx, b.Deliveries)
	})
}
