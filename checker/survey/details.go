package survey

import (
	"time"

	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// UnreadableRows are the source's rows that could not be judged.
func (j *Judgement) UnreadableRows() []store.Row { return j.inbox.queue.Unreadable }

// usualDuration is 0 if the memory was not loaded, or holds no good run that had both a start and an end.
func usualDuration(memory *rules.Memory) time.Duration {
	if memory == nil || len(memory.Durations.Good) == 0 {
		return 0
	}
	return time.Duration(memory.Durations.Usual() * float64(time.Second))
}
