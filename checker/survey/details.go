package survey

import (
	"crawlwatch/internal/store"
)

// UnreadableRows are the source's rows that could not be judged.
func (j *Judgement) UnreadableRows() []store.Row { return j.inbox.queue.Unreadable }
