package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// sourcesListed keeps the page's weight the same however large the fleet.
const sourcesListed = 100

type fleetPage struct {
	Query, State, Database string
	Total, Firing          int
	Tabs                   []tab
	Groups                 []*group
	Pager                  pager
	// Buttons is nil unless the search is for a pattern.
	Buttons *buttons
}

// tab filters the sources that match the search by their state. That of all sources has none.
type tab struct {
	State string
	Count int
}

// group is the sources under one heading. Rows holds those on this page.
type group struct {
	Heading string
	// Fine says that the heading holds only while the checker works.
	Fine     bool
	Incident *store.Incident
	Size     int
	Rows     []fleetRow
}

type fleetRow struct {
	*report.SourceReport
	group *group
}

func fleetView(f *report.Fleet, r *http.Request) (content, error) {
	p := fleetPage{Query: strings.TrimSpace(parameter(r, "q")), State: parameter(r, "state"), Database: f.DB.Name()}
	status, err := p.look(r.Context(), f)
	if err != nil {
		return content{}, err
	}
	incidents, err := incidentsOf(r.Context(), f, status)
	if err != nil {
		return content{}, err
	}
	p.Total = len(status.Sources)
	counts := map[string]int{}
	var listed []*report.SourceReport
	for i := range status.Sources {
		source := &status.Sources[i]
		state := source.Condition()
		if state == finding.Firing {
			p.Firing++
		}
		if !matches(f, source, incidents[source.Name], p.Query) {
			continue
		}
		counts[""]++
		counts[string(state)]++
		if p.State == "" || p.State == string(state) {
			listed = append(listed, source)
		}
	}
	for _, state := range []finding.Condition{"", finding.Firing, finding.Pending, finding.Unknown, finding.OK} {
		p.Tabs = append(p.Tabs, tab{State: string(state), Count: counts[string(state)]})
	}

	var rows []fleetRow
	rows, p.Pager = paginate(r, "page", grouped(listed, incidents), sourcesListed)
	for _, row := range rows {
		if len(row.group.Rows) == 0 {
			p.Groups = append(p.Groups, row.group)
		}
		row.group.Rows = append(row.group.Rows, row)
	}
	return content{title: "Fleet", data: p, status: status}, nil
}

// look offers the buttons for a pattern, unless the tab hides what they would fall on.
func (p *fleetPage) look(ctx context.Context, f *report.Fleet) (*report.Report, error) {
	isPattern, err := action.IsPattern(ctx, f, p.Query)
	if err != nil {
		return nil, err
	}
	if !isPattern || p.State != "" && p.State != string(finding.Firing) {
		return f.Look(ctx, false)
	}
	matched, err := action.LookAtMany(ctx, f, action.Many{Pattern: p.Query})
	if err != nil {
		return nil, err
	}
	p.Buttons = buttonsOf(matched)
	return matched.Status, nil
}

func matches(f *report.Fleet, source *report.SourceReport, incident *group, query string) bool {
	if query == "" {
		return true
	}
	if config.IsPattern(query) {
		return text.Matches(query, source.Name)
	}
	texts := []string{source.Name, f.Setup.Config.Source(source.Name).Owner}
	if incident != nil {
		texts = append(texts, incident.Incident.Shared)
	}
	if source.Unchecked != nil {
		texts = append(texts, source.Unchecked.Reason)
	}
	for _, problem := range source.Problems() {
		texts = append(texts, problem.Rule, problem.Title, string(problem.Cause), problem.Shared)
	}
	return text.ContainsFold(query, texts...)
}

// incidentsOf maps each source to the group of its incident, if another source is still firing in it too.
func incidentsOf(ctx context.Context, f *report.Fleet, status *report.Report) (map[string]*group, error) {
	open, err := f.DB.IncidentAlerts(ctx)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	findings := map[string][]finding.Finding{}
	for i := range status.Sources {
		findings[status.Sources[i].Name] = status.Sources[i].Findings
	}
	byID, bySource := map[string]*group{}, map[string]*group{}
	for _, alert := range open {
		if !stillInIncident(alert, findings[alert.Source]) || bySource[alert.Source] != nil {
			continue
		}
		g := cmp.Or(byID[alert.Incident.ID], &group{Incident: &alert.Incident})
		byID[alert.Incident.ID], bySource[alert.Source] = g, g
		g.Size++
	}
	for name, g := range bySource {
		if g.Size == 1 {
			delete(bySource, name)
		}
	}
	return bySource, nil
}

// stillInIncident reports whether a finding that has put an alert into its incident is firing now.
// If none has evidence of its own, that is any of them.
func stillInIncident(alert *store.Alert, findings []finding.Finding) bool {
	anyWillDo := alert.Incident.ByTiming || !slices.ContainsFunc(alert.Parts, func(part *store.Part) bool { return part.Shared != "" })
	return slices.ContainsFunc(alert.Firing(), func(part *store.Part) bool {
		return (anyWillDo || part.Shared != "") && slices.ContainsFunc(findings, func(f finding.Finding) bool {
			return f.State == finding.Firing && f.Rule == part.Rule && f.Field == part.Field
		})
	})
}

// grouped puts the incidents first, and keeps the order of the sources in each group.
func grouped(sources []*report.SourceReport, incidents map[string]*group) []fleetRow {
	troubled := &group{Heading: "In trouble"}
	unchecked := &group{Heading: "Not checked, so not known to be healthy"}
	healthy := &group{Heading: "Checked and fine", Fine: true}
	byState := map[finding.Condition]*group{
		finding.Firing: troubled, finding.Pending: troubled, finding.Unknown: unchecked, finding.OK: healthy,
	}
	var order []*group
	members := map[*group][]fleetRow{}
	for _, source := range sources {
		g := incidents[source.Name]
		if g == nil {
			g = byState[source.Condition()]
			g.Size++
		} else if members[g] == nil {
			order = append(order, g)
		}
		members[g] = append(members[g], fleetRow{SourceReport: source, group: g})
	}
	slices.SortStableFunc(order, func(a, b *group) int { return b.Size - a.Size })
	rows := make([]fleetRow, 0, len(sources))
	for _, g := range append(order, troubled, unchecked, healthy) {
		rows = append(rows, members[g]...)
	}
	return rows
}

// Headlines are a row's problems, one for each title.
func (r fleetRow) Headlines() (headlines []finding.Finding) {
	const messageBytes = 300
	for _, problem := range r.Problems() {
		if !slices.ContainsFunc(headlines, func(told finding.Finding) bool { return told.Title == problem.Title }) {
			problem.Message = text.Clip(problem.Message, messageBytes)
			headlines = append(headlines, problem)
		}
	}
	return headlines
}
