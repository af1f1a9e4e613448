package store

import (
	"context"
	"encoding/json"
	"time"
)

const (
	metaAdopted   = "adopted"
	metaLeader    = "leader"
	metaLastPass  = "last_pass"
	metaMovedFrom = "moved_from"
	metaPruned    = "pruned_at"
	metaRefusals  = "refusals"
)

func (s session) setMeta(ctx context.Context, name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO crawl_meta (name, value) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, string(text))
}

func meta[T any](ctx context.Context, s session, name string) (value T, err error) {
	text, err := first[string](ctx, s, `SELECT value FROM crawl_meta WHERE name = ?`, name)
	if err != nil || text == "" {
		return value, err
	}
	err = json.Unmarshal([]byte(text), &value)
	return value, err
}

// PassRecord is how the latest pass went.
type PassRecord struct {
	At     time.Time `json:"at"`
	Number int64     `json:"number,omitempty"`
	// CompleteAt is the latest pass that checked every source and delivered every message.
	CompleteAt time.Time     `json:"complete_at,omitzero"`
	Took       time.Duration `json:"took_ns"`
	// Interval is the time between passes, if the checker keeps it itself.
	Interval time.Duration `json:"interval_ns,omitempty"`
	Error    string        `json:"error,omitempty"`
	// Ping is "sent", "withheld", "failed" or "not configured".
	Ping string `json:"ping"`
}

// LastPass is zero if no pass has finished judging.
func (s *Store) LastPass(ctx context.Context) (PassRecord, error) {
	return meta[PassRecord](ctx, s.session, metaLastPass)
}

// SetLastPass records a pass.
func (s *Store) SetLastPass(ctx context.Context, pass PassRecord) error {
	return s.setMeta(ctx, metaLastPass, pass)
}
