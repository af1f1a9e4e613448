package store

import "context"

// sourceTable is a table whose rows name their source.
type sourceTable struct {
	name   string
	column string
	// only narrows the rows that are the source's.
	only string
}

// sourceTables is all that a rename moves and a forget deletes by a source's name.
var sourceTables = []sourceTable{
	{name: "crawl_runs", column: "source"},
	{name: "crawl_queue", column: "source"},
	{name: "crawl_judged", column: "source"},
	{name: "crawl_pruned", column: "source"},
	{name: "crawl_heartbeats", column: "source"},
	{name: "crawl_sources", column: "source"},
	{name: "crawl_baselines", column: "source"},
	{name: "crawl_checkpoints", column: "source"},
	{name: "crawl_alerts", column: "source"},
	{name: "crawl_acks", column: "source"},
	// A farewell is about an earlier source of this name.
	{name: "crawl_outbox", column: "source", only: " AND farewell = 0"},
	{name: "crawl_silences", column: "pattern"},
	{name: "crawl_slots", column: "source"},
	{name: "crawl_triggers", column: "source"},
}

func (t sourceTable) where() string { return ` WHERE ` + t.column + ` = ?` + t.only }

// Holdings counts what is stored of a source.
type Holdings struct {
	Runs, PrunedRuns   int
	Alerts, OpenAlerts int
	// Silences are those that name exactly this source.
	Silences int
	// A source with no runs may have these too.
	States, Heartbeats int
}

// Exists reports whether there is such a source. A silence alone does not make one.
func (h Holdings) Exists() bool { return h.InUse() || h.States > 0 }

// InUse reports whether anything has reported or alerted under the name. A pass gives a state to any that is only listed.
func (h Holdings) InUse() bool { return h.Runs+h.PrunedRuns+h.Alerts+h.Heartbeats > 0 }

// Holdings counts what is stored of a source.
func (s *Store) Holdings(ctx context.Context, source string) (Holdings, error) {
	var h Holdings
	for _, part := range []struct {
		total *int
		query string
	}{
		{&h.Runs, `SELECT count(*) FROM crawl_runs WHERE source = ?`},
		{&h.PrunedRuns, `SELECT coalesce(sum(runs), 0) FROM crawl_pruned WHERE source = ?`},
		{&h.Alerts, `SELECT count(*) FROM crawl_alerts WHERE source = ?`},
		{&h.OpenAlerts, `SELECT count(*) FROM crawl_alerts WHERE source = ? AND closed_at = 0`},
		{&h.Silences, `SELECT count(*) FROM crawl_silences WHERE pattern = ? AND ends_at > {now}`},
		{&h.States, `SELECT count(*) FROM crawl_sources WHERE source = ?`},
		{&h.Heartbeats, `SELECT count(*) FROM crawl_heartbeats WHERE source = ?`},
	} {
		count, err := first[int](ctx, s.session, part.query, source)
		if err != nil {
			return h, err
		}
		*part.total += count
	}
	return h, nil
}

// Twin returns an id of a run that two sources both have, each under an id of its own, or "".
// Collecting or importing the same files under two names makes such runs. Excluded ones are passed over.
func (s *Store) Twin(ctx context.Context, source, other string) (string, error) {
	const counted = `(SELECT r.run_id, r.started_at, r.finished_at, r.items FROM crawl_runs r` + joinDetails + `
		WHERE r.source = ? AND coalesce(d.is_excluded, 0) = 0)`
	const query = `SELECT min(run_id) FROM (SELECT *, 1 AS side FROM ` + counted + ` own
			UNION ALL SELECT *, 2 FROM ` + counted + ` others) runs
		WHERE finished_at IS NOT NULL GROUP BY started_at, finished_at, items HAVING min(side) < max(side) LIMIT 1`
	return first[string](ctx, s.session, query, source, other)
}
