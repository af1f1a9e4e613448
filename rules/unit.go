package rules

import (
	"math"
	"strconv"
	"time"

	"crawlwatch/internal/text"
)

// Unit says what a measure and its limit are counted in.
type Unit int

// The units. A share runs from 0 to 1.
const (
	Share Unit = iota
	Seconds
	Bytes
	Count
)

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

func (u Unit) format(value float64) string {
	switch u {
	case Seconds:
		return text.Span(seconds(value))
	case Count:
		return text.Number(value)
	case Bytes:
		return text.Bytes(int64(value))
	default:
		return text.Percent(value)
	}
}

// literal writes a value for the config.
func (u Unit) literal(value float64) string {
	if u == Count {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.Quote(u.format(value))
}

// roundUp returns the next value that format writes exactly.
func (u Unit) roundUp(value float64) float64 {
	const (
		mebibyte   = 1 << 20
		floatError = 1e-9
	)
	up := func(step float64) float64 { return math.Ceil(value/step-floatError) * step }
	switch {
	case u == Bytes:
		return up(mebibyte)
	case u == Share:
		return min(math.Ceil(value*100-floatError)/100, 1)
	case seconds(value) > text.SpanInDays:
		return up(time.Hour.Seconds())
	}
	return up(time.Minute.Seconds())
}
