package crawl

import (
	"strconv"
	"time"

	"crawlwatch/internal/text"
)

// MinSlice is the shortest that a slice may be.
const MinSlice = time.Second

// SliceStart is the last multiple of a length since 1970, so that the slices of all workers coincide.
func SliceStart(at time.Time, length time.Duration) time.Time {
	micros := at.UnixMicro()
	return time.UnixMicro(micros - micros%length.Microseconds()).UTC()
}

// IsSliceBoundary reports whether a time is one at which a slice of the run's length ends and the next begins.
func (r *Run) IsSliceBoundary(at time.Time) bool {
	length := time.Duration(r.Slice * float64(time.Second)).Round(time.Microsecond)
	return length >= MinSlice && SliceStart(at, length).Equal(at)
}

// SliceID names a worker's slice at some time. The worker's own processes can tell it from the clock.
func SliceID(workerID string, at time.Time, length time.Duration) string {
	return workerID + "-" + strconv.FormatInt(SliceStart(at, length).Unix(), 36)
}

// KnownAs is the id that the scraper was given, which a slice shares with the others of its worker.
func (r *Run) KnownAs() string {
	if r.Slice > 0 {
		return WorkerID(r.ID)
	}
	return r.ID
}

var sliceID = text.Pattern(`^([0-9a-f]{12})-[0-9a-z]+$`)

// WorkerID undoes SliceID. Any other id stays as it is.
func WorkerID(id string) string { return sliceID().ReplaceAllString(id, "$1") }
