package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestEverySampleGivesItsTrueCounts(t *testing.T) {
	s := newSite(t)
	type truth struct {
		crawl.Figures
		Missing  map[string]int64
		InFile   *int64 `json:"items_in_file"`
		Attempts *int64
	}
	expected := decode[map[string]truth](t, string(testkit.Must(os.ReadFile(testdata("samples/expected.json")))))
	equal(t, len(expected) > 50, true)
	for name, want := range expected {
		path, base := testdata("samples/"+name), filepath.Base(name)
		trueCounts := []*int64{want.Items, want.Errors, want.HTTP429, cmp.Or(want.Attempts, want.Requests)}
		wrapped := func(flags, script string) crawl.Run {
			s.with("SAMPLE="+path).wrap("a "+flags, script).exits(0)
			return s.latest("a")
		}
		switch {
		case base == "stdout.log":
			run := wrapped("", `cd "${SAMPLE%/*}"; cat stdout.log; cat stderr.log >&2; rm -rf ~/storage; cp -r storage ~`)
			equal(t, []any{name, counts(run), run.Nulls}, []any{name, trueCounts, want.Missing})
		case strings.HasPrefix(base, "SDK_"):
			equal(t, counts(wrapped("", `rm -rf storage; cp -r "${SAMPLE%/key_value*}" storage`)), trueCounts)
		case name == "crawlee-3.18/mixed/stderr.log":
			equal(t, counts(wrapped("", `cat "$SAMPLE"`)), []any{nil, nil, want.HTTP429, nil})
		case base == "stderr.log", base == "sigkill.log", strings.HasPrefix(base, "warning_") && strings.HasSuffix(base, ".log"):
			equal(t, []any{name, counts(wrapped("", `cat "$SAMPLE"`))}, []any{name, []any{nil, nil, nil, nil}})
		case base == "logfile_twice.log":
			both := string(testkit.Must(os.ReadFile(path)))
			second := strings.Index(both, "Spider closed (finished)\n")
			s.write("job.log", both[:second])
			s.write("second", both[second:])
			equal(t, counts(wrapped("--log-file job.log", "cat second >>job.log")), trueCounts)
		case strings.HasSuffix(base, ".log"):
			run := wrapped("", `cat "$SAMPLE" >&2`)
			equal(t, []any{name, counts(run), run.Reason == "interrupted"}, []any{name, trueCounts, base == "sigterm.log" || base == "errorcount.log"})
		default:
			got := decode[crawl.Figures](t, s.ok("crawl-ingest profile --json", path))
			equal(t, []any{name, got.Items}, []any{name, cmp.Or(want.InFile, want.Items)})
			if strings.HasPrefix(base, "append_twice") {
				run := wrapped("", `cp "$SAMPLE" .; echo "[scrapy.extensions.feedexport] INFO: Stored ${SAMPLE##*.} feed (60 items) in: ${SAMPLE##*/}"`)
				equal(t, []any{name, run.Items, run.Nulls}, []any{name, 60, want.Missing})
			} else if want.InFile == nil && *want.Items > 0 {
				equal(t, []any{name, got.Nulls}, []any{name, want.Missing})
			}
		}
	}
}
