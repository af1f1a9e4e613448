// The race detector would make these scenarios take minutes.
//go:build !race

package pass_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/ingest/feed"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

// docScenario produces one quote of the docs.
type docScenario struct {
	// about lists the alert's findings in alphabetical order, each as "rule field (cause) [how it closed]" as far as it has those.
	about string
	// play ends with the pass that sends the message.
	play   func(*stage)
	source string // products, unless set
	// settings go under [defaults]. $URL is an address that answers 503.
	settings string
}

// lastRunEnds is the end of the last run of a daily job.
var lastRunEnds = time.Date(2026, 12, 27, 6, 35, 0, 0, time.UTC)

// stage is an installation with a Markdown chat, and a webhook that tells what the chat's messages are about.
type stage struct {
	*world
	t          *testing.T
	source     string
	chat, hook *rig.Receiver
	ids        *rand.Rand
}

// message plays the scenario, and returns the one message that the chat gets.
func (d docScenario) message(t *testing.T) string {
	const shownIncidentID = "3f9c41d07be2"
	const channels = "[channels.chat]\ntype = 'mattermost'\nurl = %q\n[channels.hook]\ntype = 'webhook'\nurl = %q\n[defaults]\n%s"
	listen := func() *rig.Receiver {
		receiver := rig.NewReceiver(nil)
		t.Cleanup(receiver.Close)
		return receiver
	}
	s := &stage{t: t, source: cmp.Or(d.source, "products"), chat: listen(), hook: listen(), ids: rand.New(rand.NewPCG(1, 2))}
	down := listen()
	down.Outage(&rig.Reply{Status: 503})
	own := strings.ReplaceAll(d.settings, "$URL", down.URL)
	s.world = newWorld(t, testkit.SQLite(t), fmt.Sprintf(channels, s.chat.URL, s.hook.URL, own))
	s.now = lastRunEnds
	d.play(s)

	messages, events := s.told(), s.hook.Take()
	if len(messages) != 1 || len(events) == 0 {
		t.Fatalf("want one message and its events, got %d events and %q", len(events), messages)
	}
	message := messages[0]
	for _, request := range events {
		var e hookEvent
		testkit.Check(t, json.Unmarshal([]byte(request.Body), &e))
		if e.about() != d.about {
			t.Fatalf("the alert is about %q, and not %q:\n%s", e.about(), d.about, message)
		}
		if e.IncidentID != "" {
			message = strings.ReplaceAll(message, e.IncidentID, shownIncidentID)
		}
	}
	return message
}

type hookEvent struct {
	IncidentID string `json:"incident_id"`
	Findings   []struct {
		Rule, Field, Cause string
		ClosedBy           string `json:"closed_by"`
	}
}

func (e hookEvent) about() string {
	blanks := strings.NewReplacer("()", "", "[]", "")
	var findings []string
	for _, f := range e.Findings {
		words := blanks.Replace(fmt.Sprintf("%s %s (%s) [%s]", f.Rule, f.Field, f.Cause, f.ClosedBy))
		findings = append(findings, strings.Join(strings.Fields(words), " "))
	}
	slices.Sort(findings)
	return strings.Join(findings, ", ")
}

// told takes the messages that the chat has had.
func (s *stage) told() (messages []string) {
	for _, request := range s.chat.Take() {
		messages = append(messages, request.Text())
	}
	return messages
}

// passAfter makes a pass, which must not follow a message that the scenario has not expected.
func (s *stage) passAfter(wait time.Duration) {
	if early := s.told(); len(early) > 0 {
		s.t.Fatalf("sent before the last pass: %q", early)
	}
	s.now = s.now.Add(wait)
	_, err := s.Run(s.t.Context(), pass.Options{})
	testkit.Check(s.t, err)
}

// skipMessage passes over the one message that leads up to the example.
func (s *stage) skipMessage() {
	testkit.Equal(s.t, len(s.told()), 1)
	s.hook.Take()
}

func (s *stage) newID() string { return fmt.Sprintf("%012x", s.ids.Uint64()>>16) }

func (s *stage) save(run crawl.Run) {
	testkit.Must(s.DB.SaveRuns(s.t.Context(), keep.Run(run, s.Setup.Config.Privacy(run.Source))))
}

// start stores a run that begins now.
func (s *stage) start() crawl.Run {
	run := crawl.Run{ID: s.newID(), Source: s.source, Status: crawl.Running, StartedAt: s.now}
	s.save(run)
	return run
}

// beat is a pulse of the run's wrapper, which last saw progress now.
func (s *stage) beat(run crawl.Run, beat crawl.Heartbeat) {
	beat.Source, beat.RunID, beat.UpdatedAt, beat.Pulse = run.Source, run.ID, s.now, true
	testkit.Check(s.t, s.DB.Beat(s.t.Context(), beat))
}

