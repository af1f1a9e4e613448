package e2e

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// An action does what its page showed, once, and asks before what cannot be undone.

var (
	actionForm  = regexp.MustCompile(`(?s)<form[^>]* action="/action">.*?</form>`)
	hiddenInput = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)">`)
)

// shownForm is a form as a browser with no script holds it.
type shownForm struct {
	t      *testing.T
	server string
	fields url.Values
}

// formOn finds the first form of an action on a page, and types the pairs of names and values into it.
func formOn(t *testing.T, server, path, action string, typed ...string) shownForm {
	t.Helper()
	for _, form := range actionForm.FindAllString(get(t, server+path, "").body, -1) {
		if !strings.Contains(form, `name="action" value="`+action+`"`) {
			continue
		}
		fields := url.Values{"action": {action}}
		for _, input := range hiddenInput.FindAllStringSubmatch(form, -1) {
			fields.Set(input[1], html.UnescapeString(input[2]))
		}
		for i := 0; i < len(typed); i += 2 {
			fields.Set(typed[i], typed[i+1])
		}
		return shownForm{t: t, server: server, fields: fields}
	}
	t.Fatalf("%s has no form for %s", path, action)
	return shownForm{}
}

// submit returns where the form leads, and what is said there.
func (f shownForm) submit() (path, said string) {
	f.t.Helper()
	reply := send(f.t, "POST", f.server+"/action", "", f.fields.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	equal(f.t, reply.status, 303)
	flash := testkit.Must(http.ParseSetCookie(reply.header.Get("Set-Cookie")))
	return reply.header.Get("Location"), testkit.Must(url.ParseQuery(flash.Value)).Get("text")
}

func (f shownForm) says(parts ...string) {
	f.t.Helper()
	_, said := f.submit()
	contains(f.t, said, parts...)
}

// asks submits a form that must lead to a question with these parts, and returns the form of a yes.
func (f shownForm) asks(parts ...string) shownForm {
	f.t.Helper()
	path, said := f.submit()
	contains(f.t, path, "/confirm?")
	contains(f.t, said+" "+readPage(f.t, f.server+path), parts...)
	return formOn(f.t, f.server, path, f.fields.Get("action"), "sure", "on")
}

const shopPage = "/source?name=shop"

func (s *site) ackedRules() []string {
	s.t.Helper()
	var acked []string
	for _, body := range sql(s.t, s.db, "SELECT body FROM crawl_alerts WHERE closed_at = 0 AND acked_at > 0") {
		acked = append(acked, decode[struct{ Rule string }](s.t, body).Rule)
	}
	return acked
}

func TestAcknowledgeCoversWhatThePageShowed(t *testing.T) {
	t.Parallel()
	t.Run("and no later alert", func(t *testing.T) {
		onBoth(t, func(t *testing.T, s *site) {
			s.record(4, "shop --items 100")
			address := s.dashboard()
			s.record(1, "shop --items 0")
			ack := formOn(t, address, shopPage, "ack", "by", "ana")
			s.record(2, "shop --status failed")
			s.tells("volume collapsed", "failed")
			ack.says("Acknowledged 1 alert", "does not cover 1 alert")
			s.tells("ana")
			equal(t, []any{s.ackedRules(), s.ackOf("shop")}, []any{[]string{"volume"}, nil})
			formOn(t, address, shopPage, "ack").says("Acknowledged 2 alerts", "!does not cover")
		})
	})
	for name, since := range map[string][]string{"and nothing worse": {"0"}, "and no relapse": {"100", "100", "40", "40"}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.record(4, "shop --items 100")
			s.record(2, "shop --items 40")
			ack := formOn(t, s.dashboard(), shopPage, "ack")
			for _, items := range since {
				s.record(1, "shop --items "+items)
			}
			ack.says("Not done", "has since ended or turned worse")
			s.pass()
			equal(t, []any{s.ackedRules(), s.state("shop")}, []any{[]string(nil), "firing"})
		})
	}
	t.Run("also where that is about the moment", func(t *testing.T) {
		s := newSite(t)
		s.config("defaults.max_age = '1h'\ndefaults.alert_after = 1")
		s.record(1, "shop --items 5 --finished-at "+ago(5*time.Hour))
		ack := formOn(t, s.dashboard(), shopPage, "ack")
		s.pass()
		ack.says("Acknowledged 1 alert")
		equal(t, s.ackedRules(), []string{"stale"})
	})
}

func (s *site) silencedPatterns() []string {
	return sql(s.t, s.db, "SELECT pattern FROM crawl_silences ORDER BY pattern")
}

