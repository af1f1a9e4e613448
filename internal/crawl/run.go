// Package crawl is the vocabulary that both programs share: runs, heartbeats and sources.
package crawl

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/text"
)

// Status is the value of crawl_runs.status.
type Status string

// The statuses of a run.
const (
	Running Status = "running"
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Reason says why a run failed.
type Reason string

// The reasons for a failure.
const (
	ReasonExit        Reason = "exit"
	ReasonSignal      Reason = "signal"
	ReasonTimeout     Reason = "timeout"
	ReasonKilled      Reason = "killed"
	ReasonInterrupted Reason = "interrupted"
	ReasonNotStarted  Reason = "not_started"
	// ReasonOutputLost says that what the scraper produced could not be written.
	ReasonOutputLost Reason = "output_lost"
	// ReasonUnfinished says that a run reported its start and never its end.
	ReasonUnfinished Reason = "unfinished"
	// ReasonStopped says that the checker had the run stopped, by stop_on or by hand.
	ReasonStopped Reason = "stopped"
	// ReasonNotKept says that a run could be neither stored nor spooled, so nothing is known of it but its start.
	ReasonNotKept Reason = "not_kept"
)

var reasons = []Reason{
	ReasonExit, ReasonSignal, ReasonTimeout, ReasonKilled, ReasonInterrupted, ReasonNotStarted,
	ReasonOutputLost, ReasonUnfinished, ReasonStopped, ReasonNotKept,
}

// The places that a run can be blind to.
const (
	PlaceFeed      = "feed"
	PlaceLog       = "log"
	PlaceStatsFile = "stats file"
	PlaceTable     = "table"
)

// Places lists them all.
var Places = []string{PlaceFeed, PlaceLog, PlaceStatsFile, PlaceTable}

// Run is one execution of a scraper.
type Run struct {
	ID         string
	Source     string
	StartedAt  time.Time
	FinishedAt time.Time // zero while it runs
	Status     Status
	Figures
	Details
	Output string // the scrubbed end of what it printed

	Excluded bool // --adhoc or exclude: the run counts for nothing
	Marks
	// Placed is the run's position in time when its own stamps lie in the future.
	Placed time.Time
	// Pruned says that only the run's figures are still stored, for replays.
	Pruned bool
	// Requeued says that the run has been changed or marked since a pass judged it.
	Requeued bool

	statedDuration time.Duration // from input that gave a duration and no times
}

// Figures are what a run counted. A nil count is unknown, which is not zero.
type Figures struct {
	Items    *int64 `json:"items"`
	Errors   *int64 `json:"errors"`
	HTTP429  *int64 `json:"http_429"`
	Requests *int64 `json:"requests"`
	// Dropped counts the items that the scraper found and then threw away. Items leaves them out.
	Dropped *int64           `json:"dropped,omitempty"`
	Nulls   map[string]int64 `json:"nulls"`
	// Statuses counts the responses, and NetworkErrors the requests that got none. Both count every retry.
	Statuses      map[string]int64    `json:"statuses,omitempty"`
	NetworkErrors map[ErrorKind]int64 `json:"network_errors,omitempty"`
}

// Details is what a reporter may say of a run beyond its figures.
type Details struct {
	Reason     Reason `json:"reason,omitempty"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	Host       string `json:"host,omitempty"`
	PeakMemory int64  `json:"peak_memory_bytes,omitempty"`
	// MemoryUnder bounds a peak that is unknown, because it was no higher than the wrapper's own.
	MemoryUnder int64 `json:"peak_memory_under_bytes,omitempty"`
	// FinishReason is why the scraper says that it ended, such as Scrapy's "finished".
	FinishReason string `json:"finish_reason,omitempty"`
	Error        *Error `json:"error,omitempty"`
	// FailingSite is the host of the requests that failed, if they all had the same one.
	FailingSite string `json:"failing_site,omitempty"`
	// NoLinkFollowed says that a crawl with no items got no further than its start pages.
	NoLinkFollowed bool `json:"no_link_followed,omitempty"`
	// FirstItem is the seconds until its output first told of an item, if a wrapper saw that.
	FirstItem int64 `json:"first_item_sec,omitempty"`
	// Origins maps a figure's name to where it was read.
	Origins map[string]string `json:"origins,omitempty"`
	// FeedCutOff says that its feed ends inside an item.
	FeedCutOff bool `json:"feed_cut_off,omitempty"`
	// ItemsFound says in which format, and where in it, a feed's items were.
	ItemsFound string      `json:"items_found,omitempty"`
	ItemsAt    *ItemsPlace `json:"items_at,omitempty"`
	// Profiled says that Nulls lists every field, so a field that it lacks was in no item.
	Profiled bool                `json:"profiled,omitempty"`
	Profile  *Profile            `json:"profile,omitempty"`
	Examples map[string][]string `json:"examples,omitempty"`
	Samples  []string            `json:"sample_items,omitempty"`
	Notes    []string            `json:"notes,omitempty"`
	Attempts []Attempt           `json:"attempts,omitempty"`
	Coverage []Days              `json:"coverage,omitempty"`
	Sinks    map[string]SinkRows `json:"sinks,omitempty"`
	// Blind maps each place that should have given figures, and could not be read whole, to the cause.
	Blind map[string]string `json:"blind,omitempty"`
	// TableRead says that the source's table has been profiled for this run.
	TableRead bool `json:"table_read,omitempty"`
	// FiguresOnly says that the settings could not be read, so every value was withheld and some fields have tags.
	FiguresOnly bool `json:"figures_only,omitempty"`
	// Presumed marks a death that was inferred, which a late finish may correct.
	Presumed bool `json:"presumed_dead,omitempty"`
	// Past says that the run was history when it was reported, so a fault that has ended since is no news.
	Past bool `json:"past,omitempty"`
	// OnChange says that the run is known only because its output changed, so the wait before it may hide others.
	OnChange bool `json:"on_change,omitempty"`

	// Batch is shared by the parts of one crawl. Work has words of its command, by which those are told apart.
	Batch string   `json:"batch,omitempty"`
	Work  []string `json:"work,omitempty"`
	// Slice is the seconds of a whole one, if the run is a stretch of a job that never ends.
	Slice float64 `json:"slice_sec,omitempty"`
	// Reported is how many items the scraper told of, if Items was counted in its table.
	Reported *int64 `json:"reported_items,omitempty"`
}

// Marks are what crawlwatch itself notes on a stored run. No client can post them.
type Marks struct {
	Acceptance
	Imported bool `json:"imported,omitempty"`
	// SeenAt is when a run was reported, if its own clock put its end a little later than that.
	SeenAt time.Time `json:"seen_at,omitzero"`
	// PingID is the rid with which a ping paired the run's start and its end.
	PingID string `json:"ping_rid,omitempty"`
	// PingDigest identifies the ping that reported the run, so that its retry is known.
	PingDigest string `json:"ping_digest,omitempty"`
	// HeldBack says why the gate has held the run back, if it has.
	HeldBack Hold `json:"held_back,omitempty"`
}

// Hold is a reason for which the gate holds a finished run back.
type Hold string

// The reasons. Only the first is a rule's.
const (
	HeldBad       Hold = "bad"
	HeldUnchecked Hold = "unchecked"
	HeldTooOld    Hold = "too_old"
)

// Attempt is one try of a job that was retried.
type Attempt struct {
	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at"`
	ExitCode   int       `json:"exit_code"`
	Reason     Reason    `json:"reason,omitempty"`
}

// SinkRows is what one sink held after a run.
type SinkRows struct {
	Total int64  `json:"total"`
	OfRun *int64 `json:"of_run,omitempty"`
}

// NewID returns a random run id.
func NewID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // documented never to fail
	return hex.EncodeToString(id[:])
}

