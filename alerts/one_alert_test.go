package alerts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"crawlwatch/alerts/plan"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

const criticalChannel = `channels.boss = { type = "slack", url = "HOOK/boss", min_severity = "critical" }` + "\n"

// inRun is a finding that begins and fires on one run.
func inRun(id string, found finding.Finding) finding.Finding { return sinceRun(id, id, found) }

func sinceRun(began, fired string, found finding.Finding) finding.Finding {
	found.SinceRunID, found.RunID = began, fired
	return found
}

func missing(field string) finding.Finding {
	return finding.Finding{
		Rule: "null_share", Field: field, State: finding.Firing, Severity: finding.Warning, Title: field + " is missing",
		Message: field + " missing in 60 of 60 items (100%); the limit is 15%.", Learned: "Learned: never.", Advice: "Check it.",
	}
}

// lose makes fields of the source shop fire on one run, for a loss that began on another.
func (f *fleet) lose(began, fired string, fields ...string) {
	for _, field := range fields {
		f.firing["shop"] = append(f.firing["shop"], sinceRun(began, fired, missing(field)))
	}
}

func (f *fleet) endFields(by finding.ClosedBy, fields ...string) {
	for _, field := range fields {
		f.firing["shop"] = slices.DeleteFunc(f.firing["shop"], func(old finding.Finding) bool { return old.Field == field })
		f.change(finding.Closed, by, finding.Finding{Rule: "null_share", Field: field, Message: field + " is there."}, []string{"shop"})
	}
}

func (f *fleet) openAlerts() []*store.Alert { return testkit.Must(f.db.OpenAlerts(f.t.Context())) }

type webhookEvent struct {
	AlertID               string `json:"alert_id"`
	ClosedBy              string `json:"closed_by"`
	Rule, Field, Severity string
	Findings              []struct{ Rule, Field, State string }
}

func (f *fleet) onlyEvent() (event webhookEvent) {
	f.t.Helper()
	bodies := f.bodies("events")
	if len(bodies) != 1 {
		f.t.Fatalf("expected one event, got %q", f.events())
	}
	testkit.Check(f.t, json.Unmarshal([]byte(bodies[0].Body), &event))
	return event
}

func TestFiveFieldsAreOneAlertWithOneEnding(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		f := newFleetOn(t, database, opsChannel+webhookChannel+pagerChannel)
		f.lose("r1", "r1", "a", "b", "c", "d", "e")
		f.hears("*shop: 5 fields are missing: a, b, c, d, e.* Each missing in 60 of 60 items (100%); the limit is 15%." +
			since + "Check it. Details: crawl-checker show shop.")
		fired := f.onlyEvent()
		testkit.Equal(t, []any{fired.Rule, fired.Field, len(fired.Findings), len(f.bodies("pager"))}, []any{"null_share", "a", 5, 1})
		testkit.Contains(t, f.bodies("pager")[0].Body, `"field":"e"`)

		f.endFields(finding.Recovered, "a", "b", "c", "d")
		f.pass()
		testkit.Equal(t, len(f.requests), 0)
		open := f.openAlerts()[0]
		testkit.Equal(t, []string{open.Field, open.Title, open.Message},
			[]string{"e", "e is missing", missing("e").Message + " No longer firing: \"4 fields are missing: a, b, c, d\"."})

		f.endFields(finding.Recovered, "e")
		f.hearsOne("*shop: recovered from \"5 fields are missing: a, b, c, d, e\".*")
		testkit.Equal(t, []any{f.onlyEvent().AlertID, len(f.bodies("pager")), len(f.openAlerts())}, []any{fired.AlertID, 1, 0})
		testkit.Contains(t, f.bodies("pager")[0].Body, `"resolve"`, fired.AlertID)
	})
}

func TestAnAlertHasOneThread(t *testing.T) {
	f := newFleet(t, botChannel)
	f.lose("r1", "r1", "a", "b")
	f.botCalls("post: shop: 2 fields are missing: a, b.")
	f.endFields(finding.Recovered, "a")
	f.botCalls()
	f.endFields(finding.Recovered, "b")
	f.botCalls("reply to 1: shop: recovered from \"2 fields are missing: a, b\".", "resolve 1")
}

