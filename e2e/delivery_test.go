package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"crawlwatch/internal/rig"
)

const healthyChannel = "[channels.ops]\ntype = 'slack'\nurl = '${ALERT_WEBHOOK_URL}'\n"

func TestAChannelThatIsBrokenFromTheStart(t *testing.T) {
	s := newSite(t)
	matrix := receiver(t, nil)
	matrix.Outage(&rig.Reply{Status: 502})
	s.config(healthyChannel+"[channels.chat]\ntype = 'shoutrrr'\nurl = 'matrix://user:hunter2pw@%s/?disableTLS=yes'\n"+
		"[channels.unset]\ntype = 'webhook'\nurl = '${UNSET_HOOK}'", strings.TrimPrefix(matrix.URL, "http://"))
	s.ok("crawl-checker validate")
	s.record(1, "a --items 5")
	s.tells("channel unset is failing", "UNSET_HOOK is not set")
	contains(t, s.ok("crawl-checker status"), "channel unset is failing")
	equal(t, len(matrix.Requests()) > 0, true) // it was to be told too, and only then was it called

	s.record(1, "a --items 0")
	contains(t, s.pass(), "a: volume collapsed", "!hunter2pw")
	contains(t, &s.command("crawl-checker test-alert").exits(1).out, "ops: sent", "chat: failed", "unset: failed", "!hunter2pw")
}

func TestValidateMakesNoRequest(t *testing.T) {
	s := newSite(t)
	matrix := receiver(t, nil)
	s.config("[channels.chat]\ntype = 'shoutrrr'\nurl = 'matrix://user:pw@%s/?disableTLS=yes'", strings.TrimPrefix(matrix.URL, "http://"))
	equal(t, s.command("crawl-checker validate").exits(0).err.String(), "")
	_ = s.command("crawl-checker doctor").Run()
	equal(t, len(matrix.Requests()), 0)
}

func TestABrokenDeadManURLHoldsUpNoAlert(t *testing.T) {
	s := newSite(t)
	s.config("[checker]\nheartbeat_url = '${UNSET_URL}'")
	s.record(1, "a --items 0")
	contains(t, s.failedPass(2), "UNSET_URL is not set")
	contains(t, texts(s.slack), "volume collapsed")
}

func TestARefusedMessageHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	for _, status := range []int{400, 403, 500} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			s := newSite(t)
			hook := receiver(t, func(r rig.Request) rig.Reply {
				if strings.Contains(r.Body, `"source":"poison"`) {
					return rig.Reply{Status: status}
				}
				return rig.Reply{Status: 200}
			})
			s.config("[channels.hook]\ntype = 'webhook'\nurl = %q", hook.URL)
			s.record(1, "poison --items 0")
			s.failedPass(1)
			s.record(1, "poison --items 5")
			s.record(1, "sound --items 0")
			s.failedPass(1)
			contains(t, hook.Take(), "sound: volume collapsed", "!poison")
			equal(t, sql(t, s.db, "SELECT source FROM crawl_outbox WHERE done_at = 0"), []string{"poison", "poison"})
		})
	}
}

func TestARecoveryLeavesAnArchivedChannel(t *testing.T) {
	t.Parallel()
	for name, forget := range map[string]string{"the config changed": "", "a thread stored without its room": `UPDATE crawl_threads SET ref = replace(ref, '"room"', '"x"')`} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			posts := 0
			api := receiver(t, func(r rig.Request) rig.Reply {
				form, _ := url.ParseQuery(r.Body)
				id := map[string]string{"#old": "C1", "C1": "C1", "#new": "C2"}[form.Get("channel")]
				if posts++; posts > 1 && id == "C1" {
					return rig.Reply{Status: 200, Body: `{"ok":false,"error":"is_archived"}`}
				}
				return rig.Reply{Status: 200, Body: `{"ok":true,"channel":"` + id + `","ts":"1.1"}`}
			})
			const settings = "[channels.bot]\ntype = 'slack'\ntoken = 'xoxb-1234567890'\nchannel = %q\nurl = %q"
			s.config(settings, "#old", api.URL)
			s.record(1, "a --items 0")
			s.quiet(1)
			if forget != "" {
				sql(t, s.db, forget)
			}
			s.config(settings, "#new", api.URL)
			s.record(1, "a --items 5")
			s.quiet(1)
			requests := api.Take()
			contains(t, requests[len(requests)-1].Body, "channel=%23new", "recovered+from", "!thread_ts")
		})
	}
}

func TestAnAcknowledgedWarningThatCollapses(t *testing.T) {
	s := newSite(t)
	oncall := receiver(t, slackWebhook)
	s.config(healthyChannel+"[channels.oncall]\ntype = 'slack'\nurl = %q\nmin_severity = 'critical'\nescalate_after = '30m'", oncall.URL)
	s.record(3, "a --items 100")
	s.record(2, "a --items 40")
	s.tells("volume dropped")
	s.ok("crawl-checker ack a")
	s.tells("a: acknowledged by")
	s.quiet(2)
	equal(t, texts(oncall), nil)
	s.record(1, "a --items 0")
	s.tells("much worse, volume collapsed")
	contains(t, texts(oncall), "a: escalated, volume collapsed", "turned worse since it was acknowledged")
}

func TestTeams(t *testing.T) {
	t.Parallel()
	const path = "/powerautomate/automations/direct/workflows/0a1b/triggers/manual/paths/invoke?api-version=1&sig=SecretSignature"
	type element struct {
		Type, Text, URL string
		Inlines         []element
	}
	type message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type          string
				Body, Actions []element
			}
		}
	}
	for name, settings := range map[string]string{"by its type": "[channels.teams]\ntype = 'teams'\nurl = '${ALERT_WEBHOOK_URL}'", "by its URL": ""} {
		t.Run(name, func(t *testing.T) {
			workflow := receiver(t, func(rig.Request) rig.Reply { return rig.Reply{Status: 202} })
			s := newSite(t).with("ALERT_WEBHOOK_URL=" + workflow.URL + path)
			s.config("[checker]\ndashboard_url = 'https://watch.example'\n%s", settings)
			s.incident()
			s.importCrashes(200)
			s.checkCommand().exits(0)
			var cards []string
			for _, r := range workflow.Take() {
				m := decode[message](t, r.Body)
				card := m.Attachments[0]
				equal(t, []any{r.URI, len(r.Body) < 28_000, m.Type, card.ContentType, card.Content.Type},
					[]any{path, true, "message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard"})
				cards = append(cards, fmt.Sprint(card.Content))
			}
			equal(t, len(cards), 4)
			contains(t, cards[0], "TextRun a: volume dropped.", "Action.OpenUrl  https://watch.example/source?name=a", "evil.example", "!{TextBlock", "!](http", "!hunter2")
			contains(t, cards[2], `recovered from "volume`)
			contains(t, cards[3], "200 sources in trouble", "more, left out here")
		})
	}
}
