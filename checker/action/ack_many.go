package action

import (
	"context"
	"fmt"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Firing lists the sources that have something to acknowledge.
func (g *Group) Firing() (names []string) {
	for _, m := range g.members {
		if len(m.firing) > 0 {
			names = append(names, m.Name)
		}
	}
	return names
}

// Shown names all that is firing, for PlanAck.
func (g *Group) Shown() string {
	var names []string
	for _, m := range g.members {
		for _, finding := range m.firing {
			names = append(names, m.nameOf(finding))
		}
	}
	return strings.Join(names, " ")
}

// PlanAck narrows the group to the findings that were shown. If none were, it asks about all that is firing.
func (g *Group) PlanAck(shown string) (*Plan, error) {
	plan := &Plan{}
	if shown == "" {
		plan.Basis = fingerprint(g.Shown())
	} else {
		g.narrow(shown)
	}
	switch {
	case g.Firing() != nil:
		plan.Effect = "Reminders and escalation will stop for " + nameSources(g.Firing()) + "."
		return plan, nil
	case shown != "":
		return nil, errShownIsOver
	}
	return nil, g.refuseEmpty("is firing")
}

func (g *Group) narrow(shown string) {
	named := map[string]bool{}
	for name := range strings.FieldsSeq(shown) {
		named[name] = true
	}
	for _, m := range g.members {
		all := m.count()
		m.keep(func(finding store.FindingAck) bool { return named[m.nameOf(finding)] })
		g.unshown += all - m.count()
	}
}

// Acknowledge gives all that is firing the same acknowledgement, by which the pass tells of them as one.
func (g *Group) Acknowledge(ctx context.Context, f *report.Fleet, by, note string) (outcome string, err error) {
	if g.Firing() == nil {
		return "", g.refuseEmpty("is firing")
	}
	ack, alerts := newAck(f, by, note), 0
	for _, m := range g.members {
		if len(m.firing) == 0 {
			continue
		}
		if err := f.DB.Acknowledge(ctx, m.Name, ack, m.open, m.firing); err != nil {
			return "", fmt.Errorf("%s, after %s had been acknowledged: %w", m.Name, text.Plural(alerts, "alert"), err)
		}
		alerts += m.count()
	}
	outcome = fmt.Sprintf("Acknowledged %s of %s. Reminders and escalation stop, unless one turns worse.",
		text.Plural(alerts, "alert"), nameSources(g.Firing()))
	return outcome + notCovered(g.unshown), nil
}
