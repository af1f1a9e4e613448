package rules

import (
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/batch"
)

// Checkpoint is a memory as it was some runs ago. A replay may start from one that lies before the first changed run.
type Checkpoint struct {
	At     time.Time // of its last run
	Memory []byte
}

const (
	// checkpointRuns is the most that lie between two checkpoints.
	checkpointRuns = 500
	// A source with many findings is slow to replay, so its checkpoints lie about this many verdicts apart.
	checkpointVerdicts   = 5000
	fewestCheckpointRuns = 30
)

func (m *Memory) checkpointSpacing() int {
	return min(max(checkpointVerdicts/max(len(m.Trackers), 1), fewestCheckpointRuns), checkpointRuns)
}

// checkpointBefore returns a checkpoint if one is due. It never parts two runs of the same time, or two that may be one batch.
func (m *Memory) checkpointBefore(next *batch.Batch) (checkpoint Checkpoint, due bool) {
	if m.Summary.Runs-m.Checkpointed < m.checkpointSpacing() || !next.From().After(crawl.Latest(m.Summary.Through, m.Batches.Reach)) {
		return checkpoint, false
	}
	m.Checkpointed = m.Summary.Runs
	due = !next.Lead().Pruned // nobody looks at such a run
	if due {
		checkpoint = Checkpoint{At: m.Summary.Through, Memory: m.Encode()}
	}
	m.Outlines = nil
	return checkpoint, due
}
