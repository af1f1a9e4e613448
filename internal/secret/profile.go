package secret

import (
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// IsLabel reports whether a field's name, such as api_key, says that its values are secrets.
func IsLabel(name string) bool {
	labelled := name + "=value"
	return maskShapes(labelled) != labelled
}

// scrubProfile masks and bounds the texts of a profile that may have been made elsewhere.
func scrubProfile(p *crawl.Profile) {
	const mostListed = 20
	scrub := func(content string, limit int) string {
		return text.Clip(text.Line(Scrub(text.Clip(content, crawl.MaxDetailBytes))), limit)
	}
	p.Withhold(IsLabel)
	p.Item, p.Repeats.Item = scrub(p.Item, crawl.MaxItemNameBytes), scrub(p.Repeats.Item, crawl.MaxItemNameBytes)
	p.Digest = scrub(p.Digest, crawl.MaxValueBytes)
	for i := range p.Fields {
		f := &p.Fields[i]
		f.Digest, f.Kinds = scrub(f.Digest, crawl.MaxValueBytes), f.Kinds[:min(len(f.Kinds), mostListed)]
		for trait, e := range f.Examples {
			f.Examples[trait] = crawl.Example{Item: scrub(e.Item, crawl.MaxItemNameBytes), Value: scrub(e.Value, crawl.MaxValueBytes)}
		}
		for _, value := range slices.Collect(maps.Keys(f.Common)) {
			count := f.Common[value]
			delete(f.Common, value)
			value = scrub(value, crawl.MaxValueBytes)
			f.Common[value] = max(f.Common[value], count)
		}
	}
}
