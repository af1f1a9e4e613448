package pass

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"crawlwatch/checker/recap"
	"crawlwatch/internal/store"
)

// sendReports gives each chat the report that it is due. One that fails is still due in the next pass.
func (p *pass) sendReports(ctx context.Context) error {
	checker := &p.Setup.Config.Checker
	reported, err := p.followSchedule(ctx)
	if err != nil || checker.ReportSchedule == nil {
		return err
	}
	readers := recap.Readers(p.channels)
	if len(readers) == 0 {
		p.log.Warn("report_schedule has no effect", "error", recap.ErrNoReader)
	}
	slot := checker.ReportSchedule.Latest(p.Now)
	gathered := map[int64]*recap.Facts{}
	var failures error
	for _, reader := range readers {
		from := reported.Slots[reader.Name]
		if !slot.After(from) {
			continue
		}
		if gathered[from.Unix()] == nil {
			gathered[from.Unix()], err = recap.Gather(ctx, p.Fleet, recap.Period{From: from.UTC(), Until: slot.UTC()})
			if err != nil {
				return errors.Join(failures, fmt.Errorf("the report could not be made: %w", err))
			}
		}
		if err := gathered[from.Unix()].Send(ctx, checker, reader, p.pacing); err != nil {
			failures = errors.Join(failures, fmt.Errorf("the report was not sent to %s: %w", reader.Name, err))
			continue
		}
		reported.Slots[reader.Name] = slot
		if err := p.DB.SetReported(context.WithoutCancel(ctx), reported); err != nil {
			return errors.Join(failures, err)
		}
	}
	return failures
}

// followSchedule brings what is stored into line with the config. A new schedule, or a new channel, begins with the next slot.
func (p *pass) followSchedule(ctx context.Context) (store.Reported, error) {
	stored, err := p.DB.Reported(ctx)
	if err != nil {
		return stored, err
	}
	current := store.Reported{Slots: map[string]time.Time{}}
	if schedule := p.Setup.Config.Checker.ReportSchedule; schedule != nil {
		current.Schedule = schedule.String()
		for name, slot := range stored.Slots {
			isOfDrill := slot.After(schedule.Next(p.Now)) // it would hold back every report until then
			if stored.Schedule == current.Schedule && !isOfDrill && len(p.channels.Current(name)) > 0 {
				current.Slots[name] = slot
			}
		}
		for _, reader := range recap.Readers(p.channels) {
			if _, known := current.Slots[reader.Name]; !known {
				current.Slots[reader.Name] = schedule.Latest(p.Now)
			}
		}
	}
	if stored.Schedule == current.Schedule && maps.EqualFunc(stored.Slots, current.Slots, time.Time.Equal) {
		return current, nil
	}
	return current, p.DB.SetReported(ctx, current)
}
