package alerts_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/outbox"
	"crawlwatch/alerts/plan"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

const (
	passInterval = 15 * time.Minute

	// In a fleet's config, HOOK is the address of its receiver.
	opsChannel     = `channels.ops = { type = "slack", url = "HOOK/ops" }` + "\n"
	webhookChannel = `channels.events = { type = "webhook", url = "HOOK/events" }` + "\n"
	botChannel     = `channels.bot = { type = "slack", token = "xoxb-test", channel = "#ops", url = "HOOK/bot" }` + "\n"
)

// fleet is some sources whose findings a test sets, and the channels that hear of them.
type fleet struct {
	t        *testing.T
	db       *store.Store
	database string
	config   *config.Config
	channels *channel.Set
	hook     *rig.Receiver
	now      time.Time
	passes   int64

	firing  map[string][]finding.Finding
	changes map[string][]finding.Change // for the next pass
	// requests and unheard are of the latest pass.
	requests  []rig.Request
	unheard   error
	pagerKeys []string
}

func newFleet(t *testing.T, settings string) *fleet {
	return newFleetOn(t, testkit.SQLite(t), settings)
}

func newFleetOn(t *testing.T, database, settings string) *fleet {
	stamp := 0
	hook := rig.NewReceiver(func(request rig.Request) rig.Reply {
		if request.URI == "/bot/chat.postMessage" {
			stamp++
		}
		return rig.Reply{Status: 200, Body: fmt.Sprintf(`{"ok":true,"channel":"C1","ts":"%d"}`, stamp)}
	})
	t.Cleanup(hook.Close)
	f := &fleet{
		t: t, database: database, hook: hook, now: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC),
		firing: map[string][]finding.Finding{}, changes: map[string][]finding.Change{},
	}
	f.db = testkit.Must(store.Open(t.Context(), f.configure(settings).Database))
	t.Cleanup(func() { _ = f.db.Close() })
	return f
}

func (f *fleet) configure(settings string) *config.Setup {
	path := testkit.Write(f.t, f.t.TempDir(), "crawlwatch.toml", strings.ReplaceAll(settings, "HOOK", f.hook.URL))
	setup := config.At(path, f.database)
	testkit.Check(f.t, setup.Err)
	f.config, f.channels = setup.Config, testkit.Must(channel.OpenAll(setup.Config, io.Discard))
	return setup
}

// outbox does not pause between tries.
func (f *fleet) outbox() *outbox.Outbox {
	pacing := outbox.Pacing{Log: slog.New(slog.DiscardHandler), Wait: func(context.Context, time.Duration) bool { return true }}
	return outbox.New(f.db, f.channels, pacing, f.now)
}

// fail makes a finding fire for each source, in place of any of its rule.
func (f *fleet) fail(found finding.Finding, sources ...string) {
	found.State = finding.Firing
	for _, source := range sources {
		f.drop(found.Rule, source)
		f.firing[source] = append(f.firing[source], found)
	}
}

// failApart gives each source a fault of its own, so that they make no incident.
func (f *fleet) failApart(found finding.Finding, sources ...string) {
	for _, source := range sources {
		own := found
		own.Title += " " + source
		f.fail(own, source)
	}
}

func (f *fleet) drop(rule, source string) {
	f.firing[source] = slices.DeleteFunc(f.firing[source], func(old finding.Finding) bool { return old.Rule == rule })
}

func (f *fleet) change(kind finding.ChangeKind, by finding.ClosedBy, found finding.Finding, sources []string) {
	for _, source := range sources {
		change := finding.Change{Kind: kind, ClosedBy: by, At: f.now.Add(passInterval), Finding: found}
		f.changes[source] = append(f.changes[source], change)
	}
}

func (f *fleet) worsen(found finding.Finding, sources ...string) {
	f.fail(found, sources...)
	f.change(finding.Worsened, "", found, sources)
}

func (f *fleet) end(by finding.ClosedBy, rule string, sources ...string) {
	for _, source := range sources {
		f.drop(rule, source)
	}
	f.change(finding.Closed, by, finding.Finding{Rule: rule, Message: "Fine."}, sources)
}

