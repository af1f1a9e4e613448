package action

import (
	"context"
	"errors"

	"crawlwatch/checker/report"
	"crawlwatch/internal/store"
)

// Trigger asks a scheduler to run a source now.
func Trigger(ctx context.Context, f *report.Fleet, name string) (string, error) {
	err := f.DB.Trigger(ctx, name)
	if errors.Is(err, store.ErrNoScheduler) {
		return "", refuse("%v", err)
	}
	return "Asked the scheduler to run " + name + ".", err
}
