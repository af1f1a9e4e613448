package dashboard

import (
	"time"

	"crawlwatch/internal/crawl"
)

// Stage is one phase on a run's time line, placed in hundredths of the run.
type Stage struct {
	Name     string
	Took     time.Duration
	X, Width float64
}

// Stages lays out the phases of a run.
func Stages(phases []crawl.Phase, start, end time.Time) (stages []Stage) {
	const thinnest = 0.5
	total := max(end.Sub(start), 1)
	hundredths := func(d time.Duration) float64 { return min(max(100*float64(d)/float64(total), 0), 100-thinnest) }
	for i, phase := range phases {
		until := end
		if i+1 < len(phases) {
			until = phases[i+1].Since
		}
		took := until.Sub(phase.Since)
		stages = append(stages, Stage{
			Name: phase.Name, Took: took, X: hundredths(phase.Since.Sub(start)), Width: hundredths(took) + thinnest,
		})
	}
	return stages
}
