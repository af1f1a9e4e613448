package userdb

import (
	"context"
	"time"

	"crawlwatch/internal/crawl"
)

const (
	// clockSlack is how far ahead a clock that cannot be asked, such as a remote worker's, may be.
	clockSlack = time.Minute
	// A clock may be wrong by less than this, but no zone is as close to UTC.
	nearestZone  = 25 * time.Minute
	farthestZone = 14 * time.Hour
)

// serverClock is zero for SQLite, which has the host's.
type serverClock struct {
	// ahead is of this host's clock.
	ahead time.Duration
	// offset is that of the zone in which the server stamps rows, in seconds.
	offset int
}

func (r *rows) readClock(ctx context.Context) (clock serverClock, err error) {
	if r.clockQuery == "" {
		return clock, nil
	}
	var micros int64
	asked := crawl.Now()
	err = r.tx.QueryRowContext(ctx, r.clockQuery).Scan(&micros, &clock.offset)
	answered, shown := crawl.Now(), time.UnixMicro(micros)
	if shown.Before(asked) || shown.After(answered) {
		clock.ahead = shown.Sub(answered)
	}
	return clock, err
}

// span is when a run could write.
type span struct{ start, end time.Time }

func (s span) shifted(by time.Duration) span { return span{s.start.Add(by), s.end.Add(by)} }

// spanOf gives a run's times by the clock that stamps the rows, which may be the scraper's or the server's.
// The one that is behind would also show every row of the other's, except those that are dated after its end.
func (r *rows) spanOf(run *crawl.Run, hasRowsIn func(span) bool) span {
	own := span{run.StartedAt, crawl.Latest(run.At(), run.FinishedAt)}
	behind, ahead := own.shifted(min(r.server.ahead, 0)), own.shifted(max(r.server.ahead, 0))
	if r.server.ahead != 0 && hasRowsIn(span{behind.end, ahead.end.Add(time.Second)}) { // MySQL rounds up to a second
		return ahead
	}
	return behind
}

// hostZone is the one in which a scraper on this host tells the time.
var hostZone = time.Local

func hostOffset(at time.Time) int {
	_, offset := at.In(hostZone).Zone()
	return offset
}
