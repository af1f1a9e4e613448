package pass

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/deadman"
	"crawlwatch/alerts/outbox"
	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// pass is one pass of the checker that leads.
type pass struct {
	*report.Fleet
	Options
	log      *slog.Logger
	channels *channel.Set
	pacing   outbox.Pacing
	deadMan  *deadman.Switch
	lead     *store.Lead
	began    time.Time
	previous store.PassRecord
}

// check is a pass up to its ping. It returns no report unless it has judged every source.
func (p *pass) check(ctx context.Context) (*report.Report, error) {
	// Gather: bring into the database what is still outside it.
	gathered, err := p.gather(ctx)
	if err != nil {
		return nil, err
	}

	// Load. From here on, only a commit and a delivery write.
	// The acknowledgements are read before the queues, so the runs behind each of them are judged in this pass.
	planner, err := plan.Load(ctx, p.DB, p.Setup.Config, p.channels, p.Now)
	if err != nil {
		return nil, err
	}
	sources, err := survey.Load(ctx, p.DB, p.Setup.Config, survey.Options{
		Now: p.Now, Clock: p.Clock(), Probed: gathered.probed, AllFindings: p.AllFindings,
	})
	if err != nil {
		return nil, err
	}
	box := outbox.New(p.DB, p.channels, p.pacing, p.Now)

	// Judge, plan, commit and deliver, in rounds, so that no fresh incident waits for a long replay.
	status := &report.Report{Now: p.Now, Sources: make([]report.SourceReport, 0, len(sources.Sources))}
	var failing []string
	left := len(sources.Sources)
	for _, round := range rounds(sources.Sources) {
		judged, err := p.judge(ctx, sources, round, planner, status)
		left -= judged
		if errors.Is(err, errOutOfTime) {
			err = fmt.Errorf("%s not checked yet: their history is still being replayed, and the next pass goes on with that",
				text.Plural(left, "source"))
		}
		var deliveryErr error
		failing, deliveryErr = p.deliver(ctx, box, failing) // what has been committed is worth sending in any case
		if err != nil || deliveryErr != nil {
			return nil, errors.Join(err, deliveryErr)
		}
	}
	slices.SortFunc(status.Sources, func(a, b report.SourceReport) int { return strings.Compare(a.Name, b.Name) })

	// Only now is it known which channels are failing, for the others to be told.
	status.Faults, err = p.checkSelf(ctx, planner, box)
	// With everything queued, the rest of a flood may have the time until the next pass.
	err = errors.Join(err, box.DeliverWithin(ctx, catchUpLimit(p.Interval), failing...))
	if len(status.Sources) == 0 {
		return nil, errors.Join(p.NothingToWatch(), err)
	}
	if p.deadMan.Watched() {
		err = errors.Join(err, planner.Unrouted())
	}
	return status, errors.Join(err, box.Unheard(ctx), gathered.spoolErr)
}

var errOutOfTime = errors.New("out of time")

// judge plans and commits a round as it goes, so that an interruption loses little. It returns how many sources it got to.
func (p *pass) judge(
	ctx context.Context, sources *survey.Survey, r round, planner *plan.Planner, status *report.Report,
) (done int, err error) {
	var batch store.Batch
	commit := func() error {
		if err := planner.Finish(ctx, &batch); err != nil {
			return err
		}
		return p.lead.Commit(ctx, &batch)
	}
	runs, batchRuns := 0, r.batchRuns()
	for judged, err := range sources.Judge(ctx, r.sources) {
		if err != nil {
			return done, err
		}
		judged.AddTo(&batch)
		planner.Plan(&batch, judged.Source.Name, &judged.Result)
		report.Add(status, judged, p.AllFindings)
		done++
		runs += judged.Source.Backlog()

		late := r.mayWait && done < len(r.sources) && p.Clock().Sub(p.began) > catchUpLimit(p.Interval)
		if late || batch.Size() >= commitRows || runs >= batchRuns {
			runs = 0
			if err := commit(); err != nil {
				return done, err
			}
		}
		if late {
			return done, errOutOfTime
		}
	}
	return done, commit()
}

// deliver sends each source's share. It leaves out the channels that have failed in this pass, and returns those that have by now.
func (p *pass) deliver(ctx context.Context, box *outbox.Outbox, skip []string) (failing []string, err error) {
	if err := box.DeliverShares(ctx, skip...); err != nil {
		return nil, err
	}
	faults, err := outbox.Stuck(ctx, p.DB)
	for _, fault := range append(faults, box.Unopened()...) {
		failing = append(failing, fault.Field)
	}
	return failing, err
}

// checkSelf takes crawlwatch's own faults through the same steps as a source's findings.
func (p *pass) checkSelf(ctx context.Context, planner *plan.Planner, box *outbox.Outbox) ([]finding.Finding, error) {
	health, err := p.Health(ctx, p.Now, box.Unopened())
	if err != nil {
		return nil, err
	}
	var batch store.Batch
	batch.TakeIn(health.Nameless)
	planner.Plan(&batch, "", &rules.Result{Findings: slices.Concat(health.Faults, health.Ended)})
	if err := planner.Finish(ctx, &batch); err != nil {
		return health.Faults, err
	}
	err = p.lead.Commit(ctx, &batch)
	if err == nil && health.RefusalsUnsettled() {
		err = p.DB.UpdateRefusals(ctx, health.SettleRefusals)
	}
	for _, scheduler := range health.Replaced {
		err = errors.Join(err, p.DB.ForgetScheduler(ctx, scheduler))
	}
	return health.Faults, err
}
