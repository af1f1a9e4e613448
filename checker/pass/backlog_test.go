package pass_test

import (
	"fmt"
	"io"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

type writerFunc func(p []byte)

func (w writerFunc) Write(p []byte) (int, error) {
	w(p)
	return len(p), nil
}

func TestALongReplayHoldsUpNoIncidentAndKeepsItsProgress(t *testing.T) {
	const sources, runsEach = 3, 7000
	s := newShop(t, "", "")
	s.scrape(20, time.Hour, 1000)
	s.quiet()
	for source := range sources {
		runs := make([]crawl.Run, runsEach)
		for i := range runs {
			runs[i] = runAt(s.now.Add(-time.Duration(i)*time.Minute), 50)
			runs[i].ID, runs[i].Source = fmt.Sprint(source, "-", i), fmt.Sprint("archive", source)
		}
		s.save(runs...)
	}
	s.scrape(1, time.Minute, 0)

	queued := func() int { return testkit.Must(s.DB.QueueDepth(t.Context())) }
	queuedWhenTold := 0
	s.Out = io.MultiWriter(&s.told, writerFunc(func([]byte) {
		queuedWhenTold = queued()
		s.now = s.now.Add(11 * time.Minute) // which leaves the pass time for one backlog only
	}))
	_, err := s.Run(t.Context(), pass.Options{})
	testkit.Contains(t, s.told.String(), "shop: volume collapsed")
	testkit.Contains(t, err, "2 sources not checked yet")
	testkit.Equal(t, []int{queuedWhenTold, queued()}, []int{sources * runsEach, (sources - 1) * runsEach})

	s.Out = &s.told
	s.edit("[defaults]\nmax_age = '1d'")
	testkit.Equal(t, []int{s.quiet().State.Runs, queued()}, []int{runsEach, 0})
}
