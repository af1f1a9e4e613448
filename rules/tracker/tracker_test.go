package tracker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules/tracker"
)

var start = time.Date(2026, 1, 5, 6, 0, 0, 0, time.UTC)

var verdicts = map[rune]tracker.Verdict{
	'.': {Outcome: tracker.Pass},
	'~': {Outcome: tracker.Marginal},
	'?': {},
	'x': {Outcome: tracker.Fail},
	'X': {Outcome: tracker.Fail, Conclusive: true},
	'W': {Outcome: tracker.Fail, Worse: true},
	'e': {Outcome: tracker.Fail, Excuse: "of another fault"},
	'u': {Outcome: tracker.Pass, Excuse: "of another fault"},
	'a': {Outcome: tracker.Pass, CloseAs: finding.Accepted},
}

// track takes one verdict an hour.
func track(letters string, alertAfter int) (set tracker.Set, changes string) {
	var told []string
	for i, letter := range letters {
		c := tracker.Check{Verdict: new(verdicts[letter]), At: start.Add(time.Duration(i) * time.Hour), OfRun: true, AlertAfter: alertAfter}
		if change := set.Get("rule", "").Step(c); change != nil {
			told = append(told, strings.Join(strings.Fields(fmt.Sprint(change.Kind, " ", change.ClosedBy, " ", i)), " "))
		}
	}
	return set, strings.Join(told, ", ")
}

func TestVerdictsBecomeOneAlertAndOneEnding(t *testing.T) {
	for letters, want := range map[string]string{
		".x.":           "",
		".xxxx.":        "fired 2, closed recovered 5",
		"X.":            "fired 0, closed recovered 1",
		"x?x??":         "fired 2",
		"xx~~.":         "fired 1, closed recovered 4",
		"xxWxa":         "fired 1, worsened 2, closed accepted 4",
		"eeex":          "fired 3",
		"xxuu.":         "fired 1, closed recovered 4",
		"x..x..x..x...": "fired 6",
		"x..x..x.....":  "fired 6, closed recovered 11",
		"x....x....x":   "",
	} {
		_, got := track(letters, 0)
		testkit.Equal(t, []string{letters, got}, []string{letters, want})
	}
}

func TestAlertAfterAppliesAsWritten(t *testing.T) {
	_, got := track("x.x.xx.xxx", 3)
	testkit.Equal(t, got, "fired 9")
}

func TestAFailureThatHasStoodFor26HoursFires(t *testing.T) {
	set, _ := track("x", 0)
	testkit.Equal(t, len(set.FireOverdue(start.Add(26*time.Hour-time.Second))), 0)
	steps := set.FireOverdue(start.Add(100 * time.Hour))
	testkit.Equal(t, []any{len(steps), steps[0].Kind, steps[0].At}, []any{1, finding.Fired, start})
	testkit.Equal(t, len(set.FireOverdue(start.Add(101*time.Hour))), 0)
}
