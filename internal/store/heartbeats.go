package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
)

// Beat stores heartbeats, in order. One with no phase keeps the phase that is there.
func (s *Store) Beat(ctx context.Context, beats ...crawl.Heartbeat) error {
	return s.write(ctx, func(tx session) error {
		for _, beat := range beats {
			if err := tx.beat(ctx, beat); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s session) beat(ctx context.Context, beat crawl.Heartbeat) error {
	stored, _, err := s.Heartbeat(ctx, beat.Source, beat.RunID)
	if err != nil {
		return err
	}
	entered := beat.Phase != "" && (beat.Phase != stored.Phase || stored.Complete())
	if entered && beat.RunID != "" {
		err = s.exec(ctx, `INSERT INTO crawl_phases (run_id, since, phase) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
			beat.RunID, micros(beat.UpdatedAt), beat.Phase)
		if err != nil {
			return err
		}
	}
	// The wrapper sends its phases a moment late, so crawl-ingest beat may have overtaken one.
	overtaken := beat.RunID != "" && stored.Phase != "" && beat.UpdatedAt.Before(stored.PhaseSince)
	if overtaken {
		beat.Phase = ""
	} else if entered {
		stored.PhaseSince = beat.UpdatedAt
	}
	if beat.Phase != "" {
		stored.Phase, stored.Detail = beat.Phase, beat.Detail
	}
	if beat.RunID != "" {
		beat.UpdatedAt = crawl.Latest(beat.UpdatedAt, stored.UpdatedAt)
	}
	// The phase is written only by a beat that names one, so a pulse cannot undo a concurrent change.
	pulse, update := "0", "updated_at = excluded.updated_at"
	if beat.Pulse {
		pulse, update = "{now}", update+", pulse_at = excluded.pulse_at"
	}
	if beat.Phase != "" {
		update += ", phase = excluded.phase, detail = excluded.detail, phase_since = excluded.phase_since"
	}
	var totals []byte
	if beat.Totals != nil {
		totals, _ = json.Marshal(beat.Totals) // plain counts cannot fail
		update += ", totals = excluded.totals"
	}
	return s.exec(ctx, `INSERT INTO crawl_heartbeats (source, run_id, phase, detail, updated_at, phase_since, totals, pulse_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, `+pulse+`) ON CONFLICT (run_id, source) DO UPDATE SET `+update,
		beat.Source, beat.RunID, stored.Phase, stored.Detail, iso(beat.UpdatedAt), micros(stored.PhaseSince), string(totals))
}

// AskToStop leaves a request for a run's wrapper, which finds it with its next pulse. The first reason stands.
func (s session) AskToStop(ctx context.Context, source, runID, why string) error {
	return s.exec(ctx, `UPDATE crawl_heartbeats SET stop = ? WHERE run_id = ? AND source = ? AND stop = ''`, why, runID, source)
}

// StopRequests says, by run id, why any of the runs whose pulses these are is asked to stop.
func (s *Store) StopRequests(ctx context.Context, beats ...crawl.Heartbeat) (map[string]string, error) {
	requests := map[string]string{}
	for _, beat := range beats {
		if !beat.Pulse {
			continue
		}
		// A request may reach a slice after its last pulse, so the next few look back at it.
		const query = `SELECT stop FROM (SELECT stop FROM crawl_heartbeats WHERE source = ? AND run_id >= ? AND run_id <= ?
			ORDER BY run_id DESC LIMIT 8) latest WHERE stop <> ''`
		why, err := first[string](ctx, s.session, query, beat.Source, crawl.WorkerID(beat.RunID), beat.RunID)
		if err != nil {
			return nil, err
		}
		if why != "" {
			requests[beat.RunID] = why
		}
	}
	return requests, nil
}

// Pulse is what a wrapper's pulse shows.
type Pulse struct {
	// Age is measured on the database's clock, so no host's clock can fake a death.
	Age time.Duration
	// SeenStopped says that an earlier pass already found this same pulse overdue.
	SeenStopped bool
}

const heartbeatColumns = `source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse, totals, stop, {now}`

func scanHeartbeat(rows *sql.Rows) (beat crawl.Heartbeat, pulse Pulse, err error) {
	var updated any
	var since, pulseAt, stopped, now int64
	var totals []byte
	err = rows.Scan(&beat.Source, &beat.RunID, &beat.Phase, &beat.Detail, &updated, &since, &pulseAt, &stopped,
		&totals, &beat.Stop, &now)
	if err != nil {
		return beat, pulse, err
	}
	if json.Unmarshal(totals, &beat.Totals) != nil {
		beat.Totals = nil // there are none yet
	}
	beat.UpdatedAt, _ = sqldb.Time(updated) // an unreadable time is no sign of progress
	beat.PhaseSince, beat.PulseAt = cmp.Or(fromMicros(since), beat.UpdatedAt), fromMicros(pulseAt)
	if pulseAt != 0 {
		pulse = Pulse{Age: time.Duration(now-pulseAt) * time.Microsecond, SeenStopped: stopped == pulseAt}
	}
	return beat, pulse, nil
}

// Heartbeat returns a run's heartbeat, which is zero if it has none.
func (s session) Heartbeat(ctx context.Context, source, runID string) (beat crawl.Heartbeat, pulse Pulse, err error) {
	err = s.each(ctx, `SELECT `+heartbeatColumns+` FROM crawl_heartbeats WHERE run_id = ? AND source = ?`, []any{runID, source},
		func(rows *sql.Rows) (err error) {
			beat, pulse, err = scanHeartbeat(rows)
			return err
		})
	return beat, pulse, err
}

func (s session) notePulseStopped(ctx context.Context, beat crawl.Heartbeat) error {
	return s.exec(ctx, `UPDATE crawl_heartbeats SET stopped_pulse = ? WHERE run_id = ? AND source = ?`,
		micros(beat.PulseAt), beat.RunID, beat.Source)
}

// UnwrappedBeats returns, by source, the heartbeats that belong to no run: of the named sources, or of all.
func (s *Store) UnwrappedBeats(ctx context.Context, only ...string) (map[string]*crawl.Heartbeat, error) {
	const query = `SELECT ` + heartbeatColumns + ` FROM crawl_heartbeats WHERE run_id = ''`
	beats := map[string]*crawl.Heartbeat{}
	read := func(rows *sql.Rows) error {
		beat, _, err := scanHeartbeat(rows)
		beats[beat.Source] = &beat
		return err
	}
	if len(only) > 0 {
		return beats, s.eachOfRows(ctx, query+` AND source IN (%s)`, rowsOf(only), read)
	}
	return beats, s.each(ctx, query, nil, read)
}

// Phases returns the phases that a run went through.
func (s *Store) Phases(ctx context.Context, runID string) ([]crawl.Phase, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (phase crawl.Phase, err error) {
		var since int64
		err = rows.Scan(&phase.Name, &since)
		phase.Since = fromMicros(since)
		return phase, err
	}, `SELECT phase, since FROM crawl_phases WHERE run_id = ? ORDER BY since LIMIT 500`, runID)
}
