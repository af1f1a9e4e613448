package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func released(name string) string {
	return string(testkit.Must(os.ReadFile(testdata("released/" + name))))
}

func (s *site) restoreReleased() { s.restoreVersion(1) }

// restoreVersion gives the site the sample database of a version of the schema.
func (s *site) restoreVersion(version int) {
	if sqldb.IsPostgres(s.db) {
		psql := testkit.Need(s.t, "psql", "the package postgresql")
		dump := testdata(fmt.Sprintf("released/postgres-%d.sql", version))
		s.ok(psql+" --quiet --set ON_ERROR_STOP=1 --file", dump, s.db)
	} else {
		check(s.t, os.WriteFile(s.db, []byte(released(fmt.Sprintf("sqlite-%d.db", version))), 0o644))
	}
	s.config("retention = 'forever'")
}

// leaves lists the values in a piece of JSON by their paths.
func leaves(path string, value any, into map[string]any) map[string]any {
	switch value := value.(type) {
	case []any:
		for i, entry := range value {
			leaves(fmt.Sprint(path, ".", i), entry, into)
		}
	case map[string]any:
		for key, entry := range value {
			leaves(path+"."+key, entry, into)
		}
	default:
		into[path] = value
	}
	return into
}

// showsWhole checks that a run has every value that it had. It may have gained fields.
func (s *site) showsWhole(want json.RawMessage) {
	s.t.Helper()
	id := decode[crawl.Run](s.t, string(want)).ID
	got := leaves(id, decode[any](s.t, s.ok("crawl-checker show --json", id)), map[string]any{})
	for path, value := range leaves(id, decode[any](s.t, string(want)), map[string]any{}) {
		_, present := got[path]
		equal(s.t, []any{path, present, got[path]}, []any{path, true, value})
	}
}

func (s *site) flushReleased(version int) string {
	spooled := released(fmt.Sprintf("spool-%d.jsonl", version))
	s.write("state/spool/released.jsonl", strings.ReplaceAll(spooled, sampleDatabase, sqldb.Identity(s.db)))
	s.ok("crawl-ingest flush")
	return spooled
}

func TestEveryVersionHasSamples(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 1")
	equal(t, sql(t, s.db, "SELECT max(version) FROM crawl_schema"), []string{fmt.Sprint(latestSamples)})
}

// latestSamples is the last version of the schema that has samples. See TestMakeSamples.
const latestSamples = 3

func TestReleasedRunsOpenWhole(t *testing.T) {
	t.Parallel()
	for version := 1; version <= latestSamples; version++ {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				s.restoreVersion(version)
				want := decode[[]json.RawMessage](t, released(fmt.Sprintf("runs-%d.json", version)))
				equal(t, len(decode[[]any](t, s.ok("crawl-checker runs --json --limit 1000"))), len(want))
				for _, run := range want {
					s.showsWhole(run)
				}

				lines := strings.Split(strings.TrimSpace(s.flushReleased(version)), "\n")
				s.showsWhole(decode[struct{ Runs []json.RawMessage }](t, lines[len(lines)-1]).Runs[0])
				equal(t, s.latest("spooled").ExitCode, 3)
			})
		})
	}
}

func TestReleasedConfigsAreValid(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"every-key.toml", "every-key-2.toml"} {
		equal(t, s.command("crawl-checker validate --config", testdata("released/"+name)).exits(0).err.String(), "")
	}
}

// The samples hold an open alert of each of two sources, of which one is still queued.
func TestReleasedVersion1MeansTheSame(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.restoreVersion(1)
		contains(t, s.ok("crawl-checker show", s.runs("wrapped")[0].ID), "phase", "listing")
		contains(t, s.ok("crawl-checker silence --list"), "quiet-*")
		contains(t, s.pass(), "queued: volume collapsed", "!shop:")
		s.record(2, "shop --items 40")
		s.quiet(1)
		s.record(1, "shop --items 100")
		s.tells(`shop: recovered from "volume`, "median 100")
	})
}

