package metric

import (
	"cmp"
	"math"
	"math/bits"

	"crawlwatch/internal/crawl"
)

// Unchanged is the seconds for which the content has stood still.
const Unchanged Name = "unchanged"

// A stall takes this many repeats, and more than the source's usual share of them would give once in oneIn times.
const (
	fewestRepeats = 3
	oneIn         = 1000
)

// content is enough of a profile to know it again.
type content struct {
	Digest string            `json:"digest,omitempty"`
	Fields map[string]string `json:"fields,omitempty"`
	// First is when the first content was seen.
	First int64 `json:"first,omitempty"`
	// Since and Until are the first and the latest run that had it, and Repeats the runs after the first.
	Since   int64 `json:"since,omitempty"`
	Until   int64 `json:"until,omitempty"`
	Repeats int   `json:"repeats,omitempty"`
	// Stood says that the content before it had repeats too.
	Stood bool `json:"stood,omitempty"`
	// Repeated has a bit for each of the latest Runs before Since, set if it had the content of the one before it.
	Repeated uint64 `json:"repeated,omitempty"`
	Runs     int    `json:"runs,omitempty"`
}

// unlikelyRepeats is how many in a row are too many for chance.
func (c *content) unlikelyRepeats() int {
	chance := float64(bits.OnesCount64(c.Repeated)+1) / float64(c.Runs+2)
	return max(fewestRepeats, int(math.Ceil(-math.Log(oneIn)/math.Log(chance))))
}

func (b *Batch) measureContent() {
	if b.isOfAnotherVersion() { // its digests cannot be compared
		return
	}
	c, at := &b.past.Content, b.Run.At().Unix()
	figure := Figure{Name: Unchanged, Allow: (float64(c.unlikelyRepeats()) - 0.5) * b.UsualGap.Seconds()}
	same, stamps := c.compare(b.Profile)
	switch {
	case same:
		b.Repeats, b.Stamps = c.Repeats+1, stamps
		figure.Value, figure.Growing = float64(at-c.Since), true
	case b.Run.OnChange && c.Since > 0: // the runs that changed nothing are not known
		figure.Ended = float64(at - c.Since)
	default:
		figure.Ended = float64(c.Until - c.Since)
	}
	if b.Repeats < c.unlikelyRepeats() { // a long wait between two runs is no stall
		figure.Allow = max(figure.Allow, figure.Value)
	}
	if night := crawl.Day.Seconds(); c.Repeated != 0 && float64(c.Since-c.First) < night {
		figure.Allow = max(figure.Allow, night) // it rests at times, and has not been watched for a whole day
	}
	b.add(figure)
}

func (c *content) learn(b *Batch) {
	p := b.Profile
	c.Digest, c.Fields = p.Digest, make(map[string]string, len(p.Fields))
	for i := range p.Fields {
		c.Fields[p.Fields[i].Name] = p.Fields[i].Digest
	}
	if b.isOfAnotherVersion() && c.Repeats > 0 { // the next run tells whether the stall goes on
		return
	}
	const runsKept = 64                                    // the bits in Repeated
	if b.Repeats == 0 && c.Repeats < c.unlikelyRepeats() { // a stall that chance cannot explain says nothing of chance
		c.Repeated = (c.Repeated<<c.Repeats | (1<<c.Repeats - 1)) << 1
		c.Runs = min(c.Runs+c.Repeats+1, runsKept)
	}
	if b.Repeats == 0 {
		c.Stood = c.Repeats > 0
	}
	c.Until, c.Repeats = b.Run.At().Unix(), b.Repeats
	if c.Repeats == 0 {
		c.First, c.Since = cmp.Or(c.First, c.Until), c.Until
	}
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
		if crawl.SameDigest(f.Digest, c.Fields[f.Name]) {
			continue
		}
		if !isStamp(f) {
			return false, nil
		}
		stamps = append(stamps, f.Name)
		onlyTimes = onlyTimes && f.Stamp == crawl.StampTime
	}
	if crawl.SameDigest(p.Digest, c.Digest) && (hasContent || stamps == nil) {
		return true, stamps
	}
	// The digest leaves out times. If no other stamp accounts for its change, the same values are paired differently.
	return hasContent && !onlyTimes && len(p.Fields) == len(c.Fields), stamps
}
