package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"crawlwatch/internal/text"
)

// Limits on what one run may hold.
const (
	MaxNameBytes   = 200
	MaxFields      = 10_000
	MaxOutputBytes = 8 << 10
	MaxDetailBytes = 1000
)

// maxClockLead is how far ahead a run may be stamped and yet lie in the past when a pass comes. Place sees to the others.
const maxClockLead = 15 * time.Minute

// CheckName refuses a source name or run id that could not be shown and stored as it is.
func CheckName(what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fmt.Errorf("%s is required", what)
	case len(name) > MaxNameBytes:
		return fmt.Errorf("%s is longer than %d bytes", what, MaxNameBytes)
	case !utf8.ValidString(name) || text.Line(name) != name:
		return fmt.Errorf("%s %q holds a control character or is not UTF-8", what, name)
	}
	return nil
}

// impliedStatus is the status that was reported, or else the one that the rest of the report points to.
func (r *Run) impliedStatus() Status {
	switch {
	case r.Status != "":
		return r.Status
	case r.Reason != "", r.ExitCode != nil && *r.ExitCode != 0:
		return Failed
	}
	return OK
}

// Prepare gives a reported run its defaults and refuses one that cannot be true.
func (r *Run) Prepare(now time.Time) error {
	r.Status = r.impliedStatus()
	if r.ID == "" {
		r.ID = NewID()
	}
	if r.Status == Running {
		r.FinishedAt = time.Time{}
	} else if r.FinishedAt.IsZero() {
		r.FinishedAt = Latest(now, r.StartedAt)
	}
	if r.StartedAt.IsZero() {
		r.StartedAt = cmp.Or(r.FinishedAt, now).Add(-r.statedDuration)
	}
	r.statedDuration = 0
	if !r.FinishedAt.IsZero() && r.FinishedAt.Before(r.StartedAt) {
		return errors.New("finished_at is before started_at")
	}
	lead := r.FinishedAt.Sub(now)
	if lead > time.Second && lead < maxClockLead && r.SeenAt.IsZero() {
		r.SeenAt = now // or it would pass for later than a run that follows it
	}
	if !text.Plausible(r.StartedAt) || !text.Plausible(r.At()) {
		return errors.New("the run's times are not between the years 1971 and 2200")
	}
	if r.Reason != "" && !slices.Contains(reasons, r.Reason) {
		return fmt.Errorf("reason %q is not one of %v", text.Excerpt(string(r.Reason)), reasons)
	}
	names := errors.Join(CheckName("source", r.Source), CheckName("run_id", r.ID))
	return errors.Join(names, r.checkPart(), r.checkNulls(), r.checkTraffic(), r.Error.check())
}

func (r *Run) checkPart() error {
	switch {
	case r.Slice < 0:
		return errors.New("slice_sec is negative")
	case r.Reported != nil && *r.Reported < 0:
		return errors.New("reported_items is negative")
	}
	return CheckBatch("batch", r.Batch)
}

// CheckBatch is CheckName for a batch's id, which may be empty.
func CheckBatch(what, id string) error {
	if id == "" {
		return nil
	}
	if strings.TrimSpace(id) == "" {
		return fmt.Errorf("%s is only white space", what)
	}
	return CheckName(what, id)
}

func (r *Run) checkNulls() error {
	if len(r.Nulls) > MaxFields {
		return fmt.Errorf("nulls has more than %d fields", MaxFields)
	}
	for field, missing := range r.Nulls {
		if err := CheckName("a field name in nulls", field); err != nil {
			return err
		}
		if r.Items != nil && missing > *r.Items {
			return fmt.Errorf("nulls.%s is %d, more than the %d items", field, missing, *r.Items)
		}
	}
	return nil
}

// Prepare gives a reported heartbeat its defaults, and refuses one that cannot be true.
func (h *Heartbeat) Prepare(now time.Time) error {
	if h.UpdatedAt.IsZero() || h.UpdatedAt.After(now) {
		h.UpdatedAt = now
	}
	if h.RunID != "" {
		if err := CheckName("run_id", h.RunID); err != nil {
			return err
		}
	}
	if h.Totals != nil {
		h.Totals.Nulls = nil // a run is judged for them once it has ended
		if err := h.Totals.checkTraffic(); err != nil {
			return fmt.Errorf("totals: %w", err)
		}
	}
	return CheckName("source", h.Source)
}
