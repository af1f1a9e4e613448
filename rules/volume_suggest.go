package rules

import (
	"crawlwatch/internal/text"
	"crawlwatch/rules/counts"
)

func suggestVolume(p *proposal) {
	history := &p.memory.Volume
	leaveLearned := func(why string) { p.add(Suggestion{Key: "min_volume", Why: why}) }
	spread := history.Spread()
	switch {
	case history.Incremental(counts.Settings{}):
		p.MinItems = new(int64(0))
		p.add(Suggestion{
			Key: "min_items", Value: "0", Why: "runs that find nothing are normal for it",
			Misses: "an empty run, even once the source has stopped having them",
		})
	case len(history.Good) == 0:
	case history.HasCycle():
		leaveLearned("it follows the time of day or week, which one share cannot")
	case history.Moves():
		leaveLearned("its level moves, which one share cannot follow")
	case !spread.Known():
		leaveLearned("it has too few good runs to show its ordinary lows")
	case history.HasDipped():
		leaveLearned("it has had dips, which may turn out to follow the time of day or week")
	default:
		p.MinVolume = &spread.Share
		p.add(Suggestion{
			Key: "min_volume", Value: Share.literal(spread.Share),
			Why:    "of the median; its ordinary lows reach " + text.Percent(spread.Low),
			Misses: "a slow decline",
		})
	}
}
