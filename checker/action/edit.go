package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// What rename and forget share.

// editPatience is how long they wait for a pass or an import. It is well within what a page's request may take.
const editPatience = 20 * time.Second

// withCurrentConfig reads the config again. A server's is that of its last pass, and the user has just edited it.
func withCurrentConfig(f *report.Fleet) (*report.Fleet, error) {
	current := *f
	current.Setup = f.Setup.Reload()
	if current.Setup.Err != nil {
		return nil, refuse("correct the config first: %v", current.Setup.Err)
	}
	return &current, nil
}

// listed reports whether the config alone would keep a name among the sources.
func listed(cfg *config.Config, name string) bool {
	return cfg.Sources[name] != nil && !cfg.Sources[name].Retired
}

// configFiles says where to look for a section.
func configFiles(cfg *config.Config) string {
	if len(cfg.Files) > 1 {
		return cfg.Path + " or a file that it includes"
	}
	return cfg.Path
}

// editSource gives the work a source that exists and has no run on its way, and the database to itself.
func editSource(ctx context.Context, f *report.Fleet, name string, work func(*store.Edit, store.Holdings) error) error {
	spool.FlushInto(ctx, f.Setup, f.DB) // what this leaves of the source is refused below
	err := f.DB.Edit(ctx, editPatience, func(edit *store.Edit) error {
		within := *f
		within.DB = edit.View
		held, err := holdingsAtRest(ctx, &within, name)
		if err != nil {
			return err
		}
		if err := checkSpool(f, name); err != nil {
			return err
		}
		return work(edit, held)
	})
	busy, isBusy := errors.AsType[*store.BusyError](err)
	if isBusy {
		return refuse("%v, and has not ended within %s; try again when it has", busy, text.Span(editPatience))
	}
	return err
}

// holdingsAtRest refuses a source that does not exist, or that is running.
func holdingsAtRest(ctx context.Context, f *report.Fleet, name string) (store.Holdings, error) {
	if err := crawl.CheckName("the source", name); err != nil {
		return store.Holdings{}, refuse("%v", err)
	}
	held, err := f.DB.Holdings(ctx, name)
	if err != nil {
		return held, err
	}
	if !held.Exists() {
		return held, nothingStored(ctx, f, name)
	}
	return held, checkNotRunning(ctx, f, name)
}

func nothingStored(ctx context.Context, f *report.Fleet, name string) error {
	names, err := f.SourceNames(ctx)
	if err != nil {
		return err
	}
	if len(names) == 0 || slices.Contains(names, name) {
		return refuse("nothing is stored of %q", name)
	}
	return refuse("nothing is stored of %q; did you mean %q?", name, config.Nearest(name, names))
}

// checkNotRunning refuses, because a run's end would be reported under the name that it began with.
func checkNotRunning(ctx context.Context, f *report.Fleet, name string) error {
	all, err := unfinished(ctx, f, name)
	for _, r := range all {
		if !r.beat.PulseAt.IsZero() && r.pulse.Age <= latePulse {
			return refuse("run %s of %s is in progress; wait for its end, or use crawl-checker stop", r.run.ID, name)
		}
		if !r.run.Excluded {
			return refuse("run %[1]s of %[2]s has not ended; wait for that or, if it is dead, "+
				"run crawl-checker exclude %[1]s", r.run.ID, name)
		}
	}
	return err
}

func checkSpool(f *report.Fleet, name string) error {
	glimpse, err := spool.Peek(f.Setup.StateDir, name)
	switch {
	case err != nil:
		return fmt.Errorf("the spool may hold runs of %s, and cannot be read: %w", name, err)
	case len(glimpse.Runs) == 0:
		return nil
	case glimpse.Runs[0].Status == crawl.Running:
		return refuse("run %s of %s is in progress; wait for its end", glimpse.Runs[0].ID, name)
	}
	return refuse("run %s of %s is still in the spool, %s; run crawl-ingest flush, or delete its file if that has "+
		"been set aside as damaged", glimpse.Runs[0].ID, name, spool.Dir(f.Setup.StateDir))
}

// describeHoldings writes "120 runs, 3 alerts (1 open) and 1 silence".
func describeHoldings(held store.Holdings) string {
	parts := []string{text.Plural(held.Runs, "run")}
	if held.PrunedRuns > 0 {
		parts = append(parts, "the figures of "+text.Plural(held.PrunedRuns, "pruned run"))
	}
	alerts := text.Plural(held.Alerts, "alert")
	if held.OpenAlerts > 0 {
		alerts += " (" + text.Number(held.OpenAlerts) + " open)"
	}
	parts = append(parts, alerts)
	if held.Silences > 0 {
		parts = append(parts, text.Plural(held.Silences, "silence"))
	}
	return listWords(parts)
}
