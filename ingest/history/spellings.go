package history

import (
	"fmt"
	"strings"
	"time"

	"crawlwatch/internal/text"
)

var grouped = text.Pattern(`^[1-9]\d{0,2}([.,])\d{3}$`)

// plainNumber removes thousands separators and turns a decimal comma into a point.
func plainNumber(cell string, delimiter byte, whole bool) (string, error) {
	written := strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "_", "").Replace(cell)
	match := grouped().FindStringSubmatch(written)
	if match != nil {
		// One separator before three digits: a count settles it unless they are 000, and else the file's style may.
		commaStyle := delimiter != ';'
		switch {
		case whole && !strings.HasSuffix(written, "000"), match[1] == "," && commaStyle:
			return strings.Replace(written, match[1], "", 1), nil
		case !whole && match[1] == "." && commaStyle:
			return written, nil
		}
		return "", fmt.Errorf("%q could have a decimal mark or a thousands separator; write it without either", cell)
	}
	last := strings.LastIndexAny(written, ".,")
	if last < 0 {
		return written, nil
	}
	dropMarks := strings.NewReplacer(".", "", ",", "")
	if strings.Count(written, written[last:last+1]) > 1 {
		if len(written)-last != len(",000") {
			return "", fmt.Errorf("%q is not a number", text.Excerpt(cell))
		}
		return dropMarks.Replace(written), nil
	}
	return dropMarks.Replace(written[:last]) + "." + written[last+1:], nil
}

var (
	unambiguousDates = []string{
		"2006/1/2", "2006.1.2", "2006-1-2", "2.1.2006", "2.1.06", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06",
		"Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006", "Monday January 2 2006", "Monday 2 January 2006",
	}
	dayFirstDates   = []string{"2/1/2006", "2/1/06", "2-1-2006"}
	monthFirstDates = []string{"1/2/2006", "1/2/06", "1-2-2006"}
)

func parseWith(dates []string, text string) (time.Time, bool) {
	for _, date := range dates {
		for _, clock := range []string{" 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", "T15:04:05", ""} {
			for _, zone := range []string{"", "Z07:00", " Z07:00", " -0700", " UTC", " GMT"} {
				at, err := time.Parse(date+clock+zone, text)
				if err == nil {
					return at, true
				}
			}
		}
	}
	return time.Time{}, false
}

// plainTime rewrites a spreadsheet's date as ISO 8601, and refuses to guess between day and month.
func plainTime(cell, order string) (string, error) {
	const longestTime = 100
	_, isoErr := text.ParseTime(cell)
	if isoErr == nil {
		return cell, nil
	}
	written := strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(text.Clip(cell, longestTime), ", ", " ")), " "))
	at, known := parseWith(unambiguousDates, written)
	if !known {
		dayFirst, asDay := parseWith(dayFirstDates, written)
		monthFirst, asMonth := parseWith(monthFirstDates, written)
		asDay, asMonth = asDay && order != "mdy", asMonth && order != "dmy"
		switch {
		case asDay && asMonth && !dayFirst.Equal(monthFirst):
			return "", fmt.Errorf("%q could have the day or the month first; pass --date-order dmy or mdy", cell)
		case asDay:
			at = dayFirst
		case asMonth:
			at = monthFirst
		default:
			return "", isoErr
		}
	}
	return at.Format(time.RFC3339Nano), nil
}