func TestASilenceOfOtherSourcesTooIsAskedAbout(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"shop", "shop-b", "shop*", "news"} {
		s.record(1, name+" --items 5")
	}
	address := s.dashboard()
	s.ok("crawl-checker silence shop* --for 1d")
	yes := formOn(t, address, shopPage, "unsilence").asks("all 3 sources that match shop*: shop, shop* and shop-b", "!news")
	s.record(1, "shop-c --items 5")
	yes = yes.asks("Things have changed", "all 4 sources", "shop-c")
	equal(t, s.silencedPatterns(), []string{"shop*"})
	yes.says("The silence has ended")
	equal(t, s.silencedPatterns(), nil)

	formOn(t, address, "/source?name=shop*", "silence", "for", "2h").asks("for 2h", "all 4 sources")
	equal(t, s.silencedPatterns(), nil)

	// A form ends the one silence that it names, and only on its own source.
	s.ok("crawl-checker silence news --for 1d")
	end := formOn(t, address, "/source?name=news", "unsilence")
	s.ok("crawl-checker silence news --for 2d")
	formOn(t, address, "/source?name=news", "unsilence", "source", "shop").says("Not done")
	end.says("That silence has ended, but news is still silenced")
	equal(t, s.silencedPatterns(), []string{"news"})
}

func TestAFormIsActedOnOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.shop]\ncommand = 'true'")
		s.record(12, "shop --items 1000")
		s.record(2, "shop --items 400")
		address := s.dashboard()
		_, standby := s.serve("crawl-checker serve --every 1h")
		const again = "had been sent already"

		silence := formOn(t, address, shopPage, "silence", "for", "2h")
		elsewhere := silence
		elsewhere.server = standby
		var clicks sync.WaitGroup
		for _, form := range []shownForm{silence, silence, silence, elsewhere, elsewhere} {
			clicks.Go(func() { form.submit() })
		}
		clicks.Wait()
		equal(t, s.silencedPatterns(), []string{"shop"})
		formOn(t, address, shopPage, "unsilence").says("The silence has ended")
		silence.says(again)
		equal(t, s.silencedPatterns(), nil)

		// One that was refused may be sent again.
		trigger := formOn(t, address, shopPage, "trigger")
		trigger.says("Not done", "no scheduler")
		db := s.openStore()
		check(t, db.SchedulerBeat(t.Context(), "box", []string{"shop"}))
		trigger.says("Asked the scheduler")
		equal(t, testkit.Must(db.TakeTrigger(t.Context(), "shop")), true)
		trigger.says(again)
		equal(t, testkit.Must(db.Triggered(t.Context())), nil)

		accept := formOn(t, address, "/confirm?action=accept&source=shop&rule=volume", "accept")
		accept.says("is the new normal")
		undo := formOn(t, address, shopPage, "undo")
		undo.says("no longer accepted")
		accept.says(again)
		equal(t, s.runs("shop")[0].AcceptsAny(), false)
		s.ok("crawl-checker accept shop --rule volume")
		undo.says(again)
		equal(t, s.runs("shop")[0].AcceptsAny(), true)

		// What was sent is forgotten in time, and so a form that old is asked about.
		silence.fields.Set("ticket", fmt.Sprint(time.Now().Add(-25*time.Hour).Unix(), "-old"))
		yes := silence.asks("too old", "for 2h")
		sql(t, s.db, "UPDATE crawl_meta SET value = '1000000000000000' WHERE name LIKE 'form %'")
		yes.says("Silenced shop")
		equal(t, sql(t, s.db, "SELECT count(*) FROM crawl_meta WHERE name LIKE 'form %'"), []string{"1"})
	})
}

func TestUndoAsksIfMoreIsAcceptedThanThePageShowed(t *testing.T) {
	s := newSite(t)
	s.record(12, "shop --items 1000 --null price=0")
	s.record(2, "shop --items 600 --null price=300")
	s.ok("crawl-checker accept shop")
	undo := formOn(t, s.dashboard(), shopPage, "undo")
	s.ok("crawl-checker accept shop --undo --field price")
	undo.asks("This takes back volume on run", "!price")
	equal(t, s.runs("shop")[0].AcceptsAny(), true)
}

func TestForgetDeletesNoRunThatItDidNotCount(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(2, "shop --items 5")
		s.record(1, "news --items 5")
		yes := formOn(t, s.dashboard(), "/confirm?action=forget&source=shop", "forget", "sure", "on")
		s.record(1, "shop --items 5")
		yes = yes.asks("Things have changed", "3 runs")
		yes.says("Deleted shop, with 3 runs")
		yes.says("had been sent already")
		s.record(3, "shop --items 5")
		yes.says("had been sent already")

		forget := s.command("crawl-checker forget shop")
		terminal := forget.onTerminal()
		forget.awaitOutput("Forget shop?")
		s.record(1, "shop --items 5")
		testkit.Must(terminal.WriteString("y\n"))
		forget.exits(1).awaitOutput("have changed since you were asked")
		equal(t, len(s.runs("shop")), 4)
	})
}

func TestRenameToANameInUseIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		for _, name := range []string{"shop", "shop", "store", "mall"} {
			s.record(1, name+" --items 5")
		}
		contains(t, s.fails(1, "crawl-checker rename shop store"), "store is in use, with 1 run", "--merge")
		s.ok("crawl-ingest beat --phase listing --source beating")
		contains(t, s.fails(1, "crawl-checker rename shop beating"), "beating is in use")
		answer := func(line string, code int) {
			rename := s.command("crawl-checker rename shop store")
			terminal := rename.onTerminal()
			contains(t, &rename.awaitOutput("Merge them?").out, "merges shop, with 2 runs", "which has 1 run", "cannot be undone")
			testkit.Must(terminal.WriteString(line))
			rename.exits(code)
		}
		answer("\n", 1)
		equal(t, len(s.runs("store")), 1)
		answer("y\n", 0)
		equal(t, len(s.runs("store")), 3)

		yes := formOn(t, s.dashboard(), "/source?name=mall", "rename", "to", " store ").asks("store is in use", "cannot be undone")
		yes.fields.Del("sure")
		yes = yes.asks("merged, for good")
		equal(t, len(s.runs("store")), 3)
		yes.says("store already had 3 runs")

		// A name that the config lists, and that a pass has seen, is not in use for that.
		s.config("[sources.market]")
		s.pass()
		s.ok("crawl-checker rename store market")
		equal(t, len(s.runs("market")), 4)
	})
}

// startHungAndHealthy leaves two wrapped runs of shop in progress. The older one makes no progress.
func (s *site) startHungAndHealthy() {
	s.config("[sources.shop]\nmax_silence = '1h'\nalert_after = 1")
	post := s.poster()
	for id, age := range map[string]time.Duration{"stuck": 3 * time.Hour, "fine": time.Minute} {
		post("runs", `{"source":"shop","run_id":%q,"status":"running","started_at":%q}`, id, ago(age))
		post("heartbeats", `{"source":"shop","run_id":%q,"pulse":true,"updated_at":%q}`, id, ago(age))
	}
}

func (s *site) askedToStop() string {
	return cmp.Or(strings.Join(sql(s.t, s.db, "SELECT run_id FROM crawl_heartbeats WHERE stop <> '' ORDER BY run_id"), " "), "none")
}

func TestEachRunInProgressHasItsOwnStop(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.startHungAndHealthy()
	b.open(s.dashboard() + shopPage)
	contains(t, b.text("#progress .firing"), "Running: hung", "run stuck", "!fine")
	contains(t, b.text("#progress .running"), "run fine", "Stop…", "!hung")
	contains(t, b.follow("#progress .firing .button"), "Run stuck, started", ": hung.", "1 other run will go on: Run fine")
	contains(t, b.follow("#confirm"), "Asked the wrapper of run stuck")
	equal(t, s.askedToStop(), "stuck")
}

func TestStopAsksAboutSeveralRuns(t *testing.T) {
	s := newSite(t)
	s.startHungAndHealthy()
	answer := func(line string, code int, meanwhile func()) {
		stop := s.command("crawl-checker stop shop")
		terminal := stop.onTerminal()
		contains(t, &stop.awaitOutput("Stop all 2?").out, "Run stuck, started", ": hung.", "Run fine, started")
		meanwhile()
		testkit.Must(terminal.WriteString(line))
		stop.exits(code)
	}
	answer("n\n", 1, func() {})
	contains(t, s.fails(2, "crawl-checker stop shop --run", ""), "--run is empty")
	contains(t, s.fails(1, "crawl-checker stop shop --run none"), `there is no run "none"`)
	contains(t, s.fails(1, "crawl-checker stop news --run stuck"), "belongs to shop")
	equal(t, s.askedToStop(), "none")
	s.ok("crawl-checker stop shop --run stuck")
	equal(t, s.askedToStop(), "stuck")

	answer("y\n", 0, func() {
		s.wrap("shop", untilGo).start()
		await(t, "a third run", func() bool { return len(s.runs("shop")) == 3 })
		s.awaitRun("shop", crawl.Running)
		s.awaitPulse(s.latest("shop").ID)
	})
	equal(t, s.askedToStop(), "fine stuck")
}

func TestADoubleClickShowsItsOutcome(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.record(1, "shop --items 5")
	b.open(s.dashboard() + shopPage)
	twice := chromedp.Evaluate[chromedp.Void](`
		addEventListener("submit", (event) => sessionStorage.dropped = event.defaultPrevented);
		document.querySelector("[value=silence]").click();
		document.querySelector("[value=silence]").click();`)
	contains(t, b.visit(twice), "Silenced shop until")
	equal(t, []any{b.eval("sessionStorage.dropped"), s.silencedPatterns()}, []any{"true", []string{"shop"}})
}
