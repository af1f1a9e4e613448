package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"
)

// Fate is how a delivery ended. It is empty while the delivery waits.
type Fate string

// The fates of a delivery.
const (
	Sent       Fate = "sent"
	SentShort  Fate = "sent in short form"
	Summarised Fate = "sent in a digest"
	Counted    Fate = "counted in a digest" // which had no room to name it
	Outdated   Fate = "dropped as outdated"
	Grouped    Fate = "sent with its incident"
	Joined     Fate = "part of an incident already told"
	Held       Fate = "held for the end of its incident" // or an update of it, and sent then
)

// Delivery is one message in one channel's queue.
type Delivery struct {
	ID int64 `json:"-"`
	// EventIDs name the pieces of news in it, which other channels' messages may share.
	EventIDs  []string  `json:"event_ids"`
	Channel   string    `json:"channel"`
	Source    string    `json:"source"`
	AlertIDs  []string  `json:"alert_ids"`
	CreatedAt time.Time `json:"created_at"`
	DoneAt    time.Time `json:"done_at,omitzero"`
	Fate      Fate      `json:"fate"`
	Attempts  int       `json:"attempts"`
	LastError string    `json:"last_error,omitempty"`
	Body      []byte    `json:"-"`

	// farewell marks one of the last messages about a source that has been forgotten.
	farewell bool
}

func (s session) enqueue(ctx context.Context, deliveries []Delivery) error {
	rows := make([][]any, len(deliveries))
	for i, d := range deliveries {
		rows[i] = []any{
			strings.Join(d.EventIDs, " "), d.Channel, d.Source, strings.Join(d.AlertIDs, " "),
			micros(d.CreatedAt), flag(d.farewell), string(d.Body),
		}
	}
	return s.execRows(ctx, `INSERT INTO crawl_outbox (event_ids, channel, source, alert_ids, created_at, farewell, body)
		VALUES %s`, rows)
}

func (s *Store) deliveries(ctx context.Context, condition string, args ...any) ([]Delivery, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (d Delivery, err error) {
		var eventIDs, alertIDs string
		var created, done int64
		err = rows.Scan(&d.ID, &eventIDs, &d.Channel, &d.Source, &alertIDs, &created, &done,
			&d.Fate, &d.Attempts, &d.LastError, &d.Body)
		d.EventIDs = strings.Fields(eventIDs)
		d.AlertIDs, d.CreatedAt, d.DoneAt = strings.Fields(alertIDs), fromMicros(created), fromMicros(done)
		if done == doneAtHeld {
			d.DoneAt = d.CreatedAt
		}
		return d, err
	}, `SELECT id, event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, body
		FROM crawl_outbox WHERE `+condition, args...)
}

// Waiting returns the deliveries that have not ended, in order.
func (s *Store) Waiting(ctx context.Context) ([]Delivery, error) {
	return s.deliveries(ctx, `done_at = 0 ORDER BY id`)
}

// Unsent returns the deliveries that wait or are held, in order.
func (s *Store) Unsent(ctx context.Context) ([]Delivery, error) {
	return s.deliveries(ctx, `done_at IN (0, ?) ORDER BY id`, doneAtHeld)
}

// DeliveriesOf returns the latest deliveries that mention an alert, oldest first.
func (s *Store) DeliveriesOf(ctx context.Context, alert *Alert) ([]Delivery, error) {
	return s.deliveries(ctx, `id IN (SELECT id FROM crawl_outbox WHERE source = ? AND alert_ids LIKE ?
		ORDER BY id DESC LIMIT 12) ORDER BY id`,
		alert.Source, "%"+alert.ID+"%")
}

// HeardEvents returns the events that have reached a channel or are held for one, from the passes that still have a
// message waiting.
func (s *Store) HeardEvents(ctx context.Context) (map[string]bool, error) {
	lists, err := collect(ctx, s.session, single[string], `SELECT event_ids FROM crawl_outbox
		WHERE done_at <> 0 AND fate <> ?
		AND (source, created_at) IN (SELECT source, created_at FROM crawl_outbox WHERE done_at = 0)`, string(Outdated))
	heard := map[string]bool{}
	for _, id := range strings.Fields(strings.Join(lists, " ")) {
		heard[id] = true
	}
	return heard, err
}

// Backlog is what waits for one channel.
type Backlog struct {
	Channel   string    `json:"channel"`
	Waiting   int       `json:"waiting"`
	Since     time.Time `json:"since"`
	Attempts  int       `json:"attempts"`
	LastError string    `json:"last_error"`
}

