package incident_test

import (
	"testing"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules/incident"
)

func TestWhereAFindingBelongs(t *testing.T) {
	groups := []incident.Group{
		{BeganOn: []string{"r1", ""}}, // about the moment
		{OpenedOn: "r2", BeganOn: []string{"r1"}},
		{OpenedOn: "r5", BeganOn: []string{"r4", "r5"}},
	}
	for name, c := range map[string]struct {
		beganOn, firedOn string
		want             int
	}{
		"began with it and fires later":       {"r1", "r3", 1},
		"fires with it and began later":       {"r2", "r2", 1},
		"began on the run that fired it":      {"r2", "r3", -1},
		"began with one and fires with other": {"r1", "r5", 1},
		"began with its second finding":       {"r5", "r6", 2},
		"broke later":                         {"r6", "r6", -1},
		"is about the moment":                 {"r1", "", -1},
		"names no first run":                  {"", "r7", -1},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, incident.Place(groups, c.beganOn, c.firedOn), c.want) })
	}
}

func TestWaitingForARunIsAboutTheMoment(t *testing.T) {
	end := time.Date(2026, 3, 2, 6, 0, 0, 0, time.UTC)
	firedOn := func(rule string, after time.Duration) string {
		return incident.FiredOn(&finding.Finding{Rule: rule, RunID: "r1", FiredAt: end.Add(after)}, end)
	}
	got := []string{firedOn("hung", time.Hour), firedOn("duration", time.Hour), firedOn("duration", 0), firedOn("blocked", time.Hour)}
	testkit.Equal(t, got, []string{"", "", "r1", "r1"})
}

func TestOnlyTheFirstEmptyRunAfterAFallIsMuchWorse(t *testing.T) {
	fall := &finding.Finding{Rule: "volume", SinceRunID: "r1", RunID: "r2"}
	atOnce := &finding.Finding{Rule: "volume", SinceRunID: "r2", RunID: "r2"}
	got := []bool{
		incident.Emptied(fall, []int64{900, 400, 0}), incident.Emptied(fall, []int64{900, 0, 0}),
		incident.Emptied(fall, []int64{900, 400, 400}), incident.Emptied(fall, nil), incident.Emptied(atOnce, []int64{900, 0}),
	}
	testkit.Equal(t, got, []bool{true, false, false, false, false})
}
