package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/url"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

const hostile = "<!channel> @here <@U1> <users/all> [x](http://evil.example) <http://evil.example|click> ```"

// incident takes a source through a warning, a turn for the worse and a recovery.
func (s *site) incident() {
	s.record(3, "a --items 100")
	s.quiet(1)
	for _, items := range []string{"40", "40", "0", "100"} {
		s.wrap("a", "echo event=stats items="+items+"; echo 'ERROR: "+hostile+" password=hunter2'").exits(0)
		s.checkCommand().exits(0)
	}
}

func onlyText(limit int) func(rig.Request) rig.Reply {
	return func(r rig.Request) rig.Reply {
		var fields map[string]any
		if json.Unmarshal([]byte(r.Body), &fields) != nil || len(fields) != 1 || len(r.Text()) > limit {
			return rig.Reply{Status: 400}
		}
		return rig.Reply{Status: 200, Body: "{}"}
	}
}

func TestSlackStyleWebhooks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		service            func(rig.Request) rig.Reply
		path, suffix, bold string
	}{
		"slack":       {slackWebhook, webhookSecret, "", "*a: volume dropped.* "},
		"mattermost":  {onlyText(16383), "/hooks/abcdefghijklmnopqrstuvwxyz", "", "**a: volume dropped.** "},
		"discord":     {onlyText(2000), "/api/webhooks/1/abc", "/slack", "**a: volume dropped.** "},
		"google chat": {onlyText(32000), "/v1/spaces/A/messages?key=k&token=t", "", "*a: volume dropped.* "},
	} {
		t.Run(name, func(t *testing.T) {
			service := receiver(t, c.service)
			s := newSite(t).with("ALERT_WEBHOOK_URL=" + service.URL + c.path)
			s.incident()
			requests := service.Take()
			equal(t, []any{len(requests), requests[0].URI}, []any{3, c.path + c.suffix})
			contains(t, requests[0].Text(), c.bold, "evil.example", "!<!channel>", "!@here", "!<@U1>", "!<users/all>", "!](http", "!<http://evil", "!hunter2")
			contains(t, requests[0].Text(), "!```")
			contains(t, requests[1].Text(), "much worse")

			s.importCrashes(200)
			s.checkCommand().exits(0)
			contains(t, texts(service), "200 sources in trouble", "more, left out here")
		})
	}
}

func TestSlackBotThreads(t *testing.T) {
	s := newSite(t)
	posts := 0
	api := receiver(t, func(r rig.Request) rig.Reply {
		form := testkit.Must(url.ParseQuery(r.Body))
		if form.Get("token") != "xoxb-1234567890-secret" && r.Header.Get("Authorization") != "Bearer xoxb-1234567890-secret" {
			return rig.Reply{Status: 200, Body: `{"ok":false,"error":"invalid_auth"}`}
		} else if len(form.Get("text")) > 4000 {
			return rig.Reply{Status: 200, Body: `{"ok":false,"error":"msg_too_long"}`}
		}
		posts++
		return rig.Reply{Status: 200, Body: fmt.Sprintf(`{"ok":true,"channel":"C1","ts":"1503435956.%06d"}`, posts*10)}
	})
	s.config("[channels.bot]\ntype = 'slack'\ntoken = 'xoxb-1234567890-secret'\nchannel = '#ops'\nurl = %q", api.URL+"/api")
	api.Script(rig.Reply{Status: 429, RetryAfter: "0"}, rig.Reply{Status: 200, Body: `{"ok":false,"error":"internal_error"}`})
	s.incident()
	var calls []string
	for _, r := range api.Take() {
		form := testkit.Must(url.ParseQuery(r.Body))
		calls = append(calls, strings.Join(append([]string{r.URI, form.Get("channel"), form.Get("thread_ts") + form.Get("ts"), form.Get("parse")}, strings.Fields(form.Get("text"))[:3]...), " "))
	}
	equal(t, calls, []string{
		"/api/chat.postMessage #ops  none *a: volume dropped.*",
		"/api/chat.postMessage C1 1503435956.000010 none *a: much worse,",
		"/api/chat.postMessage C1 1503435956.000010 none *a: recovered from",
		"/api/chat.update C1 1503435956.000010 none :white_check_mark: *Resolved.* *a:",
	})
}

