package series

import (
	"fmt"
	"strconv"
	"strings"
)

// Values are stored as text such as "0*28 0.5 0", since most figures stand still and a source has hundreds.
type Values []float64

// MarshalText never fails.
func (v Values) MarshalText() ([]byte, error) {
	text := make([]byte, 0, len(v))
	for from, to := 0, 1; to <= len(v); to++ {
		if to < len(v) && v[to] == v[from] {
			continue
		}
		if from > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendFloat(text, v[from], 'f', -1, 64)
		if to-from > 1 {
			text = strconv.AppendInt(append(text, '*'), int64(to-from), 10)
		}
		from = to
	}
	return text, nil
}

// UnmarshalText leaves room for the next value.
func (v *Values) UnmarshalText(text []byte) error {
	*v = make(Values, 0, Length+1)
	for word := range strings.FieldsSeq(string(text)) {
		number, count, isRepeated := strings.Cut(word, "*")
		value, err := strconv.ParseFloat(number, 64)
		times := uint64(1)
		if err == nil && isRepeated {
			times, err = strconv.ParseUint(count, 10, 16)
		}
		if err != nil {
			return fmt.Errorf("stored values: %w", err)
		}
		for range times {
			*v = append(*v, value)
		}
	}
	return nil
}
