package rules

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// Suggestion is one line of a config.
type Suggestion struct {
	Key string
	// Value is written as in TOML. A key that takes a table has Fields instead. With neither, it is best left unset.
	Value  string
	Fields map[string]string
	Why    string
	// Misses is what the value lets pass that would alert with the key unset, if anything.
	Misses string
}

// proposal is what the rules have learned from a source's runs, and the settings that they draw from that.
type proposal struct {
	Settings
	memory *Memory
	// latest holds each check's latest result, by field.
	latest      map[*check.Check]map[string]*check.Result
	suggestions []Suggestion
}

// Suggest turns the limits that finished runs, oldest first, would teach into ones that could be set.
// It also returns the settings that they stand for.
func Suggest(runs []crawl.Run) ([]Suggestion, *Settings) {
	unset := &Settings{}
	p := &proposal{memory: newMemory(unset), latest: map[*check.Check]map[string]*check.Result{}}
	p.Listed, p.Limits, p.MaxNullShare = true, map[string]float64{}, map[string]float64{}
	for _, c := range check.Table {
		p.latest[c] = map[string]*check.Result{}
	}
	for b := range p.memory.batchesOf(onePage(runs)) {
		j, _ := p.memory.add(unset, b)
		for _, r := range j.results {
			if r.Figure.Part != metric.PartAdded { // no key sets a limit on those
				p.latest[r.Check][r.Figure.Field] = r
			}
		}
	}
	p.suggestMaxAge()
	for _, c := range check.Table {
		switch {
		case c == check.Floor:
			p.suggestFloor()
		case c.Figure == metric.Missing:
			p.suggestNullShares(c)
		case c.Figure == metric.NoNumber:
			p.suggestExpectations(c)
		case c.Figure == metric.Category:
			p.suggestSegments()
		case c.Figure == metric.Repeats:
			p.suggestKey()
			p.suggestLimit(c)
		case c.Key.Name != "" && c.Figure != metric.Quiet:
			p.suggestLimit(c)
		}
	}
	return p.suggestions, &p.Settings
}

func (p *proposal) add(s Suggestion) {
	p.suggestions = append(p.suggestions, s)
	if s.Value != "" || s.Fields != nil {
		p.Own = append(p.Own, s.Key)
	}
}

func (p *proposal) suggestLimit(c *check.Check) {
	r := p.latest[c][""]
	if r == nil {
		return
	}
	limit, why, known := r.Propose()
	if !known {
		return
	}
	p.setLimit(c.Key, "", limit)
	s := Suggestion{Key: c.Key.Name, Value: c.Key.Unit.Literal(limit), Why: why}
	_, _, present := r.Shown()
	if (c.Default != nil || r.Fails()) && limit > *present {
		s.Misses = "values from " + r.ShownUnit().Format(*present) + " to " + r.ShownUnit().Format(limit)
	}
	p.add(s)
}

func (p *proposal) suggestMaxAge() {
	r := p.memory.Gaps.AtAnyTime()
	if r.Provisional || r.Limit == 0 {
		return
	}
	limit := check.Seconds.RoundUp(r.Limit.Seconds())
	p.MaxAge = series.Seconds(limit)
	usual, longest := text.Span(r.Usual), text.Span(max(r.Long, r.Pause))
	s := Suggestion{Key: "max_age", Value: check.Seconds.Literal(limit), Why: "it runs every " + usual}
	if longest != usual {
		s.Why += ", and at times after " + longest
	}
	if r.Pause > r.Long { // the learned limit allows for a pause only at its time
		s.Misses = "a stop of up to " + text.Span(p.MaxAge) + " outside its usual pauses"
	}
	p.add(s)
}

func (p *proposal) suggestFloor() {
	items, limit := p.memory.items(), p.memory.limitOf(check.Floor)
	leaveLearned := func(why string) { p.add(Suggestion{Key: "min_volume", Why: why}) }
	switch {
	case limit.Runs == 0:
	case limit.Basis == series.OftenZero:
		p.MinItems = new(int64(0))
		p.add(Suggestion{
			Key: "min_items", Value: "0", Why: "runs that find nothing are normal for it",
			Misses: "an empty run, even once the source has stopped having them",
		})
	case limit.Basis == series.Provisional:
		leaveLearned("it has too few good runs to show how it varies")
	case items.HasDipped():
		leaveLearned("it has had dips, which may follow the calendar as one share cannot")
	case limit.Basis != series.Learned:
		leaveLearned("its level moves, which one share cannot follow")
	default:
		p.MinVolume = new(math.Round(100*limit.Line/limit.Usual) / 100)
		p.add(Suggestion{
			Key: "min_volume", Value: check.Share.Literal(*p.MinVolume), Misses: "a slow decline",
			Why: "of the median, which is " + text.Number(limit.Usual) + "; its good runs had at least " + text.Number(limit.Worst),
		})
	}
}

func (p *proposal) suggestNullShares(c *check.Check) {
	const loosest = 0.8 // a field that is missing nearly this often is not worth a limit
	s := Suggestion{Key: c.Key.Name, Fields: map[string]string{}, Why: "each field's learned limit"}
	for field := range p.memory.Past.Fields {
		r := p.latest[c][field]
		if r == nil || r.Figure.Pool != nil { // a set limit would apply to each small run
			continue
		}
		limit, _, known := r.Propose()
		if known && limit <= loosest {
			p.setLimit(c.Key, field, limit)
			s.Fields[field] = check.Share.Literal(limit)
		}
	}
	if len(s.Fields) > 0 {
		p.add(s)
	}
}

// suggestExpectations pins down the fields that have held nothing but numbers.
func (p *proposal) suggestExpectations(noNumber *check.Check) {
	fields := map[string]string{}
	for field := range p.memory.Past.Fields {
		good := p.memory.Series.Series(noNumber, field).Good
		if len(good) >= series.Window && slices.Max(good) == 0 {
			fields[field] = `{ type = "number" }`
		}
	}
	if len(fields) > 0 {
		p.add(Suggestion{Key: "expect", Fields: fields, Why: "these have held only numbers; past runs cannot be tried against it"})
	}
}

func (p *proposal) suggestKey() {
	identity := p.memory.Past.Identifying()
	if len(identity) > 0 {
		p.add(Suggestion{Key: "key", Why: "its items are told apart by " + check.List(identity, " and ")})
	}
}

func (p *proposal) suggestSegments() {
	var fields []string
	for _, field := range slices.Sorted(maps.Keys(p.memory.Past.Fields)) {
		if p.memory.Trackers.Has("segment", field) {
			fields = append(fields, strconv.Quote(field))
		}
	}
	if len(fields) > 0 {
		p.add(Suggestion{Key: "segment_by", Why: "the steady categories of " + check.List(fields, ", ") + " are watched"})
	}
}