func TestAFindingOfTheSameRunFiresLater(t *testing.T) {
	begin := func(t *testing.T, first finding.Finding) *fleet {
		f := newFleet(t, opsChannel+criticalChannel+pagerChannel)
		f.fail(inRun("r1", first), "shop")
		f.hearsOne(first.Title)
		return f
	}
	t.Run("and pages no one", func(t *testing.T) {
		f := begin(t, collapsedRun)
		f.lose("r1", "r2", "a", "b")
		f.pass()
		testkit.Equal(t, []any{len(f.requests), f.openAlerts()[0].Title}, []any{0, "volume collapsed; 2 fields are missing: a, b"})
	})
	t.Run("and is news if it is more severe", func(t *testing.T) {
		f := begin(t, slowRun)
		testkit.Check(t, f.db.Acknowledge(t.Context(), "shop", store.Ack{At: f.now}, f.openAlerts(), nil))
		f.fail(sinceRun("r1", "r2", collapsedRun), "shop")
		f.hearsOne("*shop: much worse, volume collapsed; slow.*")
		f.heardOne("boss", "*shop: volume collapsed; slow.*")
		testkit.Equal(t, []any{len(f.openAlerts()), f.openAlerts()[0].AckedAt.IsZero()}, []any{1, true})
	})
	t.Run("and is named once nothing else fires", func(t *testing.T) {
		f := begin(t, collapsedRun)
		f.mend("volume", "shop")
		f.lose("r1", "r2", "a")
		f.hearsOne("*shop: still open, a is missing.*", "No longer firing: \"volume collapsed\".", "!recovered")
		testkit.Equal(t, len(f.requests), 1)
		f.hears()
		f.endFields(finding.Recovered, "a")
		f.hearsOne("recovered from \"volume collapsed; a is missing\"")
		f.heardOne("boss", "recovered")
	})
}

func TestWhatBreaksInALaterRunIsANewAlert(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.lose("r1", "r2", "a")
	f.fail(inRun("r2", slowRun), "shop")
	f.hearsOne("*shop: a is missing; slow.*", since)
	f.lose("r2", "r3", "b") // began with slow
	f.fail(inRun("r3", collapsedRun), "shop")
	f.hearsOne("*shop: volume collapsed.* None. Since")
	f.lose("r4", "r5", "c")
	f.hearsOne("*shop: c is missing.*")
	testkit.Equal(t, len(f.openAlerts()), 3)
}

func TestAFindingOfTheMomentStaysApart(t *testing.T) {
	f := newFleet(t, webhookChannel)
	f.fail(inRun("r1", finding.Finding{Rule: "hung", Title: "hung"}), "shop")
	f.fail(finding.Finding{Rule: "coverage", Title: "days are missing"}, "shop")
	f.lose("r1", "r1", "a")
	f.pass()
	testkit.Equal(t, f.events(), []string{"shop hung fired", "shop null_share fired", "shop coverage fired"})
}

func TestAnAlertIsAsSevereAsWhatStillFires(t *testing.T) {
	f := newFleet(t, opsChannel+criticalChannel+`defaults.remind_every = "30m"
		channels.pager = { type = "pagerduty", routing_key = "k", url = "HOOK/pager", min_severity = "critical", escalate_after = "30m" }`)
	f.lose("r1", "r1", "a")
	f.fail(inRun("r1", collapsedRun), "shop")
	f.pass()
	f.heardOne("boss", "volume collapsed; a is missing")
	f.mend("volume", "shop")
	f.hears()
	f.hearsOne("still open, a is missing")
	testkit.Equal(t, len(f.requests), 1)
}

func TestAWorseningThatEndedInASilenceIsNotTold(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.lose("r1", "r1", "a")
	f.fail(inRun("r1", fewItems), "shop")
	f.pass()
	testkit.Check(t, f.db.AddSilence(t.Context(), store.Silence{ID: "s", Pattern: "*", StartsAt: f.now, EndsAt: f.now.Add(time.Hour)}))
	f.worsen(sinceRun("r1", "r2", collapsedRun), "shop")
	f.hears()
	f.mend("volume", "shop")
	f.quietFor(2 * time.Hour)
}

func TestAnEndingSaysWhichFindingEndedHow(t *testing.T) {
	f := newFleet(t, opsChannel+webhookChannel)
	f.lose("r1", "r1", "a", "b", "c")
	f.pass()
	f.endFields(finding.Accepted, "b")
	f.hears()
	f.endFields(finding.Recovered, "a", "c")
	f.hearsOne("*shop: \"3 fields are missing: a, b, c\" closed.* Back to normal: \"2 fields are missing: a, c\". "+
		"Closed because the new level was accepted: \"b is missing\".", "!recovered")
	testkit.Equal(t, f.onlyEvent().ClosedBy, "accepted")
}

func TestFindingsThatCameAndWentAreOneBlip(t *testing.T) {
	f := newFleet(t, opsChannel+criticalChannel)
	for _, found := range []finding.Finding{slowRun, collapsedRun} {
		f.change(finding.Fired, "", inRun("r1", found), []string{"shop"})
	}
	f.mend("volume", "shop")
	f.mend("duration", "shop")
	f.hearsOne("*shop: volume collapsed; slow, and has since recovered.* None. Slow. Now: Fine. It lasted")
	f.heardOne("boss", "volume collapsed")
}

func TestHundredsOfFieldsGiveAShortMessage(t *testing.T) {
	f := newFleet(t, opsChannel+webhookChannel)
	for n := range 499 {
		found := inRun("r1", missing(fmt.Sprintf("field%03d", n)))
		found.Message = fmt.Sprintf("%s missing in %d items.", found.Field, 500+n)
		f.firing["shop"] = append(f.firing["shop"], found)
	}
	f.hearsOne("499 fields are missing: field000, field001, ", "field039 and 459 more.*", "field002 missing in 502 items.", "figures of 496 more")
	testkit.Equal(t, []any{len(f.messages("ops")[0]) < 800, len(f.onlyEvent().Findings)}, []any{true, 499})
}

