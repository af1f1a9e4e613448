package crawl

import (
	"slices"
	"strings"
	"time"
)

// Days is a range of dates, both ends included, each written YYYY-MM-DD.
type Days struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// DaysBetween is the range from one time's UTC date to another's.
func DaysBetween(from, to time.Time) Days {
	return Days{From: from.UTC().Format(time.DateOnly), To: to.UTC().Format(time.DateOnly)}
}

func (d Days) String() string {
	if d.From == d.To {
		return d.From
	}
	return d.From + " to " + d.To
}

// Len counts the days, and is not positive for a range that is reversed or unreadable.
func (d Days) Len() int {
	from, fromErr := time.Parse(time.DateOnly, d.From)
	to, toErr := time.Parse(time.DateOnly, d.To)
	if fromErr != nil || toErr != nil {
		return 0
	}
	return int((to.Unix()-from.Unix())/int64(Day.Seconds())) + 1
}

func shiftDate(date string, days int) string {
	at, _ := time.Parse(time.DateOnly, date) // Len has vouched for it
	return at.AddDate(0, 0, days).Format(time.DateOnly)
}

// MergeDays sorts ranges and joins those that touch.
func MergeDays(ranges []Days) []Days {
	var merged []Days
	byStart := func(a, b Days) int { return strings.Compare(a.From, b.From) }
	for _, next := range slices.SortedFunc(slices.Values(ranges), byStart) {
		last := len(merged) - 1
		switch {
		case next.Len() <= 0:
		case last >= 0 && shiftDate(next.From, -1) <= merged[last].To:
			merged[last].To = max(merged[last].To, next.To)
		default:
			merged = append(merged, next)
		}
	}
	return merged
}

// Gaps lists the parts of the range that no covered range includes.
func (d Days) Gaps(covered []Days) []Days {
	var gaps []Days
	from := d.From
	for _, have := range MergeDays(covered) {
		if have.To < from || have.From > d.To {
			continue
		}
		if have.From > from {
			gaps = append(gaps, Days{From: from, To: shiftDate(have.From, -1)})
		}
		if have.To >= d.To {
			return gaps
		}
		from = shiftDate(have.To, 1)
	}
	if from <= d.To {
		gaps = append(gaps, Days{From: from, To: d.To})
	}
	return gaps
}
