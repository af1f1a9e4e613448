package history

import (
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
	"crawlwatch/internal/textfile"
)

func TestJSONOfAnyLayoutMayFollowJSONLines(t *testing.T) {
	const run = `{"source":"a"}`
	for middle, runs := range map[string]int{
		"\n \r\n" + run + "\r\n":   1,
		"{\n\"source\":\"a\"\n}\n": 1,
		run + " " + run + "\n\n\n": 2,
		"\n\n{\"source\":\"a\"" + strings.Repeat(" ", 2*textfile.SniffBytes) + "}\n": 1,
	} {
		start := run + "\n" + middle
		testkit.Equal(t, len(testkit.Must(readAll(t, start+run+"\n"+run, Options{}))), runs+3)
		for _, bad := range []string{`{"source":"a","items":"many"}`, `{"source":}`, `[]`} {
			_, err := readAll(t, start+bad+"\n"+run+"\n", Options{})
			testkit.Contains(t, err, "line 5: ")
		}
	}
}
