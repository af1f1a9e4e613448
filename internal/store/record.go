package store

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// detail is the JSON in crawl_run_details.
type detail struct {
	// Items overrides the column: a count from a table, or one too large for it.
	Items    *int64           `json:"items,omitempty"`
	Requests *int64           `json:"requests,omitempty"`
	Dropped  *int64           `json:"dropped,omitempty"`
	Nulls    map[string]int64 `json:"nulls,omitempty"`

	Statuses      map[string]int64          `json:"statuses,omitempty"`
	NetworkErrors map[crawl.ErrorKind]int64 `json:"network_errors,omitempty"`
	crawl.Details
	crawl.Marks
}

// contents are stored apart from the detail, since they are most of a run's bytes, and shrink to a third.
type contents struct {
	Profile  *crawl.Profile      `json:"profile,omitempty"`
	Examples map[string][]string `json:"examples,omitempty"`
	Samples  []string            `json:"sample_items,omitempty"`
}

// detailOf gives no contents for a run that has no profile.
func detailOf(run *crawl.Run, withItems bool) (_ string, packed []byte, err error) {
	d := detail{Requests: run.Requests, Dropped: run.Dropped, Nulls: run.Nulls, Details: run.Details, Marks: run.Marks}
	d.Statuses, d.NetworkErrors = run.Statuses, run.NetworkErrors
	d.Acceptance = crawl.Acceptance{} // it has columns
	if withItems || tooManyItems(run) {
		d.Items = run.Items
	}
	if run.Profile != nil {
		d.Profile, d.Examples, d.Samples = nil, nil, nil
		packed, err = pack(contents{Profile: run.Profile, Examples: run.Examples, Samples: run.Samples})
	}
	encoded, encodingErr := json.Marshal(&d)
	return string(encoded), packed, errors.Join(err, encodingErr)
}

func tooManyItems(run *crawl.Run) bool { return run.Items != nil && *run.Items > math.MaxInt32 }

// hasDetails reports whether a run needs a row beside the one in crawl_runs.
func hasDetails(r *crawl.Run) bool {
	counts := len(r.Nulls) + len(r.Statuses) + len(r.NetworkErrors)
	moreFigures := r.Requests != nil || r.Dropped != nil || counts > 0 || tooManyItems(r)
	marked := r.Excluded || !reflect.ValueOf(r.Marks).IsZero()
	return moreFigures || marked || r.Output != "" || !reflect.ValueOf(r.Details).IsZero()
}

// columns is a run's row in crawl_runs. An empty time and a count of unknownCount are NULL.
type columns struct {
	ID, Source, StartedAt, FinishedAt string
	Status                            crawl.Status
	Items, Errors, HTTP429            int64
}

const unknownCount = -1

func columnsOf(r *crawl.Run) columns {
	fit := func(count *int64) int64 {
		if count == nil {
			return unknownCount
		}
		return min(*count, math.MaxInt32) // PostgreSQL's INTEGER
	}
	return columns{
		ID: r.ID, Source: r.Source, StartedAt: iso(r.StartedAt), FinishedAt: iso(r.FinishedAt), Status: r.Status,
		Items: fit(r.Items), Errors: fit(r.Errors), HTTP429: fit(r.HTTP429),
	}
}

func (c columns) values() []any {
	return []any{
		c.ID, c.Source, nullIf(c.StartedAt, ""), nullIf(c.FinishedAt, ""), string(c.Status),
		nullIf(c.Items, unknownCount), nullIf(c.Errors, unknownCount), nullIf(c.HTTP429, unknownCount),
	}
}

func nullIf[T comparable](value, null T) any {
	if value == null {
		return nil
	}
	return value
}

// record is a run as it is stored. It is made before a transaction begins, and an import keeps it in a file.
type record struct {
	Columns columns
	// Detail is empty for a run that needs no row in crawl_run_details.
	Detail, Output               string
	Contents                     []byte
	Excluded, Accepted, Presumed bool
	AcceptedFindings             string
}

func recordsOf(runs []crawl.Run) (records []record, err error) {
	records = make([]record, len(runs))
	for i := range runs {
		run := &runs[i]
		records[i] = record{
			Columns: columnsOf(run), Output: text.Clean(run.Output),
			Excluded: run.Excluded, Accepted: run.Accepted, Presumed: run.Presumed,
			AcceptedFindings: encodeFindings(run.AcceptedFindings),
		}
		if hasDetails(run) {
			records[i].Detail, records[i].Contents, err = detailOf(run, false)
		}
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

func (r *record) detailValues() []any {
	return []any{
		r.Columns.ID, r.Detail, flag(r.Excluded), flag(r.Accepted), r.AcceptedFindings, flag(r.Presumed), r.Output, r.Contents,
	}
}

// hasPlainDetails is true if the defaults will do for all of detailValues but the id and the detail.
func (r *record) hasPlainDetails() bool {
	return !r.Excluded && !r.Accepted && !r.Presumed && r.AcceptedFindings == "" && r.Output == "" && r.Contents == nil
}

func (r *record) conflict() error { return ConflictError(r.Columns.ID, r.Columns.Source) }
