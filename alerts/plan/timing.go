package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// Alerts that share no evidence may still have broken together: in the same pass, or in the next.

// fewestAlike is how many sources must break alike for that to be no chance.
const fewestAlike = 3

// isUnclear reports whether an alert has lost work, and nothing in it points to where.
func isUnclear(alert *store.Alert) bool {
	pointsElsewhere := func(p *store.Part) bool { return p.Cause != "" && !p.Unclear }
	return slices.ContainsFunc(alert.Parts, func(p *store.Part) bool { return p.Unclear }) && !slices.ContainsFunc(alert.Parts, pointsElsewhere)
}

// symptomsOf lists the titles by which an alert is like another. Crashes are alike only by their error.
func symptomsOf(alert *store.Alert) (titles []string) {
	for _, part := range alert.Parts {
		if part.Cause != finding.Crash && part.Open() == alert.Open() {
			titles = append(titles, part.Title)
		}
	}
	return titles
}

// cluster is the alerts of an incident, or one that is in none.
type cluster struct {
	store.Incident
	members map[*store.Alert]*sourcePlan
	sources map[string]bool
	// passes are those in which the members began to fail. If it has a cause, only those with evidence count.
	passes map[int64]bool
	// earliest and latest are the times of those first failures, since one pass may cover days.
	earliest, latest time.Time
	lastJoin         time.Time
	// first stands for a cluster of one. unclear says that all its members are, and heard counts those that were announced.
	first   *store.Alert
	unclear bool
	heard   int
}

func newCluster(incident store.Incident) *cluster {
	return &cluster{
		Incident: incident, unclear: true,
		members: map[*store.Alert]*sourcePlan{}, sources: map[string]bool{}, passes: map[int64]bool{},
	}
}

func (c *cluster) add(alert *store.Alert, s *sourcePlan) {
	c.members[alert], c.sources[alert.Source] = s, true
	c.first, c.lastJoin = cmp.Or(c.first, alert), crawl.Latest(c.lastJoin, alert.Incident.JoinedAt)
	c.unclear = c.unclear && isUnclear(alert)
	if alert.Pass > 0 && (c.Cause == "" || !alert.Incident.ByTiming) {
		c.passes[alert.Pass] = true
		c.earliest = crawl.Earliest(c.earliest, alert.Began())
		c.latest = crawl.Latest(c.latest, alert.Began())
	}
	if len(alert.Heard) > 0 {
		c.heard++
	}
}

// takesOthers is true for a proxy even if only one source shows it, since many go through the same.
func (c *cluster) takesOthers() bool { return len(c.sources) > 1 || c.Cause == finding.Proxy }

func (c *cluster) isAnnounced() bool { return c.heard > 1 }

func (c *cluster) brokeWith(other *cluster) bool {
	if c.Cause != "" && c.earliest.Sub(other.latest) > joinWindow { // it was failing before the cause came
		return false
	}
	for pass := range other.passes {
		if c.passes[pass-1] || c.passes[pass] || c.passes[pass+1] {
			return true
		}
	}
	return false
}

// clusters puts first those that say most: an incident with a clear cause, then the larger.
func (p *Planner) clusters() (all []*cluster) {
	byID := map[string]*cluster{}
	for _, s := range p.plans {
		for _, alert := range s.alerts {
			isNews := alert.Open() && !s.explained(alert) || !alert.Open() && slices.Contains(s.fresh, alert)
			if !isNews || s.silenced || s.source == "" {
				continue
			}
			id := cmp.Or(alert.Incident.ID, alert.ID)
			if byID[id] == nil {
				byID[id] = newCluster(alert.Incident)
				all = append(all, byID[id])
			}
			byID[id].add(alert, s)
		}
	}
	vagueness := func(c *cluster) int {
		return slices.Index([]bool{c.Cause != "" && !c.unclear, c.Cause != "", true}, true)
	}
	slices.SortStableFunc(all, func(a, b *cluster) int { return cmp.Or(vagueness(a)-vagueness(b), len(b.sources)-len(a.sources)) })
	return all
}

func (p *Planner) groupByTiming() {
	var incidents, lone []*cluster
	for _, c := range p.clusters() {
		switch {
		case !c.takesOthers():
			lone = append(lone, c)
		case !p.joinAny(incidents, c):
			incidents = append(incidents, c)
		}
	}
	for {
		lone = slices.DeleteFunc(lone, func(c *cluster) bool { return p.joinAny(incidents, c) })
		found := commonestSymptom(lone)
		if found == nil {
			return
		}
		incidents = append(incidents, found)
	}
}

// commonestSymptom returns an incident with no members yet, for the most sources that broke alike. It is nil if too few did.
func commonestSymptom(lone []*cluster) *cluster {
	type onset struct { // in that pass or the next
		title string
		pass  int64
	}
	alike := map[onset]map[string]*cluster{} // by source
	var most onset
	note := func(key onset, c *cluster) {
		if alike[key] == nil {
			alike[key] = map[string]*cluster{}
		}
		alike[key][c.first.Source] = c
		if len(alike[key]) > len(alike[most]) {
			most = key
		}
	}
	for _, c := range lone {
		for _, title := range symptomsOf(c.first) {
			if pass := c.first.Pass; c.passes[pass] {
				note(onset{title, pass}, c)
				note(onset{title, pass - 1}, c)
			}
		}
	}
	if len(alike[most]) < fewestAlike {
		return nil
	}
	found := newCluster(store.Incident{ID: crawl.NewID(), Shared: most.title})
	for _, c := range alike[most] {
		maps.Copy(found.passes, c.passes)
		found.unclear = found.unclear && c.unclear
	}
	return found
}

// joinAny puts a cluster into the first incident that it fits, and reports whether there was one.
func (p *Planner) joinAny(incidents []*cluster, c *cluster) bool {
	i := slices.IndexFunc(incidents, func(in *cluster) bool { return p.fits(in, c) })
	if i < 0 {
		return false
	}
	in := incidents[i]
	if c.isAnnounced() { // the chats go on with the incident that they know, which gains a cause
		in.ID = c.ID
		for alert, s := range in.members {
			alert.Incident.ID = c.ID
			p.incidents[likenessIn(alert.Incident)] = alert.Incident
			s.noteChanged(alert)
		}
	}
	for alert, s := range c.members {
		joinedAt := p.now
		if c.isAnnounced() {
			joinedAt = alert.Incident.JoinedAt
		}
		if !alert.Incident.ByTiming {
			delete(p.incidents, likenessIn(alert.Incident))
		}
		alert.Incident = store.Incident{ID: in.ID, Cause: in.Cause, Shared: in.Shared, JoinedAt: joinedAt, ByTiming: true}
		in.add(alert, s)
		s.noteChanged(alert)
	}
	return true
}

func (p *Planner) fits(in, c *cluster) bool {
	isAlike := len(c.sources) == 1 && slices.Contains(symptomsOf(c.first), in.Shared)
	switch {
	case in.isAnnounced() && c.isAnnounced():
		return false
	case !c.unclear:
		return isAlike && (in.brokeWith(c) || c.heard == 0 && p.isInTime(c.first, in.lastJoin))
	}
	return in.brokeWith(c) && (isAlike || in.Cause != "" || in.unclear)
}
