package alerts_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

const (
	proxyError = "It ended with ProxyError: Cannot connect to proxy."
	takeIt     = "To take it, run crawl-checker ack --incident ID.\n"
)

var proxyDown = finding.Finding{
	Rule: "failed", Severity: finding.Warning, Title: "the proxy is failing",
	Message: "Exit 1. " + proxyError, Advice: "Check the proxy.",
	Diagnosis: finding.Diagnosis{Cause: finding.Proxy, Evidence: proxyError, Shared: "a failing proxy"},
}

func sharing(shared string) finding.Finding {
	f := proxyDown
	f.Shared = shared
	return f
}

func shops(first, last int) (names []string) {
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprintf("shop-%02d", i))
	}
	return names
}

// inIncident returns a fleet that has heard of an incident of a and b, which c has since joined unannounced.
func inIncident(t *testing.T, settings string) *fleet {
	f := newFleet(t, settings)
	f.fail(proxyDown, "a", "b")
	f.hearsOne("*Incident: a failing proxy.* 2 sources failing: a, b.")
	f.fail(proxyDown, "c")
	f.hears()
	return f
}

func TestFourteenScrapersFailOverThreePasses(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		f := newFleetOn(t, database, opsChannel+webhookChannel)
		eventsByIncident := map[string]int{}
		hears := func(messages ...string) {
			t.Helper()
			f.hears(messages...)
			testkit.Check(t, f.unheard)
			for _, request := range f.bodies("events") {
				var event struct {
					IncidentID string `json:"incident_id"`
				}
				testkit.Check(t, json.Unmarshal([]byte(request.Body), &event))
				eventsByIncident[event.IncidentID]++
			}
		}
		f.fail(proxyDown, shops(1, 3)...)
		hears("*Incident: a failing proxy.* 3 sources failing: shop-01, shop-02, shop-03." + since + takeIt +
			"*shop-01: the proxy is failing.* Exit 1. " + proxyError + " Check the proxy.")
		f.fail(proxyDown, shops(4, 9)...)
		hears("*Incident has grown: a failing proxy.* 9 sources failing: " + strings.Join(shops(1, 9), ", ") + "." + since + takeIt +
			"*shop-04: the proxy is failing.* Exit 1. " + proxyError + " Check the proxy.")
		f.fail(proxyDown, shops(10, 14)...)
		hears()

		f.mend("failed", shops(1, 11)...)
		hears()
		f.mend("failed", "shop-12")
		hears()
		f.mend("failed", shops(13, 14)...)
		hears("*Incident over: a failing proxy.*\n14 sources recovered: " + strings.Join(shops(1, 14), ", ") + ".")
		hears()

		testkit.Equal(t, len(testkit.Must(f.db.Unsent(t.Context()))), 0)
		testkit.Equal(t, len(eventsByIncident), 1)
		for id, events := range eventsByIncident {
			testkit.Equal(t, []any{id != "", events}, []any{true, 2 * 14})
		}
	})
}

func TestALoneSourceIsNoIncident(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(proxyDown, "a")
	f.fail(noPrices, "a")
	f.fail(sharing("another proxy"), "b")
	messages := f.pass()
	testkit.Equal(t, len(messages), 2)
	testkit.Contains(t, messages[0], "a: the proxy is failing", "a: prices are missing", "!Incident")
	f.mend("failed", "a")
	f.hearsOne("a: recovered from \"the proxy is failing\"")
}

func TestASecondSourceMakesAnIncidentKnownOnce(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(proxyDown, "a")
	f.hearsOne("*a: the proxy is failing.*", "!Incident")
	f.fail(proxyDown, "b")
	f.hearsOne("*Incident: a failing proxy.* 2 sources failing: a, b.", proxyError)
	f.fail(proxyDown, "c")
	f.hears()
}

func TestAnIncidentTakesInNoSourceLongAfterItsLast(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.quietFor(2 * time.Hour)
	f.fail(proxyDown, "d")
	f.hearsOne("*d: the proxy is failing.*", "!Incident")
}

func TestEndingsAreHeldForTwoHoursAtMost(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.mend("failed", "a", "b")
	f.quietFor(2 * time.Hour)
	testkit.Must(f.db.PruneAlerts(t.Context(), f.now))
	f.hearsOne("*Incident still open: a failing proxy.* 1 source failing: c. Since 2026-03-02 00:30 UTC.", "\n2 sources recovered: a, b.")
	f.quietFor(3 * time.Hour)
	f.mend("failed", "c")
	f.hears("*Incident over: a failing proxy.*\n1 source recovered: c.")
}

