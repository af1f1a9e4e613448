package profile

import (
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// These keep a stored run of 30 fields under 10 KB.
const (
	// The samples have room for this many letters, of which a key's hash takes as much as keyLetters.
	sampleRoom, keyLetters = 3700, 5
	// However wide the items are, the second key has this many, and the first twice as many.
	fewestSampled = 24
	// Values are shown for as many items as fit, and always for one.
	shownRoom, shownValueBytes = 1500, 48
)

// describeSamples gives most of the room to the likeliest key. The judge finds out which one lasts.
func (t *Totals) describeSamples(p *crawl.Profile, keys map[string][]keyedItem) {
	width := keyLetters
	for i := range p.Fields {
		width++
		if keepsAmounts(&p.Fields[i]) {
			width += 2
		}
	}
	fields, room := t.possibleKeys(p, keys), sampleRoom/width
	second := max(room/5, fewestSampled)
	for i, field := range fields {
		items, shown := max(room-second*(len(fields)-1), 2*fewestSampled), crawl.MaxShownItems
		if i > 0 {
			items, shown = second, 1
		}
		sampled := keys[field][:min(len(keys[field]), items, crawl.MaxSampleItems)]
		s := crawl.Sample{Key: []string{field}, Whole: t.sample.holdsAll() && len(sampled) == len(keys[field])}
		if field == byLikeness {
			s.Key = t.options.Key
		}
		fillSample(&s, p, sampled, shown)
		p.Samples = append(p.Samples, s)
	}
}

// possibleKeys goes by nothing that varies from run to run, so that each run has the same ones.
func (t *Totals) possibleKeys(p *crawl.Profile, keys map[string][]keyedItem) (fields []string) {
	const nearlyUnique = 0.9
	if t.options.Key != nil && !slices.ContainsFunc(t.options.Key, t.isPrivate) && keys[byLikeness] != nil {
		return []string{byLikeness}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		f := p.Field(name)
		if f != nil && float64(f.Distinct) >= nearlyUnique*float64(p.Repeats.Distinct) && !f.TellsWhen() && !t.isPrivate(name) {
			fields = append(fields, name)
		}
	}
	slices.SortStableFunc(fields, func(a, b string) int { return rankAsKey(p.Field(a)) - rankAsKey(p.Field(b)) })
	if fields == nil && t.options.Key == nil && keys[byLikeness] != nil {
		return []string{byLikeness}
	}
	return fields[:min(len(fields), crawl.MaxSamples)]
}

// rankAsKey puts first what names an item, then texts, then numbers, and last what a database may have made up.
func rankAsKey(f *crawl.FieldProfile) int {
	named := len(crawl.IdentityKeys)
	rank := slices.Index(crawl.IdentityKeys, strings.ToLower(f.Name))
	switch {
	case f.Stamp != "" && rank >= 0:
		return named + 1
	case f.Stamp != "":
		return named + 3
	case rank >= 0:
		return rank
	case f.Scale == nil:
		return named
	}
	return named + 2
}

func keepsAmounts(f *crawl.FieldProfile) bool {
	return f.Scale != nil && f.Entries == 0 && f.Stamp == "" && f.IsVaried()
}

func fillSample(s *crawl.Sample, p *crawl.Profile, keys []keyedItem, shown int) {
	const keptBits = 32
	rows := make([]map[string]entry, len(keys))
	for i, k := range keys {
		s.Hashes, rows[i] = append(s.Hashes, uint32(k.hash>>(64-keptBits))), k.item.row()
	}
	shown = howManyFit(rows[:min(len(rows), shown)])
	s.Columns = map[string]crawl.Column{}
	for i := range p.Fields {
		if f := &p.Fields[i]; f.Distinct > 0 {
			c := columnOf(f, keys, rows, shown)
			if s.Key == nil { // an item that has changed is another
				c.Cells, c.Amounts = "", ""
			}
			s.Columns[f.Name] = c
		}
	}
}

func howManyFit(rows []map[string]entry) int {
	bytes := 0
	for i, row := range rows {
		for _, e := range row {
			bytes += min(len(e.text), shownValueBytes)
		}
		if i > 0 && bytes > shownRoom {
			return i
		}
	}
	return len(rows)
}

func columnOf(f *crawl.FieldProfile, keys []keyedItem, rows []map[string]entry, shown int) (c crawl.Column) {
	var cells, amounts []byte
	for i, row := range rows {
		e, has := row[f.Name]
		cells = append(cells, crawl.NoCell)
		if has {
			cells[i] = crawl.CellOf(scramble(e.hash ^ keys[i].hash))
		}
		if keepsAmounts(f) {
			amount, _ := amountOf(e.text)
			amounts = crawl.AppendAmount(amounts, amount)
		}
		if i < shown {
			c.Values = append(c.Values, e.shown())
		}
	}
	c.Cells, c.Amounts = string(cells), string(amounts)
	return c
}

// shown is empty for no value. Of a list it gives the first entry, and of a long text both ends, since an address differs at its end.
func (e entry) shown() string {
	const endBytes = 18
	if e.cell == nil {
		return ""
	}
	if e.several {
		more := " (+" + text.Number(int(e.entries)-1) + " more)"
		return shown(e.text, shownValueBytes-len(more)) + more
	}
	whole := shown(e.text, 2*sampledTextBytes)
	if len(whole) <= shownValueBytes {
		return whole
	}
	end := strings.ToValidUTF8(whole[len(whole)-endBytes:], "")
	if e.cutBytes > 0 {
		end = " (" + text.Number(e.length()) + " long)"
	}
	return text.Clip(whole, shownValueBytes-len(end)) + end
}
