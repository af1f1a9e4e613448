package collect

import (
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

func TestDatesInNames(t *testing.T) {
	now := time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	local := time.Date(2026, 3, 4, 6, 30, 15, 0, time.Local).UTC().Format(time.RFC3339)
	const midnight = "2026-03-04T00:00:00Z"
	for path, want := range map[string]string{
		"out/2026-03-04.json":                    midnight,
		"out/products20260304.csv.gz":            midnight,
		"out/2026_03_04_products.json":           midnight,
		"out/2026/03/04/items.json":              midnight,
		"out/date=2026-03-04/part-0.parquet":     midnight,
		"out/app.log-20260304":                   midnight,
		"out/2026-03-04_99.json":                 midnight,
		"out/2026-03-04-12.json":                 midnight, // as likely a counter as an hour
		"out/2026-03-04/0001.json":               midnight,
		"out/2026-01-01_2026-03-04.json":         midnight,
		"out/2026-01-01/2026-03-04.json":         midnight,
		"out/2026-03-04T06-30-15.jl":             local,
		"out/shop_20260304_063015.log":           local,
		"out/20260304063015.jl":                  local,
		"out/2026-03-04 06:30:15.123456.jl":      local,
		"out/2026-03-04T06-30-15+02-00.jl":       "2026-03-04T04:30:15Z",
		"out/2026-03-04T06:30Z.jl":               "2026-03-04T06:30:00Z",
		"out/1772605815.json":                    "2026-03-04T06:30:15Z",
		"out/1772605815123.json":                 "2026-03-04T06:30:15Z",
		"out/04-03-2026.json":                    "",
		"out/2026-13-45.json":                    "",
		"out/2027-03-04.json":                    "",
		"out/1960-03-04.json":                    "",
		"out/9202603041.json":                    "",
		"out/413f843a22cf11eca49ab8763fda1f.log": "",
	} {
		testkit.Equal(t, []string{path, dateIn(path, "out", now).String()}, []string{path, want})
	}
	testkit.Equal(t, dateIn("backup/2026-03-04/a.json", "backup/2026-03-04", now).String(), "")
	testkit.Equal(t, dateIn("out/2026/03/04/a.json", "out/2026/03", now).String(), midnight)
	testkit.Equal(t, dateIn("./2026-03-04.json", ".", now).String(), midnight)
}
