package report

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"time"

	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
	"crawlwatch/rules/batch"
)

// replay is a source's history as it is to be judged again.
type replay struct {
	*Fleet
	source string
	queue  *store.Queue
	until  time.Time // included; zero for the latest
	field  string    // whose measures to take, if any
}

// stretch is the runs from one checkpoint to the next. No batch crosses one, so stretches can be judged side by side.
type stretch struct {
	from *rules.Memory // nil for the beginning
	end  time.Time     // zero for the latest run
	// outlines are what the passes made of the runs, if they have kept that.
	outlines rules.Outlines
	pages    store.Pages
}

func (f *Fleet) replayOf(ctx context.Context, source string, until time.Time, field string) (*replay, error) {
	queue, err := f.DB.Queue(ctx, source, time.Time{})
	return &replay{Fleet: f, source: source, queue: queue, until: until, field: field}, err
}

func (r *replay) stretch(ctx context.Context, from, to *rules.Memory) stretch {
	s := stretch{from: from, end: survey.After(to), pages: r.DB.HistoryUntil(ctx, r.queue, survey.After(from), survey.After(to))}
	if to != nil {
		s.outlines = to.Outlines
	}
	return s
}

// back judges the stretch that has the runs of a time, and those before it as far as a checkpoint that is early enough.
func (r *replay) back(ctx context.Context, at time.Time, isEarly func(*rules.Summary) bool) (*History, error) {
	to, err := r.checkpointAfter(ctx)
	if err != nil {
		return nil, err
	}
	var stretches []stretch
	for {
		from, err := r.checkpoint(ctx, r.source, r.queue, at)
		if err != nil {
			return nil, err
		}
		stretches = append(stretches, r.stretch(ctx, from, to))
		if from == nil || isEarly(&from.Summary) {
			slices.Reverse(stretches)
			return r.judge(ctx, stretches...)
		}
		at, to = survey.After(from), from
	}
}

// checkpointAfter is the first after all that is wanted, if that still holds. Otherwise it is nil.
func (r *replay) checkpointAfter(ctx context.Context) (*rules.Memory, error) {
	if r.until.IsZero() {
		return nil, nil
	}
	next, err := r.DB.NextCheckpoint(ctx, r.source, r.until)
	if next.IsZero() || err != nil {
		return nil, err
	}
	holding, err := r.checkpoint(ctx, r.source, r.queue, next.Add(time.Microsecond))
	if !survey.After(holding).Equal(next) {
		return nil, err
	}
	return holding, err
}

func (r *replay) judge(ctx context.Context, stretches ...stretch) (*History, error) {
	h := &History{Replay: Replay{Source: r.source, Episodes: []rules.Episode{}}, Assessments: map[string]rules.Assessment{}}
	if from := stretches[0].from; from != nil {
		h.goodAtStart = from.Summary.Good()
	}
	for part, err := range parallel.Map(ctx, parallel.Values(stretches), runtime.GOMAXPROCS(0), r.judgeStretch) {
		if err != nil {
			return nil, err
		}
		h.Runs, h.Episodes = append(h.Runs, part.Runs...), append(h.Episodes, part.Episodes...)
		maps.Copy(h.Assessments, part.Assessments)
	}
	h.joinParts()
	return h, nil
}

func (r *replay) judgeStretch(_ context.Context, s stretch) (*History, error) {
	h := &History{}
	later, err := r.read(s, h)
	if err != nil {
		return nil, err
	}
	settings, isOutlined := &r.Setup.Config.Source(r.source).Rules, false
	if !s.end.IsZero() && (r.field == "" || r.field == rules.Outline) {
		h.Episodes, h.Assessments, isOutlined = s.outlines.Of(settings, s.from, h.Runs)
	}
	if !isOutlined {
		h.Episodes, h.Assessments = rules.BacktestFrom(settings, s.from, h.Runs, r.scope(s))
	}
	h.Runs = h.Runs[:len(h.Runs)-later]
	for i := range h.Episodes {
		if e := &h.Episodes[i]; e.ClosedAt == nil && !s.end.IsZero() { // the next stretch has it again
			e.ClosedAt = new(s.end.Add(time.Microsecond))
		}
	}
	return h, nil
}

func (r *replay) scope(s stretch) rules.Scope {
	scope := rules.Scope{Until: r.until, Field: r.field}
	if !s.end.IsZero() { // nothing in it is waited for
		scope.Until = crawl.Earliest(s.end, r.until)
		return scope
	}
	scope.Now = r.Clock()
	for i := range r.queue.Unfinished {
		scope.Live = append(scope.Live, &r.queue.Unfinished[i].Run)
	}
	return scope
}

// read counts the runs that are later than wanted. A few of those may be parts of a batch that is.
func (r *replay) read(s stretch, into *History) (later int, err error) {
	privacy := r.Setup.Config.Privacy(r.source)
	for runs, err := range s.pages {
		if err != nil {
			return 0, err
		}
		for i := range runs {
			if !runs[i].IsHistory() {
				continue
			}
			into.Runs = append(into.Runs, privacy.Withhold(runs[i]))
			if !r.until.IsZero() && runs[i].At().After(r.until) {
				later++
			}
			if later == batch.ReachRuns {
				return later, nil
			}
		}
	}
	return later, nil
}
