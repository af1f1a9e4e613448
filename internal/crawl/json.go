package crawl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/text"
)

// MarshalJSON writes the public form of a run, in which an unknown value is null.
func (r Run) MarshalJSON() ([]byte, error) {
	public := struct {
		ID         string     `json:"run_id"`
		Source     string     `json:"source"`
		StartedAt  *time.Time `json:"started_at"`
		FinishedAt *time.Time `json:"finished_at"`
		Status     Status     `json:"status"`
		Reason     *Reason    `json:"reason"`
		ExitCode   *int       `json:"exit_code"`
		Duration   *float64   `json:"duration_sec"`
		Figures
		Details
		Excluded bool `json:"excluded,omitempty"`
		Marks
		Output string `json:"output,omitempty"`
	}{
		ID: r.ID, Source: r.Source, StartedAt: unlessZero(r.StartedAt), FinishedAt: unlessZero(r.FinishedAt),
		Status: r.Status, Reason: unlessZero(r.Reason), ExitCode: r.ExitCode,
		Figures: r.Figures, Details: r.Details, Excluded: r.Excluded, Marks: r.Marks, Output: r.Output,
	}
	took, known := r.Duration()
	if known {
		public.Duration = new(took.Seconds())
	}
	return json.Marshal(public)
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// scalar is a JSON number or string, kept as text so that an error can name its field.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	switch {
	case string(raw) == "null":
	case raw[0] != '"':
		*s = scalar(raw)
	case bytes.IndexByte(raw, '\\') < 0:
		*s = scalar(raw[1 : len(raw)-1])
	default:
		return json.Unmarshal(raw, (*string)(s))
	}
	return nil
}

// posted is a run as a client may send it.
type posted struct {
	ID            scalar               `json:"run_id"`
	Source        string               `json:"source"`
	StartedAt     scalar               `json:"started_at"`
	FinishedAt    scalar               `json:"finished_at"`
	Duration      scalar               `json:"duration_sec"`
	Status        string               `json:"status"`
	Items         scalar               `json:"items"`
	Errors        scalar               `json:"errors"`
	HTTP429       scalar               `json:"http_429"`
	Requests      scalar               `json:"requests"`
	Dropped       scalar               `json:"dropped"`
	Nulls         map[string]scalar    `json:"nulls"`
	Statuses      map[string]scalar    `json:"statuses"`
	NetworkErrors map[ErrorKind]scalar `json:"network_errors"`
	Details
	// These hide those of Details: a batch's id may be a number, and a profile of another version.
	Batch    scalar          `json:"batch"`
	Profile  json.RawMessage `json:"profile"`
	Excluded bool            `json:"excluded"`
	Output   string          `json:"output"`
}

// ParsePosted reads a run from a client, which has no say in our marks. Prepare fills in what it left out.
func ParsePosted(raw []byte) (Run, error) {
	var in posted
	if err := decode(raw, &in); err != nil {
		return Run{}, err
	}
	return in.run()
}

// UnmarshalJSON reads the public form, marks and all. Prepare fills in what it left out.
func (r *Run) UnmarshalJSON(raw []byte) error {
	var in struct {
		posted
		Marks
	}
	err := decode(raw, &in)
	if err != nil {
		return err
	}
	*r, err = in.run()
	r.Marks = in.Marks
	return err
}

// embeddingPath matches the names of our own structs, with which a decoder's error begins a field's path.
var embeddingPath = strings.NewReplacer("posted.", "", "Details.", "", "Marks.", "", "Acceptance.", "")

func decode(raw []byte, into any) error {
	err := json.Unmarshal(raw, into)
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !isWrongType:
		return err
	case wrongType.Field == "":
		return fmt.Errorf("a run is a JSON object, not %s", wrongType.Value)
	}
	return fmt.Errorf("%s cannot be a JSON %s", embeddingPath.Replace(wrongType.Field), wrongType.Value)
}

func (in *posted) run() (r Run, err error) {
	r = Run{ID: string(in.ID), Source: in.Source, Details: in.Details, Excluded: in.Excluded, Output: in.Output}
	r.Batch = string(in.Batch)
	if in.Status != "" {
		r.Status, err = ParseStatus(in.Status)
	}
	if err == nil {
		err = errors.Join(in.readTimes(&r), in.readFigures(&r), r.readProfile(in.Profile))
	}
	return r, err
}

func (in *posted) readTimes(r *Run) (err error) {
	if in.StartedAt != "" {
		r.StartedAt, err = text.ParseTime(string(in.StartedAt))
		if err != nil {
			return fmt.Errorf("started_at: %w", err)
		}
	}
	if in.FinishedAt != "" {
		r.FinishedAt, err = text.ParseTime(string(in.FinishedAt))
		if err != nil {
			return fmt.Errorf("finished_at: %w", err)
		}
	}
	if in.Duration == "" || r.Status == Running {
		return nil
	}
	const mostSeconds = 1e9 // about 30 years
	seconds, err := strconv.ParseFloat(string(in.Duration), 64)
	if err != nil || !(seconds >= 0 && seconds < mostSeconds) {
		return fmt.Errorf("duration_sec: %q is not a number of seconds", text.Excerpt(string(in.Duration)))
	}
	took := time.Duration(seconds * float64(time.Second)).Truncate(time.Microsecond)
	switch {
	case r.StartedAt.IsZero() && r.FinishedAt.IsZero():
		r.statedDuration = took
	case r.StartedAt.IsZero():
		r.StartedAt = r.FinishedAt.Add(-took)
	case r.FinishedAt.IsZero():
		r.FinishedAt = r.StartedAt.Add(took)
	}
	return nil
}

func (in *posted) readFigures(r *Run) error {
	for i, written := range []scalar{in.Items, in.Errors, in.HTTP429, in.Requests, in.Dropped} {
		if written == "" {
			continue
		}
		count, err := text.ParseCount(string(written))
		if err != nil {
			return fmt.Errorf("%s: %w", CountNames[i], err)
		}
		*r.Count(CountNames[i]) = &count
	}
	err := errors.Join(
		readCounts(FigureNulls, in.Nulls, &r.Nulls),
		readCounts(FigureStatuses, in.Statuses, &r.Statuses),
		readCounts("network_errors", in.NetworkErrors, &r.NetworkErrors),
	)
	if r.Origins[FigureStatuses] == "" { // those that were measured may lack the 429s that were retried
		r.Imply429()
	}
	return err
}

func readCounts[K ~string](name string, from map[K]scalar, into *map[K]int64) error {
	for key, written := range from {
		if written == "" {
			continue
		}
		count, err := text.ParseCount(string(written))
		if err != nil {
			return fmt.Errorf("%s.%s: %w", name, text.Excerpt(string(key)), err)
		}
		if *into == nil {
			*into = make(map[K]int64, len(from))
		}
		(*into)[key] = count
	}
	return nil
}

// ParseStatus reads a status, and the words that other tools use for one.
func ParseStatus(written string) (Status, error) {
	switch strings.ToLower(strings.TrimSpace(written)) {
	case "ok", "success", "succeeded", "completed":
		return OK, nil
	case "failed", "fail", "failure", "error":
		return Failed, nil
	case "running", "started":
		return Running, nil
	case "skipped":
		return Skipped, nil
	}
	return "", fmt.Errorf("status %q is not one of running, ok, failed, skipped", text.Excerpt(written))
}
