// Package rules judges sources. Everything here is a pure function of settings,
// observations, earlier state and the time it is given.
package rules

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"time"
)

// Schedule gives the times at which a source should start.
type Schedule interface {
	Next(after time.Time) time.Time
	String() string
}

// Limit429 is a count of 429s or, if IsShare, a share of requests.
type Limit429 struct {
	Value   float64
	IsShare bool
}

// Any stands for every name that a per-field, per-phase or per-rule table does not list.
const Any = "*"

// Settings are one source's rules. A zero value is unset: learned, or given its default.
type Settings struct {
	Listed bool `json:",omitzero"` // the config names this source
	// Own lists the keys set on the source itself, as opposed to in [defaults].
	Own        []string            `json:",omitzero"`
	Disable    []string            `json:",omitzero"`
	AlertAfter int                 `json:",omitzero"`
	Severity   map[string]Severity `json:",omitzero"`

	MaxAge   time.Duration `json:",omitzero"`
	Schedule Schedule      `json:"-"`
	Grace    time.Duration `json:",omitzero"`
	Jitter   time.Duration `json:",omitzero"`

	MaxSilence  time.Duration            `json:",omitzero"`
	MaxPhase    map[string]time.Duration `json:",omitzero"`
	MaxDuration time.Duration            `json:",omitzero"`

	MinVolume    *float64           `json:",omitzero"`
	Window       int                `json:",omitzero"`
	MinItems     *int64             `json:",omitzero"`
	MaxQuiet     time.Duration      `json:",omitzero"`
	MaxErrorRate *float64           `json:",omitzero"`
	MaxDropped   *float64           `json:",omitzero"`
	Max429       *Limit429          `json:",omitzero"`
	MaxNullShare map[string]float64 `json:",omitzero"`

	MaxRestarts    *int64        `json:",omitzero"`
	MaxDown        time.Duration `json:",omitzero"`
	CoverageWindow time.Duration `json:",omitzero"`
	CoverageLag    time.Duration `json:",omitzero"`
	// FromTable says that the figures come from a table, which is read for the latest run only.
	FromTable bool     `json:",omitzero"`
	Sinks     []string `json:",omitzero"`
}

func (s *Settings) owns(key string) bool {
	return slices.Contains(s.Own, key)
}

func (s *Settings) disabled(r *rule) bool {
	return slices.Contains(s.Disable, r.name)
}

// fingerprint changes when an edit may change a verdict.
func (s *Settings) fingerprint() string {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(s) // plain data into a hash cannot fail
	if s.Schedule != nil {
		hash.Write([]byte(s.Schedule.String()))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

func lookUp[V any](table map[string]V, name string) (V, bool) {
	if value, ok := table[name]; ok {
		return value, true
	}
	value, ok := table[Any]
	return value, ok
}