// At is the time by which runs are ordered and judged.
func (r *Run) At() time.Time {
	switch {
	case !r.Placed.IsZero():
		return r.Placed
	case !r.SeenAt.IsZero():
		return r.SeenAt
	case !r.FinishedAt.IsZero():
		return r.FinishedAt
	}
	return r.StartedAt
}

// Place puts a run that is stamped after the horizon at the time it was first seen.
// Otherwise one wrong clock would make it the latest run for as long as it was ahead.
func (r *Run) Place(horizon time.Time) {
	firstSeen := cmp.Or(r.Placed, horizon)
	r.Placed = time.Time{}
	if r.At().After(horizon) {
		r.Placed = firstSeen
	}
}

// Duration reports how long the run took, if it had a start of its own and has finished.
func (r *Run) Duration() (time.Duration, bool) {
	took := r.FinishedAt.Sub(r.StartedAt)
	return took, !r.FinishedAt.IsZero() && took > 0 && !r.Presumed
}

// IsShortSlice reports whether a worker's start or end has left the run only a part of its stretch.
func (r *Run) IsShortSlice() bool {
	const nearlyAll = 0.9
	return r.Slice > 0 && r.FinishedAt.Sub(r.StartedAt).Seconds() < nearlyAll*r.Slice
}

// Counts reports whether the rules judge this run.
func (r *Run) Counts() bool {
	return !r.Excluded && (r.Status == OK || r.Status == Failed)
}

