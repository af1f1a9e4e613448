package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// Ack says that someone is looking into an alert. By and Note may be empty.
type Ack struct {
	By   string    `json:"by"`
	Note string    `json:"note"`
	At   time.Time `json:"at"`
	// Earlier are those that the alert had before this one, oldest first.
	Earlier []Ack `json:"earlier,omitempty"`
}

// Describe writes "acknowledged by ana at 2026-09-30 06:30 UTC: the site is down".
func (a Ack) Describe() string {
	words := "acknowledged"
	if a.By != "" {
		words += " by " + a.By
	}
	words += " at " + text.Moment(a.At)
	if a.Note != "" {
		words += ": " + a.Note
	}
	for _, earlier := range slices.Backward(a.Earlier) {
		words += "; earlier " + earlier.Describe()
	}
	return words
}

// Ack is zero unless the alert is acknowledged.
func (a *Alert) Ack() Ack {
	ack := Ack{By: a.AckedBy, Note: a.AckNote, At: a.AckedAt}
	for _, earlier := range a.Acks {
		if earlier.At.Before(ack.At) {
			ack.Earlier = append(ack.Earlier, earlier)
		}
	}
	return ack
}

// SetAck replaces the alert's acknowledgement. Storing the alert does not store that.
func (a *Alert) SetAck(ack Ack) { a.AckedBy, a.AckNote, a.AckedAt = ack.By, ack.Note, ack.At }

// FindingAck acknowledges a finding as it was shown between passes, when it may have had no alert yet.
type FindingAck struct {
	Ack
	Rule  string `json:"rule"`
	Field string `json:"field"`
	// Episode tells this time that the finding fires from any other.
	Episode string `json:"episode"`
	// Severity and WorsenedAt are how bad its alert was.
	Severity   finding.Severity `json:"severity"`
	WorsenedAt time.Time        `json:"worsened_at,omitzero"`
	// AlertID is the same for the findings of one alert. It is not stored, since the pass names a new alert anew.
	AlertID string `json:"-"`

	id int64
}

// Acknowledge marks a source's alerts at once, and leaves the acknowledgement of its findings for the next pass.
func (s *Store) Acknowledge(ctx context.Context, source string, ack Ack, alerts []*Alert, findings []FindingAck) error {
	rows := make([][]any, len(findings))
	for i, shown := range findings {
		shown.Ack = ack
		body, err := json.Marshal(shown)
		if err != nil {
			return err
		}
		rows[i] = []any{source, string(body)}
	}
	return s.write(ctx, func(tx session) error {
		for _, alert := range alerts {
			if err := tx.setAck(ctx, alert.ID, ack, endOfTime); err != nil {
				return err
			}
		}
		return tx.execRows(ctx, `INSERT INTO crawl_acks (source, body) VALUES %s`, rows)
	})
}

// setAck replaces an alert's acknowledgement if that is from before a time.
func (s session) setAck(ctx context.Context, alertID string, ack Ack, before int64) error {
	return s.exec(ctx, `UPDATE crawl_alerts SET acked_at = ?, acked_by = ?, ack_note = ? WHERE id = ? AND acked_at < ?`,
		micros(ack.At), ack.By, ack.Note, alertID, before)
}

// FindingAcks returns, by source and oldest first, those that no pass has taken in.
func (s *Store) FindingAcks(ctx context.Context) (map[string][]FindingAck, error) {
	acks := map[string][]FindingAck{}
	return acks, s.each(ctx, `SELECT id, source, body FROM crawl_acks ORDER BY id`, nil, func(rows *sql.Rows) error {
		var ack FindingAck
		var source string
		var body []byte
		err := rows.Scan(&ack.id, &source, &body)
		_ = json.Unmarshal(body, &ack) // a damaged one fits no finding, and the next pass deletes it
		acks[source] = append(acks[source], ack)
		return err
	})
}

// AckedAlerts returns the open alerts of each source that has one which is acknowledged, has been, or may be after the next pass.
func (s *Store) AckedAlerts(ctx context.Context) ([]*Alert, error) {
	return s.alerts(ctx, `closed_at = 0 AND source IN
		(SELECT source FROM crawl_alerts WHERE closed_at = 0 AND acked_at > 0 UNION SELECT source FROM crawl_acks)
		ORDER BY opened_at, id`)
}

type alertAck struct {
	alertID string
	ack     Ack
}

// Acknowledge stores an alert's acknowledgement, unless it has been given a later one by then.
func (b *Batch) Acknowledge(alertID string, ack Ack) {
	b.acks = append(b.acks, alertAck{alertID: alertID, ack: ack})
}

// Settle deletes an acknowledgement that the pass has taken in, whether or not it fitted an alert.
func (b *Batch) Settle(ack FindingAck) { b.settledAcks = append(b.settledAcks, ack.id) }

func (b *Batch) writeAcks(ctx context.Context, tx session) error {
	for _, given := range b.acks {
		if err := tx.setAck(ctx, given.alertID, given.ack, micros(given.ack.At)); err != nil {
			return err
		}
	}
	return tx.execRows(ctx, `DELETE FROM crawl_acks WHERE id IN (%s)`, rowsOf(b.settledAcks))
}