func TestAnIncidentsEndClaimsNoMoreThanIsTrue(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.mend("failed", "a")
	f.fail(noPrices, "a")
	f.hears("*a: prices are missing.* All.")
	f.mend("failed", "b")
	f.hears()
	f.fail(proxyDown, "b") // its held ending is no longer true
	f.end(finding.Accepted, "failed", "c")
	f.quietFor(time.Hour + 2*passInterval)
	f.hearsOne("*Incident still open: a failing proxy.* 1 source failing: b.",
		"1 source recovered: a. Accepted as the new normal: c. Other alerts are still open for: a.")
	f.end(finding.Edited, "failed", "b")
	f.hears("*Incident closed: a failing proxy.*\nClosed without a recovery: b.")
}

func TestAMoreSevereJoinerAndWorseningsAreTold(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.fail(proxyDown, "d")
	f.fail(critical(proxyDown), "e")
	f.hearsOne("*Incident worse: a failing proxy.* 5 sources failing: a, b, c, d, e.", "*e: the proxy is failing.*")
	f.fail(critical(proxyDown), "f")
	f.hears()

	f = inIncident(t, opsChannel)
	f.worsen(proxyDown, "a", "b")
	f.hearsOne("*Incident worse: a failing proxy.* 3 sources", "a: much worse")
	f.worsen(proxyDown, "c")
	f.quietFor(26*time.Hour - passInterval)
	f.hearsOne("*Incident worse: a failing proxy.* 3 sources", "c: much worse")
}

func TestAnIncidentHasOneReminderARound(t *testing.T) {
	f := inIncident(t, opsChannel+`defaults.remind_every = "4h"`)
	f.quietFor(4*time.Hour - 2*passInterval)
	for range 2 {
		f.hearsOne("*Incident still open: a failing proxy.* 3 sources failing: a, b, c.", proxyError)
		f.quietFor(4*time.Hour - passInterval)
	}
}

func TestEachChannelHearsOfItsOwnSources(t *testing.T) {
	f := newFleet(t, `
		channels.ops = { type = "slack", url = "HOOK/ops", sources = ["a", "b", "c"] }
		channels.shops = { type = "slack", url = "HOOK/shops", sources = ["shop-*"] }`)
	f.fail(proxyDown, "a", "b")
	f.hearsOne("Incident")
	f.fail(proxyDown, "shop-01")
	f.hears()
	f.heardOne("shops", "*shop-01: the proxy is failing.*")

	f.mend("failed", "a", "b")
	f.hears("*Incident over for these sources: a failing proxy.* It still affects 1 other source.\n" +
		"2 sources recovered: a, b.")
	f.fail(proxyDown, "c") // ops was told that it is over
	f.hearsOne("*c: the proxy is failing.*")
	f.mend("failed", "shop-01")
	f.hears()
	f.heardOne("shops", "shop-01: recovered")
}

func TestAnIncidentEscalates(t *testing.T) {
	f := inIncident(t, opsChannel+`
		channels.boss = { type = "slack", url = "HOOK/boss", escalate_after = "30m" }
		channels.pager = { type = "pagerduty", routing_key = "k", url = "HOOK/pager", escalate_after = "30m" }`)
	f.hears()
	f.heardOne("boss", "*Incident escalated: a failing proxy.* 2 sources failing: a, b.", proxyError)
	testkit.Equal(t, len(f.bodies("pager")), 1)
	f.hears()
	testkit.Equal(t, []int{len(f.bodies("boss")), len(f.bodies("pager"))}, []int{0, 0})
	f.mend("failed", "a", "b", "c")
	f.hearsOne("Incident over")
	f.heardOne("boss", "3 sources recovered")
}

func TestASourceThatFailsAnotherWayLeavesItsIncident(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.fail(refused("failed", "Exit 1. "), "c")
	f.hearsOne("*c: blocked by the site.*", "!Incident")
	f.mend("failed", "a", "b")
	f.hears("*Incident over: a failing proxy.*\n2 sources recovered: a, b.")
	f.mend("failed", "c")
	f.hearsOne("c: recovered")
}

