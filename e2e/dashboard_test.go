package e2e

import (
	"context"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

type step = chromedp.Action[chromedp.Void]

// browser returns a function that takes a step to another page and returns its text.
func browser(t *testing.T) func(step) string {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Need(t, "chromium", "the package chromium")), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Env("TZ=Asia/Tokyo"))
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return func(action step) string {
		t.Helper()
		_, err := chromedp.RunResponse(ctx, action)
		check(t, err)
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](`document.title + " " + document.body.innerText + " scripts:" + document.scripts.length`))
		check(t, err)
		return text
	}
}

func TestDashboardFromAlertToCause(t *testing.T) {
	const name = "<script>document.title='owned'</script>"
	s := newSite(t).with("CRAWLWATCH_TOKEN=" + token)
	visit := browser(t)
	click := func(selector string) step { return chromedp.Click(chromedp.CSS(selector)) }
	s.config("[sources.%q]\ncommand = 'echo triggered run'", name)
	scrape := func(missing string) {
		s.ok("crawl-ingest run --source", name, "--", "sh", "-c", `echo event=phase phase=listing; echo '<script>alert(1)</script>'; echo '{"event":"stats","items":60,"nulls":{"<script>f":`+missing+`}}'`)
	}
	for _, missing := range []string{"0", "0", "0", "24", "24"} {
		scrape(missing)
	}
	s.record(1, "fine --items 5 --finished-at 2026-01-01T00:00:00Z")
	scheduler := s.command("crawl-ingest schedule").start()
	_, address := s.serve("crawl-checker serve --every 300ms")
	await(t, "the alert", func() bool { return len(s.slack.Requests()) > 0 && get(t, address+"/health/ready", "").status == 200 })

	contains(t, visit(chromedp.Navigate(address+"/source?name=fine")), "Log in", "!fine")
	contains(t, visit(chromedp.SendKeys(chromedp.CSS("#token"), token+"\r")), "Jan 1, 2026, 9:00")
	contains(t, visit(click(".brand")), "1 source firing", name, "Dead-man ping sent", "scripts:1")
	contains(t, visit(chromedp.SendKeys(chromedp.CSS("[name=q]"), "missing\r")), name, "!fine")
	contains(t, visit(click(".what a")), "<script>f missing in 24 of 60 items", "learned", "scripts:1")
	contains(t, visit(click(".cause")), "+40 points", "<script>alert(1)</script>", "listing", "scripts:1")
	contains(t, visit(click(`nav a[href="/alerts"]`)), "<script>f is missing", "webhook sent")
	visit(click(".alerts a"))
	contains(t, visit(click("[value=ack]")), "Acknowledged 1 alert")
	contains(t, visit(click("[value=silence]")), "silenced until")
	contains(t, s.ok("crawl-checker silence --list"), name)
	contains(t, visit(click("[value=accept]")), "is the new normal", "!Accept the new level")
	await(t, "the closing message", func() bool { return len(s.slack.Requests()) == 2 })
	contains(t, texts(s.slack)[1], "accepted")
	contains(t, visit(click("[value=trigger]")), "Asked the scheduler")
	scheduler.awaitOutput("triggered run")
	s.awaitRun(name, crawl.OK)
}

func TestDashboardGuards(t *testing.T) {
	s := newSite(t)
	server, address := s.serve("crawl-checker serve --every 1h")
	server.awaitOutput("nothing to watch")
	contains(t, get(t, address, "").body, "No runs yet", "crawl-ingest run --source")
	s.record(1, "a --items 5")
	page := get(t, address, "")
	contains(t, page.body, `class="blind"`, "not doing its job", "State unknown")
	contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", "!unsafe")

	form := url.Values{"source": {"a"}, "action": {"silence"}, "for": {"2h"}}.Encode()
	post := func(headers ...string) int {
		return send(t, "POST", address+"/action", "", form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...).status
	}
	equal(t, []int{post("Origin", "https://evil.example"), post("Sec-Fetch-Site", "cross-site"), post("Host", "evil.example"), get(t, address+"/action?"+form, "").status}, []int{403, 403, 403, 405})
	equal(t, strings.TrimSpace(s.ok("crawl-checker silence --list --json")), "[]")
	equal(t, []int{post("Origin", address), get(t, address+"/source?name=none", "").status, get(t, address+"/run?id=none", "").status}, []int{303, 404, 404})
}
