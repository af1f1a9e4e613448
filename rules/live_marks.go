package rules

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/check"
)

// marks are a run's totals at the last two passes between which it made enough requests.
type marks struct {
	RunID   string        `json:"run_id"`
	At      time.Time     `json:"at"`
	Earlier crawl.Figures `json:"earlier"`
	Later   crawl.Figures `json:"later"`
}

// progress is the run in progress as one pass sees it.
type progress struct {
	// soFar has the run's totals, and lately what has been added to them since the earlier mark.
	soFar, lately *crawl.Run
	// advanced says that enough of that is new since the previous pass.
	advanced bool
}

func requestsOf(figures *crawl.Figures) int64 {
	if figures.Requests != nil {
		return *figures.Requests
	}
	return crawl.Total(figures.Statuses)
}

// followRun moves the marks. It returns nil if no run has sent totals; of several, it follows the oldest.
func (s *State) followRun(seen *Observation, now time.Time) *progress {
	i := slices.IndexFunc(seen.Live, func(live LiveRun) bool { return live.Beat.Totals != nil })
	if i < 0 {
		s.Marks = nil
		return nil
	}
	run := seen.Live[i].Run
	run.Figures = *seen.Live[i].Beat.Totals
	latest := *cmp.Or(s.Marks, &marks{})
	added := requestsOf(&run.Figures) - requestsOf(&latest.Later)
	if latest.RunID != run.ID || added < 0 { // a retry counts from 0 again
		latest, added = marks{RunID: run.ID}, requestsOf(&run.Figures)
	}
	advanced := added >= check.EnoughRequests && now.Sub(latest.At).Abs() >= minPassGap
	if advanced {
		latest = marks{RunID: run.ID, At: now, Earlier: latest.Later, Later: run.Figures}
	}
	s.Marks = &latest
	lately := run
	lately.Figures = addedSince(&latest.Earlier, &run.Figures)
	return &progress{soFar: &run, lately: &lately, advanced: advanced}
}

func addedSince(earlier, now *crawl.Figures) crawl.Figures {
	added := crawl.Figures{
		Statuses:      addedCounts(earlier.Statuses, now.Statuses),
		NetworkErrors: addedCounts(earlier.NetworkErrors, now.NetworkErrors),
	}
	for _, name := range crawl.CountNames {
		count, before := *now.Count(name), cmp.Or(*earlier.Count(name), new(int64))
		if count != nil {
			*added.Count(name) = new(max(0, *count-*before))
		}
	}
	return added
}

func addedCounts[K comparable](earlier, now map[K]int64) map[K]int64 {
	added := maps.Clone(now)
	for key := range added {
		added[key] = max(0, added[key]-earlier[key])
	}
	return added
}