// IsHistory reports whether a verdict can depend on this run. One that was skipped counts for nothing else,
// and for nothing at all if it was to start a worker that is still there.
func (r *Run) IsHistory() bool {
	return r.Counts() || !r.Excluded && r.Status == Skipped && r.Slice == 0
}

// NoteBlind records why a place could not be read, for the rules and as a note. Its first cause stands.
func (r *Run) NoteBlind(place, cause string) {
	if r.Blind[place] == "" {
		r.SetBlind(place, cause)
		r.Notes = append(r.Notes, blindNote(place)+cause)
	}
}

// SetBlind is NoteBlind without the note.
func (r *Run) SetBlind(place, cause string) {
	if r.Blind == nil {
		r.Blind = map[string]string{}
	}
	r.Blind[place] = cause
}

// ForgetBlind takes back NoteBlind, for a place that has been read since.
func (r *Run) ForgetBlind(place string) {
	delete(r.Blind, place)
	r.Notes = slices.DeleteFunc(r.Notes, func(note string) bool { return strings.HasPrefix(note, blindNote(place)) })
}

func blindNote(place string) string { return "the " + place + " could not be read: " }

// PresumeUnfinished closes a run that reported its start and has been overtaken since.
func (r *Run) PresumeUnfinished() {
	r.Status, r.Reason, r.Presumed, r.FinishedAt = Failed, ReasonUnfinished, true, r.StartedAt
}

// PresumeDead closes a run whose wrapper vanished, as of its last sign of life.
func (r *Run) PresumeDead(lastSeen time.Time) {
	r.Status, r.Reason, r.Presumed = Failed, ReasonKilled, true
	r.FinishedAt = Latest(lastSeen.UTC(), r.StartedAt)
}

// CompareRuns orders runs oldest first.
func CompareRuns(a, b Run) int {
	order := a.At().Compare(b.At())
	if order != 0 {
		return order
	}
	shorterID := len(a.ID) - len(b.ID) // run-9 before run-10
	return cmp.Or(a.FinishedAt.Compare(b.FinishedAt), shorterID, strings.Compare(a.ID, b.ID))
}

// Close finishes a run as its process ended. An empty reason is success.
func (r *Run) Close(exitCode int, reason Reason, at time.Time) {
	r.Status, r.ExitCode, r.Reason = OK, &exitCode, reason
	r.FinishedAt = Latest(at, r.StartedAt) // the clock may have been set back
	if reason != "" {
		r.Status = Failed
	}
}

// Took writes a run's duration, or "-" if it is unknown.
func (r *Run) Took() string {
	took, known := r.Duration()
	if known {
		return text.Span(took)
	}
	return "-"
}

// Outcome writes a run's status with what qualifies it: "failed (timeout)".
func (r *Run) Outcome() string {
	outcome := string(r.Status)
	if r.Reason == ReasonExit && r.ExitCode != nil {
		outcome += fmt.Sprintf(" (exit %d)", *r.ExitCode)
	} else if r.Reason != "" {
		outcome += " (" + string(r.Reason) + ")"
	}
	if r.Excluded {
		outcome += ", excluded"
	}
	return outcome
}
