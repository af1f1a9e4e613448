package alerts_test

import (
	"cmp"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
)

const (
	refusals      = "61 of 61 responses were 403; usually none are."
	refusalAdvice = "Check the proxy, the user agent and the request rate."
	since         = " Since 2026-03-02 00:15 UTC. "
	details       = " Details: crawl-checker show products."
)

// refused is a finding whose cause is a block, with the rule's own text before the evidence.
func refused(rule, own string) finding.Finding {
	return finding.Finding{
		Rule: rule, Severity: finding.Warning, Title: "blocked by the site", Message: own + refusals, Advice: refusalAdvice,
		Diagnosis: finding.Diagnosis{Cause: finding.Blocked, Evidence: refusals},
	}
}

func critical(f finding.Finding) finding.Finding {
	f.Severity = finding.Critical
	return f
}

var (
	noItems  = refused("volume", "0 items, usually 1,200. ")
	blocked  = refused("blocked", "")
	noPrices = finding.Finding{Rule: "null_share", Severity: finding.Warning, Title: "prices are missing", Message: "All."}
)

func TestFindingsOfOneCauseGiveTheirEvidenceOnce(t *testing.T) {
	f := newFleet(t, opsChannel+webhookChannel+pagerChannel)
	f.fail(inRun("r1", noItems), "products")
	f.fail(inRun("r1", blocked), "products")
	f.hears("*products: blocked by the site.* 0 items, usually 1,200. " + refusals + since + refusalAdvice + details)
	for _, channel := range []string{"events", "pager"} {
		testkit.Equal(t, len(f.bodies(channel)), 1)
		testkit.Contains(t, f.bodies(channel)[0].Body, `"cause":"blocked"`, "!incident_id")
	}

	f.fail(noPrices, "other")
	f.pass()
	testkit.Contains(t, f.bodies("events")[0].Body, `!"cause"`)
}

func TestTheMostSevereFindingLeads(t *testing.T) {
	f := newFleet(t, opsChannel)
	f.fail(inRun("r1", noItems), "products")
	f.fail(inRun("r1", critical(refused("error_rate", "61 errors. "))), "products")
	f.fail(inRun("r1", noPrices), "products")
	f.hears("*products: blocked by the site; prices are missing.* 61 errors. 0 items, usually 1,200. All. " + refusals + since + refusalAdvice + details)
}

func TestADigestHasALineForEachAlert(t *testing.T) {
	f := newFleet(t, opsChannel+`checker.dashboard_url = "https://watch.example"`)
	f.failApart(inRun("r1", noItems), shops(1, 11)...)
	f.failApart(inRun("r1", blocked), shops(1, 11)...)
	f.hearsOne("11 sources in trouble", "shop-11: blocked by the site shop-11.* 0 items", "!1.* 61 of", "<https://watch.example/alerts|Dashboard>")
}

func TestAnErrorLineStandsInForEvidence(t *testing.T) {
	const tunnel = "connect ECONNREFUSED 192.0.2.1:3128 while opening a tunnel to the shop"
	for evidence, want := range map[string]string{
		"":                                     "It printed: ERROR from the log.",
		refusals:                               "!ERROR from the log",
		"It ended with ProxyError: no tunnel.": "!ERROR from the log",
		"It ended with " + tunnel[:50] + "….":  "!ERROR from the log",
	} {
		f := newFleet(t, opsChannel)
		run := crawl.Run{ID: "r1", Source: "products", StartedAt: f.now, FinishedAt: f.now, Status: crawl.Failed}
		run.Output, run.Error = "ERROR from the log", &crawl.Error{Kind: crawl.ErrorProxy, Line: tunnel}
		testkit.Must(f.db.SaveRuns(t.Context(), run))
		failure := blocked
		failure.RunID, failure.Message, failure.Evidence = run.ID, evidence, evidence
		f.fail(failure, "products")
		f.hearsOne(cmp.Or(evidence, "site.* It printed"), want)
	}
}

// These are the words in which the previous release opened its alerts.
func TestAnEarlierReleasesAlertNamesNoItem(t *testing.T) {
	for _, c := range []struct{ rule, stored, want string }{
		{
			"null_share", "price missing in 24 of 60 items (40%), such as /ana and /bo?id=5; the limit is 15%.",
			"price missing in 24 of 60 items (40%); the limit is 15%. ",
		},
		{"duplicates", "60 items, so 98% repeat, such as Ana Lopez; the limit is 20%.", "so 98% repeat; the limit is 20%. "},
		{"values", `diagnosis: 60 of 60 values (100%) hold markup, usually 0%; such as Ana Lopez = "<b>flu</b>".`, "usually 0%. Since"},
		{"failed", "The latest run failed. It ended with: KeyError: 'Ana Lopez'.", "It ended with: KeyError: '…'. "},
		{"hung", "Stuck in phase details (Ana (Lopez)) for 7h 5m; the limit is 6h.", "in phase details (… (…)) for 7h 5m; the limit is 6h. "},
		{"blind", "Could not read the feed: line 3: not valid XML: element <Ana> closed by </p>.", "…> closed by"},
		{"blind", "Could not read the feed: feed_command: exit status 3: no access to Ana Lopez.", "exit status 3: no access to …. "},
	} {
		f := newFleet(t, webhookChannel+"defaults.remind_every = '15m'")
		f.fail(finding.Finding{Rule: c.rule, Severity: finding.Warning, Message: c.stored}, "people")
		f.pass()
		f.pass()
		testkit.Contains(t, f.bodies("events")[0].Text(), "still open", c.want, "!Ana", "!/ana")
	}
}

func TestAThreadIsNotResolvedWithoutARecovery(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		f := newFleetOn(t, database, botChannel)
		f.fail(finding.Finding{Rule: "volume", Title: "volume dropped"}, "shop")
		f.fail(finding.Finding{Rule: "duration", Title: "slow"}, "shop")
		f.botCalls("post: shop: volume dropped.")
		f.end(finding.Accepted, "volume", "shop")
		f.botCalls("reply to 1: shop: \"volume dropped\" closed, because the new level was accepted.")
		f.mend("duration", "shop")
		f.botCalls("reply to 1: shop: recovered from \"slow\".", "close 1")
	})
}
