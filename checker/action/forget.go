package action

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// PlanForget says what Forget would delete, and changes nothing. It refuses a source that is listed or running.
func PlanForget(ctx context.Context, f *report.Fleet, name string) (plan *Plan, err error) {
	f, err = readyToForget(f, name)
	if err != nil {
		return nil, err
	}
	held, err := holdingsAtRest(ctx, f, name)
	if err != nil {
		return nil, err
	}
	open, err := f.DB.OpenAlertsOf(ctx, name)
	if err != nil {
		return nil, err
	}
	adopted, err := f.DB.Adopted(ctx)
	if err != nil {
		return nil, err
	}
	spooled, _ := spool.Peek(f.Setup.StateDir, name) // Forget reports a spool that cannot be read
	basis, err := runsBasis(ctx, f.DB, name, held, spooled.Runs)
	if err != nil {
		return nil, err
	}

	sentences := []string{fmt.Sprintf("This deletes %s and its baselines, with %s.", name, describeHoldings(held))}
	if len(spooled.Runs) > 0 {
		sentences = append(sentences, "It also deletes "+text.Plural(len(spooled.Runs), "run")+" in this host's spool.")
	}
	if adopted && held.Runs > 0 {
		sentences = append(sentences, "Another program made crawl_runs, and the source's rows there are deleted too.")
	}
	if slices.ContainsFunc(open, func(alert *store.Alert) bool { return len(alert.Heard) > 0 }) {
		sentences = append(sentences, "Whoever has heard of an open alert will be told that it is closed "+
			"because the source was forgotten.")
	}
	effect := strings.Join(append(sentences, "It cannot be undone."), " ")
	return &Plan{Effect: effect, Basis: basis, Warning: cannotBeUndone}, nil
}

// runsBasis changes when a source gains a run, and not when one is pruned or leaves the spool.
func runsBasis(ctx context.Context, db *store.Store, name string, held store.Holdings, spooled []crawl.Run) (string, error) {
	runs, err := db.Runs(ctx, name, 1)
	var latest int64
	for _, run := range append(runs, spooled...) {
		latest = max(latest, run.At().Unix())
	}
	return fingerprint(held.Runs+held.PrunedRuns+len(spooled), latest), err
}

// Forget deletes all that is stored of a source. The messages that end its alerts are left for the next pass.
// If the user has agreed to a plan, it deletes no run that the plan did not count.
func Forget(ctx context.Context, f *report.Fleet, name string, agreed *Plan) (outcome string, err error) {
	f, err = readyToForget(f, name)
	if err != nil {
		return "", err
	}
	err = editSource(ctx, f, name, func(edit *store.Edit, held store.Holdings) error {
		basis, err := runsBasis(ctx, edit.View, name, held, nil)
		if err != nil {
			return err
		}
		if agreed != nil && agreed.Basis != basis {
			return refuse("the runs of %s have changed since you were asked, so nothing was deleted; is it still in use?", name)
		}
		farewells, err := farewellsOf(ctx, edit.View, name, f.Clock())
		if err != nil {
			return err
		}
		outcome = fmt.Sprintf("Deleted %s, with %s.", name, describeHoldings(held))
		if len(farewells) > 0 {
			outcome += " From the next pass on, the channels are told that its alerts have ended."
		}
		outcome += " Anything that still reports under that name will bring it back, as a new source."
		return edit.Forget(ctx, name, farewells)
	})
	if err != nil {
		return "", err
	}
	return outcome, nil
}

// readyToForget returns the fleet with its present config, which must no longer list the source.
func readyToForget(f *report.Fleet, name string) (*report.Fleet, error) {
	current, err := withCurrentConfig(f)
	if err != nil {
		return nil, err
	}
	if listed(current.Setup.Config, name) {
		return nil, refuse("the config still lists %s, which would come back as a source with no runs; "+
			"delete its section from %s, and then forget it again", name, configFiles(current.Setup.Config))
	}
	return current, nil
}

func farewellsOf(ctx context.Context, db *store.Store, name string, now time.Time) ([]store.Delivery, error) {
	open, err := db.OpenAlertsOf(ctx, name)
	if err != nil {
		return nil, err
	}
	unsent, err := db.UnsentOf(ctx, name)
	if err != nil {
		return nil, err
	}
	return plan.Farewells(name, open, unsent, now)
}
