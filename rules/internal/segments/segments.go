// Package segments is the model of a field's categories: which are always there, and with how many items.
package segments

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/internal/baseline"
)

const (
	// A category is followed for as long as each good run gives it this share, and this many items.
	steadyShare = 0.04
	steadyItems = 8
	// It is watched after this many runs, and only beside another: a lone value, such as a month, is no category.
	steadyRuns = 7
	// In a field that the user names, every category is followed. One with namedItems is watched at once.
	namedItems = 3
	// It has collapsed under this share of its lowest count.
	collapseShare = 0.2
	// A loss under this share of the items may become the new normal.
	mildLoss = 0.3
)

// History holds the categories that are followed, by their crawl.ValueID.
type History map[string]*followed

type followed struct {
	// Name is empty if no run could tell it.
	Name string `json:"name,omitempty"`
	baseline.Baseline
}

func (f *followed) watched(named bool) bool {
	return f.Count >= steadyRuns || named && slices.Min(f.Good) >= namedItems
}

// Watched counts the categories whose loss would be a failure.
func (h History) Watched(named bool) (count int) {
	alerting := false
	for _, f := range h {
		if f.watched(named) {
			count++
		}
		alerting = alerting || len(f.Off) > 0
	}
	if count == 1 && !named && !alerting {
		return 0
	}
	return count
}

// Run is one field of one run.
type Run struct {
	Profile *crawl.Profile
	Field   *crawl.FieldProfile
	// Shortfall is the run's share of the usual items, so that a short run does not make each category look short.
	Shortfall float64
	Named     bool
}

// Category is one that is followed, held against its baseline.
type Category struct {
	baseline.Judgement
	Name  string
	Usual float64
	// Count is only a bound unless Counted. Exact says that it is from no sample.
	Count          int64
	Counted, Exact bool

	id    string
	model *baseline.Model
}

// Judgement is that of all of a field's categories.
type Judgement struct {
	Watched int
	// Lost are those that are out of line or have just been let go, the largest first.
	Lost []Category
	// Loss is the share of the usual items that the failing ones lack.
	Loss float64

	run    Run
	point  baseline.Point
	counts map[string]int64
	others []Category
}

// unlisted is the most items that a value can have if the profile does not list it.
func unlisted(f *crawl.FieldProfile) int64 {
	if f.AllCounted {
		return 0
	}
	rest, fewest := f.Values, f.Values
	for _, count := range f.Common {
		rest, fewest = rest-count, min(fewest, count)
	}
	if len(f.Common) == 0 {
		fewest = 1
	}
	othersUnlisted := max(0, f.Distinct-int64(len(f.Common))-1)
	return max(0, min(fewest, rest-othersUnlisted))
}

// Judge changes nothing.
func (h History) Judge(run Run, p baseline.Point) *Judgement {
	j := &Judgement{Watched: h.Watched(run.Named), run: run, point: p, counts: run.Field.CommonByID()}
	usualItems, bound := float64(run.Profile.Items)/run.Shortfall, unlisted(run.Field)
	for _, id := range slices.Sorted(maps.Keys(h)) {
		f := h[id]
		c := Category{id: id, Name: f.Name, Usual: f.Usual(), Exact: run.Field.AllCounted}
		c.Count, c.Counted = j.counts[id]
		if !c.Counted {
			c.Count, c.Counted = bound, bound == 0
		}
		c.model = modelOf(c.Usual / usualItems)
		point := p
		point.Value, point.Firing = math.Round(float64(c.Count)/run.Shortfall), p.Firing && len(f.Off) > 0
		c.Judgement = baseline.Judgement{Point: point}
		if j.Watched > 0 && f.watched(run.Named) {
			c.Judgement = f.Judge(c.model, point)
		}
		if c.Standing == baseline.Good && !c.Moved {
			j.others = append(j.others, c)
			continue
		}
		j.Lost = append(j.Lost, c)
		if c.Standing == baseline.Bad {
			j.Loss = min(1, j.Loss+(c.Usual-float64(c.Count))/usualItems)
		}
	}
	slices.SortStableFunc(j.Lost, func(a, b Category) int { return cmp.Or(cmp.Compare(b.Usual, a.Usual), strings.Compare(a.Name, b.Name)) })
	return j
}

func modelOf(share float64) *baseline.Model {
	model := baseline.Presence(collapseShare)
	model.Settles = func(baseline.Limit, float64, []float64) bool { return share < mildLoss }
	return model.AcceptingFaults()
}

func (r *Run) isSteady(count int64) bool {
	if r.Named {
		return count > 0
	}
	return r.Field.HoldsLabels() && count >= steadyItems && float64(count) >= steadyShare*float64(r.Profile.Items)
}

// Learn returns the history after a run. One that is not good, here or by other rules, only lengthens a loss.
func (h History) Learn(j *Judgement, good bool) History {
	if h == nil {
		h = History{}
	}
	for i := range j.Lost {
		c := &j.Lost[i]
		if c.Moved || c.Standing == baseline.NewNormal {
			delete(h, c.id)
			continue
		}
		good = false
		h[c.id].Learn(c.model, &c.Judgement)
	}
	for i := range j.others {
		c := &j.others[i]
		switch {
		case !good:
			h[c.id].Add(c.model, c.At)
		case j.run.isSteady(j.counts[c.id]):
			h[c.id].Learn(c.model, &c.Judgement)
		default:
			delete(h, c.id)
		}
	}
	if good {
		h.follow(j)
	}
	return h
}

// follow starts on the run's new categories, and notes the names that it tells.
func (h History) follow(j *Judgement) {
	for value, count := range j.run.Field.Common {
		if !j.run.isSteady(count) {
			continue
		}
		id, name := value, ""
		if !j.run.Field.Withheld {
			id, name = crawl.ValueID(value), value
		}
		if h[id] == nil {
			h[id] = &followed{}
			h[id].Add(baseline.Presence(collapseShare), j.point.At, math.Round(float64(j.counts[id])/j.run.Shortfall))
		}
		h[id].Name = cmp.Or(name, h[id].Name)
	}
}
