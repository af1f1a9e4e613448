package server

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func gzipped(body string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	testkit.Must(writer.Write([]byte(body)))
	_ = writer.Close() // a buffer takes everything
	return packed.String()
}

func openServer(t *testing.T) *Server {
	t.Setenv(config.EnvToken, "")
	db := &store.Lazy{Target: filepath.Join(t.TempDir(), "ops.db")}
	t.Cleanup(func() { db.Close() })
	s := testkit.Must(New(config.Empty(), db, slog.New(slog.DiscardHandler)))
	go s.Commit(t.Context())
	return s
}

func post(s *Server, path, encoding, body string) *httptest.ResponseRecorder {
	answer, sent := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	sent.Header.Set("Content-Encoding", encoding)
	s.Handler().ServeHTTP(answer, sent)
	return answer
}

func TestEncodingsOfABody(t *testing.T) {
	const run = `{"source": "shop", "items": 30}`
	padded := func(size int) string { return run + strings.Repeat(" ", size-len(run)) }
	var noise strings.Builder
	for noise.Len() < 2*largeBodyBytes {
		noise.WriteString(rand.Text())
	}
	s := openServer(t)
	for _, c := range []struct {
		encoding, body string
		status         int
		says           string
	}{
		{"identity", run, 200, `"stored":1`},
		{"gzip", gzipped(run), 200, `"stored":1`},
		{"X-GZIP", gzipped(run[:9]) + gzipped(run[9:]), 200, `"stored":1`},
		{"gzip", gzipped(`{"source": "shop", "other": "` + noise.String() + `"}`), 200, `"stored":1`},
		{"gzip", gzipped(padded(maxBodyBytes)), 200, `"stored":1`},
		{"gzip", gzipped(padded(maxBodyBytes + 1)), 413, "larger than 10 MiB"},
		{"gzip", run, 400, "not whole gzip"},
		{"gzip", gzipped(run)[:30], 400, "not whole gzip"},
		{"gzip", gzipped(gzipped(run)), 415, "gzipped once"},
		{"", gzipped(run), 415, "no Content-Encoding says so; send the body"},
		{"br", run, 415, `\"br\" cannot be read; send the body`},
		{"gzip, br", run, 415, "cannot be read"},
		{"", "\x28\xb5\x2f\xfd" + run, 400, "not JSON in UTF-8"},
	} {
		answer := post(s, "/api/v1/runs", c.encoding, c.body)
		testkit.Contains(t, answer.Body, c.says)
		testkit.Equal(t, []any{c.says, answer.Code, len(s.large)}, []any{c.says, c.status, 0})
	}
}

func TestAGzippedLogInAPingIsRead(t *testing.T) {
	s := openServer(t)
	const log = "[scrapy.statscollectors] INFO: Dumping Scrapy stats:\n{'finish_reason': 'finished',\n 'item_scraped_count': 30}\n"
	testkit.Equal(t, post(s, "/ping/t/shop/start", "gzip", "").Code, 200)
	testkit.Equal(t, post(s, "/ping/t/shop", "gzip", gzipped(log)).Code, 200)
	runs := testkit.Must(testkit.Must(s.db.Get(t.Context())).Runs(t.Context(), "shop", 2))
	testkit.Equal(t, []any{len(runs), runs[0].Items}, []int{1, 30})
}

func TestABodyThatUnpacksLargeWaitsItsTurn(t *testing.T) {
	s := openServer(t)
	for range largeBodies {
		s.large <- struct{}{}
	}
	testkit.Equal(t, post(s, "/api/v1/runs", "gzip", gzipped(strings.Repeat(" ", largeBodyBytes))).Code, 429)
}

func TestARefusedGzipBodyNamesItsSource(t *testing.T) {
	sent := httptest.NewRequest(http.MethodPost, "/api/v1/runs", strings.NewReader(gzipped(`{"source": "shop"}`)))
	report, _ := reportIn("runs", &request{Request: sent, w: httptest.NewRecorder()}, &refusal{status: http.StatusUnauthorized})
	testkit.Equal(t, report.source, "shop")
}
