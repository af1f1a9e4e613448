package rules

import (
	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

// A small job that needs this much more is not worth a message.
const memorySlack = 100 << 20

var memory = learnedRule{
	name:          "memory",
	key:           Key{Name: "max_memory", Unit: Bytes},
	metric:        Metric{Name: "source_peak_memory_bytes", Help: "Peak memory of the latest ok run that reported it."},
	model:         baseline.Size(memorySlack),
	measure:       measureMemory,
	growsWithWork: true,
	title:         "memory use is too high",
	figure:        "its peak memory",
	says:          "The run's memory peaked at %s",
	usually:       "it usually peaks at %s or less, and at most at %s",
	advice:        "Look for a leak. If the job really needs more now, run crawl-checker accept, or raise max_memory if it is set.",
}

func measureMemory(run *crawl.Run) (m measure, known bool) {
	if run.PeakMemory > 0 {
		return measure{value: float64(run.PeakMemory)}, true
	}
	bound := float64(run.MemoryUnder)
	words := func(bool) string { return "The run's memory stayed under " + Bytes.format(bound) }
	return measure{value: bound, atMost: true, words: words}, bound > 0
}
