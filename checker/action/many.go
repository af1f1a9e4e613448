package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// mostNamed sources are named in a line about many.
const mostNamed = 12

// Many stands for the alerts of an incident or, with none, for the sources that match a pattern.
type Many struct{ Pattern, Incident string }

func (m Many) String() string {
	if m.Incident != "" {
		return "incident " + m.Incident
	}
	return m.Pattern
}

// IsPattern reports whether a name stands for many sources. It does not if a source has that very name.
func IsPattern(ctx context.Context, f *report.Fleet, name string) (bool, error) {
	if !config.IsPattern(name) {
		return false, nil
	}
	judged, err := f.JudgeOne(ctx, name, f.Clock())
	return err == nil && !judged.Watched, err
}

// Group is one look at many sources.
type Group struct {
	Many
	// Status is of the whole fleet.
	Status *report.Report
	// Alerts are an incident's, as the next pass will leave them. Ending has the ids of those that it will close.
	Alerts []*store.Alert
	Ending map[string]bool

	members []*member
	// unshown counts the alerts that a plan has left out.
	unshown int
}

// member is one source of a group. Its trouble is only what belongs to the group.
type member struct {
	*report.SourceReport
	trouble
	// alerts are its own in the incident, closed ones too. They are nil for a pattern.
	alerts []*store.Alert
}

// LookAtMany reads the alerts first, so that none is among them that opened after the look.
func LookAtMany(ctx context.Context, f *report.Fleet, many Many) (g *Group, err error) {
	g = &Group{Many: many, Ending: map[string]bool{}}
	if many.Incident != "" {
		g.Alerts, err = f.DB.AlertsOfIncident(ctx, many.Incident)
		if err != nil {
			return nil, err
		}
	}
	waiting, err := f.DB.FindingAcks(ctx)
	if err != nil {
		return nil, err
	}
	open, err := f.DB.OpenAlerts(ctx)
	if err != nil {
		return nil, err
	}
	g.Status, err = f.Look(ctx, false)
	if err != nil {
		return nil, err
	}
	g.share(open)
	openOf, inIncident := bySource(open), bySource(g.Alerts)
	for i := range g.Status.Sources {
		source := &g.Status.Sources[i]
		matches := many.Incident == "" && text.Matches(many.Pattern, source.Name)
		if matches || inIncident[source.Name] != nil {
			g.add(&member{SourceReport: source, alerts: inIncident[source.Name]}, openOf[source.Name], waiting[source.Name])
		}
	}
	slices.SortFunc(g.members, func(a, b *member) int { return strings.Compare(a.Name, b.Name) })
	return g, nil
}

// share has an alert that was read twice be one, so that what the look changes shows in both lists.
func (g *Group) share(open []*store.Alert) {
	byID := map[string]*store.Alert{}
	for _, alert := range open {
		byID[alert.ID] = alert
	}
	for i, alert := range g.Alerts {
		g.Alerts[i] = cmp.Or(byID[alert.ID], alert)
	}
}

func (g *Group) add(m *member, open []*store.Alert, waiting []store.FindingAck) {
	m.trouble = trouble{source: m.Name, open: open, firing: plan.Acks(m.Result(), open, waiting, g.Status.Now)}
	for _, alert := range open {
		g.Ending[alert.ID] = !alert.Open()
	}
	m.keep(func(finding store.FindingAck) bool { return m.alerts == nil || hasAlertOf(m.alerts, finding) })
	g.members = append(g.members, m)
}

func bySource(alerts []*store.Alert) map[string][]*store.Alert {
	grouped := map[string][]*store.Alert{}
	for _, alert := range alerts {
		grouped[alert.Source] = append(grouped[alert.Source], alert)
	}
	return grouped
}

// problems are those of the source that belong to the group.
func (m *member) problems() []finding.Finding {
	return slices.DeleteFunc(m.Problems(), func(problem finding.Finding) bool {
		return m.alerts != nil && !slices.Contains(m.subjects(), subjectOf(problem))
	})
}

// refuseEmpty says that the group lacks something, or has no source at all.
func (g *Group) refuseEmpty(lack string) error {
	if len(g.members) == 0 && g.Incident == "" {
		return refuse("no watched source matches %s", g.Pattern)
	}
	return refuse("no source of %s %s", g.Many, lack)
}

// nameSources writes "3 sources: a, b and c".
func nameSources(names []string) string {
	return text.Plural(len(names), "source") + ": " + listSome(names, mostNamed)
}
