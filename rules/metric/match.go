package metric

import (
	"math"
	"slices"

	"crawlwatch/internal/crawl"
)

// Match is the items that two runs' samples by one key have in common.
type Match struct {
	Now, Before *crawl.Sample
	// Pairs are the places of an item in Now and in Before.
	Pairs [][2]int
	// New and Gone count the items that only one has, as far as both samples reach.
	New, Gone int
}

// MatchBy is nil unless both runs have a sample by the key.
func MatchBy(key []string, now, before []crawl.Sample) *Match {
	m := &Match{Now: crawl.SampleBy(key, now), Before: crawl.SampleBy(key, before)}
	if m.Now == nil || m.Before == nil {
		return nil
	}
	reach := min(m.Now.Reach(), m.Before.Reach())
	hashAt := func(s *crawl.Sample, i int) int64 {
		if i == len(s.Hashes) {
			return math.MaxInt64
		}
		return int64(s.Hashes[i])
	}
	for i, j := 0, 0; ; {
		switch own, earlier := hashAt(m.Now, i), hashAt(m.Before, j); {
		case min(own, earlier) > reach:
			return m
		case own < earlier:
			m.New, i = m.New+1, i+1
		case own > earlier:
			m.Gone, j = m.Gone+1, j+1
		default:
			m.Pairs, i, j = append(m.Pairs, [2]int{i, j}), i+1, j+1
		}
	}
}

// BestMatch goes by the key under which the two runs agree most, since a row number pairs items too. It is nil if they share none.
func BestMatch(now, before []crawl.Sample) (best *Match) {
	const clearly = 1.2 // or a smaller sample would win by chance
	var most float64
	for i := range now {
		m := MatchBy(now[i].Key, now, before)
		if m == nil {
			continue
		}
		if len(now) == 1 {
			return m
		}
		if agreement := m.agreement(); best == nil || agreement > clearly*most {
			best, most = m, agreement
		}
	}
	return best
}

// agreement is how many values an item has kept on average.
func (m *Match) agreement() float64 {
	var kept int
	for field := range m.Now.Columns {
		m.eachPair(field, func(now, before crawl.Cell) {
			if !now.Differs(before) {
				kept++
			}
		})
	}
	return float64(kept) / float64(max(len(m.Pairs)+min(m.New, m.Gone), 1))
}

// eachPair visits the items that have a field in both runs.
func (m *Match) eachPair(field string, visit func(now, before crawl.Cell)) {
	own, has := m.Now.Columns[field]
	earlier, had := m.Before.Columns[field]
	if !has || !had {
		return
	}
	for _, pair := range m.Pairs {
		now, before := crawl.Cell{Column: &own, Item: pair[0]}, crawl.Cell{Column: &earlier, Item: pair[1]}
		if now.Has() && before.Has() {
			visit(now, before)
		}
	}
}

// IsExact reports whether New and Gone are all that there are.
func (m *Match) IsExact() bool { return m.Now.Whole && m.Before.Whole }

// Change is what has become of a field in the items of a match. Its shares are estimates.
type Change struct {
	// Of counts the items that have the field in both runs.
	Of int
	// Changed is the share of them that have another value. Moved leaves out the amounts that are near their old one.
	Changed, Moved float64
	// Rescaled is the share whose amounts have all been multiplied by Factor.
	Rescaled, Factor float64
}

// ChangeOf is blank if either run lacks the field. An amount has moved if it is more than near doublings from its old one.
func (m *Match) ChangeOf(field string, near float64) (c Change) {
	var changed, moved int
	doublings := make([]float64, 0, crawl.MaxSampleItems)
	sees := 1.0
	m.eachPair(field, func(now, before crawl.Cell) {
		c.Of, sees = c.Of+1, now.SeesChange(before.Column)
		by, isAmount := now.Doublings(before)
		if isAmount && by != 0 {
			doublings = append(doublings, by)
		}
		if now.Differs(before) {
			changed++
			if !isAmount || math.Abs(by) >= near {
				moved++
			}
		}
	})
	if c.Of == 0 {
		return c
	}
	share := func(count int) float64 { return min(float64(count)/float64(c.Of)/sees, 1) }
	c.Changed, c.Moved = share(changed), share(moved)
	if alike, by := commonFactor(doublings); alike > 0 {
		c.Rescaled, c.Factor = float64(alike)/float64(c.Of), math.Exp2(by)
	}
	c.Changed = max(c.Changed, float64(len(doublings))/float64(c.Of))
	return c
}

// IsByOneFactor reports whether several amounts, and most of those that have changed, have by Factor.
func (c Change) IsByOneFactor() bool {
	const several = 3
	return 2*c.Rescaled > c.Changed && c.Rescaled*float64(c.Of) >= several
}

// ChangedIn is the share of the same items in which any of some fields has another value.
func (m *Match) ChangedIn(fields []string) float64 {
	changed := map[int]bool{}
	for _, field := range fields {
		m.eachPair(field, func(now, before crawl.Cell) {
			by, isAmount := now.Doublings(before)
			if now.Differs(before) || isAmount && by != 0 {
				changed[now.Item] = true
			}
		})
	}
	return float64(len(changed)) / float64(max(len(m.Pairs), 1))
}

// commonFactor counts the most changes that are the same but for rounding. A small factor is none, since totals grow alike.
func commonFactor(doublings []float64) (alike int, by float64) {
	const rounding, smallest = 0.02, 0.06 // 1.4% and 4%
	slices.Sort(doublings)
	from := 0
	for to := range doublings {
		for doublings[to]-doublings[from] > rounding {
			from++
		}
		if to-from+1 > alike && math.Abs(doublings[to]+doublings[from]) >= 2*smallest {
			alike, by = to-from+1, mean(doublings[from:to+1])
		}
	}
	return alike, by
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
