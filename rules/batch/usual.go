package batch

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/series"
)

const (
	// A part is overdue when its batch has taken twice as long as usual, and none has ended for this long.
	patience = 15 * time.Minute
	// A part that has always had this many items has failed if it has next to none.
	surelySome = 10
)

// Usual is what is known of a source's batches. It is empty for one whose runs have no siblings.
type Usual struct {
	// Shapes are those of the latest batches that had their parts, and Marks tell apart the parts of the last.
	Shapes []shape `json:"shapes,omitempty"`
	Marks  []marks `json:"marks,omitempty"`
	// Counts are the latest of each of those parts, by its name.
	Counts map[string][]int64 `json:"counts,omitempty"`
	// Named says that each of those parts had a command of its own.
	Named bool `json:"named,omitempty"`
	// Lone says that it has had a run with no siblings, before any batch.
	Lone bool `json:"lone,omitempty"`

	// IDs are those of the batches that a late part may still join. A run that starts before Reach may join the last one.
	IDs   []string  `json:"ids,omitempty"`
	Reach time.Time `json:"reach,omitzero"`
}

type shape struct {
	Parts int `json:"parts"`
	// Items are those of all of its parts, and Least those of the smallest.
	Items int64         `json:"items,omitempty"`
	Least int64         `json:"least,omitempty"`
	Span  time.Duration `json:"span,omitempty"`
}

func (b *Batch) shape() shape {
	s := shape{Parts: len(b.Parts), Items: *cmp.Or(b.items(), new(int64)), Span: b.At.Sub(b.Start())}
	s.Least = s.Items
	for _, part := range b.Parts {
		s.Least = min(s.Least, *cmp.Or(part.Items, new(int64)))
	}
	return s
}

// parts is how many a batch must have: as many as the latest ones, if they agree, and otherwise the fewest that any had.
func (u *Usual) parts() int {
	if len(u.Shapes) == 0 {
		return 0
	}
	if u.agree() {
		return u.Shapes[len(u.Shapes)-1].Parts
	}
	return slices.MinFunc(u.Shapes, func(a, b shape) int { return a.Parts - b.Parts }).Parts
}

func (u *Usual) agree() bool {
	latest := series.Last(u.Shapes, series.Window)
	return !slices.ContainsFunc(latest, func(s shape) bool { return s.Parts != latest[0].Parts })
}

// IsSteady reports whether enough batches have been seen to find fault with another.
func (u *Usual) IsSteady() bool {
	return u.parts() > 1 && (len(u.Shapes) > 1 && u.agree() || len(u.Shapes) >= series.Window)
}

// isMadeUp reports whether a batch has its usual items although it lacks a part, as when the work is split anew.
// That shows only if even the smallest part had a good share of them.
func (u *Usual) isMadeUp(b *Batch) bool {
	const goodShare = 10
	most := slices.MaxFunc(series.Last(u.Shapes, series.Window), func(a, b shape) int { return cmp.Compare(a.Items, b.Items) })
	return most.Least > 0 && goodShare*most.Least >= most.Items && b.shape().Items > most.Items-most.Least/2
}

// Shrunk lists the parts that have a fraction of the fewest items that they have lately had.
// One with no counts of its own is held to the smallest part. If all have shrunk, it is no fault of a part.
func (u *Usual) Shrunk(b *Batch) (parts []int) {
	const fraction = 5
	if !u.IsSteady() || b.shape().Items == 0 || u.isMadeUp(b) {
		return nil
	}
	smallest := slices.MinFunc(u.Shapes, func(a, b shape) int { return cmp.Compare(a.Least, b.Least) }).Least
	for i, name := range b.Names() {
		fewest, items := smallest, b.Parts[i].Items
		if own := u.Counts[name]; len(own) >= series.Few {
			fewest = slices.Min(own)
		}
		if items != nil && fewest >= surelySome && fraction**items < fewest {
			parts = append(parts, i)
		}
	}
	if len(parts) == len(b.Parts) {
		return nil
	}
	return parts
}

// due is zero if the batch has its usual parts.
func (u *Usual) due(b *Batch) time.Time {
	if len(b.Parts) >= b.Usual || u.isMadeUp(b) {
		return time.Time{}
	}
	longest := slices.MaxFunc(series.Last(u.Shapes, series.Window), func(a, b shape) int { return cmp.Compare(a.Span, b.Span) })
	return crawl.Latest(b.Start().Add(2*longest.Span), b.Parts[len(b.Parts)-1].At()).Add(patience)
}

// Learn takes in a batch whose parts have all done their work. With anew, its shape is the only one that counts.
func (u *Usual) Learn(b *Batch, anew bool) {
	isLone := len(b.Parts) == 1 && b.ID() == ""
	if isLone && (anew || !slices.ContainsFunc(u.Shapes, func(s shape) bool { return s.Parts > 1 })) {
		*u = Usual{Lone: true, IDs: u.IDs, Reach: u.Reach}
		return
	}
	switch {
	case anew:
		u.Shapes, u.Counts = []shape{b.shape()}, nil
	case u.Lone && b.ID() == "": // or two runs that overlap once would be wanted ever after
		u.Shapes = []shape{{Parts: 1}}
	}
	u.Shapes, u.Lone = series.Last(append(u.Shapes, b.shape()), series.Length), false
	u.Marks, u.Named = b.marks(), len(b.Parts) > 1 && b.commands() == len(b.Parts)
	counts := map[string][]int64{}
	for i, m := range u.Marks {
		if items := b.Parts[i].Items; m.Name != "" && items != nil {
			counts[m.Name] = series.Last(append(slices.Clip(u.Counts[m.Name]), *items), series.Length)
		}
	}
	u.Counts = counts
}

// commands counts the different ones among its parts.
func (b *Batch) commands() int {
	seen := map[string]bool{}
	for _, part := range b.Parts {
		seen[commandOf(part)] = true
	}
	delete(seen, "")
	return len(seen)
}

// note takes in any batch, for IsReachedBy.
func (u *Usual) note(b *Batch) {
	u.Reach = b.Due
	if id := tagOf(b.ID()); id != "" {
		u.IDs = slices.DeleteFunc(u.IDs, func(other string) bool { return other == id })
		u.IDs, u.Reach = series.Last(append(u.IDs, id), idsKept), time.Time{}
	}
}

// IsReachedBy reports whether a later run with this start and batch id may be a part of a batch that has been judged.
// It leaves out that the run may overlap one.
func (u *Usual) IsReachedBy(start time.Time, id string) bool {
	return start.Before(u.Reach) || id != "" && slices.Contains(u.IDs, tagOf(id))
}
