package alerts_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/alerts/plan"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

var silentlyEmpty = finding.Finding{
	Rule: "volume", Severity: finding.Warning, Title: "volume collapsed", Message: "0 items.", Diagnosis: finding.Diagnosis{Unclear: true},
}

// pages lists what PagerDuty got in the latest pass. Its incidents are numbered as they come.
func (f *fleet) pages() (pages []string) {
	for _, request := range f.bodies("pager") {
		var event struct {
			Key    string `json:"dedup_key"`
			Action string `json:"event_action"`
		}
		testkit.Check(f.t, json.Unmarshal([]byte(request.Body), &event))
		if !slices.Contains(f.pagerKeys, event.Key) {
			f.pagerKeys = append(f.pagerKeys, event.Key)
		}
		pages = append(pages, fmt.Sprint(event.Action, " ", slices.Index(f.pagerKeys, event.Key)+1))
	}
	return pages
}

func (f *fleet) paged(want ...string) {
	f.t.Helper()
	testkit.Equal(f.t, f.pages(), want)
}

func TestASourceWithNoCauseJoinsInThePassOrTheNext(t *testing.T) {
	f := newFleet(t, opsChannel+pagerChannel)
	f.fail(silentlyEmpty, "a")
	f.fail(proxyDown, "b", "c")
	f.hearsOne("*Incident: a failing proxy.* 3 sources failing: a, b, c.", "For 1 of them, only the timing", "*b: the proxy is failing.*")
	testkit.Contains(t, f.bodies("pager")[0].Body, "Incident: a failing proxy. 3 sources", `"cause":"proxy"`)
	f.paged("trigger 1")
	f.fail(silentlyEmpty, "next")
	f.hears()
	f.paged()
	f.fail(silentlyEmpty, "late")
	f.hearsOne("*late: volume collapsed.*", "!Incident")
	f.paged("trigger 2")

	f.mend("failed", "b", "c")
	f.mend("volume", "a")
	f.hears()
	f.paged()
	f.mend("volume", "next")
	f.hears("*Incident over: a failing proxy.*\n4 sources recovered: a, b, c, next.")
	f.paged("resolve 1")
}

func TestEvidenceThatPointsElsewhereKeepsASourceOut(t *testing.T) {
	loadedItsPages := silentlyEmpty
	loadedItsPages.Unclear = false
	f := newFleet(t, opsChannel+pagerChannel)
	f.fail(proxyDown, "a", "b")
	f.fail(noItems, "blocked")
	f.fail(noPrices, "prices")
	f.fail(loadedItsPages, "loaded")
	messages := f.pass()
	testkit.Equal(t, []int{len(messages), len(f.pages())}, []int{4, 4})
	testkit.Contains(t, messages[3], "2 sources failing: a, b.")
}

func TestTwoFaultsWithNothingInCommonAreTwoAlerts(t *testing.T) {
	crash := sharing("the error KeyError")
	crash.Cause = finding.Crash
	for _, other := range []finding.Finding{silentlyEmpty, noPrices, noItems, crash} {
		f := newFleet(t, opsChannel+pagerChannel)
		f.fail(silentlyEmpty, "a")
		f.fail(other, "b")
		testkit.Equal(t, []int{len(f.pass()), len(f.pages())}, []int{2, 2})
	}
}

func TestSourcesThatBreakAlikeAreOneIncident(t *testing.T) {
	f := newFleet(t, opsChannel+pagerChannel)
	acceptable := noPrices
	acceptable.Advice = "If it is real, run crawl-checker accept."
	f.fail(acceptable, shops(1, 11)...)
	f.hearsOne("*Incident: prices are missing.* 11 sources failing", "run crawl-checker accept --incident ID.", "!timing")
	f.paged("trigger 1")
	f.quietFor(time.Hour)
	f.fail(acceptable, "shop-12")
	f.hears()
	f.end(finding.Accepted, "null_share", shops(1, 12)...)
	f.hears("*Incident closed: prices are missing.*\nAccepted as the new normal: " + strings.Join(shops(1, 12), ", ") + ".")
	f.paged("resolve 1")
}

func TestAnIncidentKeepsItsThreadWhenItsCauseComesToLight(t *testing.T) {
	f := newFleet(t, botChannel)
	f.fail(silentlyEmpty, "a", "b", "c")
	f.botCalls("post: Incident: volume collapsed.")
	f.fail(proxyDown, "d")
	f.botCalls("reply to 1: Incident still open: a failing proxy.")
	f.fail(proxyDown, "e")
	f.botCalls()
	f.mend("volume", "a", "b", "c")
	f.mend("failed", "d", "e")
	f.botCalls("reply to 1: Incident over: a failing proxy.", "resolve 1")
}

func TestASourceThatOnlyItsTimingTiesIsNamedInTheEnd(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.fail(silentlyEmpty, "quiet")
	f.quietFor(2 * time.Hour)
	f.hearsOne("4 sources failing: a, b, c, quiet.", "For 1 of them, only the timing")
}

func TestTenfoldGrowthIsAlwaysTold(t *testing.T) {
	f := inIncident(t, opsChannel)
	f.fail(proxyDown, "d", "e")
	f.hearsOne("*Incident has grown: a failing proxy.* 5 sources")
	f.fail(proxyDown, shops(1, 45)...)
	f.hears()
	f.fail(proxyDown, "f")
	f.hearsOne("*Incident has grown: a failing proxy.* 51 sources")
}

