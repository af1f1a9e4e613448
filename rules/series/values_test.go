package series

import (
	"testing"

	"crawlwatch/internal/testkit"
)

func TestValuesAreStoredExactly(t *testing.T) {
	for text, values := range map[string]Values{
		"0*3 0.5 0": {0, 0, 0, 0.5, 0}, "-1.25": {-1.25}, "0.30000000000000004 1000000000000000000000*2": {0.30000000000000004, 1e21, 1e21},
	} {
		testkit.Equal(t, string(testkit.Must(values.MarshalText())), text)
		var read Values
		testkit.Check(t, read.UnmarshalText([]byte(text)))
		testkit.Equal(t, read, values)
	}
	for _, damaged := range []string{"a", "1*", "*2", "1*-2", "1*99999999999"} {
		testkit.Equal(t, new(Values).UnmarshalText([]byte(damaged)) != nil, true)
	}
}
