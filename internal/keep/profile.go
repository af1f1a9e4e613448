package keep

import (
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// profile masks and bounds the texts of one that may have been made elsewhere.
func profile(given *crawl.Profile) *crawl.Profile {
	if given == nil {
		return nil
	}
	p := *given
	p.Fields = slices.Clone(p.Fields)
	p.Withhold(secret.IsLabel)
	p.Item, p.Repeats.Item, p.Digest = itemName(p.Item), itemName(p.Repeats.Item), ours(p.Digest)
	p.Samples = p.SamplesWith(func(values []string) []string { return eachOf(values, value) })
	p.Repeats.Further = nil
	for _, r := range given.Repeats.Further[:min(len(given.Repeats.Further), crawl.MaxRepeatedItems-1)] {
		r.Item = itemName(r.Item)
		p.Repeats.Further = append(p.Repeats.Further, r)
	}
	for i := range p.Fields {
		f := &p.Fields[i]
		f.Shapes, f.Begins, f.Ends = tally(f.Shapes, f.Withheld), tally(f.Begins, f.Withheld), tally(f.Ends, f.Withheld)
		for i := range f.Faults { // Withhold has made them our own
			fault := &f.Faults[i]
			fault.Trait, fault.ID, fault.Category = ours(fault.Trait), ours(fault.ID), value(fault.Category)
		}
		f.Digest, f.Expected, f.Stamp, f.Kinds = ours(f.Digest), ours(f.Expected), ours(f.Stamp), eachOf(f.Kinds, ours)
		f.Examples = valuesOf(f.Examples, func(e crawl.Example) crawl.Example {
			return crawl.Example{Item: itemName(e.Item), Value: value(e.Value)}
		})
		common := make(map[string]int64, len(f.Common))
		for written, count := range f.Common {
			written = value(written)
			if f.Withheld && ours(written) == "" {
				written = crawl.ValueID(written)
			}
			common[written] = max(common[written], count)
		}
		f.Common = common
	}
	return &p
}

func tally(given crawl.Tally, withheld bool) (kept crawl.Tally) {
	if withheld || given == nil {
		return given.ByID()
	}
	kept = make(crawl.Tally, len(given))
	for part, count := range given {
		kept[value(part)] = max(kept[value(part)], count)
	}
	return kept
}

// code matches a digest, a kind, a stamp or a fault's trait.
var code = text.Pattern(`^([0-9a-f]{1,16}|list|object|text|number|boolean|time|date|serial|id|missing|markup|garbled|odd_shape)$`)

func ours[T ~string](written T) T {
	if !code().MatchString(string(written)) {
		return ""
	}
	return written
}

func itemName(name string) string { return text.Clip(text.Line(masked(name)), crawl.MaxItemNameBytes) }

func value(written string) string { return text.Clip(text.Line(masked(written)), crawl.MaxValueBytes) }
