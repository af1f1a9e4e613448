package collect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/ingest/measure"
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
// It ends with a mark of the source, because ids are shared by all sources.
func idOf(way, source string, identity ...any) string {
	const identityDigits = 16
	return way + "-" + digest(fmt.Sprintf("%v", identity), identityDigits) + digest(source, sourceDigits)
}

const sourceDigits = 8

func digest(value string, digits int) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:])[:digits]
}

// withoutSource is the part of a collected run's id that stays true when its source is renamed.
func withoutSource(id string) string {
	if wayOf(id) == "" || len(id) <= sourceDigits {
		return id
	}
	return id[:len(id)-sourceDigits]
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
	run := crawl.Run{Source: source, Status: crawl.OK, StartedAt: stamp(span.From), FinishedAt: stamp(span.To)}
	run.ID = c.stored[source].idFor(id)
	run.FinishedAt = crawl.Latest(run.FinishedAt, run.StartedAt)
	run.Past = c.now.Sub(run.FinishedAt) > newsFor
	return run
}

func stamp(at time.Time) time.Time { return at.UTC().Truncate(time.Microsecond) }

// stored is a source's runs as they were when the collecting began, the pruned ones too.
type stored struct {
	runs  map[string]storedRun      // by withoutSource
	spans map[string][]measure.Span // by way
}

type storedRun struct {
	id   string
	span measure.Span
	// presumed says that its real end may still come.
	presumed bool
}

// storedRuns knows of none on a server, which ignores an id that it has.
func (c *collector) storedRuns(ctx context.Context, source string) (*stored, error) {
	s := c.stored[source]
	if s != nil {
		return s, nil
	}
	s = &stored{runs: map[string]storedRun{}, spans: map[string][]measure.Span{}}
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
			span := measure.Span{From: run.StartedAt, To: run.FinishedAt}
			s.runs[withoutSource(run.ID)] = storedRun{id: run.ID, span: span, presumed: run.Presumed}
			if run.Status != crawl.Skipped {
				way := wayOf(run.ID)
				s.spans[way] = append(s.spans[way], span)
			}
		}
	}
	return s, nil
}

func (s *stored) isFinal(id string) bool {
	run, known := s.runs[withoutSource(id)]
	return known && !run.presumed
}

// covers reports whether a job is stored, and need not be read.
func (s *stored) covers(j job) bool {
	return s.isFinal(j.id) && (j.changed.IsZero() || s.runs[withoutSource(j.id)].span.Holds(j.changed))
}

// idFor returns the id that a run was stored under, which after a rename is not the one it would get now.
func (s *stored) idFor(id string) string { return cmp.Or(s.runs[withoutSource(id)].id, id) }

func (s *stored) hasPrefix(prefix string) bool {
	for _, run := range s.runs {
		if strings.HasPrefix(run.id, prefix) {
			return true
		}
	}
	return false
}

// holds also takes a run of the same moment for this one, if it was wrapped, or collected in another way.
func (s *stored) holds(run *crawl.Run) bool {
	earlier, known := s.runs[withoutSource(run.ID)]
	if known {
		return !earlier.presumed || run.Presumed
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
