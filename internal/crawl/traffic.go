package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// These keys of Statuses are for a log that counts some responses without naming their status.
const (
	StatusSuccess = "2xx"
	StatusOther   = "other"
)

// StatusPrefix begins the key under which an event line or a ping gives the count of one status.
const StatusPrefix = "status."

// ErrorKind is what an error's own words say went wrong.
type ErrorKind string

// The kinds of network error, by which a request gets no response.
const (
	ErrorProxy   ErrorKind = "proxy"
	ErrorDNS     ErrorKind = "dns"
	ErrorRefused ErrorKind = "refused"
	ErrorTLS     ErrorKind = "tls"
	ErrorTimeout ErrorKind = "timeout"
	ErrorReset   ErrorKind = "reset"
)

// The other kinds.
const (
	ErrorMemory   ErrorKind = "out_of_memory"
	ErrorDiskFull ErrorKind = "disk_full"
	// ErrorStatus is an HTTP client's complaint about a response.
	ErrorStatus ErrorKind = "status"
	// ErrorException is any other error that nothing caught.
	ErrorException ErrorKind = "exception"
)

// NetworkKinds lists the keys of NetworkErrors.
var NetworkKinds = []ErrorKind{ErrorProxy, ErrorDNS, ErrorRefused, ErrorTLS, ErrorTimeout, ErrorReset}

var errorKinds = slices.Concat(NetworkKinds, []ErrorKind{ErrorMemory, ErrorDiskFull, ErrorStatus, ErrorException})

// Error is the error that ended a run, or an example of those that its requests met.
type Error struct {
	Kind ErrorKind `json:"kind"`
	// Line is what the scraper printed. Pruning and private fields take it away.
	Line   string `json:"line,omitempty"`
	Status int    `json:"status,omitempty"` // of ErrorStatus
	// Fatal says that it ended the run.
	Fatal bool `json:"fatal,omitempty"`
	// Unplaced marks a refused connection whose line has no address, so that it may be the site's or a proxy's.
	Unplaced bool `json:"unplaced,omitempty"`
}

// Unquoted returns a copy that is judged alike, and holds nothing that the scraper printed.
func (e *Error) Unquoted() *Error {
	if e == nil {
		return nil
	}
	bare := *e
	bare.Line = ""
	return &bare
}

// IsStatus reports whether a text can be a key of Statuses: 403, a class such as 5xx, or StatusOther.
func IsStatus(key string) bool {
	const length = len("200")
	if len(key) != length || key[0] < '1' || key[0] > '9' {
		return key == StatusOther
	}
	return key[1:] == "xx" || strings.Trim(key, "0123456789") == ""
}

// IsHTTPError reports whether a key of Statuses is that of an error.
func IsHTTPError(status string) bool { return status != StatusOther && status >= "400" }

// SetStatus records how many responses had a status.
func (f *Figures) SetStatus(status string, count int64) error {
	if !IsStatus(status) {
		return fmt.Errorf("%q is not an HTTP status, such as 403 or 5xx", text.Excerpt(status))
	}
	if f.Statuses == nil {
		f.Statuses = map[string]int64{}
	}
	f.Statuses[status] = count
	return nil
}

// Imply429 takes the 429s from the statuses that a reporter has stated, unless it has stated those too.
func (f *Figures) Imply429() {
	count, listed := f.Statuses["429"]
	_, unnamed := f.Statuses[StatusOther]
	if f.HTTP429 == nil && (listed || f.ListsSuccesses() && !unnamed) {
		f.HTTP429 = &count
	}
}

// ListsSuccesses reports whether the statuses are of all responses, and not only of some bad ones.
func (f *Figures) ListsSuccesses() bool {
	for status := range f.Statuses {
		if !IsHTTPError(status) {
			return true
		}
	}
	return false
}

// Total adds up the counts of statuses or of network errors.
func Total[K comparable](counts map[K]int64) (total int64) {
	for _, count := range counts {
		total += count
	}
	return total
}

// Responses counts all of a run's responses. It is unknown if the run has listed only the bad ones.
func (r *Run) Responses() (count int64, known bool) {
	listed := Total(r.Statuses)
	whole := r.ListsSuccesses() || r.Origins[FigureStatuses] == OriginScrapy // whose requests include robots.txt
	switch {
	case whole || len(r.Statuses) == 0:
		return listed, whole || len(r.NetworkErrors) > 0
	case r.Requests != nil:
		return max(listed, *r.Requests-Total(r.NetworkErrors)), true
	}
	return listed, r.Items == nil || *r.Items == 0
}

// Tries counts the run's requests with their retries. It is 0 if that is unknown.
func (r *Run) Tries() int64 {
	responses, known := r.Responses()
	if !known {
		return 0
	}
	return responses + Total(r.NetworkErrors)
}

// LostNoRequest is false if that is unknown. Event lines count only the errors that were logged at that level.
func (r *Run) LostNoRequest() bool {
	return r.Errors != nil && *r.Errors == 0 && r.Origins[FigureErrors] != OriginEvents
}

// DescribeCounts writes the counts of statuses or of network errors: "1,190 × 200, 61 × 403".
func DescribeCounts[K ~string](counts map[K]int64) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > 0 {
			parts = append(parts, text.Number(counts[key])+" × "+string(key))
		}
	}
	return strings.Join(parts, ", ")
}

func (f *Figures) checkTraffic() error {
	var checked Figures
	for status, count := range f.Statuses {
		if err := checked.SetStatus(status, count); err != nil {
			return fmt.Errorf("statuses: %w", err)
		}
		if count < 0 {
			return fmt.Errorf("statuses.%s is negative", status)
		}
	}
	for kind, count := range f.NetworkErrors {
		if !slices.Contains(NetworkKinds, kind) {
			return fmt.Errorf("network_errors: %q is not one of %v", text.Excerpt(string(kind)), NetworkKinds)
		}
		if count < 0 {
			return fmt.Errorf("network_errors.%s is negative", kind)
		}
	}
	return nil
}

func (e *Error) check() error {
	if e != nil && !slices.Contains(errorKinds, e.Kind) {
		return fmt.Errorf("error.kind %q is not one of %v", text.Excerpt(string(e.Kind)), errorKinds)
	}
	return nil
}
