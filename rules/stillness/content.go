package stillness

import (
	"crawlwatch/internal/crawl"
)

// content is enough of a profile to know it again.
type content struct {
	Digest string            `json:"digest,omitempty"`
	Fields map[string]string `json:"fields,omitempty"`
}

func contentOf(p *crawl.Profile) content {
	c := content{Digest: p.Digest, Fields: make(map[string]string, len(p.Fields))}
	for i := range p.Fields {
		c.Fields[p.Fields[i].Name] = p.Fields[i].Digest
	}
	return c
}

// isStamp also takes a field that is the same in all of many items, such as the id of the run, for one.
func isStamp(f *crawl.FieldProfile) bool {
	const many = 10
	return f.Stamp != "" || f.Distinct == 1 && f.Values >= many
}

// compare reports whether a profile has this content, and names the stamps in which it differs all the same.
func (c *content) compare(p *crawl.Profile) (same bool, stamps []string) {
	hasContent, onlyTimes := false, true
	for i := range p.Fields {
		f := &p.Fields[i]
		hasContent = hasContent || !isStamp(f) && f.Distinct > 0
		if f.Digest == c.Fields[f.Name] {
			continue
		}
		if !isStamp(f) {
			return false, nil
		}
		stamps = append(stamps, f.Name)
		onlyTimes = onlyTimes && f.Stamp == crawl.StampTime
	}
	if p.Digest == c.Digest && (hasContent || stamps == nil) {
		return true, stamps
	}
	// The digest leaves out times. If no other stamp accounts for its change, the same values are paired differently.
	return hasContent && !onlyTimes && len(p.Fields) == len(c.Fields), stamps
}
