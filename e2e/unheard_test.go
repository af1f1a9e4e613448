package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNoPingWhileAnAlertHasReachedNoOne(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{"no channel": "", "none is routed": "[channels.shops]\ntype = 'slack'\nurl = '${SHOPS_URL}'\nsources = ['shop-*']\n"} {
		t.Run(name, func(t *testing.T) {
			withChannel := newSite(t).with("SHOPS_URL=" + receiver(t, nil).URL)
			s := withChannel.with("ALERT_WEBHOOK_URL=")
			s.config("%s", settings)
			s.record(1, "a --items 5")
			s.quiet(1)
			s.record(1, "a --items 0")
			for range 3 {
				contains(t, s.failedPass(1), "no channel is routed to hear 1 alert", "a: volume collapsed")
			}
			s.with("CHECKER_HEARTBEAT_URL=").checkCommand().exits(0)

			s.config("%s", settings+healthyChannel)
			withChannel.tells("a: volume collapsed")
			withChannel.quiet(1)
		})
	}
}

func TestWhatLetsAPrintedAlertCountAsHeard(t *testing.T) {
	t.Parallel()
	for name, mend := range map[string]func(*site){
		"a stdout channel": func(s *site) { s.config("[channels.out]\ntype = 'stdout'") },
		"an ack":           func(s *site) { s.ok("crawl-checker ack a") },
		"its end":          func(s *site) { s.record(1, "a --items 5") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t).with("ALERT_WEBHOOK_URL=")
			s.record(1, "a --items 0")
			s.failedPass(1)
			mend(s)
			s.quiet(2)
		})
	}
}

// packagedSite has its channel and dead-man URL only in the file env, beside its config.
func packagedSite(t *testing.T) *site {
	s := newSite(t)
	inFile := func(pair string) bool { return strings.Contains(pair, "_URL=") }
	s.write("env", strings.Join(slices.DeleteFunc(slices.Clone(s.env), func(pair string) bool { return !inFile(pair) }), "\n"))
	s.env = slices.DeleteFunc(s.env, inFile)
	return s
}

func TestTheCheckerReadsItsUnitsEnvironment(t *testing.T) {
	s := packagedSite(t)
	contains(t, &s.wrap("a", "env; echo event=stats items=0").exits(0).out, "CRAWLWATCH_RUN_ID", "!SuperSecretPath", "!CHECKER_HEARTBEAT_URL")
	s.tells("a: volume collapsed")
	contains(t, s.ok("crawl-checker doctor"), "No problems found")
	equal(t, s.ok("crawl-checker test-alert"), "webhook: sent\n")
	s.config("%s", healthyChannel)
	equal(t, s.command("crawl-checker validate").exits(0).err.String(), "")
}

func TestAnEnvironmentFileThatCannotBeRead(t *testing.T) {
	s := packagedSite(t)
	s.openToOthers()
	s.record(1, "a --items 0")
	s.ok("chown -R 61001 .")
	check(t, os.Chown(filepath.Join(s.dir, "env"), 0, 0))
	check(t, os.Chmod(filepath.Join(s.dir, "env"), 0o600))
	contains(t, &s.command("crawl-checker doctor").asUser(owner).exits(1).out, "were not checked", "env: permission denied", "!no alert channel")
	for _, command := range []string{"check", "test-alert"} {
		contains(t, &s.command("crawl-checker "+command).asUser(owner).exits(2).err, "env: permission denied")
	}
	s.command("crawl-checker status").asUser(owner).exits(0)
	contains(t, &s.with("INVOCATION_ID=1").command("crawl-checker check").asUser(owner).exits(0).out, "a: volume collapsed")
}
