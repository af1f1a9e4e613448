// Package segments is the model of a field's categories: which are always there, and with how many items.
package segments

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

const (
	// A category is followed for as long as each good run gives it followedShare of the items.
	followedShare = 0.03
	// It is watched if it usually has steadyItems and steadyShare, and has been in each of the field's good runs,
	// at least steadyRuns, or else in the last baseline.Length. A lone value, such as a month, is no category.
	steadyItems = 10
	steadyShare = 0.05
	steadyRuns  = 7
	// In a field whose categories come and go, such as the causes on a list of outages, it must also have lasted this long.
	steadyTime = 3 * crawl.Day
	// In a field that the user names, every category is followed. One with namedItems is watched at once.
	namedItems = 3
	// It has collapsed under this share of its lowest count.
	collapseShare = 0.2
	// A loss under this share of the items may become the new normal.
	mildLoss = 0.3
)

// History is a field's categories.
type History struct {
	// Followed is keyed by crawl.ValueID.
	Followed map[string]*followed `json:"followed"`
	// Runs counts the good runs, and Items is the count of the last.
	Runs  int   `json:"runs"`
	Items int64 `json:"items"`
	// At is the time of the last, and Shifting says that a category has come or gone since the first.
	At       int64 `json:"at"`
	Shifting bool  `json:"shifting,omitempty"`
}

type followed struct {
	// Name is empty if no run could tell it.
	Name  string `json:"name,omitempty"`
	Since int64  `json:"since"`
	baseline.Baseline
}

// Empty reports whether there is nothing to remember.
func (h *History) Empty() bool { return len(h.Followed) == 0 }

// Shrunk returns a copy in which each category has had this share of its items.
func (h *History) Shrunk(share float64) *History {
	shrunk := *h
	shrunk.Items = int64(share * float64(h.Items))
	shrunk.Followed = make(map[string]*followed, len(h.Followed))
	for id, f := range h.Followed {
		smaller := *f
		smaller.Good = make([]float64, len(f.Good))
		for i, count := range f.Good {
			smaller.Good[i] = math.Round(share * count)
		}
		shrunk.Followed[id] = &smaller
	}
	return &shrunk
}

func (h *History) watches(f *followed, named bool) bool {
	if named {
		return f.Count >= steadyRuns || f.Count == h.Runs && slices.Min(f.Good) >= namedItems
	}
	always := f.Count >= max(steadyRuns, min(h.Runs, baseline.Length))
	lasting := !h.Shifting || h.At-f.Since >= int64(steadyTime.Seconds())
	return always && lasting && f.Usual() >= max(steadyItems, steadyShare*float64(h.Items))
}

// Watched counts the categories whose loss would be a failure.
func (h *History) Watched(named bool) (count int) {
	alerting := false
	for _, f := range h.Followed {
		if h.watches(f, named) {
			count++
		}
		alerting = alerting || len(f.Off) > 0
	}
	if len(h.Followed) == 1 && !named && !alerting {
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
func (h *History) Judge(run Run, p baseline.Point) *Judgement {
	j := &Judgement{Watched: h.Watched(run.Named), run: run, point: p, counts: run.Field.CommonByID()}
	usualItems, bound := float64(run.Profile.Items)/run.Shortfall, unlisted(run.Field)
	for _, id := range slices.Sorted(maps.Keys(h.Followed)) {
		f := h.Followed[id]
		c := Category{id: id, Name: f.Name, Usual: f.Usual(), Exact: run.Field.AllCounted}
		c.Count, c.Counted = j.counts[id]
		if !c.Counted {
			c.Count, c.Counted = bound, bound == 0
		}
		c.model = modelOf(c.Usual / usualItems)
		point := p
		point.Value, point.Firing = math.Round(float64(c.Count)/run.Shortfall), p.Firing && len(f.Off) > 0
		c.Judgement = baseline.Judgement{Point: point}
		if j.Watched > 0 && h.watches(f, run.Named) {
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
	slices.SortStableFunc(j.Lost, func(a, b Category) int {
		return cmp.Or(cmp.Compare(b.Usual, a.Usual), strings.Compare(a.Name, b.Name))
	})
	return j
}

func modelOf(share float64) *baseline.Model {
	model := baseline.Presence(collapseShare)
	model.Settles = func(baseline.Limit, float64, []float64) bool { return share < mildLoss }
	return model.AcceptingFaults()
}

func (r *Run) follows(count int64) bool {
	if r.Named {
		return count > 0
	}
	return r.Field.HoldsLabels() && float64(count) >= followedShare*float64(r.Profile.Items)
}

// Learn takes in a judged run. One that is not good, here or by other rules, only lengthens a loss.
func (h *History) Learn(j *Judgement, good bool) {
	for i := range j.Lost {
		c := &j.Lost[i]
		if c.Moved || c.Standing == baseline.NewNormal {
			delete(h.Followed, c.id)
			continue
		}
		good = false
		h.Followed[c.id].Learn(c.model, &c.Judgement)
	}
	for i := range j.others {
		c := &j.others[i]
		switch {
		case !good:
			h.Followed[c.id].Add(c.model, c.At)
		case j.run.follows(j.counts[c.id]):
			h.Followed[c.id].Learn(c.model, &c.Judgement)
		default:
			delete(h.Followed, c.id)
			h.Shifting = true
		}
	}
	if good {
		h.follow(j)
	}
}

// follow starts on the run's new categories, and notes the names that it tells.
func (h *History) follow(j *Judgement) {
	if h.Followed == nil {
		h.Followed = map[string]*followed{}
	}
	h.Runs++
	h.At = j.point.At.Unix()
	h.Items = int64(float64(j.run.Profile.Items) / j.run.Shortfall)
	for value, count := range j.run.Field.Common {
		if !j.run.follows(count) {
			continue
		}
		id, name := value, ""
		if !j.run.Field.Withheld {
			id, name = crawl.ValueID(value), value
		}
		if h.Followed[id] == nil {
			h.Followed[id] = &followed{Since: h.At}
			h.Shifting = h.Shifting || h.Runs > 1
			h.Followed[id].Add(baseline.Presence(collapseShare), j.point.At, math.Round(float64(j.counts[id])/j.run.Shortfall))
		}
		h.Followed[id].Name = cmp.Or(name, h.Followed[id].Name)
	}
}