func (s *stage) sql(statement string) {
	db := testkit.Must(sqldb.Open(s.Setup.Database, false))
	defer db.Close()
	testkit.Must(db.Exec(statement))
}

// draft is a run before its feed is read.
type draft struct {
	crawl.Run
	day   int // 0 is that of lastRunEnds
	items []feedItem
	// document, if it is set, is the file out.json in place of the items.
	document any
}

type feedItem map[string]any

// twist makes a run differ from the plain one.
type twist func(*draft)

// scrape stores a run that ends now. With no twist it takes 5 minutes and 120 requests to bring 1,200 items.
func (s *stage) scrape(twists ...twist) {
	d := &draft{day: int(s.now.Sub(lastRunEnds).Round(crawl.Day) / crawl.Day)}
	d.Run = crawl.Run{ID: s.newID(), Source: s.source, StartedAt: s.now.Add(-5 * time.Minute)}
	d.Close(0, "", s.now)
	d.Errors, d.Dropped = new(int64(0)), new(int64(0))
	d.PeakMemory = 199 << 20
	answered(map[string]int64{"200": 120})(d)
	d.list(1200)
	for _, twist := range twists {
		twist(d)
	}
	if d.Status == crawl.OK {
		d.readFeed(feed.Options{Profiling: s.Setup.Config.Source(d.Source).Rules.Profiling})
	}
	s.save(d.Run)
}

// list makes the items the first of a catalogue, in which a few prices are lower each day.
func (d *draft) list(count int) {
	d.items = make([]feedItem, count)
	stamp := d.FinishedAt.Format(time.RFC3339)
	for i := range d.items {
		cents := 1099 + i*37%59*100
		if (i-d.day)%30 == 0 {
			cents -= 50
		}
		d.items[i] = feedItem{"url": fmt.Sprint("https://shop.example/item/", i), "price": float64(cents) / 100, "scraped_at": stamp}
	}
}

func (d *draft) readFeed(options feed.Options) {
	var content bytes.Buffer
	name := d.Source + ".jsonl"
	if d.document != nil {
		name, d.items = "out.json", nil
		content.Write(testkit.Must(json.Marshal(d.document)))
	}
	for _, item := range d.items {
		content.Write(append(testkit.Must(json.Marshal(item)), '\n'))
	}
	part := feed.Part{Path: name, Content: io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, int64(content.Len()))}
	result, err := feed.Profile([]feed.Part{part}, options)
	if err != nil {
		d.NoteBlind(crawl.PlaceFeed, err.Error())
		return
	}
	d.Apply(result.Reading)
}

// daily is a job that runs once a day, and whose last runs have a fault.
type daily struct {
	good, bad    int
	usual, fault []twist
	// each, if it is set, stores a day's runs in place of the one.
	each func(*stage, ...twist)
}

func (d daily) play(s *stage) {
	each := d.each
	if each == nil {
		each = (*stage).scrape
	}
	for left := d.good + d.bad - 1; left >= 0; left-- {
		s.now = lastRunEnds.AddDate(0, 0, -left)
		if left < d.bad {
			each(s, slices.Concat(d.usual, d.fault)...)
		} else {
			each(s, d.usual...)
		}
		if left <= d.bad { // one pass judges all the good runs, which is quicker
			s.passAfter(10 * time.Minute)
		}
	}
}

// usualJob is the job of docs/rules.md, with its 14 good runs.
func usualJob(usual ...twist) daily { return daily{good: 14, usual: usual} }

func (d daily) once(fault ...twist) func(*stage)  { return d.fails(1, fault...) }
func (d daily) twice(fault ...twist) func(*stage) { return d.fails(2, fault...) }

func (d daily) fails(runs int, fault ...twist) func(*stage) {
	d.bad, d.fault = runs, fault
	return d.play
}

func (d daily) then(story func(*stage)) func(*stage) {
	return func(s *stage) {
		d.play(s)
		story(s)
	}
}

func listing(count int) twist { return func(d *draft) { d.list(count) } }

func taking(span time.Duration) twist {
	return func(d *draft) { d.StartedAt = d.FinishedAt.Add(-span) }
}

func answered(statuses map[string]int64) twist {
	return func(d *draft) {
		var requests int64
		for _, count := range statuses {
			requests += count
		}
		d.Statuses, d.Requests, d.HTTP429 = statuses, &requests, new(statuses["429"])
	}
}

func everyItem(edit func(i int, item feedItem)) twist {
	return func(d *draft) {
		for i, item := range d.items {
			edit(i, item)
		}
	}
}

func lacking(count int, fields ...string) twist {
	return func(d *draft) {
		for _, item := range d.items[len(d.items)-count:] {
			for _, field := range fields {
				delete(item, field)
			}
		}
	}
}

func crashing(kind crawl.ErrorKind, line string) twist {
	return func(d *draft) {
		crash(&d.Run)
		d.Error = &crawl.Error{Kind: kind, Line: line, Fatal: true}
	}
}
