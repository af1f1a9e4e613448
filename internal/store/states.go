package store

import (
	"context"
	"database/sql"
	"time"
)

// The rules' state is bytes here. They give it its shape and its version.

// States returns the state of the named sources, or of all that have been judged.
func (s *Store) States(ctx context.Context, only ...string) (map[string][]byte, error) {
	states := map[string][]byte{}
	read := func(rows *sql.Rows) error {
		var source string
		var state []byte
		err := rows.Scan(&source, &state)
		states[source] = state
		return err
	}
	if len(only) > 0 {
		return states, s.eachOfRows(ctx, `SELECT source, state FROM crawl_sources WHERE source IN (%s)`, rowsOf(only), read)
	}
	return states, s.each(ctx, `SELECT source, state FROM crawl_sources`, nil, read)
}

// Memory returns a source's baselines, or nil.
func (s *Store) Memory(ctx context.Context, source string) ([]byte, error) {
	return first[[]byte](ctx, s.often, `SELECT memory FROM crawl_baselines WHERE source = ?`, source)
}

// Checkpoint returns the latest earlier copy of a source's baselines from before a time, or nil.
func (s *Store) Checkpoint(ctx context.Context, source string, before time.Time) ([]byte, error) {
	return first[[]byte](ctx, s.often,
		`SELECT memory FROM crawl_checkpoints WHERE source = ? AND at < ? ORDER BY at DESC LIMIT 1`, source, micros(before))
}

// NextCheckpoint returns the time of a source's first checkpoint at or after a time, or zero.
func (s *Store) NextCheckpoint(ctx context.Context, source string, from time.Time) (time.Time, error) {
	at, err := first[int64](ctx, s.often,
		`SELECT at FROM crawl_checkpoints WHERE source = ? AND at >= ? ORDER BY at LIMIT 1`, source, micros(from))
	return fromMicros(at), err
}
