package store

import (
	"context"
	"database/sql"
	"time"
)

// Silence holds back the alerts of the sources that match a pattern.
type Silence struct {
	ID       string    `json:"id"`
	Pattern  string    `json:"source"`
	Reason   string    `json:"reason"`
	StartsAt time.Time `json:"starts_at"`
	EndsAt   time.Time `json:"ends_at"` // exclusive
}

// AddSilence stores a silence.
func (s *Store) AddSilence(ctx context.Context, silence Silence) error {
	return s.exec(ctx, `INSERT INTO crawl_silences (id, pattern, reason, starts_at, ends_at) VALUES (?, ?, ?, ?, ?)`,
		silence.ID, silence.Pattern, silence.Reason, micros(silence.StartsAt), micros(silence.EndsAt))
}

// Silences returns those that have not ended.
func (s *Store) Silences(ctx context.Context, now time.Time) ([]Silence, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (silence Silence, err error) {
		var starts, ends int64
		err = rows.Scan(&silence.ID, &silence.Pattern, &silence.Reason, &starts, &ends)
		silence.StartsAt, silence.EndsAt = fromMicros(starts), fromMicros(ends)
		return silence, err
	}, `SELECT id, pattern, reason, starts_at, ends_at FROM crawl_silences WHERE ends_at > ? ORDER BY ends_at`, micros(now))
}

// RemoveSilences deletes the silences with this id or pattern, and returns how many there were.
func (s *Store) RemoveSilences(ctx context.Context, idOrPattern string) (int64, error) {
	return s.changed(ctx, `DELETE FROM crawl_silences WHERE id = ? OR pattern = ?`, idOrPattern, idOrPattern)
}