// resumed is a site that goes on from the moment at which its samples were made, whatever the date is.
type resumed struct {
	*site
	lastRun time.Time
}

func (s *site) resume(version int) *resumed {
	s.restoreVersion(version)
	s.config(sampleConfig, "forever")
	s.now = s.runs("")[0].StartedAt
	return &resumed{site: s, lastRun: s.now}
}

// add records runs just after the samples' last.
func (r *resumed) add(times int, flags string) {
	r.t.Helper()
	for range times {
		r.lastRun = r.lastRun.Add(time.Second)
		r.record(1, flags+" --finished-at "+r.lastRun.Format(time.RFC3339))
	}
}

// TestMakeSamples shows how each of these sources came to its state.
func TestReleasedVersion2MeansTheSame(t *testing.T) { meansTheSame(t, 2) }
func TestReleasedVersion3MeansTheSame(t *testing.T) { meansTheSame(t, 3) }

func meansTheSame(t *testing.T, version int) {
	onBoth(t, func(t *testing.T, s *site) {
		r := s.resume(version)
		contains(t, words(s.ok("crawl-checker show live-1")), "items 420 (from totals so far)", "61 × 403")
		contains(t, s.ok("crawl-checker stop live"), "has already been asked")
		r.add(1, "live --run-id live-1 --items 500") // or the passes would find its pulse old

		// What waited is told once, and nothing else is told again.
		contains(t, s.pass(), "waiting: volume collapsed", "early: volume collapsed",
			`gone: "volume`, `" closed, because the source was forgotten`,
			"!acked", "!held", "!proxy", "!whole", "!partly", "!archive", "!catalog")
		equal(t, s.tablesWith("gone"), []string{})
		s.quiet(2) // the reminders of acked and early would be due
		equal(t, []string{s.ackOf("acked").By, s.ackOf("acked").Note}, []string{"ana", "site is down"})
		equal(t, s.ackOf("early").By, "bo")
		r.add(1, "acked --items 100")
		s.tells(`acked: recovered from "volume`, "median 100")
		s.ok("crawl-checker silence --remove held")
		s.tells("held: volume collapsed")

		r.add(1, "proxy-b --items 100")
		s.tells("Incident over", "proxy-a", "proxy-b")

		r.checkAccepts(version)
		r.checkProfiles()
		compared := map[int]string{2: "measured by an earlier release", 3: "By url, 0% are new and 95% are gone"}
		contains(t, s.ok("crawl-checker diff catalog"), compared[version])
		r.checkPrunedRuns()
	})
}

func (r *resumed) checkAccepts(version int) {
	equal(r.t, []string{r.state("whole"), r.state("partly")}, []string{"ok", "firing"})
	r.ok("crawl-checker accept whole --undo")
	r.tells("whole: volume dropped", "median 100")
	contains(r.t, r.ok("crawl-checker accept partly --undo"), "volume")
	if version == 2 {
		r.tells("partly: volume dropped", "!price is missing")
		return
	}
	r.quiet(1) // it is again a part of the alert that is open
	contains(r.t, words(r.ok("crawl-checker status partly")), "firing", "40 items; expected at least 50")
}

// Only the stored profiles can tell that this source's items do not usually repeat.
func (r *resumed) checkProfiles() {
	r.write("out.jl", catalog(9, 2))
	r.add(2, "catalog --feed out.jl")
	r.tells("catalog: items repeat")
	contains(r.t, r.ok("crawl-checker status catalog"), "the last 4 good runs")
}

func (r *resumed) checkPrunedRuns() {
	contains(r.t, r.ok("crawl-checker backtest --source archive"), "561 runs", "volume collapsed", "1 finding")
	r.ok("crawl-checker exclude archive-kept") // a replay, from the checkpoint while that is of today's rules
	r.add(2, "archive --items 40")
	r.tells("archive: volume dropped", "median 100")
}
