package metric

import (
	"cmp"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

// The figures of a run's items beside those of the last good run. All are shares.
const (
	New  Name = "new"
	Gone Name = "gone"
	// Changed are the same items that have another value in a field, and Rescaled those whose amounts changed by one factor.
	Changed  Name = "changed"
	Rescaled Name = "rescaled"
)

var ofSamples = []Name{New, Gone, Changed, Rescaled}

// Fewer items than this are not compared.
const fewestCompared = 10

// earlier is the samples of a run.
type earlier struct {
	At      int64          `json:"at"`
	Samples []crawl.Sample `json:"samples"`
}

// sampled is what is kept of the items.
type sampled struct {
	// Latest is of the last run that had its usual items. Key is the one that has lasted.
	Latest *earlier `json:"latest,omitempty"`
	Key    []string `json:"key,omitempty"`
	// Held has an older run for each field that has been wrong since, and under "" for the turnover.
	Held map[string]*earlier `json:"held,omitempty"`
}

func (b *Batch) measureSamples() {
	past := &b.past.Items
	if past.Latest == nil {
		return
	}
	b.match = BestMatch(b.samples(), past.Latest.Samples)
	if b.match == nil || b.match.Now.Key == nil {
		return
	}
	b.measureTurnover(cmp.Or(past.Held[""], past.Latest))
	others := len(b.Figures)
	for i := range b.Profile.Fields {
		b.measureChange(&b.Profile.Fields[i])
	}
	if b.isRenumbered(b.Figures[others:]) {
		b.Figures = b.Figures[:others]
	}
}

// samples leaves out those by a field that has been ignored since.
func (b *Batch) samples() []crawl.Sample {
	isIgnored := func(s crawl.Sample) bool { return slices.ContainsFunc(s.Key, b.Ignore.Match) }
	return slices.DeleteFunc(slices.Clone(b.Profile.Samples), isIgnored)
}

// isRenumbered reports whether the key is a row number that has come to stand for other items: all else has changed alike.
func (b *Batch) isRenumbered(figures []Figure) bool {
	const alike = 3
	key := b.Profile.Field(b.match.Now.Key[0])
	if b.Key != nil || key == nil || key.Stamp != crawl.StampSerial {
		return false
	}
	var changes []float64
	for i := range figures {
		if figures[i].Name == Changed && figures[i].Field != key.Name {
			changes = append(changes, figures[i].Value)
		}
	}
	return len(changes) > 1 && alike*slices.Min(changes) > slices.Max(changes) && alike*slices.Max(changes) > 1
}

// runsSince is how many usual gaps have passed, or 0 if that is not known.
func (b *Batch) runsSince(good *earlier) float64 {
	if b.UsualGap == 0 {
		return 0
	}
	return float64(max(b.Run.At().Unix()-good.At, 1)) / b.UsualGap.Seconds()
}

func (b *Batch) measureTurnover(good *earlier) {
	m := MatchBy(b.past.Items.Key, b.samples(), good.Samples)
	if m == nil {
		m = BestMatch(b.samples(), good.Samples)
	}
	if m == nil || len(m.Pairs)+min(m.New, m.Gone) < fewestCompared {
		return
	}
	add := func(name Name, count int) {
		figure := ratio(name, "", int64(count), int64(count+len(m.Pairs)))
		figure.Step, figure.Spans = &Step{Key: m.Now.Key}, b.runsSince(good)
		figure.Estimated = !m.IsExact()
		// Content that stands still is a figure of its own. Between two such stretches lies an update, as of a weekly list.
		isUpdate := b.past.Content.Stood && !b.IsOpen(New, "") && !b.IsOpen(Gone, "")
		figure.Young = b.Repeats > 0 && (good == b.past.Items.Latest || isUpdate)
		b.add(figure)
	}
	add(New, m.New)
	add(Gone, m.Gone)
}

func (b *Batch) measureChange(f *crawl.FieldProfile) {
	match, good, forms := b.match, b.past.Items.Latest, b.past.field(f.Name).Forms
	if held := b.past.Items.Held[f.Name]; held != nil {
		match, good = BestMatch(b.samples(), held.Samples), held
	}
	// Times, and a few values that many items share, do change all at once.
	if match == nil || !b.isEstablished(f.Name) || f.TellsWhen() {
		return
	}
	change := match.ChangeOf(f.Name, forms.near())
	if change.Of < fewestCompared {
		return
	}
	changed := Figure{
		Name: Changed, Field: f.Name, Value: change.Changed, Of: float64(change.Of), Estimated: true, Step: &Step{Change: change},
	}
	rescaled := changed
	rescaled.Name, rescaled.Value = Rescaled, change.Rescaled
	changed.Spans = b.runsSince(good)
	if 2*change.Moved < change.Changed {
		changed.Allow = 1
	}
	b.add(changed)
	if forms.Sizes != nil {
		b.add(rescaled)
	}
}

func (s *sampled) learn(b *Batch) {
	wrong, hasOtherItems, isNewLevel := map[string]bool{}, false, false
	for i := range b.Figures {
		switch f := &b.Figures[i]; {
		case f.Name == Items || f.Name == Repeats:
			hasOtherItems, isNewLevel = hasOtherItems || f.Fate == Unfit, isNewLevel || f.Moved
		case f.Fate != Unfit:
		case slices.Contains(ofSamples, f.Name):
			wrong[f.Field] = true
		}
	}
	if isNewLevel {
		delete(wrong, "")
		delete(s.Held, "")
	}
	if hasOtherItems && isNewLevel { // neither this run nor the last is one to compare with
		s.Latest = nil
	}
	if hasOtherItems {
		return
	}
	// Only the run from before a fault can show that it is over.
	maps.DeleteFunc(s.Held, func(field string, _ *earlier) bool {
		return !wrong[field] && !slices.ContainsFunc(ofSamples, func(name Name) bool { return b.IsOpen(name, field) })
	})
	for field := range wrong {
		if s.Held == nil {
			s.Held = map[string]*earlier{}
		}
		if s.Held[field] == nil {
			s.Held[field] = s.Latest.only(field, b.match.Now.Key)
		}
	}
	if b.match != nil && !wrong[""] {
		s.Key = b.match.Now.Key
	}
	s.Latest = &earlier{At: b.Run.At().Unix(), Samples: b.Profile.SamplesWith(func([]string) []string { return nil })}
}

// only keeps one field by one key, since the next run may be wrong alike, and then agree by any. For no field it keeps all keys.
func (e *earlier) only(field string, key []string) *earlier {
	part := &earlier{At: e.At}
	for _, s := range e.Samples {
		if field == "" || slices.Equal(s.Key, key) {
			s.Columns = maps.Clone(s.Columns)
			maps.DeleteFunc(s.Columns, func(name string, _ crawl.Column) bool { return name != field })
			part.Samples = append(part.Samples, s)
		}
	}
	return part
}