// However the failures and the recoveries are spread, if the first source shows the cause.
func TestTwentySourcesTakeThreeMessagesAndOnePage(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		f := newFleet(t, opsChannel+pagerChannel)
		var messages, pages []string
		inWaves := func(change func(n int, source string)) {
			for n, source := range shops(1, 20) {
				change(n, source)
				if n == 19 || random.IntN(4) == 0 {
					messages, pages = append(messages, f.pass()...), append(pages, f.pages()...)
				}
			}
		}
		inWaves(func(n int, source string) {
			found := proxyDown
			if n%4 == 1 {
				found = silentlyEmpty
				found.Rule = "failed"
			}
			f.fail(found, source)
		})
		inWaves(func(_ int, source string) { f.mend("failed", source) })
		testkit.Equal(t, []any{seed, len(messages) <= 3, pages}, []any{seed, true, []string{"trigger 1", "resolve 1"}})
		testkit.Contains(t, messages[len(messages)-1], "20 sources recovered")
	}
}

func TestAPageIsResolvedByItsLastAlertWhereverThatHasGone(t *testing.T) {
	f := newFleet(t, pagerChannel)
	f.fail(proxyDown, "a", "b", "c")
	f.pass()
	f.paged("trigger 1")
	f.fail(refused("failed", "Exit 1. "), "a")
	f.mend("failed", "b")
	f.pass()
	f.paged()
	f.hook.Outage(&rig.Reply{Status: 403})
	f.mend("failed", "a", "c")
	f.pass()
	f.hook.Outage(nil)
	f.pass()
	f.paged("resolve 1")
}

func TestAnIncidentThatCameAndWentPagesOnce(t *testing.T) {
	f := newFleet(t, pagerChannel)
	f.blip(proxyDown, "a", "b", "c")
	f.pass()
	f.paged("trigger 1", "resolve 1")
}

func (f *fleet) acknowledge(by, note string, sources ...string) {
	f.now = f.now.Add(time.Second)
	for _, source := range sources {
		open := testkit.Must(f.db.OpenAlertsOf(f.t.Context(), source))
		firing := plan.Acks(f.result(source), open, nil, f.now)
		testkit.Check(f.t, f.db.Acknowledge(f.t.Context(), source, store.Ack{By: by, Note: note, At: f.now}, open, firing))
	}
}

func TestAnAcknowledgementIsToldInItsThread(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		f := newFleetOn(t, database, botChannel)
		f.fail(noPrices, "lone")
		f.fail(proxyDown, "a", "b")
		f.botCalls("post: lone: prices are missing.", "post: Incident: a failing proxy.")
		f.fail(silentlyEmpty, "c")
		f.botCalls()
		f.acknowledge("ana", "", "a", "b", "c", "lone")
		f.botCalls("reply to 2: a, b, c: acknowledged by ana.", "reply to 1: lone: acknowledged by ana.")
		f.botCalls()
	})
}

func TestASecondAcknowledgementKeepsTheFirst(t *testing.T) {
	f := newFleet(t, opsChannel+pagerChannel+webhookChannel)
	f.fail(noPrices, "shop")
	f.pass()
	f.paged("trigger 1")
	f.acknowledge("ana", "asked <!channel> for help", "shop")
	f.acknowledge("bo", "", "shop")
	f.hears("*shop: acknowledged by ana.* asked &lt;!channel&gt; for help", "*shop: acknowledged by bo.* (Earlier by ana.)")
	f.paged("acknowledge 1", "acknowledge 1")
	testkit.Equal(t, len(f.bodies("events")), 0)
	testkit.Contains(t, f.openAlerts()[0].Ack().Describe(), "acknowledged by bo", "earlier acknowledged by ana", "for help")
}

func TestAnAcknowledgementIsNotToldAfterTheEnd(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(noPrices, "shop")
	f.pass()
	f.acknowledge("ana", "", "shop")
	f.plan()
	f.mend("null_share", "shop")
	f.hearsOne("recovered")
}

// Sources break, change their fault and recover at random, and the channels are down at times.
func TestNoSourceIsLostAmongIncidents(t *testing.T) {
	faults := []finding.Finding{proxyDown, critical(proxyDown), silentlyEmpty, silentlyEmpty, noPrices, noItems, sharing("the site x")}
	for seed := range uint64(testkit.Size(12, 2)) {
		random := rand.New(rand.NewPCG(seed, 2))
		f := newFleet(t, opsChannel+pagerChannel)
		unnamed, paging := map[string]bool{}, map[string]bool{}
		pass := func() {
			for _, message := range f.pass() {
				maps.DeleteFunc(unnamed, func(source string, _ bool) bool { return strings.Contains(message, source) })
			}
			for _, page := range f.pages() {
				action, key, _ := strings.Cut(page, " ")
				paging[key] = action == "trigger"
			}
			maps.DeleteFunc(paging, func(_ string, open bool) bool { return !open })
		}
		mend := func(source string) {
			if len(f.firing[source]) > 0 {
				f.mend("failed", source)
				unnamed[source] = true
			}
		}
		for range 30 {
			for _, source := range shops(1, 8) {
				switch found := faults[random.IntN(len(faults))]; random.IntN(9) {
				case 0:
					found.Rule = "failed"
					f.fail(found, source)
				case 1, 2:
					mend(source)
				}
			}
			isDown := random.IntN(6) == 0
			if isDown {
				f.hook.Outage(&rig.Reply{Status: 403})
			}
			pass()
			f.hook.Outage(nil)
			if !isDown {
				testkit.Equal(t, []any{seed, len(paging) > 0}, []any{seed, len(f.openAlerts()) > 0})
			}
		}
		for _, source := range shops(1, 8) {
			mend(source)
		}
		pass()
		testkit.Equal(t, []any{seed, unnamed, paging, len(testkit.Must(f.db.Unsent(t.Context())))}, []any{seed, map[string]bool{}, map[string]bool{}, 0})
	}
}