// Backlogs describes each channel that has messages waiting.
func (s *Store) Backlogs(ctx context.Context) ([]Backlog, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (b Backlog, err error) {
		var since int64
		err = rows.Scan(&b.Channel, &b.Waiting, &since, &b.Attempts, &b.LastError)
		b.Since = fromMicros(since)
		return b, err
	}, `SELECT channel, count(*), min(created_at), max(attempts), max(last_error)
		FROM crawl_outbox WHERE done_at = 0 GROUP BY channel ORDER BY channel`)
}

// Finish ends deliveries.
func (s *Store) Finish(ctx context.Context, ids []int64, fate Fate, now time.Time) error {
	return s.write(ctx, func(tx session) error {
		return tx.execRows(ctx, `UPDATE crawl_outbox SET attempts = attempts + 1, fate = '`+string(fate)+`', done_at = `+
			strconv.FormatInt(micros(now), 10)+` WHERE id IN (%s)`, rowsOf(ids))
	})
}

// NoteFailure records why a channel's waiting messages did not go out in this pass.
func (s *Store) NoteFailure(ctx context.Context, channel, cause string) error {
	return s.exec(ctx, `UPDATE crawl_outbox SET attempts = attempts + 1, last_error = ? WHERE done_at = 0 AND channel = ?`,
		cause, channel)
}

// ClearFailure records that a channel works, even if messages still wait for it.
func (s *Store) ClearFailure(ctx context.Context, channel string) error {
	const failed = `done_at = 0 AND channel = ? AND last_error <> ''`
	found, err := first[bool](ctx, s.session, `SELECT true FROM crawl_outbox WHERE `+failed+` LIMIT 1`, channel)
	if err != nil || !found {
		return err
	}
	return s.exec(ctx, `UPDATE crawl_outbox SET last_error = '' WHERE `+failed, channel)
}

// Redirect moves unsent deliveries, by id, each into the queues of one or more other channels.
// A copy is a new row, so what already waits in those queues is written anew too, which keeps the order.
func (s *Store) Redirect(ctx context.Context, moves map[int64][]string) error {
	const kept = `event_ids, source, alert_ids, created_at, done_at, fate, farewell, body`
	joined := map[string]bool{}
	for _, channels := range moves {
		for _, channel := range channels {
			joined[channel] = true
		}
	}
	unsent, err := s.Unsent(ctx)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx session) error {
		var replaced []int64
		for _, d := range unsent {
			channels := moves[d.ID]
			if joined[d.Channel] {
				channels = []string{d.Channel}
			}
			for _, channel := range channels {
				err := tx.exec(ctx, `INSERT INTO crawl_outbox (channel, `+kept+`) SELECT ?, `+kept+` FROM crawl_outbox WHERE id = ?`,
					channel, d.ID)
				if err != nil {
					return err
				}
			}
			if len(channels) > 0 {
				replaced = append(replaced, d.ID)
			}
		}
		return tx.execRows(ctx, `DELETE FROM crawl_outbox WHERE id IN (%s)`, rowsOf(replaced))
	})
}

// Copies returns the other channels' deliveries from the same pass and source, apart from those that were dropped.
func (s *Store) Copies(ctx context.Context, d *Delivery) ([]Delivery, error) {
	return s.deliveries(ctx, `source = ? AND created_at = ? AND channel <> ? AND fate <> ? ORDER BY id`,
		d.Source, micros(d.CreatedAt), d.Channel, string(Outdated))
}

// Thread returns what a channel's service calls an alert, or "".
func (s *Store) Thread(ctx context.Context, alertID, channel string) (string, error) {
	return first[string](ctx, s.session, `SELECT ref FROM crawl_threads WHERE alert_id = ? AND channel = ?`, alertID, channel)
}

// SetThread remembers what a channel's service calls an alert.
func (s *Store) SetThread(ctx context.Context, alertID, channel, ref string) error {
	return s.exec(ctx, `INSERT INTO crawl_threads (alert_id, channel, ref) VALUES (?, ?, ?)
		ON CONFLICT (alert_id, channel) DO UPDATE SET ref = excluded.ref`, alertID, channel, ref)
}

// ThreadAlerts returns the stored alerts of a thread, open or closed.
func (s *Store) ThreadAlerts(ctx context.Context, channel, ref string) ([]*Alert, error) {
	return s.alerts(ctx, `id IN (SELECT alert_id FROM crawl_threads WHERE channel = ? AND ref = ?)`, channel, ref)
}
