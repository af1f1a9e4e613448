package rules

import (
	"encoding/json"

	fastjson "github.com/segmentio/encoding/json"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
)

// slowSpacing is the spacing of checkpoints under which a chart's runs take too long to replay.
const slowSpacing = 100

// Outlines are what the passes made of each run since a checkpoint, so the next one has those that led to it.
// Only a source with many fields keeps them. They stay encoded until a page reads them.
type Outlines []json.RawMessage

type outline struct {
	RunID      string           `json:"run_id"`
	Assessment Assessment       `json:"assessment"`
	Steps      []finding.Change `json:"steps,omitempty"`
}

// noteOutline leaves out a crawl of several parts, which only a replay can put together.
func (m *Memory) noteOutline(j *judgement, steps []finding.Change) {
	if m.checkpointSpacing() >= slowSpacing || len(m.Outlines) == 2*slowSpacing || isCrawl(j.batch) {
		return
	}
	summary := m.Summary
	summary.Trouble = m.Trackers.Findings(finding.Pending)
	encoded, err := json.Marshal(outline{RunID: j.run.ID, Assessment: j.assess(&summary, Outline), Steps: steps})
	if err == nil { // or else the run is replayed
		m.Outlines = append(m.Outlines, encoded)
	}
}

// Of gives what BacktestFrom would for Outline, apart from staleness. It returns false unless these are exactly the runs'.
func (all Outlines) Of(settings *Settings, from *Memory, runs []crawl.Run) ([]Episode, map[string]Assessment, bool) {
	if len(all) != len(runs) {
		return nil, nil, false
	}
	var steps []finding.Change
	if from != nil {
		steps = from.openings()
	}
	assessments := make(map[string]Assessment, len(runs))
	for i, encoded := range all {
		var o outline
		if fastjson.Unmarshal(encoded, &o) != nil || o.RunID != runs[i].ID {
			return nil, nil, false
		}
		assessments[o.RunID], steps = o.Assessment.presented(settings), append(steps, o.Steps...)
	}
	return episodesOf(steps), assessments, true
}
