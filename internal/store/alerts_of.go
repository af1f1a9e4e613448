package store

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// AlertsOfIncident returns the open and the closed ones, oldest first. With none it is ErrNotFound.
func (s *Store) AlertsOfIncident(ctx context.Context, id string) ([]*Alert, error) {
	alerts, err := s.alerts(ctx, `body LIKE ? ORDER BY opened_at, id`, `%"`+id+`"%`)
	alerts = slices.DeleteFunc(alerts, func(alert *Alert) bool { return id == "" || alert.Incident.ID != id })
	if err == nil && len(alerts) == 0 {
		err = fmt.Errorf("incident %q: %w", id, ErrNotFound)
	}
	return alerts, err
}

// AlertsSince returns the first few of a source's alerts that were not over by a time, oldest first.
func (s *Store) AlertsSince(ctx context.Context, source string, since time.Time) ([]*Alert, error) {
	return s.alerts(ctx, `source = ? AND (closed_at = 0 OR closed_at >= ?) ORDER BY opened_at, id LIMIT 50`, source, micros(since))
}
