package userdb

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// query is a user's, with the run that gives it its parameters.
type query struct {
	*rows
	parameters *regexp.Regexp
	run        *crawl.Run
	layout     string
	// err is the first, after which every count is 0.
	err error
}

// openQuery makes the table's query what the rows come from. With no run, it has been running since 1970.
func (r *rows) openQuery(ctx context.Context, run *crawl.Run) error {
	q := &query{
		rows: r, parameters: regexp.MustCompile(r.verbatim + `|:(run_id|started_at)\b`),
		run: cmp.Or(run, &crawl.Run{StartedAt: time.Unix(0, 0)}), layout: r.timeLayout,
	}
	start := q.run.StartedAt.In(r.zone())
	if run == nil || !slices.Contains(q.parameters.FindAllString(r.table.Query, -1), ":started_at") {
		q.bind(start)
		return nil
	}
	q.findLayout(ctx, start)
	during := r.spanOf(run, func(s span) bool { return q.tellsApart(ctx, s.start.In(r.zone()), s.end.In(r.zone())) })
	if r.table.Zone == nil && q.mayBeLocal(ctx, during) {
		return cmp.Or(q.err, fmt.Errorf("it compares :started_at with times that have no zone, and the database or this host is not in UTC; %s", setTheZone))
	}
	start = during.start.In(r.zone())
	// A column of whole seconds may stamp the run's first rows just before its start.
	if second := start.Truncate(time.Second); q.tellsApart(ctx, second, second.Add(time.Millisecond)) {
		start = second
	}
	return cmp.Or(q.err, q.startAt(ctx, start))
}

// findLayout is for a database that may compare times as texts, in which a space comes before every T.
func (q *query) findLayout(ctx context.Context, start time.Time) {
	if q.spacedLayout == "" {
		return
	}
	year, month, day := start.Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, start.Location())
	withT := q.count(ctx, midnight)
	q.layout = q.spacedLayout
	if q.count(ctx, midnight) == withT {
		q.layout = q.timeLayout
	}
}

// mayBeLocal reports whether the rows would be others if times with no zone were not UTC.
// The server's zone is reason enough to doubt that. The host's is only if the rows fit the run in it.
func (q *query) mayBeLocal(ctx context.Context, during span) bool {
	matters := func(at time.Time, offset int) bool {
		return offset != 0 && q.tellsApart(ctx, at.UTC(), at.In(time.FixedZone("", offset)))
	}
	host, end := hostOffset(during.start), during.end.Add(clockSlack)
	switch {
	case matters(during.start, q.server.offset):
		return true
	case host > 0:
		return matters(end, host) // as UTC, some rows are in the future
	}
	return matters(during.start, host) && !matters(end, host)
}

// tellsApart reports whether it changes the result which of two times is :started_at.
func (q *query) tellsApart(ctx context.Context, one, other time.Time) bool {
	return q.count(ctx, one) != q.count(ctx, other)
}

func (q *query) count(ctx context.Context, start time.Time) (count int64) {
	if q.err == nil {
		q.err = q.startAt(ctx, start)
	}
	if q.err == nil {
		q.err = q.tx.QueryRowContext(ctx, "SELECT count(*) FROM "+q.from, q.args...).Scan(&count)
	}
	return count
}

// startAt puts the connection in the time's zone too, so that columns with and without a zone both compare rightly.
func (q *query) startAt(ctx context.Context, start time.Time) error {
	q.bind(start)
	if q.setOffset == "" {
		return nil
	}
	_, err := q.tx.ExecContext(ctx, fmt.Sprintf(q.setOffset, start.Format("-07:00")))
	return err
}

func (q *query) bind(start time.Time) {
	q.args = nil
	bound := q.parameters.ReplaceAllStringFunc(strings.TrimRight(q.table.Query, "; \t\n"), func(token string) string {
		switch token {
		case ":run_id":
			return q.arg(q.run.KnownAs())
		case ":started_at":
			return q.arg(start.Format(q.layout))
		}
		return token
	})
	q.from, q.fromArgs = "("+bound+"\n) t", len(q.args)
}
