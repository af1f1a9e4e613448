package crawl

import "time"

// PulseInterval is how often a wrapper shows that it is alive.
const PulseInterval = 15 * time.Second

// Heartbeat is a scraper's last sign of progress.
type Heartbeat struct {
	Source    string    `json:"source"`
	RunID     string    `json:"run_id,omitempty"` // empty for a scraper that is not wrapped
	Phase     string    `json:"phase,omitempty"`
	Detail    string    `json:"detail,omitempty"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Pulse marks a beat from the wrapper itself, which proves life but not progress.
	Pulse bool `json:"pulse,omitempty"`
	// Totals are what the run has counted so far.
	Totals *Figures `json:"totals,omitempty"`

	PhaseSince time.Time `json:"-"`
	PulseAt    time.Time `json:"-"` // by the database's clock; zero if no pulse ever began
	// Stop says why the wrapper is asked to stop the run. It is empty unless it is.
	Stop string `json:"-"`
}

// Complete reports whether the phase says that the scraper has ended.
func (h Heartbeat) Complete() bool {
	switch h.Phase {
	case "complete", "completed", "done", "finished":
		return true
	}
	return false
}

// Phase is the moment at which a run entered a phase.
type Phase struct {
	Name  string    `json:"phase"`
	Since time.Time `json:"since"`
}
