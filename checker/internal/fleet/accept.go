package fleet

import (
	"context"
	"fmt"

	"crawlwatch/internal/text"
)

// Accept makes the level of a source's latest ok run its new normal, and says what follows.
func (f *Fleet) Accept(ctx context.Context, name string) (string, error) {
	report, err := f.Look(ctx, false, name)
	if err != nil {
		return "", err
	}
	latest := report.Sources[0].State.LastOK
	if latest.ID == "" {
		return "", fmt.Errorf("%s has no successful run whose level could be accepted", name)
	}
	if err := f.DB.Accept(ctx, latest.ID); err != nil {
		return "", err
	}
	report, err = f.Look(ctx, false, name)
	if err != nil {
		return "", err
	}
	outcome := fmt.Sprintf("Run %s (%s items) is the new normal for %s.", latest.ID, text.Known(latest.Items, "unknown"), name)
	if latest.Items != nil && *latest.Items == 0 {
		outcome = fmt.Sprintf("Empty runs are now normal for %s; it alerts when it has found nothing for unusually long.", name)
	}
	for _, problem := range report.Sources[0].Problems() {
		outcome += fmt.Sprintf(" Still %s, since accept moves only learned levels: %s", problem.State, problem.Message)
	}
	return outcome, nil
}
