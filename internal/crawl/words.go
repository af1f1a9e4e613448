package crawl

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Number writes 1200 as "1,200".
func Number[N int | int64 | float64](n N) string {
	digits := strconv.FormatFloat(math.Round(float64(n)), 'f', 0, 64)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with its noun: "1 item", "1,200 items".
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Known writes a count, or the stand-in where it is unknown.
func Known(count *int64, unknown string) string {
	if count == nil {
		return unknown
	}
	return Number(*count)
}

// Percent writes a share with enough digits that a small one does not read as 0%.
func Percent(share float64) string {
	scale := 10.0
	for share > 0 && share*100*scale < 1 {
		scale *= 10
	}
	return strconv.FormatFloat(math.Round(share*100*scale)/scale, 'f', -1, 64) + "%"
}

// Span writes a duration in its two largest units. It is also valid in the config.
func Span(d time.Duration) string {
	pair := func(major, minor time.Duration, majorUnit, minorUnit string) string {
		d = d.Round(minor)
		if d%major == 0 {
			return fmt.Sprintf("%d%s", d/major, majorUnit)
		}
		return fmt.Sprintf("%d%s %d%s", d/major, majorUnit, d%major/minor, minorUnit)
	}
	switch d = max(d, 0); {
	case d >= 2*Day:
		return pair(Day, time.Hour, "d", "h")
	case d >= time.Hour:
		return pair(time.Hour, time.Minute, "h", "m")
	case d >= time.Minute:
		return pair(time.Minute, time.Second, "m", "s")
	case d >= 10*time.Second:
		return d.Round(time.Second).String()
	}
	return d.Round(time.Millisecond).String()
}

// Moment writes a time for a message.
func Moment(at time.Time) string {
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

// Clean makes text storable in both databases: valid UTF-8 with no NUL.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Line makes text one line that a terminal shows as it is.
func Line(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || unicode.In(c, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return c
	}, text)
}

// Clip cleans text and shortens it to at most limit bytes, marking the cut.
func Clip(text string, limit int) string {
	if text = Clean(text); len(text) <= limit {
		return text
	}
	end := max(0, limit-len("…"))
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Tail cleans text and keeps at most its last limit bytes, from the start of a line if it has several.
func Tail(text string, limit int) string {
	if text = Clean(text); len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if _, rest, _ := strings.Cut(text, "\n"); rest != "" {
		return rest
	}
	return strings.ToValidUTF8(text, "")
}

// Took writes a run's duration, or "-" if it is unknown.
func (r *Run) Took() string {
	if took, known := r.Duration(); known {
		return Span(took)
	}
	return "-"
}

// Outcome writes a run's status with what qualifies it: "failed (timeout)".
func (r *Run) Outcome() string {
	text := string(r.Status)
	if r.Reason == ReasonExit && r.ExitCode != nil {
		text += fmt.Sprintf(" (exit %d)", *r.ExitCode)
	} else if r.Reason != "" {
		text += " (" + string(r.Reason) + ")"
	}
	if r.Excluded {
		text += ", excluded"
	}
	return text
}
