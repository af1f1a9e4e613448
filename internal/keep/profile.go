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
	for i := range p.Fields {
		f := &p.Fields[i]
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

// code matches a digest, a kind or a stamp.
var code = text.Pattern(`^([0-9a-f]{1,16}|list|object|text|number|boolean|time|date|serial|id)$`)

func ours[T ~string](written T) T {
	if !code().MatchString(string(written)) {
		return ""
	}
	return written
}

func itemName(name string) string { return text.Clip(text.Line(masked(name)), crawl.MaxItemNameBytes) }

func value(written string) string { return text.Clip(text.Line(masked(written)), crawl.MaxValueBytes) }
