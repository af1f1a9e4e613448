package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/outbox"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// schedulerStalled leaves a scheduler time to be restarted.
const schedulerStalled = 5 * time.Minute

// Health is what is wrong with crawlwatch itself, and what a pass may tidy away.
type Health struct {
	Faults []finding.Finding
	// Ended says how some faults that are over have ended.
	Ended []finding.Finding
	// Nameless is the queue of the rows that have no source.
	Nameless *store.Queue
	// Replaced names the schedulers that have stopped, and whose sources others start.
	Replaced []string

	refused []refused
}

// Health finds the faults. Those of the channels that cannot be opened are given.
func (f *Fleet) Health(ctx context.Context, now time.Time, unopened []finding.Finding) (*Health, error) {
	stuck, err := outbox.Stuck(ctx, f.DB)
	if err != nil {
		return nil, err
	}
	nameless, err := f.DB.Queue(ctx, "", time.Time{})
	if err != nil {
		return nil, err
	}
	schedulers, err := f.DB.Schedulers(ctx)
	if err != nil {
		return nil, err
	}

	h := &Health{Faults: append([]finding.Finding{}, stuck...), Nameless: nameless}
	for _, fault := range unopened {
		if !slices.ContainsFunc(stuck, func(other finding.Finding) bool { return other.Field == fault.Field }) {
			h.Faults = append(h.Faults, fault)
		}
	}
	h.addNameless(survey.Unreadable(nameless))
	h.addSpool(spool.Stuck(f.Setup.StateDir, now))
	for _, scheduler := range schedulers {
		// A drill's time counts too, once the beat is really overdue.
		silence := scheduler.Silence + max(now.Sub(f.Clock()), 0)
		if silence >= schedulerStalled && scheduler.Silence >= 2*store.SchedulerBeatInterval {
			h.addStalled(scheduler.Name, silence, f.orphansOf(scheduler, schedulers))
		}
	}
	return h, f.addRefusals(ctx, h, now)
}

// unopenedChannels goes by the alerts that the last pass left open, since only a pass has the environment to try them.
func (f *Fleet) unopenedChannels(ctx context.Context) (faults []finding.Finding, err error) {
	open, err := f.DB.OpenAlertsOf(ctx, "")
	for _, alert := range open {
		if alert.Rule == channel.FaultRule {
			faults = append(faults, alert.Finding)
		}
	}
	return faults, err
}

func (h *Health) addNameless(causes []string) {
	if len(causes) > 0 {
		h.Faults = append(h.Faults, finding.Finding{
			Rule: "unreadable", State: finding.Firing, Severity: finding.Warning, Title: "unreadable row",
			Message: fmt.Sprintf("%s in crawl_runs cannot be judged. The first is %s.",
				text.Plural(len(causes), "row"), causes[0]),
			Advice: "Give each row a source.",
		})
	}
}

func (h *Health) addSpool(stuck []string) {
	if len(stuck) > 0 {
		h.Faults = append(h.Faults, finding.Finding{
			Rule: "spool", State: finding.Firing, Severity: finding.Warning, Title: "a spooled run cannot be stored",
			Message: fmt.Sprintf("%s stuck in the spool, such as %s.", text.Plural(len(stuck), "file"), stuck[0]),
			Advice: "Run crawl-ingest flush as the file's owner, which stores it or says why not. " +
				"For a file that was set aside, record the run if it matters, and delete it.",
		})
	}
}

func (h *Health) addStalled(scheduler string, silence time.Duration, orphans int) {
	if orphans == 0 {
		h.Replaced = append(h.Replaced, scheduler)
		return
	}
	h.Faults = append(h.Faults, finding.Finding{
		Rule: "scheduler", Field: scheduler, State: finding.Firing, Severity: finding.Critical, Title: "scheduler has stalled",
		Message: fmt.Sprintf("The scheduler %s last beat %s ago, and nothing else starts its %s; the limit is %s.",
			scheduler, text.Span(silence), text.Plural(orphans, "source"), text.Span(schedulerStalled)),
		Advice: "Restart crawl-ingest schedule. To retire it, start it and stop it cleanly.",
	})
}

// orphansOf counts a stalled scheduler's sources that are still scheduled, and that no living one starts.
func (f *Fleet) orphansOf(stalled store.Scheduler, all []store.Scheduler) (orphans int) {
	for _, name := range stalled.Sources {
		starts := func(other store.Scheduler) bool {
			return other.Silence < min(stalled.Silence, store.SchedulerPatience) && slices.Contains(other.Sources, name)
		}
		if f.Setup.Config.Source(name).Scheduled() && !slices.ContainsFunc(all, starts) {
			orphans++
		}
	}
	return orphans
}
