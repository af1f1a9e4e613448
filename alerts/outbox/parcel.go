package outbox

import (
	"cmp"
	"context"
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
)

// share is how many of a source's messages may go before every other source has had as many.
const share = 10

// parcel is what a queue sends in one go: an event, a chat's message about a source, a digest or an incident.
type parcel struct {
	sources []string
	// alertIDs name the alerts whose later news waits if this is refused.
	alertIDs []string
	// subjects are what it tells of. The parcels on one subject keep their order.
	subjects []subject
	urgent   bool
	turn     int // its place among the parcels of its sources
	send     func(context.Context) error
}

// subject outlasts an alert, so that the end of one never follows the start of the next.
type subject struct{ source, rule, field string }

func (p *parcel) lap() int { return p.turn / share }

func parcelOf(events []notice.Event, send func(context.Context) error) *parcel {
	p := &parcel{send: send}
	for _, e := range events {
		p.sources = append(p.sources, e.Alert.Source)
		p.alertIDs = append(p.alertIDs, e.Alert.ID)
		for _, part := range e.Alert.Findings() {
			p.subjects = append(p.subjects, subject{source: e.Alert.Source, rule: part.Rule, field: part.Field})
		}
		p.urgent = p.urgent || e.Alert.Severity == finding.Critical && !e.Kind.Ends()
	}
	return p
}

// chatParcel has whole sources for subjects, since people read a source's messages as one story.
func chatParcel(events []notice.Event, send func(context.Context) error) *parcel {
	p := parcelOf(events, send)
	p.subjects = nil
	for _, source := range p.sources {
		p.subjects = append(p.subjects, subject{source: source})
	}
	return p
}

// inTurns orders parcels that are given oldest first. The sources take turns, and the critical alerts go first,
// but a source that has had its share waits until the others have had theirs.
func inTurns(parcels []*parcel) []*parcel {
	awaited := map[subject]bool{}
	for _, p := range slices.Backward(parcels) {
		p.urgent = p.urgent || slices.ContainsFunc(p.subjects, func(s subject) bool { return awaited[s] })
		for _, s := range p.subjects {
			awaited[s] = p.urgent
		}
	}
	slices.SortStableFunc(parcels, urgentFirst)

	nextTurn := map[string]int{}
	for _, p := range parcels {
		for _, source := range p.sources {
			p.turn = max(p.turn, nextTurn[source])
		}
		for _, source := range p.sources {
			nextTurn[source] = p.turn + 1
		}
	}
	slices.SortStableFunc(parcels, func(a, b *parcel) int { return cmp.Or(a.lap()-b.lap(), urgentFirst(a, b), a.turn-b.turn) })
	return parcels
}

func urgentFirst(a, b *parcel) int {
	switch {
	case a.urgent == b.urgent:
		return 0
	case a.urgent:
		return -1
	}
	return 1
}
