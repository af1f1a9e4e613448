package alerts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

const pagerChannel = `channels.pager = { type = "pagerduty", routing_key = "k", url = "HOOK/pager" }` + "\n"

var (
	slowRun      = finding.Finding{Rule: "duration", Severity: finding.Warning, Title: "slow", Message: "Slow."}
	collapsedRun = finding.Finding{Rule: "volume", Severity: finding.Critical, Title: "volume collapsed", Message: "None."}
	fewItems     = finding.Finding{Rule: "volume", Severity: finding.Warning, Title: "volume dropped", Message: "Few."}
)

func (f *fleet) loseFields(source string, count int, severity finding.Severity) {
	for n := range count {
		field := fmt.Sprint("f", n)
		f.firing[source] = append(f.firing[source], finding.Finding{
			Rule: "null_share", Field: field, State: finding.Firing, Severity: severity, Title: field + " is missing", Message: "Gone.",
		})
	}
}

// events lists what the webhook got in the latest pass.
func (f *fleet) events() (events []string) {
	for _, request := range f.bodies("events") {
		var body struct{ Source, Rule, Event string }
		testkit.Check(f.t, json.Unmarshal([]byte(request.Body), &body))
		events = append(events, body.Source+" "+body.Rule+" "+body.Event)
	}
	return events
}

func TestACriticalAlertPassesABacklog(t *testing.T) {
	f := newFleet(t, webhookChannel+pagerChannel)
	f.loseFields("a", 499, finding.Warning)
	f.plan()
	f.fail(slowRun, "b")
	f.fail(collapsedRun, "c")
	f.pass()
	events, pages := f.events(), f.bodies("pager")
	testkit.Equal(t, events[:3], []string{"c volume fired", "a null_share fired", "b duration fired"})
	testkit.Contains(t, pages[0].Body, `"severity":"critical"`, `"source":"c"`)
	testkit.Contains(t, pages[2].Body, `"source":"b"`)
	testkit.Equal(t, []any{len(events), len(pages), f.unheard}, []any{501, 501, nil})
}

func TestAFloodOfCriticalAlertsHasOnlyItsShare(t *testing.T) {
	f := newFleet(t, webhookChannel)
	f.loseFields("a", 50, finding.Critical)
	f.fail(slowRun, "b")
	f.plan()
	testkit.Check(t, f.outbox().DeliverShares(t.Context()))
	f.requests = f.hook.Take()
	testkit.Equal(t, f.events(), append(slices.Repeat([]string{"a null_share fired"}, 10), "b duration fired"))
	f.pass()
	testkit.Equal(t, len(f.events()), 40)
}

func TestACriticalEventTakesItsPastAlong(t *testing.T) {
	f := newFleet(t, webhookChannel)
	f.fail(slowRun, "a")
	f.fail(fewItems, "b")
	f.plan()
	f.mend("volume", "b")
	f.plan()
	f.fail(fewItems, "b")
	f.plan()
	f.worsen(collapsedRun, "b")
	f.pass()
	testkit.Equal(t, f.events(), []string{"b volume fired", "b volume closed", "b volume fired", "b volume worsened", "a duration fired"})
}

func TestAChatHearsOfACriticalAlertFirst(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(slowRun, "a", "b")
	f.fail(collapsedRun, "c")
	messages := f.pass()
	testkit.Equal(t, len(messages), 3)
	testkit.Contains(t, messages[0], "c: volume collapsed")
}

func TestOneSourceCannotFillADigest(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.loseFields("a", 499, finding.Warning)
	var named []string
	for n := range 11 {
		f.failApart(slowRun, fmt.Sprint("b", n))
		named = append(named, fmt.Sprintf("b%d: slow", n))
	}
	f.hearsOne(append(named, "a: f0 is missing", "more, left out here")...)
}

func TestASourceWhoseEveryMessageIsRefusedHoldsUpNoOther(t *testing.T) {
	hook := rig.NewReceiver(func(r rig.Request) rig.Reply {
		if strings.Contains(r.Body, `"source":"a"`) {
			return rig.Reply{Status: 403}
		}
		return rig.Reply{Status: 200}
	})
	t.Cleanup(hook.Close)
	f := newFleet(t, strings.ReplaceAll(webhookChannel, "HOOK", hook.URL))
	f.loseFields("a", 50, finding.Critical)
	f.fail(slowRun, "b")
	f.pass()
	testkit.Equal(t, len(hook.Requests()), 11) // it gives up on a after 5 in a row
	testkit.Contains(t, hook.Take()[0].Body, `"source":"b"`)
}

func TestAPageThatWentAheadOfItsMessageIsResolved(t *testing.T) {
	f := newFleet(t, pagerChannel)
	f.loseFields("a", 20, finding.Warning)
	f.plan()
	f.loseFields("b", 20, finding.Warning)
	f.plan()
	testkit.Check(t, f.outbox().DeliverShares(t.Context()))
	testkit.Equal(t, len(f.hook.Take()), 20)

	f.firing["b"] = nil
	f.fail(slowRun, "c", "d", "e", "f", "g", "h", "i", "j", "k", "l")
	f.pass()
	resolved := slices.DeleteFunc(f.bodies("pager"), func(r rig.Request) bool { return !strings.Contains(r.Body, `"resolve"`) })
	testkit.Equal(t, len(resolved), 10) // the other 10 came and went unpaged
}

func TestAChannelThatComesBackHearsWhatWaitedForIt(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(collapsedRun, "a")
	f.plan()
	f.configure("")
	f.hears()
	f.configure(opsChannel)
	f.hearsOne("a: volume collapsed")
}
