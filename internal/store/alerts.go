package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	fastjson "github.com/segmentio/encoding/json" // it decodes in half the time, but cannot write omitzero

	"crawlwatch/internal/finding"
)

// Alert is what broke together in one source, from its firing to its end, and who has heard of it.
type Alert struct {
	ID     string `json:"id"`
	Source string `json:"source"` // empty for a fault of crawlwatch itself
	// Finding is the leading part, with a title and a message that tell of them all.
	finding.Finding
	Parts []*Part `json:"findings"`
	// OpenedRunID is the run on which it fired. It is empty for an alert that no other finding may join.
	OpenedRunID string           `json:"opened_run_id,omitempty"`
	OpenedAt    time.Time        `json:"opened_at"`
	ClosedAt    time.Time        `json:"closed_at,omitzero"`
	ClosedBy    finding.ClosedBy `json:"closed_by,omitempty"`
	// Ending is what its findings said when they closed.
	Ending  string    `json:"ending,omitempty"`
	AckedAt time.Time `json:"acked_at,omitzero"`
	AckedBy string    `json:"acked_by,omitempty"`
	AckNote string    `json:"ack_note,omitempty"`
	// Acks are the latest that a pass has taken in, oldest first.
	Acks []Ack `json:"acks,omitempty"`
	// WorsenedAt is the latest check that found it much worse.
	WorsenedAt time.Time `json:"worsened_at,omitzero"`
	// LapsedAck is an acknowledgement that no longer holds, because the alert has since turned worse.
	LapsedAck time.Time `json:"lapsed_ack,omitzero"`
	Incident  Incident  `json:"incident,omitzero"`
	// Pass is the number of the pass that first saw it fail, which may be before it fired.
	Pass int64 `json:"pass,omitempty"`

	Heard       []string  `json:"heard,omitempty"` // channel names
	AnnouncedAt time.Time `json:"announced_at,omitzero"`
	ToldAt      time.Time `json:"told_at,omitzero"` // the latest message, for reminders
	// Untold marks a turn for the worse that a silence has held back.
	Untold bool `json:"untold,omitempty"`
	// AnnouncedCause is the cause that people were first told. Only an earlier release has set it.
	AnnouncedCause finding.Cause `json:"announced_cause,omitempty"`
	// Merged says that two sources have become this one, and no pass has judged their runs together yet.
	Merged bool `json:"merged,omitempty"`
}

// Part is one of an alert's findings. It stays in the alert once it has closed.
type Part struct {
	finding.Finding
	ClosedAt time.Time        `json:"closed_at,omitzero"`
	ClosedBy finding.ClosedBy `json:"closed_by,omitempty"`
	Ending   string           `json:"ending,omitempty"`
	// Untold marks a turn for the worse that no message has told yet.
	Untold bool `json:"untold,omitempty"`
	// Unnamed says that it has joined since the alert's latest message.
	Unnamed bool `json:"unnamed,omitempty"`
}

// Open reports whether the finding is still firing.
func (p *Part) Open() bool { return p.ClosedAt.IsZero() }

// Findings returns the alert's parts. One that was stored without any is its own only part.
func (a *Alert) Findings() []*Part {
	if len(a.Parts) > 0 {
		return a.Parts
	}
	return []*Part{{Finding: a.Finding, ClosedAt: a.ClosedAt, ClosedBy: a.ClosedBy, Ending: a.Ending, Untold: a.Untold}}
}

// Firing returns the parts that are still open.
func (a *Alert) Firing() []*Part {
	return slices.DeleteFunc(slices.Clone(a.Findings()), func(p *Part) bool { return !p.Open() })
}

// Open reports whether the alert is still firing.
func (a *Alert) Open() bool { return a.ClosedAt.IsZero() }

// Began is the time of the first failing check.
func (a *Alert) Began() time.Time { return cmp.Or(a.Since, a.OpenedAt) }

// Lasted is the time from the first failing check to the alert's end.
func (a *Alert) Lasted() time.Duration { return a.ClosedAt.Sub(a.Began()) }

func (s session) saveAlerts(ctx context.Context, alerts []*Alert) error {
	rows := make([][]any, len(alerts))
	for i, a := range alerts {
		body, err := json.Marshal(a)
		if err != nil {
			return err
		}
		rows[i] = []any{a.ID, a.Source, micros(a.OpenedAt), micros(a.ClosedAt), string(body)}
	}
	return s.execRows(ctx, `INSERT INTO crawl_alerts (id, source, opened_at, closed_at, body) VALUES %s
		ON CONFLICT (id) DO UPDATE SET closed_at = excluded.closed_at, body = excluded.body`, rows)
}

func (s *Store) alerts(ctx context.Context, condition string, args ...any) ([]*Alert, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (*Alert, error) {
		var alert Alert
		var body []byte
		var source string
		var ack Ack
		var acked int64
		if err := rows.Scan(&alert.ID, &source, &body, &acked, &ack.By, &ack.Note); err != nil {
			return nil, err
		}
		if err := fastjson.Unmarshal(body, &alert); err != nil {
			return nil, fmt.Errorf("row %s of crawl_alerts: %w", alert.ID, err)
		}
		alert.Source = source // the body may be from before a rename
		alert.Parts = alert.Findings()
		ack.At = fromMicros(acked)
		if ack.At.Equal(alert.LapsedAck) {
			ack = Ack{}
		}
		alert.SetAck(ack)
		return &alert, nil
	}, `SELECT id, source, body, acked_at, acked_by, ack_note FROM crawl_alerts WHERE `+condition, args...)
}

// OpenAlerts returns the alerts that are firing, oldest first.
func (s *Store) OpenAlerts(ctx context.Context) ([]*Alert, error) {
	return s.alerts(ctx, `closed_at = 0 ORDER BY opened_at, id`)
}

// OpenAlertsOf is OpenAlerts for one source. The empty one is crawlwatch itself.
func (s *Store) OpenAlertsOf(ctx context.Context, source string) ([]*Alert, error) {
	return s.alerts(ctx, `source = ? AND closed_at = 0 ORDER BY opened_at, id`, source)
}

// Alerts returns up to limit open alerts and as many closed ones, the latest first. An empty source means all.
func (s *Store) Alerts(ctx context.Context, source string, limit int) ([]*Alert, error) {
	scope, args := ``, []any{limit}
	if source != "" {
		scope, args = `source = ? AND `, []any{source, limit}
	}
	open, err := s.alerts(ctx, scope+`closed_at = 0 ORDER BY opened_at DESC, id LIMIT ?`, args...)
	if err != nil {
		return nil, err
	}
	closed, err := s.alerts(ctx, scope+`closed_at > 0 ORDER BY closed_at DESC, id LIMIT ?`, args...)
	return append(open, closed...), err
}
