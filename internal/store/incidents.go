package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"crawlwatch/internal/finding"
)

// Incident is an alert's place among those that broke together. It may be the only one.
type Incident struct {
	ID    string        `json:"id"`
	Cause finding.Cause `json:"cause,omitempty"`
	// Shared names it: "a failing proxy", or "price is missing".
	Shared   string    `json:"shared"`
	JoinedAt time.Time `json:"joined_at"`
	// ByTiming says that the alert is in it for when it broke, and has no evidence of its own for that.
	ByTiming bool `json:"by_timing,omitempty"`
	// MendedAt is when those with evidence recovered, once all have.
	MendedAt time.Time `json:"mended_at,omitzero"`
}

// IncidentAlerts returns the open alerts that are in an incident, oldest first.
func (s *Store) IncidentAlerts(ctx context.Context) ([]*Alert, error) {
	return s.alerts(ctx, `closed_at = 0 AND body LIKE '%"incident":{%' ORDER BY opened_at, id`)
}

// IncidentReceipt is the latest message that a chat has had about an incident.
// Each alert that the message stands for has a copy, so a chat forgets an incident with the last of them.
type IncidentReceipt struct {
	ToldAt time.Time `json:"told_at"`
	// UpdatedAt is the latest message that told how it had changed.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Severity and Size are the highest that the chat has been told, and Cause is the latest.
	Severity finding.Severity `json:"severity"`
	Size     int              `json:"size,omitempty"`
	Cause    finding.Cause    `json:"cause,omitempty"`
	// Thread is what the service calls the incident's first message.
	Thread string `json:"thread,omitempty"`
}

// receiptKey keeps receipts apart from threads in crawl_threads, and from those of an earlier stay in the incident.
func receiptKey(alert *Alert, channel string) string {
	return fmt.Sprintf("%s\n%s\n%d", channel, alert.Incident.ID, micros(alert.Incident.JoinedAt))
}

// IncidentReceipt returns an alert's receipt from a channel. It is blank if there is none.
func (s *Store) IncidentReceipt(ctx context.Context, alert *Alert, channel string) (IncidentReceipt, error) {
	body, err := s.Thread(ctx, alert.ID, receiptKey(alert, channel))
	var receipt IncidentReceipt
	_ = json.Unmarshal([]byte(body), &receipt) // without a receipt, the channel is told again
	return receipt, err
}

// SetIncidentReceipt gives a channel's receipt to alerts, of which none may be listed twice.
func (s *Store) SetIncidentReceipt(ctx context.Context, alerts []*Alert, channel string, receipt IncidentReceipt) error {
	body, err := json.Marshal(receipt)
	if err != nil {
		return err
	}
	rows := make([][]any, len(alerts))
	for i, alert := range alerts {
		rows[i] = []any{alert.ID, receiptKey(alert, channel), string(body)}
	}
	return s.write(ctx, func(tx session) error {
		return tx.execRows(ctx, `INSERT INTO crawl_threads (alert_id, channel, ref) VALUES %s
			ON CONFLICT (alert_id, channel) DO UPDATE SET ref = excluded.ref`, rows)
	})
}

// doneAtHeld is the done_at of a held delivery, which neither counts as waiting nor may be pruned as ended.
const doneAtHeld = -1

// Hold sets deliveries aside. Only Unsent returns them.
func (s *Store) Hold(ctx context.Context, ids []int64) error {
	return s.setFate(ctx, ids, Held, doneAtHeld)
}

// Release makes held deliveries wait again.
func (s *Store) Release(ctx context.Context, ids []int64) error { return s.setFate(ctx, ids, "", 0) }

func (s *Store) setFate(ctx context.Context, ids []int64, fate Fate, doneAt int64) error {
	if len(ids) == 0 {
		return nil
	}
	query := fmt.Sprintf(`UPDATE crawl_outbox SET fate = '%s', done_at = %d, last_error = ''
		WHERE id IN (%%s)`, fate, doneAt)
	return s.write(ctx, func(tx session) error { return tx.execRows(ctx, query, rowsOf(ids)) })
}
