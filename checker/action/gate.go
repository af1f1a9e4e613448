package action

import (
	"context"

	"crawlwatch/checker/report"
)

// NoteGate stores which runs an answer of the gate holds back, so that the next pass tells of them.
func NoteGate(ctx context.Context, f *report.Fleet, answer *report.GateAnswer) error {
	for i := range answer.Sources {
		if err := NoteGate(ctx, f, &answer.Sources[i]); err != nil {
			return err
		}
	}
	why, isNew := answer.Hold()
	if !isNew {
		return nil
	}
	return f.DB.SetHeldBack(ctx, *answer.RunID, why)
}
