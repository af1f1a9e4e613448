package profile

import (
	"math"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const monthName = `((?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))[a-zA-Z]*\.?`

var (
	yearFirst = text.Pattern(`^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:$|[ T日])`)
	yearLast  = text.Pattern(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:$|[ T,])`)
	// A weekday may come first.
	dayBeforeName = text.Pattern(`^(?:[A-Z][a-z]+,? )?(\d\d?)[ -]` + monthName + `,?[ -](\d{4})\b`)
	dayAfterName  = text.Pattern(`^(?:[A-Z][a-z]+,? )?` + monthName + ` (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b`)
)

// ambiguousDay stands for a date such as 01/05/2026, in which nothing says whether the day or the month comes first.
const ambiguousDay = math.MinInt

// dayOf counts the days from 1970 to the date with which a value begins.
func dayOf(value string) (day int, isDay bool) {
	const shortest, longest, fewestDigits = len("1/2/2026"), 80, len("12026")
	if len(value) < shortest || len(value) > longest || countDigits([]byte(value)) < fewestDigits {
		return 0, false
	}
	if !isDigit(value[0]) {
		return dayByName(value)
	}
	if isCountedTime([]byte(value)) {
		return countedDay(value)
	}
	if parts := yearFirst().FindStringSubmatch(value); parts != nil {
		return dayAt(parts[1], parts[2], parts[3])
	}
	if parts := yearLast().FindStringSubmatch(value); parts != nil {
		dayFirst, mayBeDayFirst := dayAt(parts[3], parts[2], parts[1])
		monthFirst, mayBeMonthFirst := dayAt(parts[3], parts[1], parts[2])
		switch {
		case !mayBeDayFirst:
			return monthFirst, mayBeMonthFirst
		case mayBeMonthFirst && monthFirst != dayFirst:
			return ambiguousDay, true
		}
		return dayFirst, true
	}
	return dayByName(value)
}

func dayByName(value string) (day int, isDay bool) {
	const names = "janfebmaraprmayjunjulaugsepoctnovdec"
	month := func(name string) string { return strconv.Itoa(1 + strings.Index(names, strings.ToLower(name))/3) }
	if !isDigit(value[0]) && strings.Count(value, " ") < 2 || !strings.Contains(value, "19") && !strings.Contains(value, "20") {
		return 0, false // the quick way out for most texts
	}
	if parts := dayBeforeName().FindStringSubmatch(value); parts != nil {
		return dayAt(parts[3], month(parts[2]), parts[1])
	}
	if parts := dayAfterName().FindStringSubmatch(value); parts != nil {
		return dayAt(parts[3], month(parts[1]), parts[2])
	}
	return 0, false
}

// countedDay takes what isCountedTime does.
func countedDay(value string) (day int, isDay bool) {
	const secondDigits = len("1798280727")
	digits := len(value) - len(strings.TrimLeft(value, "0123456789"))
	if digits == len("20261226") || digits == len("20261226102527") {
		return dayAt(value[:4], value[4:6], value[6:8])
	}
	seconds, _ := strconv.Atoi(value[:secondDigits]) // they are digits
	return crawl.DayOf(time.Unix(int64(seconds), 0)), true
}

func dayAt(year, month, day string) (days int, isDay bool) {
	date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	return crawl.DayOf(date), err == nil
}
