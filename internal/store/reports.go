package store

import (
	"context"
	"time"
)

const metaReported = "reported"

// Reported is how far the scheduled reports have got.
type Reported struct {
	// Schedule is the one that the slots are of. It is empty while there is none.
	Schedule string `json:"schedule,omitempty"`
	// Slots has the latest that each channel is done with.
	Slots map[string]time.Time `json:"slots,omitempty"`
}

// Reported is zero if no report was ever scheduled.
func (s *Store) Reported(ctx context.Context) (Reported, error) {
	return meta[Reported](ctx, s.session, metaReported)
}

// SetReported replaces it.
func (s *Store) SetReported(ctx context.Context, reported Reported) error {
	return s.setMeta(ctx, metaReported, reported)
}

// AlertsOpenAfter returns the alerts that are open, or that closed after a time, oldest first.
func (s *Store) AlertsOpenAfter(ctx context.Context, at time.Time) ([]*Alert, error) {
	return s.alerts(ctx, `closed_at = 0 OR closed_at > ? ORDER BY opened_at, id`, micros(at))
}
