package crawl

import (
	"cmp"
	"slices"
)

// Held is the items that a run, or several, held. Those of two add up, and those of an earlier one subtract.
type Held struct {
	Count int64            `json:"count"`
	Nulls map[string]int64 `json:"nulls,omitempty"`
	// Profiled says that Nulls lists every field.
	Profiled bool     `json:"profiled,omitempty"`
	Profile  *Profile `json:"profile,omitempty"`
}

// Held counts 0 for a run that has no count.
func (r *Run) Held() Held {
	return Held{Count: *cmp.Or(r.Items, new(int64)), Nulls: r.Nulls, Profiled: r.Profiled, Profile: r.Profile}
}

// Plus has a profile only if each has, or has no items.
func (h Held) Plus(other Held) Held {
	switch {
	case other.Count == 0:
		return h
	case h.Count == 0:
		return other
	}
	sum := h.combined(other, 1)
	sum.Profile = h.Profile.Plus(other.Profile)
	return sum
}

// Less is what has been added to some earlier items.
func (h Held) Less(earlier Held) Held {
	added := h.combined(earlier, -1)
	added.Profile = h.Profile.Less(earlier.Profile)
	return added
}

func (h Held) combined(other Held, s sign) Held {
	result := Held{Count: s.of(h.Count, other.Count), Nulls: AddCounts(h.Nulls, other.Nulls), Profiled: h.Profiled && other.Profiled}
	for field := range result.Nulls {
		result.Nulls[field] = min(s.of(h.Lacking(field), other.Lacking(field)), result.Count)
	}
	return result
}

// Extends reports whether it could be some earlier items and more: no count has fallen, and none has changed without an item.
func (h Held) Extends(earlier Held) bool {
	added := h.Count - earlier.Count
	for field := range AddCounts(h.Nulls, earlier.Nulls) {
		if !within(added, h.Lacking(field)-earlier.Lacking(field)) {
			return false
		}
	}
	return added > 0 || added == 0 && SameDigest(h.Profile.Digest, earlier.Profile.Digest)
}

// Lacking counts the items that are known to lack a field.
func (h Held) Lacking(field string) int64 {
	missing, listed := h.Nulls[field]
	if !listed && h.Profiled {
		return h.Count
	}
	return missing
}

// Terse keeps what is needed to add or subtract it later, and no example.
func (h Held) Terse() Held {
	if h.Profile == nil {
		return h
	}
	p := *h.Profile
	p.Item, p.Repeats.Item, p.Repeats.Further, p.Fields = "", "", nil, slices.Clone(p.Fields)
	p.Samples = p.SamplesWith(func([]string) []string { return nil })
	for i := range p.Fields {
		f := &p.Fields[i]
		f.Examples, f.Range, f.Faults, f.Equal, f.Forms = nil, nil, nil, nil, Forms{Shapes: f.Shapes, Zeros: f.Zeros, Sizes: f.Sizes}
	}
	h.Profile = &p
	return h
}
