package wrapper

import (
	"path/filepath"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

func TestCrawleeStatistics(t *testing.T) {
	const counts = `"crawlerFinishedAt":"2026-03-04T06:00:00Z","requestsFinished":9,"requestsFailed":1,"requestRetryHistogram":[8,null,2]`
	const (
		plain         = `{` + counts + `,"crawlerLastStartTimestamp":1,"requestsWithStatusCode":{"429":5}}`
		browser       = `{` + counts + `,"crawlerLastStartTimestamp":1,"requestsWithStatusCode":{"200":9,"429":5}}`
		python        = `{` + counts + `,"crawlerLastStartTimestamp":"2026-03-04T05:00:00Z","requestsWithStatusCode":{"200":9,"429":5}}`
		pythonBrowser = `{` + counts + `,"crawlerLastStartTimestamp":"2026-03-04T05:00:00Z","requestsWithStatusCode":{}}`
		unfinished    = `{"crawlerFinishedAt":null,"requestsFailed":0}`
		metadata      = `{"contentType":"application/json"}`
		v4            = "CRAWLEE_CRAWLER_STATISTICS_"
	)
	type files = map[string]string
	one := []any{1, 14, 5, map[string]int{"2xx": 9, "429": 5}}
	unknown := []any{nil, nil, nil, nil}
	for name, c := range map[string]struct {
		files files
		want  []any // errors, requests, 429s and statuses
	}{
		"3":                   {files{"SDK_CRAWLER_STATISTICS_0.json": plain}, one},
		"4":                   {files{v4 + "0": plain, v4 + "0.__metadata__.json": metadata}, one},
		"4, with an id":       {files{v4 + "shop": plain}, one},
		"two crawlers":        {files{v4 + "0": plain, v4 + "1": browser}, []any{2, 28, 10, map[string]int{"200": 9, "2xx": 9, "429": 10}}},
		"one did not finish":  {files{v4 + "0": plain, v4 + "1": unfinished}, unknown},
		"only an older run's": {nil, unknown},
		"Python":              {files{"__CRAWLER_STATISTICS_0": python}, []any{1, 14, 5, map[string]int{"200": 9, "429": 5}}},
		"Python's browser":    {files{"__CRAWLER_STATISTICS_0": pythonBrowser}, []any{1, 14, nil, nil}},
	} {
		t.Run(name, func(t *testing.T) {
			storage := filepath.Join(t.TempDir(), "shop [eu] {v1.2}")
			store := filepath.Join(storage, "key_value_stores", "default")
			testkit.Write(t, store, v4+"older", plain)
			seen := observe(&plan{source: &config.Source{}}, &itemFiles{storage: storage}, &pulse{})
			defer seen.release()
			for name, content := range c.files {
				testkit.Write(t, store, name, content)
			}
			got := seen.readStatsFiles(nil)
			testkit.Equal(t, []any{got.Fallback.Errors, got.Fallback.Requests, got.Fallback.HTTP429, got.Reading.Statuses}, c.want)
		})
	}
}
