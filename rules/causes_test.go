package rules_test

import (
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

type statuses = map[string]int64

func answering(first int, errors int64, counts statuses) func(int, *crawl.Run) {
	return from(first, func(run *crawl.Run) { run.Statuses, run.Errors = counts, &errors })
}

// causesOf lists the rules that fail after these runs, each with its cause.
func causesOf(settings rules.Settings, runs []crawl.Run) string {
	var failing []string
	for _, f := range rules.Judge(&settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, runs[len(runs)-1].At()).Findings {
		if f.State == finding.Pending || f.State == finding.Firing {
			failing = append(failing, strings.TrimSuffix(f.Rule+":"+string(f.Cause), ":"))
		}
	}
	return strings.Join(failing, " ")
}

func TestACauseNeedsEvidence(t *testing.T) {
	fine := answering(0, 0, statuses{"200": 1000})
	last := func(change func(*crawl.Run)) func(int, *crawl.Run) { return from(5, change) }
	for name, c := range map[string]struct {
		runs []crawl.Run
		want string
	}{
		"no statuses":          {series("1000x5 0"), "volume"},
		"all load":             {series("1000x5 0", fine), "volume:layout"},
		"all load, fewer":      {series("1000x5 100", fine), "volume"},
		"all load and dropped": {series("1000x5 0", fine, last(func(run *crawl.Run) { run.Dropped = new(int64(1000)) })), "volume"},
		"unnamed statuses":     {series("1000x5 0", answering(0, 0, statuses{"other": 1000})), "volume"},
		"not modified":         {series("1000x5 0", fine, answering(5, 0, statuses{"200": 1, "304": 50})), "volume"},
		"sent to a login page": {series("1000x5 0", fine, answering(5, 0, statuses{"200": 81, "302": 80})), "volume"},
		"one redirect":         {series("1000x5 0", fine, answering(5, 0, statuses{"200": 2, "301": 1})), "volume:layout"},
		"only its start page":  {series("1000x5 0", fine, answering(5, 0, statuses{"200": 1, "301": 1})), "volume"},
		"half refused":         {series("1000x5 510", fine, answering(5, 490, statuses{"200": 520, "403": 490})), "blocked:blocked error_rate:blocked"},
		"a few 404s":           {series("1000x5 0", fine, answering(5, 0, statuses{"200": 90, "404": 10})), "volume"},
		"404s that are usual":  {series("1000x5 400", answering(0, 0, statuses{"200": 600, "404": 400})), "volume"},
		"404s that are new":    {series("1000x5 400", fine, answering(5, 0, statuses{"200": 400, "404": 600})), "volume:moved"},
		"retried with success": {series("1000x5 400", fine, answering(5, 0, statuses{"200": 400, "503": 600})), "blocked:site_down volume"},
		"the commoner refusal": {series("1000x5 0", fine, answering(5, 0, statuses{"403": 10, "503": 90})), "blocked:site_down volume:site_down"},
		"the start page":       {series("1000x5 0", fine, answering(5, 1, statuses{"403": 1})), "blocked:blocked volume:blocked"},
		"from its first run":   {series("0", answering(0, 0, statuses{"403": 61})), "blocked:blocked volume:blocked"},
		"usual refusals":       {series("1000x9", answering(0, 0, statuses{"200": 600, "403": 400})), ""},
		"only errors listed":   {series("1000x9", answering(0, 0, statuses{"403": 30})), ""},
		"a bare failure":       {series("1000x5 F", fine), "failed"},
		"a timeout":            {series("1000x5 F", fine, last(func(run *crawl.Run) { run.Reason = crawl.ReasonTimeout })), "failed:timeout"},
		"lost output":          {series("1000x5 F", fine, last(func(run *crawl.Run) { run.Reason = crawl.ReasonOutputLost })), "failed:output_lost"},
		"a crash after refusals": {series("1000x5 F", fine, answering(5, 9, statuses{"403": 9}), last(func(run *crawl.Run) {
			run.Error = &crawl.Error{Kind: crawl.ErrorException, Fatal: true}
		})), "failed:blocked"},
	} {
		testkit.Equal(t, []string{name, causesOf(rules.Settings{}, c.runs)}, []string{name, c.want})
	}
}

func TestBlocked(t *testing.T) {
	usual := answering(0, 0, statuses{"200": 900, "403": 100})
	worse := answering(5, 0, statuses{"200": 750, "403": 250})
	mended := answering(9, 0, statuses{"200": 900, "403": 100})
	testkit.Equal(t, story(t, rules.Settings{}, series("900x10", usual, worse, mended)), "blocked fired 6, blocked closed recovered 9")
	allowed := rules.Settings{Limits: map[string]float64{"max_blocked": 0.25}}
	testkit.Equal(t, story(t, allowed, series("900x10", usual, worse)), "")
	strict := rules.Settings{Limits: map[string]float64{"max_blocked": 0.09}}
	testkit.Equal(t, story(t, strict, series("900x3", usual)), "blocked fired 1")
}

func TestSourcesThatFailAlikeShareSomething(t *testing.T) {
	for want, err := range map[string]crawl.Error{
		"a failing proxy":         {Kind: crawl.ErrorProxy},
		"DNS failures":            {Kind: crawl.ErrorDNS},
		"the site shop.example":   {Kind: crawl.ErrorRefused},
		"a full disk on worker-1": {Kind: crawl.ErrorDiskFull},
		"the host worker-1":       {Kind: crawl.ErrorMemory},
		"the error KeyError: 'a'": {Kind: crawl.ErrorException, Line: "KeyError: 'a'"},
	} {
		err.Fatal = true
		runs := series("F", from(0, func(run *crawl.Run) { run.Error, run.Host, run.FailingSite = &err, "worker-1", "shop.example" }))
		findings := rules.Judge(&rules.Settings{}, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, monday).Findings
		failure := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Rule == "failed" })
		testkit.Equal(t, findings[failure].Shared, want)
	}
}
