package collect

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/ingest/internal/measure"
	"crawlwatch/internal/crawl"
)

// The ways in which a run is collected. Each begins its id.
const (
	fromFeed    = "feed"
	fromLog     = "log"
	fromGit     = "git"
	fromScrapyd = "job"
)

// idOf follows from what identifies a run, so that collecting it again changes nothing.
func idOf(way, source string, identity ...any) string {
	const idBytes = 8
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %v", source, identity))
	return way + "-" + hex.EncodeToString(sum[:idBytes])
}

func wayOf(id string) string {
	way, _, isCollected := strings.Cut(id, "-")
	if isCollected && slices.Contains([]string{fromFeed, fromLog, fromGit, fromScrapyd}, way) {
		return way
	}
	return ""
}

// newRun is a run that ended well, unless its log says otherwise. With no end, it took no time.
func (c *collector) newRun(id, source string, span measure.Span) crawl.Run {
	// What a cron job collects is news. Anything older was over before crawlwatch was asked to watch.
	const newsFor = crawl.Day
	run := crawl.Run{ID: id, Source: source, Status: crawl.OK, StartedAt: stamp(span.From), FinishedAt: stamp(span.To)}
	run.FinishedAt = crawl.Latest(run.FinishedAt, run.StartedAt)
	run.Past = c.now.Sub(run.FinishedAt) > newsFor
	return run
}

func stamp(at time.Time) time.Time { return at.UTC().Truncate(time.Microsecond) }

// stored is a source's runs as they were when the collecting began, the pruned ones too.
type stored struct {
	// presumed is keyed by id, and true for a run whose real end may still come.
	presumed map[string]bool
	spans    map[string][]measure.Span // by way
}

// storedRuns knows of none on a server, which ignores an id that it has.
func (c *collector) storedRuns(ctx context.Context, source string) (*stored, error) {
	s := c.stored[source]
	if s != nil {
		return s, nil
	}
	s = &stored{presumed: map[string]bool{}, spans: map[string][]measure.Span{}}
	c.stored[source] = s
	if c.Server != "" {
		return s, nil
	}
	db, err := c.Database(ctx)
	if err != nil {
		return nil, err
	}
	queue, err := db.Queue(ctx, source, time.Time{})
	if err != nil {
		return nil, err
	}
	for runs, err := range db.History(ctx, queue, time.Time{}) {
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			s.presumed[run.ID] = run.Presumed
			if run.Status != crawl.Skipped {
				way := wayOf(run.ID)
				s.spans[way] = append(s.spans[way], measure.Span{From: run.StartedAt, To: run.FinishedAt})
			}
		}
	}
	return s, nil
}

func (s *stored) isFinal(id string) bool {
	presumed, known := s.presumed[id]
	return known && !presumed
}

func (s *stored) hasPrefix(prefix string) bool {
	for id := range s.presumed {
		if strings.HasPrefix(id, prefix) {
			return true
		}
	}
	return false
}

// holds also takes a run of the same moment for this one, if it was wrapped, or collected in another way.
func (s *stored) holds(run *crawl.Run) bool {
	presumed, known := s.presumed[run.ID]
	if known {
		return !presumed || run.Presumed
	}
	own := measure.Span{From: run.StartedAt, To: run.FinishedAt}
	overlaps := func(other measure.Span) bool { return other.Holds(own.From) || own.Holds(other.From) }
	for way, spans := range s.spans {
		if way != wayOf(run.ID) && slices.ContainsFunc(spans, overlaps) {
			return true
		}
	}
	return false
}
