package recap

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Breakage is an alert, or all those of an incident.
type Breakage struct {
	// Sources is empty for a fault of crawlwatch itself.
	Sources    []string `json:"sources"`
	Title      string   `json:"title"`
	IncidentID string   `json:"incident_id,omitempty"`
	AlertIDs   []string `json:"alert_ids"`
	// Since is the first failing check, and RunID its run, if it had one.
	Since time.Time `json:"since"`
	RunID string    `json:"run_id,omitempty"`
	// Seconds reaches to the last alert's end, or to now while one is open.
	Seconds float64 `json:"seconds"`
	// Open counts the alerts that are still open, and ClosedBy the others by how they ended.
	Open     int                      `json:"open"`
	ClosedBy map[finding.ClosedBy]int `json:"closed_by"`
}

// breakages puts the open ones first, and then goes by the time that their sources have lost.
func breakages(alerts []*store.Alert, now time.Time) []Breakage {
	groups := map[string][]*store.Alert{}
	for _, alert := range alerts {
		id := cmp.Or(alert.Incident.ID, alert.ID)
		groups[id] = append(groups[id], alert)
	}
	all := []Breakage{}
	for _, group := range groups {
		all = append(all, breakageOf(group, now))
	}
	lost := func(b Breakage) float64 { return b.Seconds * float64(max(len(b.Sources), 1)) }
	slices.SortFunc(all, func(a, b Breakage) int {
		return cmp.Or(min(b.Open, 1)-min(a.Open, 1), cmp.Compare(lost(b), lost(a)),
			slices.Compare(a.Sources, b.Sources), a.Since.Compare(b.Since), slices.Compare(a.AlertIDs, b.AlertIDs))
	})
	return all
}

func breakageOf(alerts []*store.Alert, now time.Time) Breakage {
	first := slices.MinFunc(alerts, func(a, b *store.Alert) int { return a.Began().Compare(b.Began()) })
	b := Breakage{
		Sources: []string{}, Title: first.Title, Since: first.Began(), RunID: first.SinceRunID,
		ClosedBy: map[finding.ClosedBy]int{},
	}
	end := b.Since
	for _, alert := range alerts {
		b.AlertIDs = append(b.AlertIDs, alert.ID)
		end = crawl.Latest(end, cmp.Or(alert.ClosedAt, now))
		if alert.Source != "" {
			b.Sources = append(b.Sources, alert.Source)
		}
		if alert.Open() {
			b.Open++
		} else {
			b.ClosedBy[alert.ClosedBy]++
		}
	}
	slices.Sort(b.Sources)
	b.Sources, b.Seconds = slices.Compact(b.Sources), end.Sub(b.Since).Seconds()
	if len(b.Sources) > 1 {
		b.IncidentID, b.Title = first.Incident.ID, first.Incident.Shared
	}
	return b
}

var endings = map[finding.ClosedBy]string{
	finding.Recovered: "recovered",
	finding.Mended:    "mended",
	finding.NewNormal: "closed as the new normal",
	finding.Accepted:  "accepted",
	finding.Edited:    "closed by a config edit",
	finding.Upgraded:  "closed by an upgrade",
	finding.Corrected: "closed by a corrected run",
	finding.Merged:    "closed by a rename",
	finding.Forgotten: "forgotten",
}

// Outcome writes "recovered after 2h", or "5 recovered, 2 still open after 3d".
func (b Breakage) Outcome() string {
	var parts []string
	add := func(count int, how string) {
		if count == len(b.AlertIDs) {
			parts = append(parts, how)
		} else if count > 0 {
			parts = append(parts, text.Number(count)+" "+how)
		}
	}
	for _, by := range slices.Sorted(maps.Keys(b.ClosedBy)) {
		add(b.ClosedBy[by], cmp.Or(endings[by], "closed"))
	}
	add(b.Open, "still open")
	lasted := time.Duration(b.Seconds) * time.Second
	if lasted >= time.Minute {
		lasted = lasted.Round(time.Minute)
	}
	return strings.Join(parts, ", ") + " after " + text.Span(lasted)
}

// Noise counts the alerts that a source raised in the period.
type Noise struct {
	Source string `json:"source"`
	Alerts int    `json:"alerts"`
}

// noisiest leaves out a source with only one.
func noisiest(alerts []*store.Alert, period Period) []Noise {
	counts := map[string]int{}
	for _, alert := range alerts {
		if alert.Source != "" && period.has(alert.OpenedAt) {
			counts[alert.Source]++
		}
	}
	all := []Noise{}
	for source, count := range counts {
		if count > 1 {
			all = append(all, Noise{Source: source, Alerts: count})
		}
	}
	slices.SortFunc(all, func(a, b Noise) int { return cmp.Or(b.Alerts-a.Alerts, cmp.Compare(a.Source, b.Source)) })
	return all
}
