package alerts_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/deadman"
	"crawlwatch/alerts/outbox"
	"crawlwatch/alerts/plan"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// team has two webhooks: chat, and pager, which hears of an alert an hour later.
type team struct {
	t        *testing.T
	db       *store.Store
	config   *config.Config
	channels *channel.Set
	hook     *rig.Receiver
	now      time.Time
	unheard  error
}

func newTeam(t *testing.T) *team {
	hook, dir := rig.NewReceiver(nil), t.TempDir()
	t.Cleanup(hook.Close)
	setup := config.At(testkit.Write(t, dir, "crawlwatch.toml", fmt.Sprintf(`
		checker = { heartbeat_url = "%[1]s/alive", heartbeat_fail_url = "%[1]s/fail" }
		channels.chat = { type = "webhook", url = "%[1]s/chat" }
		channels.pager = { type = "webhook", url = "%[1]s/pager", escalate_after = "1h" }
		sources.shop = { remind_every = "6h" }`, hook.URL)), testkit.SQLite(t))
	testkit.Check(t, setup.Err)
	db := testkit.Must(store.Open(t.Context(), setup.Database))
	t.Cleanup(func() { _ = db.Close() })
	channels := testkit.Must(channel.OpenAll(setup.Config, io.Discard))
	return &team{t: t, db: db, config: setup.Config, channels: channels, hook: hook, now: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)}
}

// hears makes a pass some time later, in which these rules fire, and checks who hears what.
func (w *team) hears(later time.Duration, firing, want string) {
	w.t.Helper()
	ctx := w.t.Context()
	w.now = w.now.Add(later)
	var result rules.Result
	for _, rule := range strings.Fields(firing) {
		result.Findings = append(result.Findings, finding.Finding{Rule: rule, State: finding.Firing, Severity: finding.Warning})
	}
	lead := testkit.Must(w.db.TakeLead(ctx, 0))
	defer lead.Release()
	planner := testkit.Must(plan.Load(ctx, w.db, w.config, w.channels, w.now))
	box := outbox.New(w.db, w.channels, outbox.Pacing{Log: slog.New(slog.DiscardHandler), Wait: bounded.Wait}, w.now)
	var batch store.Batch
	planner.Plan(&batch, "shop", &result)
	testkit.Check(w.t, planner.Finish(ctx, &batch))
	testkit.Check(w.t, lead.Commit(ctx, &batch))
	testkit.Check(w.t, box.Deliver(ctx, "pager")) // one channel after the other, for a fixed order
	testkit.Check(w.t, box.Deliver(ctx, "chat"))
	w.unheard = box.Unheard(ctx)

	var heard []string
	for _, request := range w.hook.Take() {
		var body struct{ Event, Rule string }
		testkit.Check(w.t, json.Unmarshal([]byte(request.Body), &body))
		heard = append(heard, request.URI+" "+body.Rule+" "+body.Event)
	}
	testkit.Equal(w.t, strings.Join(heard, ", "), want)
}

func TestAnAlertIsToldOnceThenEscalatedAndRecalled(t *testing.T) {
	w := newTeam(t)
	w.hears(0, "volume", "/chat volume fired")
	w.hears(30*time.Minute, "volume", "")
	w.hears(30*time.Minute, "volume", "/pager volume escalated")
	w.hears(6*time.Hour, "volume", "/chat volume reminder, /pager volume reminder")
	w.hears(time.Minute, "", "/chat volume closed, /pager volume closed")
	w.hears(time.Minute, "", "")
}

func TestAnAcknowledgedAlertOnlyEnds(t *testing.T) {
	w := newTeam(t)
	w.hears(0, "volume", "/chat volume fired")
	open := testkit.Must(w.db.OpenAlerts(t.Context()))
	testkit.Check(t, w.db.Acknowledge(t.Context(), "shop", store.Ack{At: w.now}, open, nil))
	w.hears(7*time.Hour, "volume", "")
	w.hears(time.Minute, "", "/chat volume closed")
}

func TestWhatOutlastsASilenceIsToldAfterIt(t *testing.T) {
	w := newTeam(t)
	testkit.Check(t, w.db.AddSilence(t.Context(), store.Silence{ID: "s", Pattern: "sh*", StartsAt: w.now, EndsAt: w.now.Add(time.Hour)}))
	w.hears(0, "volume error_rate", "")
	w.hears(time.Minute, "volume", "")
	w.hears(time.Hour, "volume", "/chat volume fired")
}

func TestAnEffectWaitsWhileItsCauseIsOpen(t *testing.T) {
	w := newTeam(t)
	w.hears(0, "failed stale", "/chat failed fired")
	w.hears(time.Minute, "stale", "/chat failed closed, /chat stale fired")
}

func TestARefusedMessageWaitsAndKeepsItsPlace(t *testing.T) {
	w := newTeam(t)
	w.hook.Outage(&rig.Reply{Status: 403})
	w.hears(0, "volume", "")
	testkit.Contains(t, w.unheard, "1 message could not be delivered", "HTTP 403")
	testkit.Equal(t, testkit.Must(outbox.Stuck(t.Context(), w.db))[0].Field, "chat")
	w.hook.Outage(nil)
	w.hears(time.Minute, "", "/chat volume fired, /chat volume closed")
	testkit.Check(t, w.unheard)
}

func TestOnlyACompletePassPings(t *testing.T) {
	w := newTeam(t)
	deadMan := testkit.Must(deadman.Open(&w.config.Checker))
	for complete, want := range map[bool][]string{true: {deadman.Sent, "/alive"}, false: {deadman.Withheld, "/fail"}} {
		outcome := testkit.Must(deadMan.Ping(t.Context(), complete))
		testkit.Equal(t, []string{outcome, w.hook.Take()[0].URI}, want)
	}
}
