package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

// planter makes texts that must stay on the machine. They look like plain words, names, ids and numbers.
type planter struct {
	random  *rand.Rand
	planted []string
}

func (p *planter) from(alphabet string) string {
	marker := make([]byte, 9)
	for i := range marker {
		marker[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	p.planted = append(p.planted, string(marker))
	return string(marker)
}

func (p *planter) word() string { return p.from("abcdefghijklmnopqrstuvwxyz") }

// fill puts a new marker for each WORD, NAME and NUMBER.
func (p *planter) fill(template string) string {
	for placeholder := range strings.FieldsSeq("WORD NAME NUMBER") {
		for strings.Contains(template, placeholder) {
			marker := p.word()
			switch placeholder {
			case "NAME":
				marker = "A" + marker
			case "NUMBER":
				marker = p.from("123456789")
			}
			template = strings.Replace(template, placeholder, marker, 1)
		}
	}
	return template
}

// found lists the markers that a text has, each after what leads up to it.
func (p *planter) found(text string) (markers []string) {
	for _, marker := range p.planted {
		before, _, found := strings.Cut(text, marker)
		if found {
			markers = append(markers, before[max(0, len(before)-60):]+marker)
		}
	}
	return markers
}

type patient = map[string]any

const patientCount = 60

// patients returns a feed for each day. Of what tells them apart, no two have anything in common.
func (p *planter) patients() func(day int, change func(int, patient)) string {
	var fixed [][]string
	for range patientCount {
		fixed = append(fixed, strings.Split(p.fill("https://clinic.example/WORD?id=NUMBER|NAME NAME|WORD|NAME"), "|"))
	}
	return func(day int, change func(int, patient)) (feed string) {
		for n, own := range fixed {
			item := patient{
				"url": own[0], "name": own[1], "diagnosis": own[2], "fee": 10 + (n*n+day)%47, "ward": fmt.Sprint("ward-", n%3),
				"visitors": patient{own[3]: 1},
			}
			change(n, item)
			feed += string(testkit.Must(json.Marshal(item))) + "\n"
		}
		return feed
	}
}

// recordBreakage is one way for a source to go wrong, by its items or by its script.
type recordBreakage struct {
	change func(n int, item patient)
	script string
	exit   int
	// says is in a message, and shows, beside a marker, in what show prints.
	says, shows string
}

func recordBreakages(p *planter) map[string]recordBreakage {
	crash := func(line string) string {
		return p.fill(`printf '%s\n' 'Traceback (most recent call last):' '  File "a.py", line 1' "` + line + `" >&2; exit 1`)
	}
	wrap := func(field, format string) func(int, patient) {
		return func(_ int, item patient) { item[field] = fmt.Sprintf(format, item[field]) }
	}
	var first patient
	sharedCrash, login := crash("KeyError: 'NAME NAME'"), p.fill("https://clinic.example/login?next=WORD")
	return map[string]recordBreakage{
		"markup":  {change: wrap("diagnosis", "<b>%s</b>"), says: `diagnosis holds markup`, shows: "diagnosis markup https://clinic.example/"},
		"garbled": {change: wrap("name", "%s cafÃ©"), says: "name is garbled", shows: "name garbled https://clinic.example/"},
		"text": {
			change: func(_ int, item patient) { item["fee"] = item["diagnosis"] },
			says:   "fee is no longer a number", shows: "fee not a number https://clinic.example/",
		},
		"scale": {
			change: func(_ int, item patient) { item["fee"] = item["fee"].(int) * 100 },
			says:   "fee has changed scale", shows: "fee usual size https://clinic.example/",
		},
		"wall": {
			change: func(_ int, item patient) { item["name"] = "Zugriff verweigert" },
			says:   "Zugriff verweigert", shows: "name commonest https://clinic.example/",
		},
		"login": {
			change: func(_ int, item patient) { item["name"] = login },
			says:   "https://clinic.example/login?next=…", shows: "name commonest",
		},
		"missing": {
			change: func(_ int, item patient) { item["diagnosis"] = nil },
			says:   "diagnosis is missing", shows: "diagnosis is missing in items such as https://clinic.example/",
		},
		"copies": {
			change: func(n int, item patient) {
				if n == 0 {
					first = item
				}
				for field := range item {
					item[field] = first[field]
				}
			},
			says: "items repeat", shows: "occurs 60 times https://clinic.example/",
		},
		"crash-1": {script: sharedCrash, exit: 1, says: "KeyError: '…'", shows: "error KeyError"},
		"crash-2": {script: sharedCrash, exit: 1, says: "Incident: the error KeyError: '…'", shows: "error KeyError"},
		"unquoted": {
			script: crash("ValueError: no price for WORD WORD, id NUMBER, in /data/WORD.json"), exit: 1,
			says: "ValueError: no price for …", shows: "error ValueError",
		},
		"proxy": {
			script: crash("ProxyError: Cannot connect to proxy http://WORD:@proxy.example:8011 for /people/WORD?q=WORD"), exit: 1,
			says: "ProxyError: Cannot connect to proxy http://proxy.example:8011", shows: "http://[redacted]:@proxy.example:8011",
		},
		"last-lines": {script: p.fill(`echo '{"name": "NAME"}'; echo giving up on WORD; exit 1`), exit: 1, says: "giving up on …", shows: "giving up"},
		"errors": {
			script: p.fill(`cp next feed.jsonl; cat <<'END'
2026-01-05 06:00:01 [scrapy.core.scraper] WARNING: Dropped: Seen: {'name': 'NAME'}
2026-01-05 06:00:02 [scrapy.core.scraper] ERROR: Spider error processing <GET https://clinic.example/people/WORD?q=WORD> (referer: None)
2026-01-05 06:00:03 [scrapy.statscollectors] INFO: Dumping Scrapy stats:
{'finish_reason': 'no_WORD',
 'item_dropped_count': 40,
 'item_scraped_count': 60,
 'log_count/ERROR': 30,
 'spider_exceptions/KeyError': 30}
END`),
			says: "Spider error processing", shows: "a pipeline dropped 40 items, the first with",
		},
		"page":  {script: p.fill(`echo '<!DOCTYPE html><html><title>NAME NAME</title></html>' >feed.jsonl`), says: "web page titled", shows: "titled"},
		"count": {script: p.fill(`cp next feed.jsonl; echo event=stats errors=WORD`), says: "is not a count", shows: "is not a count"},
	}
}

func TestMessagesCarryFiguresNotRecords(t *testing.T) {
	s := newSite(t)
	p := &planter{random: rand.New(rand.NewPCG(1, 2))}
	hooks := receiver(t, nil)
	s.config("defaults.remind_every = '24h'\n[channels]\nchat = { type = 'slack', url = '%s' }\nevents = { type = 'webhook', url = '%s/events' }\n"+
		"pager = { type = 'pagerduty', routing_key = 'k', url = '%[2]s/pager' }", s.slack.URL, hooks.URL)
	feedOf, breakages := p.patients(), recordBreakages(p)
	unchanged := func(int, patient) {}
	var history strings.Builder
	for days := 8; days > 0; days-- {
		run := s.asRun(feedOf(days, unchanged), days)
		for source := range breakages {
			history.WriteString(strings.Replace(run, `"source":"goods"`, `"source":"`+source+`"`, 1))
		}
	}
	s.ok("crawl-ingest import", s.write("history.jsonl", history.String()))
	s.quiet(1)

	var sent strings.Builder
	pass := func() string {
		s.checkCommand().exits(0)
		before := sent.Len()
		for _, request := range append(s.slack.Take(), hooks.Take()...) {
			sent.WriteString(request.Body + "\n")
		}
		return sent.String()[before:]
	}
	run := func(source string, day int, b recordBreakage) {
		change, script := unchanged, "cp next feed.jsonl"
		if b.change != nil {
			change = b.change
		} else if b.script != "" {
			script = b.script
		}
		s.write("next", feedOf(day, change))
		s.wrap(source+" --feed feed.jsonl", script).exits(b.exit)
	}
	for _, source := range slices.Sorted(maps.Keys(breakages)) { // the two crashes must be near in time
		b := breakages[source]
		run(source, 20, b)
		run(source, 21, b)
		news := pass()
		contains(t, news, source, "crawl-checker ")
		shown := words(s.ok("crawl-checker show", source))
		contains(t, shown, "source "+source, b.shows)
		equal(t, []any{source, len(p.found(shown)) > 0}, []any{source, true})
	}
	s.write("feed.jsonl", "")
	stuck := s.wrap("stuck", p.fill(`echo event=phase phase=details 'detail="page 17 of NAME"'; `)+untilGo).start()
	await(t, "the phase", func() bool {
		runs := s.runs("stuck")
		return len(runs) > 0 && len(p.found(s.ok("crawl-checker show", runs[0].ID))) > 0
	})
	s.now = s.now.Add(25 * time.Hour)
	contains(t, pass()+pass(), "sources in trouble", "still open", "in phase details (page 17 of …)")
	s.write("go", "")
	stuck.exits(0)

	_, pages := s.serve("crawl-checker serve --every 1h")
	metrics := get(t, pages+"/metrics", "").body
	contains(t, metrics, `crawlwatch_finding_state{field="diagnosis",rule="values",source="markup"} 3`,
		`crawlwatch_source_null_ratio{field="diagnosis",source="markup"} 0`)
	run("markup", 22, recordBreakage{})
	contains(t, pass(), "recovered from", "diagnosis holds markup")

	for _, b := range breakages {
		contains(t, sent.String(), b.says)
	}
	equal(t, p.found(sent.String()+metrics), nil)
}
