package e2e

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

var (
	markedRow  = regexp.MustCompile(`(?s)<tr class="(changed[^"]*)">\s*<th>(.*?)</th>`)
	markedLine = regexp.MustCompile(`(?m)^(\S.*?)  .*  (failed|changed|excused: .*)$`)
)

// pageMarks gives each marked figure of a page, and whether it has failed.
func pageMarks(t *testing.T, address string) map[string]bool {
	marks := map[string]bool{}
	for _, row := range markedRow.FindAllStringSubmatch(get(t, address, "").body, -1) {
		marks[html.UnescapeString(htmlTag.ReplaceAllString(row[2], ""))] = row[1] == "changed broke"
	}
	return marks
}

// showMarks is pageMarks for the command show.
func (s *site) showMarks(id string) map[string]bool {
	marks := map[string]bool{}
	for _, line := range markedLine.FindAllStringSubmatch(s.ok("crawl-checker show", id), -1) {
		marks[line[1]] = line[2] == "failed"
	}
	return marks
}

// judgeMarks is pageMarks for the judge's own measures.
func judgeMarks(assessment rules.Assessment) map[string]bool {
	marks := map[string]bool{}
	for _, m := range assessment.Measures {
		if m.Changed {
			marks[strings.TrimPrefix(m.Field+": "+m.Words().Name, ": ")] = m.Failed
		}
	}
	return marks
}

func withoutStock(day, items int) string {
	lines := strings.SplitAfter(goods(day, "#"), "\n")
	return regexp.MustCompile(`"stock":\d+,`).ReplaceAllString(strings.Join(lines[:items], ""), "") + strings.Join(lines[items:], "")
}

// changedItems is a mere change in a source with few runs.
const changedItems = "price: changed in the same items"

func TestThePagesAndShowMarkWhatTheJudgeMarks(t *testing.T) {
	s := newSite(t)
	const usualRuns = 12
	steps := []struct {
		feed  func(day int) string
		marks map[string]bool
	}{
		{func(day int) string { return goods(day, "#00") }, map[string]bool{"price: median size": true, changedItems: false}},
		{func(day int) string { return strings.ReplaceAll(goods(day, "#"), `"c2"`, `"c1"`) }, map[string]bool{"category: category “c2”": true}},
		{func(day int) string { return strings.Repeat(goods(day, "#"), 3) }, map[string]bool{"items": false, "repeated": true}},
		{func(day int) string { return withoutStock(day, 30) }, map[string]bool{"stock: missing": true}},
		// A sixfold median, and a tenth of the values gone, are within their limits. By now the same items are compared.
		{func(day int) string { return goods(day, "2#") }, map[string]bool{changedItems: true}},
		{func(day int) string { return withoutStock(day, 7) }, map[string]bool{}},
	}
	var lines strings.Builder
	total := usualRuns + len(steps)
	for day := range total {
		feed := goods(day, "#")
		if day >= usualRuns {
			feed = steps[day-usualRuns].feed(day)
		}
		lines.WriteString(s.asRun(feed, total-day))
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
	address := s.dashboard()

	var runs []crawl.Run
	for _, listed := range slices.Backward(s.runs("goods")) {
		runs = append(runs, decode[crawl.Run](t, s.ok("crawl-checker show --json", listed.ID)))
	}
	_, assessments := rules.BacktestFrom(&rules.Settings{}, nil, runs, rules.Scope{Until: runs[total-1].At(), Field: rules.Any})
	for day, run := range runs {
		marks := judgeMarks(assessments[run.ID])
		if day >= usualRuns {
			equal(t, marks, steps[day-usualRuns].marks)
		}
		equal(t, pageMarks(t, address+"/run?id="+run.ID), marks)
		equal(t, s.showMarks(run.ID), marks)
	}
}

func TestTheMarksFollowASetLimit(t *testing.T) {
	s := newSite(t)
	s.record(4, "shop --items 1000")
	id := s.record(1, "shop --items 990")
	equal(t, s.showMarks(id), map[string]bool{})

	s.config("[sources.shop]\nmin_items = 995")
	address := s.dashboard()
	equal(t, s.showMarks(id), map[string]bool{"items": true})
	equal(t, pageMarks(t, address+"/source?name=shop"), map[string]bool{"items": true})
	contains(t, readPage(t, address+"/run?id="+id), "items 1,000 990 failed at least 995")
}

func TestAPrivateFigureIsMarkedWithoutItsValues(t *testing.T) {
	s := newSite(t)
	for day := range 10 {
		feed := goods(day, "77#")
		if day >= 8 {
			feed = strings.ReplaceAll(goods(day, "77#00"), `"c2"`, `"c1"`)
		}
		s.write("goods.jsonl", strings.ReplaceAll(feed, `"c2"`, `"secret"`))
		s.record(1, "goods --feed goods.jsonl")
	}
	s.config("[sources.goods]\nprivate_fields = ['price', 'category']") // after the runs were stored
	address, id := s.dashboard(), s.latest("goods").ID
	for _, shown := range []string{
		readPage(t, address+"/run?id="+id), readPage(t, address+"/source?name=goods"), words(s.ok("crawl-checker show", id)),
	} {
		contains(t, shown, "median size", "private", "33.3%", "!secret", "!7,7", "!774,", "!773,")
	}
	marks := pageMarks(t, address+"/run?id="+id)
	equal(t, []bool{marks["price: median size"], marks["category: category"]}, []bool{true, true})
	contains(t, readPage(t, address+"/field?source=goods&name=price"), "!Median size", "!7,7", "!774,", "!773,")
	contains(t, readPage(t, address+"/field?source=goods&name=category"), "!secret")
}

func TestAnExcusedFigureSaysWhy(t *testing.T) {
	s := newSite(t)
	s.recordGoods("#", "#", "#", "#")
	s.write("goods.jsonl", strings.Repeat(goods(4, "#00"), 3))
	id := s.record(1, "goods --feed goods.jsonl")
	page := s.dashboard() + "/run?id=" + id
	contains(t, readPage(t, page), "3,900 excused: the run's items repeat")
	contains(t, s.ok("crawl-checker show", id), "excused: the run's items repeat")
	equal(t, pageMarks(t, page), map[string]bool{"items": false, "repeated": true, "price: median size": false, changedItems: false})
}

func TestAFailedRunShowsWhatItReported(t *testing.T) {
	s := newSite(t)
	s.record(3, "shop --items 1000 --errors 1")
	s.wrap("shop", "echo event=stats items=40 errors=9; exit 3").start().exits(3)
	page := s.dashboard() + "/run?id=" + s.latest("shop").ID
	contains(t, readPage(t, page), "status ok failed (exit 3)", "items 1,000 40", "errors 1 9")
	equal(t, pageMarks(t, page), map[string]bool{})
}

func TestALongFaultIsShownByItsLatestRun(t *testing.T) {
	s := newSite(t)
	const badRuns = 600 // so that a checkpoint lies after the first
	var lines strings.Builder
	for back := range badRuns + 20 {
		items := 1000
		if back < badRuns {
			items = 300
		}
		fmt.Fprintf(&lines, `{"source":"shop","run_id":"r%d","items":%d,"finished_at":%q}`+"\n", back, items, ago(time.Duration(back+1)*time.Hour))
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
	page := s.dashboard() + "/source?name=shop&runs=30"
	contains(t, get(t, page, "").body, "The latest bad run", fmt.Sprintf(`<a href="/run?id=r%d">See the first`, badRuns-1))
	equal(t, pageMarks(t, page), map[string]bool{"items": true})
}
