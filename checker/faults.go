package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/alerts"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// schedulerStalled leaves a scheduler time to be restarted.
const schedulerStalled = 5 * time.Minute

// channelFaults adds to the stuck queues the channels that cannot be opened. Only a pass has the
// environment to try that, so a glance goes by the alerts that the last one left open.
func (s *survey) channelFaults(ctx context.Context) ([]rules.Finding, error) {
	var unopened []rules.Finding
	if s.desk != nil {
		unopened = s.desk.Unopened()
	} else {
		open, err := s.DB.OwnAlerts(ctx)
		if err != nil {
			return nil, err
		}
		for _, alert := range open {
			if alert.Rule == alerts.RuleChannel {
				unopened = append(unopened, alert.Finding)
			}
		}
	}
	faults, err := alerts.ChannelFaults(ctx, s.DB)
	for _, fault := range unopened {
		if !slices.ContainsFunc(faults, func(stuck rules.Finding) bool { return stuck.Field == fault.Field }) {
			faults = append(faults, fault)
		}
	}
	return faults, err
}

// ownFaults finds what is wrong with crawlwatch itself. With tidy it forgets schedulers that have been replaced.
func (s *survey) ownFaults(ctx context.Context, tidy bool) ([]rules.Finding, error) {
	faults, err := s.channelFaults(ctx)
	if err != nil {
		return nil, err
	}
	fault := func(rule, field string, severity rules.Severity, title, message, advice string) {
		faults = append(faults, rules.Finding{Rule: rule, Field: field, State: rules.Firing, Severity: severity, Title: title, Message: message, Advice: advice})
	}
	if len(s.nameless) > 0 {
		fault("unreadable", "", rules.Warning, "unreadable row",
			fmt.Sprintf("%s in crawl_runs cannot be judged. The first is %s.", text.Plural(len(s.nameless), "row"), s.nameless[0]), "Give each row a source.")
	}
	if stuck := spool.Stuck(s.Setup.StateDir, s.now); len(stuck) > 0 {
		fault("spool", "", rules.Warning, "a spooled run cannot be stored",
			fmt.Sprintf("%s stuck in the spool, such as %s.", text.Plural(len(stuck), "file"), stuck[0]),
			"Run crawl-ingest flush as the file's owner, which stores it or says why not. For a file that was set aside, record the run if it matters, and delete it.")
	}

	schedulers, err := s.DB.Schedulers(ctx)
	for i := 0; i < len(schedulers) && err == nil; i++ {
		scheduler := schedulers[i]
		// A drill's time counts too, once the beat is really overdue.
		silence := scheduler.Silence + max(s.now.Sub(s.Checker.now()), 0)
		if silence < schedulerStalled || scheduler.Silence < 2*store.SchedulerBeatInterval {
			continue
		}
		orphaned := slices.DeleteFunc(slices.Clone(scheduler.Sources), func(name string) bool {
			return !s.Setup.Config.Source(name).Scheduled() || slices.ContainsFunc(schedulers, func(other store.Scheduler) bool {
				return other.Name != scheduler.Name && other.Silence < min(scheduler.Silence, store.SchedulerPatience) && slices.Contains(other.Sources, name)
			})
		})
		if len(orphaned) > 0 {
			fault("scheduler", scheduler.Name, rules.Critical, "scheduler has stalled",
				fmt.Sprintf("The scheduler %s last beat %s ago, and nothing else starts its %s; the limit is %s.",
					scheduler.Name, text.Span(silence), text.Plural(len(orphaned), "source"), text.Span(schedulerStalled)),
				"Restart crawl-ingest schedule. To retire it, start it and stop it cleanly.")
		} else if tidy {
			err = s.DB.ForgetScheduler(ctx, scheduler.Name)
		}
	}
	return faults, err
}
