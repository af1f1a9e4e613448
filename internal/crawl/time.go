package crawl

import "time"

// Now is the wall clock at the precision that both databases keep.
func Now() time.Time {
	return time.Now().UTC().Truncate(time.Microsecond)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Day is 24 hours.
const Day = 24 * time.Hour
