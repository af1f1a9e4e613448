package logs

import "crawlwatch/internal/crawl"

// patterns applies a source's own regular expressions. One with a group reads a
// total, of which the last wins; one without counts the lines that match.
type patterns struct {
	counts  map[string]int64
	skipped bool
}

func (p *patterns) read(options *Options, line []byte) {
	p.skipped = p.skipped || options.SkipPattern != nil && options.SkipPattern.Match(line)
	for figure, pattern := range options.Patterns {
		match := pattern.FindSubmatch(line)
		if match == nil {
			continue
		}
		if p.counts == nil {
			p.counts = map[string]int64{}
		}
		if len(match) == 1 {
			p.counts[figure]++
			continue
		}
		total, err := parseCount(match[1])
		if err == nil {
			p.counts[figure] = total
		}
	}
}

func (p *patterns) summarise(summary *Summary, options *Options) {
	summary.Skipped = summary.Skipped || p.skipped
	reading := crawl.Reading{Origin: "pattern"}
	for figure, pattern := range options.Patterns {
		count, matched := p.counts[figure]
		countsLines := pattern.NumSubexp() == 0
		if countsLines && !options.TotalsOnly || !countsLines && matched {
			*reading.Count(figure) = &count
		}
	}
	summary.Readings = append(summary.Readings, reading)
}
