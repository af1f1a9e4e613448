package check

import (
	"math"
	"strconv"
	"time"

	"crawlwatch/internal/text"
	"crawlwatch/rules/series"
)

// Unit says what a figure and its limit are counted in.
type Unit int

// The units. A share runs from 0 to 1.
const (
	Share Unit = iota
	Seconds
	Bytes
	Count
	Amount
)

const floatError = 1e-9

// Format writes a value for people.
func (u Unit) Format(value float64) string {
	const amountDigits = 3
	switch u {
	case Seconds:
		return text.Span(series.Seconds(value))
	case Count:
		return text.Number(value)
	case Bytes:
		return text.Bytes(int64(value))
	case Amount:
		return text.Amount(value, amountDigits)
	default:
		return text.Percent(value)
	}
}

// Literal writes a value for the config.
func (u Unit) Literal(value float64) string {
	if u == Count {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.Quote(u.Format(value))
}

// RoundUp returns the next value that Format writes exactly.
func (u Unit) RoundUp(value float64) float64 {
	const mebibyte = 1 << 20
	up := func(step float64) float64 { return math.Ceil(value/step-floatError) * step }
	switch {
	case u == Bytes:
		return up(mebibyte)
	case u == Count:
		return up(1)
	case u == Share:
		return min(math.Ceil(value*100-floatError)/100, 1)
	case series.Seconds(value) > text.SpanInDays:
		return up(time.Hour.Seconds())
	}
	return up(time.Minute.Seconds())
}