func TestWebhookAndPagerDuty(t *testing.T) {
	s := newSite(t)
	type event struct {
		Key     string `json:"routing_key"`
		Dedup   string `json:"dedup_key"`
		Action  string `json:"event_action"`
		Payload struct{ Summary, Source, Severity string }
	}
	hook, pager := receiver(t, nil), receiver(t, func(r rig.Request) rig.Reply {
		e := decode[event](t, r.Body)
		p := e.Payload
		if len(e.Key) != 32 || len(e.Dedup) > 255 || e.Action == "trigger" && (p.Summary == "" || len(p.Summary) > 1024 || p.Source == "" || p.Severity == "") {
			return rig.Reply{Status: 400}
		}
		return rig.Reply{Status: 202}
	})
	s.config("[channels.hook]\ntype = 'webhook'\nurl = %q\nsecret = 'signing-key'\n[channels.pager]\ntype = 'pagerduty'\nurl = %q\nrouting_key = '%032d'", hook.URL, pager.URL, 7)
	hook.Script(rig.Reply{Status: 502})
	s.incident()

	requests := hook.Requests()
	equal(t, requests[0].Body, requests[1].Body)
	var story []string
	for _, r := range hook.Take() {
		mac := hmac.New(sha256.New, []byte("signing-key"))
		mac.Write([]byte(r.Body))
		body := decode[map[string]any](t, r.Body)
		equal(t, []any{r.Header.Get("X-Crawlwatch-Signature"), r.Header.Get("X-Crawlwatch-Event-Id")}, []any{fmt.Sprintf("sha256=%x", mac.Sum(nil)), body["event_id"]})
		story = append(story, fmt.Sprint(body["event"], " ", body["severity"]))
	}
	var keys []string
	for _, r := range pager.Take() {
		e := decode[event](t, r.Body)
		story, keys = append(story, e.Action+" "+e.Payload.Severity), append(keys, e.Dedup)
	}
	equal(t, story, []string{"fired warning", "worsened critical", "closed critical", "trigger warning", "trigger critical", "resolve "})
	equal(t, len(slices.Compact(keys)), 1)
}

func TestPaperclip(t *testing.T) {
	labels := "[]"
	api := receiver(t, func(r rig.Request) rig.Reply {
		route := r.Method + " " + r.URI
		switch {
		case r.Header.Get("Authorization") != "Bearer pcp_board_secret":
			return rig.Reply{Status: 403}
		case route == "GET /api/companies/c1/labels":
			return rig.Reply{Status: 200, Body: labels}
		case route == "POST /api/companies/c1/labels" && strings.Contains(r.Body, `"name":"alert"`):
			labels = `[{"id":"label-1","name":"alert"}]`
			return rig.Reply{Status: 201, Body: labels[1 : len(labels)-1]}
		case route == "POST /api/companies/c1/issues" && strings.Contains(r.Body, `"labelIds":["label-1"]`):
			return rig.Reply{Status: 201, Body: `{"id":"issue-1","identifier":"PAP-1"}`}
		case route == "PATCH /api/issues/issue-1":
			return rig.Reply{Status: 200, Body: "{}"}
		}
		return rig.Reply{Status: 400}
	})
	s := newSite(t).with("PAPERCLIP_API_URL="+api.URL, "PAPERCLIP_API_KEY=pcp_board_secret")
	s.config("[channels.board]\ntype = 'paperclip'\ncompany_id = 'c1'")
	s.incident()
	requests := api.Take()
	equal(t, len(requests), 5)
	contains(t, requests[2].Body, `"priority":"medium"`, `"idempotencyKey"`, `"title":"a: volume dropped."`)
	contains(t, requests[3].Body, `"priority":"high"`)
	contains(t, requests[4].Body, `"status":"done"`, "recovered")
	contains(t, &s.with("PAPERCLIP_API_KEY=pcp_agent_secret").command("crawl-checker test-alert").exits(1).out, "use a board key", "!pcp_agent_secret")
}

func TestEmailAndNtfyThroughShoutrrr(t *testing.T) {
	s := newSite(t)
	smtp, ntfy := testkit.Must(rig.FreeAddress()), receiver(t, func(r rig.Request) rig.Reply {
		if len(r.Body) > 4096 {
			return rig.Reply{Status: 400, Body: "{}"}
		}
		return rig.Reply{Status: 200, Body: "{}"}
	})
	mailbox := s.with("PYTHONUNBUFFERED=1").command(testkit.Need(t, "aiosmtpd", "the package python3-aiosmtpd") + " -n -l " + smtp).start()
	check(t, rig.AwaitListener(smtp))
	s.config("[channels.mail]\ntype = 'shoutrrr'\nurl = 'smtp://%s/?from=watch@example.com&to=ops@example.com&auth=None&encryption=None&usestarttls=no'\n"+
		"[channels.phone]\ntype = 'shoutrrr'\nurl = 'ntfy://%s/alerts?scheme=http'", smtp, strings.TrimPrefix(ntfy.URL, "http://"))
	s.incident()
	mail := mailbox.awaitOutput("Subject: a: recovered from").out.String()
	decoded, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(mail)))
	contains(t, mail+string(decoded), "Subject: a: volume dropped.", "40 items; expected at least 50", "!hunter2")
	requests := ntfy.Take()
	equal(t, []any{len(requests), requests[0].URI, requests[0].Header.Get("Title")}, []any{3, "/alerts", "a: volume dropped."})
}
