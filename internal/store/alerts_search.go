package store

import (
	"context"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// Matches reports whether the alert's source, words, incident, or any finding's rule, cause or words hold a text, whatever its case.
func (a *Alert) Matches(query string) bool {
	return text.ContainsFold(query, a.Source, a.Title, a.Message, a.Incident.Shared) || slices.ContainsFunc(a.Parts, func(p *Part) bool {
		return text.ContainsFold(query, p.Rule, string(p.Cause), p.Title, p.Message)
	})
}

// ClosedAlerts returns up to limit of those that match a query, the latest first, after skipping some.
// An empty source means all.
func (s *Store) ClosedAlerts(ctx context.Context, source, query string, skip, limit int) ([]*Alert, error) {
	const searchedAtOnce = 2000
	scope, args := `closed_at > 0`, []any{}
	if source != "" {
		scope, args = `source = ? AND closed_at > 0`, []any{source}
	}
	read := func(offset, count int) ([]*Alert, error) {
		return s.alerts(ctx, scope+` ORDER BY closed_at DESC, id LIMIT ? OFFSET ?`, append(args, count, offset)...)
	}
	if strings.TrimSpace(query) == "" {
		return read(skip, limit)
	}

	// The search is not left to SQL, which would match the JSON's keys and escapes too.
	var found []*Alert
	for offset := 0; len(found) < skip+limit; offset += searchedAtOnce {
		alerts, err := read(offset, searchedAtOnce)
		if err != nil {
			return nil, err
		}
		for _, alert := range alerts {
			if alert.Matches(query) {
				found = append(found, alert)
			}
		}
		if len(alerts) < searchedAtOnce {
			break
		}
	}
	return found[min(skip, len(found)):min(skip+limit, len(found))], nil
}
