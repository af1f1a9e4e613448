package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/testkit"
)

const (
	jobToken = "job-token-123"
	goodRun  = `{"source":"a","good":true,"outcome":"good","run_id":"r1","run_at":"2026-01-05T06:00:00Z"}`
)

var ranAt = time.Date(2026, 1, 5, 6, 0, 0, 0, time.UTC)

func heldAs(source, outcome string) string {
	return fmt.Sprintf(`{"source":%q,"good":false,"outcome":%q}`, source, outcome)
}

// clientOf has no spool, and adds up its pauses in place of making them.
func clientOf(t *testing.T, handler http.HandlerFunc) (client *GateClient, waited *time.Duration) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	secret.Register(jobToken)
	waited = new(time.Duration)
	return &GateClient{
		Server: testkit.Must(url.Parse(server.URL)), Token: jobToken, StateDir: t.TempDir(),
		Clock: func() time.Time { return ranAt }, Sleep: func(pause time.Duration) { *waited += pause },
	}, waited
}

// inTurn repeats the last answer.
func inTurn(answers ...string) http.HandlerFunc {
	var asked atomic.Int64
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, answers[min(int(asked.Add(1)), len(answers))-1])
	}
}

func TestTheGateWaitsOnlyForARunThatMayBeOnItsWay(t *testing.T) {
	both := func(first, second string) string {
		return `{"source":"a*","outcome":"bad","sources":[` + goodRun + "," + heldAs("a1", first) + "," + heldAs("a2", second) + "]}"
	}
	for _, c := range []struct {
		name    string
		answers []string
		outcome string
		waited  time.Duration
	}{
		{"a", []string{goodRun}, "good", 0},
		{"a", []string{heldAs("a", "no_run"), heldAs("a", "too_old"), heldAs("a", "running"), heldAs("a", "incomplete"), goodRun}, "good", 3 * time.Second},
		{"a", []string{heldAs("a", "running")}, "running", 5 * time.Second},
		{"a", []string{heldAs("a", "bad"), goodRun}, "bad", 0},
		{"a*", []string{both("running", "no_run")}, "running", 5 * time.Second},
		{"a*", []string{both("running", "failed")}, "running", 0},
		{"a*", []string{`{"source":"a*","good":true,"outcome":"good","sources":[]}`}, "no_run", 5 * time.Second},
	} {
		client, waited := clientOf(t, inTurn(c.answers...))
		answer, err := client.Gate(t.Context(), c.name, 0)
		testkit.Check(t, err)
		testkit.Equal(t, []any{c.answers, answer.Outcome, *waited}, []any{c.answers, c.outcome, c.waited})
	}
}

func TestWithNoSpoolOnlyARecentRunPasses(t *testing.T) {
	client, _ := clientOf(t, inTurn(goodRun))
	client.Clock = func() time.Time { return ranAt.Add(11 * time.Minute) }
	answer := testkit.Must(client.Gate(t.Context(), "a", 0))
	testkit.Equal(t, []any{answer.Good, answer.Outcome}, []any{false, "too_old"})
	testkit.Contains(t, answer.Message, "11m ago", "no spool", "--within")
	testkit.Equal(t, testkit.Must(client.Gate(t.Context(), "a", time.Hour)).Good, true)
}

func TestAWrongAnswerIsAnError(t *testing.T) {
	for _, body := range []string{
		"", "{}", "null", "<html>Log in</html>", `{"good":true}`, goodRun[:40],
		`{"source":"b","good":true,"outcome":"good","run_id":"r1","run_at":"2026-01-05T06:00:00Z"}`,
		`{"source":"a","good":true,"outcome":"bad","run_id":"r1","run_at":"2026-01-05T06:00:00Z"}`,
		`{"source":"a","good":true,"outcome":"good"}`,
		`{"source":"a","good":true,"outcome":"good","sources":[` + goodRun + `]}`,
	} {
		client, _ := clientOf(t, inTurn(body))
		answer, err := client.Gate(t.Context(), "a", 0)
		testkit.Contains(t, err, "its answer is not a gate's")
		testkit.Equal(t, answer.Good, false)
	}
}

func TestTheTokenGoesNowhereElse(t *testing.T) {
	var followed atomic.Bool
	client, _ := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		followed.Store(r.URL.Path != gatePath)
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	_, err := client.Gate(t.Context(), "a", 0)
	testkit.Contains(t, err, "HTTP 307", "it redirects")
	testkit.Equal(t, followed.Load(), false)

	client, _ = clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf(`{"error":"who is %s?"}`, r.Header.Get("Authorization")), http.StatusBadGateway)
	})
	_, err = client.Gate(t.Context(), "a", 0)
	testkit.Contains(t, err, "HTTP 502 who is", "!"+jobToken)
}