func TestTitlesAreSaidOnceForTheirFields(t *testing.T) {
	for title, want := range map[string]string{
		"%s holds markup":             "2 fields hold markup: one, value",
		"%s has changed scale":        "2 fields have changed scale: one, value",
		"one value has taken over %s": "one value has taken over 2 fields: one, value",
		"%.0slimit has no data":       "limit has no data: one, value",
	} {
		f := newFleet(t, opsChannel)
		for _, field := range []string{"one", "value"} {
			found := finding.Finding{Rule: "values", Field: field, State: finding.Firing, Title: fmt.Sprintf(title, field)}
			f.firing["shop"] = append(f.firing["shop"], inRun("r1", found))
		}
		f.hearsOne("*shop: " + want + ".*")
	}
}

func TestEachFindingLosesWhatItsRuleMayNotSend(t *testing.T) {
	f := newFleet(t, webhookChannel)
	f.fail(inRun("r1", finding.Finding{Rule: "values", Severity: finding.Critical, Message: `600 are "Sold out".`}), "shop")
	f.fail(inRun("r1", finding.Finding{Rule: "blind", Message: `Could not read "Ana Lopez". It ended with: KeyError: 'Bo'.`}), "shop")
	f.lose("r1", "r1", "price")
	f.pass()
	testkit.Contains(t, f.bodies("events")[0].Body, "Sold out", "price missing in 60 of 60", "!Ana", "!'Bo")
}

func TestAFindingThatOutlastsItsIncidentIsToldAfresh(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(inRun("r1", proxyDown), "other", "shop")
	f.lose("r1", "r1", "a")
	f.hearsOne("2 sources failing: other, shop.")
	f.mend("failed", "shop")
	f.hearsOne("*shop: a is missing.*", "!Incident")
}

func TestForgettingEndsAnAlertOnce(t *testing.T) {
	f := newFleet(t, webhookChannel)
	f.lose("r1", "r1", "a", "b")
	f.pass()
	farewells := testkit.Must(plan.Farewells("shop", f.openAlerts(), nil, f.now))
	testkit.Equal(t, []int{len(farewells), len(farewells[0].AlertIDs)}, []int{1, 1})
	testkit.Contains(t, string(farewells[0].Body), `"kind":"closed"`, `"closed_by":"forgotten"`, `!"firing"`)
}

// storeAsEarlier stores a firing finding's alert as a release that had one for each finding did.
func (f *fleet) storeAsEarlier(found finding.Finding, heard ...string) {
	f.fail(found, "shop")
	found.State = finding.Firing
	lead := testkit.Must(f.db.TakeLead(f.t.Context(), 0))
	defer lead.Release()
	testkit.Check(f.t, lead.Commit(f.t.Context(), &store.Batch{Alerts: []*store.Alert{{
		ID: found.Rule, Source: "shop", Finding: found, OpenedAt: f.now,
		Heard: heard, AnnouncedAt: f.now, ToldAt: f.now, AnnouncedCause: found.Cause,
	}}}))
}

func TestAnEarlierReleasesAlertsCarryOnApart(t *testing.T) {
	f := newFleet(t, opsChannel+webhookChannel)
	f.storeAsEarlier(inRun("r1", blocked), "ops", "events")
	f.storeAsEarlier(inRun("r1", noItems), "events") // the chat knew its cause
	f.storeAsEarlier(inRun("r1", slowRun), "ops", "events")
	f.pass()
	testkit.Equal(t, len(f.requests), 0)
	f.mend("blocked", "shop")
	f.hearsOne("recovered from \"blocked by the site\"", "blocked by the site.* 0 items")
	testkit.Equal(t, f.onlyEvent().AlertID, "blocked")
	f.mend("volume", "shop")
	f.mend("duration", "shop")
	f.hearsOne("recovered from \"blocked by the site\"", "recovered from \"slow\"")
	testkit.Equal(t, f.events(), []string{"shop volume closed", "shop duration closed"})
}

func TestAnEarlierReleasesWaitingAcksCoverTheirAlert(t *testing.T) {
	f := newFleet(t, opsChannel)
	testkit.Check(t, f.db.Acknowledge(t.Context(), "shop", store.Ack{By: "ana", At: f.now}, nil, []store.FindingAck{
		{Rule: "volume", Episode: "since run r1", Severity: finding.Critical},
		{Rule: "null_share", Field: "a", Episode: "since run r1", Severity: finding.Warning},
	}))
	f.fail(inRun("r1", collapsedRun), "shop")
	f.lose("r1", "r1", "a")
	f.pass()
	testkit.Equal(t, []any{len(f.openAlerts()), f.openAlerts()[0].AckedBy}, []any{1, "ana"})
}