func TestNewsThatWaitedIsNotLostWhenItsSourceLeaves(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(proxyDown, "a", "b", "c")
	f.plan()
	f.fail(refused("failed", "Exit 1. "), "c")
	messages := f.pass()
	testkit.Equal(t, len(messages), 2)
	testkit.Contains(t, messages, "*c: the proxy is failing.*", "2 sources failing: a, b.")
}

func TestAnIncidentThatCameAndWent(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.blip(proxyDown, "a", "b")
	f.hearsOne("*Incident over: a failing proxy.*\n2 sources recovered: a, b.", proxyError)
}

func TestAnIncidentIsNotBuriedInADigest(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(proxyDown, shops(1, 25)...)
	f.failApart(noPrices, shops(26, 36)...)
	messages := f.pass()
	testkit.Equal(t, len(messages), 2)
	testkit.Contains(t, messages[0], "11 sources in trouble", "!proxy is failing")
	testkit.Contains(t, messages[1], "25 sources failing", "shop-20 and 5 more.", proxyError)
}

func TestAFloodOfIncidentsIsADigest(t *testing.T) {
	f := newFleet(t, opsChannel)
	for _, shop := range shops(1, 11) {
		f.fail(sharing("the site "+shop), shop+"-a", shop+"-b")
	}
	f.hearsOne("22 sources in trouble")
}

func TestAnIncidentOutlastsAnOutageOfItsChannel(t *testing.T) {
	f := newFleet(t, opsChannel)
	outage := func() {
		t.Helper()
		f.hook.Outage(&rig.Reply{Status: 403})
		f.hears()
		testkit.Contains(t, f.unheard, "2 messages could not be delivered", "HTTP 403")
		f.hook.Outage(nil)
	}
	f.fail(proxyDown, "a", "b")
	outage()
	f.hearsOne("*Incident: a failing proxy.*")
	f.mend("failed", "a")
	f.quietFor(passInterval)
	f.mend("failed", "b")
	outage()
	f.hearsOne("2 sources recovered: a, b.")
}

func TestAnIncidentIsRepeatedIfItsDeliveryWasNotRecorded(t *testing.T) {
	f := newFleet(t, opsChannel)
	ctx, die := context.WithCancel(t.Context())
	defer die()
	dying := rig.NewReceiver(func(rig.Request) rig.Reply {
		die()
		return rig.Reply{} // took the message, and never answers
	})
	defer dying.Close()
	f.configure(strings.ReplaceAll(opsChannel, "HOOK", dying.URL))
	f.fail(proxyDown, "a", "b")
	f.plan()
	_ = f.outbox().Deliver(ctx)
	testkit.Equal(t, len(dying.Requests()), 1)

	f.configure(opsChannel)
	f.hearsOne("*Incident: a failing proxy.* 2 sources failing: a, b.")
}

func TestAShortFormDoesNotMakeAnIncidentKnown(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.hook.Script(rig.Reply{Status: 400})
	f.fail(proxyDown, "a", "b")
	f.hearsOne("a: failed is firing. b: failed is firing.")
	f.fail(proxyDown, "c")
	f.hearsOne("*Incident: a failing proxy.* 3 sources")
}

func TestHeldEndingsFollowAReplacedChannel(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.mend("failed", "a")
	f.hears()
	f.configure(webhookChannel)
	f.pass()
	testkit.Contains(t, f.messages("events"), "a: recovered")
	testkit.Equal(t, len(testkit.Must(f.db.Unsent(t.Context()))), 0)
}

func TestAnIncidentHasAThread(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		f := newFleetOn(t, database, botChannel)
		noItems := proxyDown
		noItems.Rule = "volume"
		f.fail(inRun("r1", proxyDown), "a")
		f.botCalls("post: a: the proxy is failing.")
		f.fail(proxyDown, "b")
		f.fail(inRun("r1", noItems), "a")
		f.botCalls("post: Incident: a failing proxy.")
		f.mend("failed", "a")
		f.fail(critical(proxyDown), "c")
		f.botCalls("reply to 2: Incident worse: a failing proxy.")
		f.mend("volume", "a")
		f.botCalls()
		f.mend("failed", "b", "c")
		f.botCalls("reply to 2: Incident over: a failing proxy.", "resolve 2", "resolve 1")
	})
}

func TestAnIncidentsWordsStayText(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(sharing("the site <!channel>"), "<@U1>", "@here")
	f.hearsOne("the site &lt;!channel&gt;", "!<", "!@here")
}
