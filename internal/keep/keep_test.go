package keep_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/testkit"
)

const marker = "zqmarker"

// plant fills every text in a value, however deep, and sets every number and mark.
func plant(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("contacts." + marker)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		plant(key)
		plant(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				plant(v.Field(i))
			}
		}
	default:
	}
}

// planted has the marker in every text that Prepare does not check, and that is not the run's name or ours.
func planted() (run crawl.Run) {
	plant(reflect.ValueOf(&run).Elem())
	run.ID, run.Source, run.Host, run.Status, run.Reason, run.Error.Kind = "r", "a", "h", crawl.Failed, crawl.ReasonExit, crawl.ErrorDNS
	run.Statuses, run.NetworkErrors, run.Marks = map[string]int64{"200": 1}, map[crawl.ErrorKind]int64{crawl.ErrorDNS: 1}, crawl.Marks{Imported: true}
	run.Blind[crawl.PlaceFeed], run.Origins[crawl.FigureItems] = marker, "feed "+marker
	run.Coverage = append(run.Coverage, crawl.Days{From: "2026-01-05", To: "2026-01-06"})
	return run
}

func encoded(value any) string { return string(testkit.Must(json.Marshal(value))) }

func TestEveryTextOfARunIsPrivate(t *testing.T) {
	for _, privacy := range []crawl.Privacy{{Private: []string{"contacts"}}, {Unknown: true}} {
		run := planted()
		kept := keep.Run(run, privacy)
		testkit.Contains(t, encoded(kept), "!"+marker)
		testkit.Equal(t, keep.Run(kept, privacy), kept)
		testkit.Equal(t, run, planted())

		var beat crawl.Heartbeat
		plant(reflect.ValueOf(&beat).Elem())
		beat.Source, beat.RunID, beat.Totals = "a", "r", nil
		testkit.Contains(t, encoded(keep.Beat(beat, privacy)), "!"+marker)
	}
}

// A new field of a run has to be listed, or it would be lost.
func TestEveryFieldOfARunIsListed(t *testing.T) {
	given, kept := reflect.ValueOf(planted()), reflect.ValueOf(keep.Run(planted(), crawl.Privacy{}))
	for _, field := range reflect.VisibleFields(given.Type()) {
		if !given.FieldByIndex(field.Index).IsZero() && kept.FieldByIndex(field.Index).IsZero() {
			t.Errorf("%s is not kept", field.Name)
		}
	}
}

func TestItemsAreTakenOutOfTheOutput(t *testing.T) {
	const at = "2026-01-05 06:00:00 [scrapy.core.scraper] "
	const begun, next = "2026-01-05 06:00:00 [scrapy.utils.log] INFO: Scrapy 2.8.0 started (bot: shop)\n", at + "INFO: next\n"
	const traceback = "Traceback (most recent call last):\n  File \"p.py\", line 3\nValueError: no price\n"
	for _, c := range []struct{ output, want string }{
		{begun + at + "DEBUG: Scraped from <200 /p/1>\n{'a': 'X',\n 'b': 'ERROR X'}\n" + next, begun + at + "DEBUG: Scraped from <200 /p/1>\n" + next},
		{at + "DEBUG: Scraped from None\nPerson(a='X')\n" + next, at + "DEBUG: Scraped from None\n" + next},
		{"X end of a long one',\n 'b': 'X'}\n" + next, next},
		{at + "WARNING: Dropped: Seen: {'a': 'X',\n 'b': 1}\n{'a': 'X'}\n" + next, at + "WARNING: Dropped: Seen: {…}\n" + next},
		{at + "WARNING: Dropped: Seen (twice): Person(a='X')\n" + next, at + "WARNING: Dropped: Seen (twice): Person{…}\n" + next},
		{at + "ERROR: Error processing {'a': 'X',\n 'b': 'X'}\n" + traceback, at + "ERROR: Error processing {…}\n" + traceback},
		{`{"logger": "scrapy.core.scraper", "msg": "Scraped from <200 /p/1>\n{'a': 'X'}"}` + "\nown\n",
			`{"logger": "scrapy.core.scraper", "msg": "Scraped from <200 /p/1>{…}` + "\nown\n"},
		{`{"title": "X", "price": 3}` + "\nsaved {'price': 3, 'title': 'X'}\n", "{…}\nsaved {…}\n"},
		{"INFO wrote email=X\n  \"email\": \"X\",\n{ email: 'X' }\n", "INFO wrote {…}\n  {…}\n{…}\n"},
		{`{"error": "quota", "title": "Too many", "status": 429}` + "\nERROR Error processing page 5\nmore\n", ""},
	} {
		run := crawl.Run{Output: c.output, Details: crawl.Details{Profiled: true}}
		run.Nulls = map[string]int64{"title": 0, "price": 0}
		want := c.want
		if want == "" {
			want = c.output
		}
		testkit.Equal(t, keep.Run(run, crawl.Privacy{Ignore: []string{"owner.email"}}).Output, want)
	}
}

func TestACauseKeepsOurOwnWords(t *testing.T) {
	for cause, want := range map[string]string{
		`feed /srv/X.json: line 7: not valid JSON: found "X" where a key belongs`: "line 7: not valid JSON",
		`feed X: it is an HTML web page titled "X", with no items`:                "it is an HTML web page",
		"feed_command: exit status 1: X":                                          "the cause is withheld",
	} {
		got := crawl.OwnCause(cause)
		testkit.Equal(t, []any{strings.HasPrefix(got, want), strings.Contains(got, "X"), crawl.OwnCause(got)}, []any{true, false, got})
	}
}