func (f *fleet) mend(rule string, sources ...string) { f.end(finding.Recovered, rule, sources...) }

// blip makes a finding come and go before the next pass.
func (f *fleet) blip(found finding.Finding, sources ...string) {
	f.change(finding.Fired, "", found, sources)
	f.mend(found.Rule, sources...)
}

func (f *fleet) result(source string) *rules.Result {
	return &rules.Result{Findings: f.firing[source], Changes: f.changes[source]}
}

// plan is the next pass up to its commit.
func (f *fleet) plan() {
	f.t.Helper()
	ctx := f.t.Context()
	f.now = f.now.Add(passInterval)
	lead := testkit.Must(f.db.TakeLead(ctx, 0))
	defer lead.Release()
	planner := testkit.Must(plan.Load(ctx, f.db, f.config, f.channels, f.now))
	var batch store.Batch
	for _, source := range slices.Sorted(maps.Keys(f.firing)) {
		planner.Plan(&batch, source, f.result(source))
	}
	testkit.Check(f.t, planner.Finish(ctx, &batch))
	f.passes++
	testkit.Check(f.t, f.db.SetLastPass(ctx, store.PassRecord{At: f.now, Number: f.passes}))
	clear(f.changes)
	testkit.Check(f.t, lead.Commit(ctx, &batch))
}

// pass makes the next pass, and returns the messages to the channel ops.
func (f *fleet) pass() []string {
	f.t.Helper()
	f.plan()
	box := f.outbox()
	testkit.Check(f.t, box.Deliver(f.t.Context()))
	f.unheard = box.Unheard(f.t.Context())
	f.requests = f.hook.Take()
	return f.messages("ops")
}

func (f *fleet) bodies(channel string) []rig.Request {
	return slices.DeleteFunc(slices.Clone(f.requests), func(r rig.Request) bool { return r.URI != "/"+channel })
}

var incidentID = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

func (f *fleet) messages(channel string) (messages []string) {
	for _, request := range f.bodies(channel) {
		messages = append(messages, incidentID.ReplaceAllString(request.Text(), "ID"))
	}
	return messages
}

// hears makes the next pass, in which ops must get exactly these messages.
func (f *fleet) hears(messages ...string) {
	f.t.Helper()
	testkit.Equal(f.t, f.pass(), messages)
}

// hearsOne makes the next pass, in which ops must get one message with these parts.
func (f *fleet) hearsOne(parts ...string) {
	f.t.Helper()
	f.pass()
	f.heardOne("ops", parts...)
}

func (f *fleet) heardOne(channel string, parts ...string) {
	f.t.Helper()
	messages := f.messages(channel)
	if len(messages) != 1 {
		f.t.Fatalf("expected one message to %s, got %q", channel, messages)
	}
	testkit.Contains(f.t, messages[0], parts...)
}

// quietFor makes passes in which ops hears nothing, and nothing counts as undelivered.
func (f *fleet) quietFor(wait time.Duration) {
	f.t.Helper()
	for range wait / passInterval {
		f.hears()
		testkit.Check(f.t, f.unheard)
		testkit.Equal(f.t, len(testkit.Must(f.db.Backlogs(f.t.Context()))), 0)
	}
}

// botCalls makes the next pass, in which the Slack bot must make these calls. Each is cut after its headline.
func (f *fleet) botCalls(want ...string) {
	f.t.Helper()
	f.pass()
	var calls []string
	for _, request := range f.requests {
		form := testkit.Must(url.ParseQuery(request.Body))
		text, resolved := strings.CutPrefix(form.Get("text"), ":white_check_mark: *Resolved.* ")
		headline, _, _ := strings.Cut(strings.TrimPrefix(text, "*"), "*")
		switch {
		case resolved:
			calls = append(calls, "resolve "+form.Get("ts"))
		case headline == "Closed.":
			calls = append(calls, "close "+form.Get("ts"))
		case form.Has("thread_ts"):
			calls = append(calls, "reply to "+form.Get("thread_ts")+": "+headline)
		default:
			calls = append(calls, "post: "+headline)
		}
	}
	testkit.Equal(f.t, calls, want)
}
