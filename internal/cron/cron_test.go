package cron

import (
	"testing"
	"time"
)

func TestSlots(t *testing.T) {
	for _, c := range []struct {
		name, expression, zone, after string
		want                          []string
	}{
		{"spring gap runs at its end", "30 2 * * *", "Europe/Berlin", "2026-03-28T12:00", []string{"2026-03-29T01:00", "2026-03-30T00:30"}},
		{"spring gap asked from inside the next hour", "30 2 * * *", "Europe/Berlin", "2026-03-29T01:10", []string{"2026-03-30T00:30"}},
		{"autumn repeat runs once", "30 1 * * *", "America/New_York", "2026-10-31T12:00", []string{"2026-11-01T05:30", "2026-11-02T06:30"}},
		{"autumn repeat asked from inside it", "30 1 * * *", "America/New_York", "2026-11-01T06:10", []string{"2026-11-02T06:30"}},
		{"hourly follows elapsed time", "30 * * * *", "America/New_York", "2026-11-01T05:00", []string{"2026-11-01T05:30", "2026-11-01T06:30", "2026-11-01T07:30"}},
		{"midnight gap", "daily", "America/Santiago", "2026-09-05T12:00", []string{"2026-09-06T04:00", "2026-09-07T03:00"}},
		{"day or weekday", "0 0 13 * 5", "UTC", "2026-10-08T00:00", []string{"2026-10-09T00:00", "2026-10-13T00:00"}},
		{"a starred day field needs both", "0 0 */2 * 5", "UTC", "2026-10-01T00:00", []string{"2026-10-09T00:00", "2026-10-23T00:00"}},
		{"7 is Sunday", "0 0 * * 7", "UTC", "2026-10-01T00:00", []string{"2026-10-04T00:00"}},
		{"leap day", "0 0 29 2 *", "Europe/Berlin", "2026-01-01T00:00", []string{"2028-02-28T23:00"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			zone, err := time.LoadLocation(c.zone)
			if err != nil {
				t.Fatal(err)
			}
			s, err := Parse([]string{c.expression}, zone)
			if err != nil {
				t.Fatal(err)
			}
			const layout = "2006-01-02T15:04"
			at, _ := time.Parse(layout, c.after)
			for _, want := range c.want {
				if at = s.Next(at); at.Format(layout) != want {
					t.Fatalf("got %s, want %s", at.Format(layout), want)
				}
				if latest := s.Latest(at.Add(time.Second)); !latest.Equal(at) {
					t.Fatalf("Latest gives %s for the slot %s", latest, at)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "0 0 30 2 *", "TZ=UTC", "* * * *", "61 * * * *", "@every 5m", "0 0 L * *", "* * * * * *"} {
		if _, err := Parse([]string{text}, time.UTC); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestLinesForCron(t *testing.T) {
	for text, want := range map[string]string{
		"* 14-2 * * *": "* 0-2,14-23 * * *", "* * * * fri-sun": "* * * * 0,5-6", "5/10 * * * *": "5,15,25,35,45,55 * * * *",
		"0 */24 * * *": "0 */24 * * *", "*/60 * * * *": "*/60 * * * *", "0 9-17/12 * * 7": "0 9 * * 0", "*/30,5 6 1-31 * 1": "*/30,0,5,30 6 1-31 * 1",
	} {
		s, err := Parse([]string{text}, time.UTC)
		if err != nil || s.Lines[0].ForCron() != want {
			t.Errorf("%q gives %v, %v; want %q", text, s, err, want)
		}
	}
}

func TestSeveralLines(t *testing.T) {
	s, err := Parse([]string{"0 12 * * *", "30 17 * * *"}, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	noon := time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)
	evening := noon.Add(5*time.Hour + 30*time.Minute)
	if !s.Next(noon).Equal(evening) || !s.Next(evening).Equal(noon.AddDate(0, 0, 1)) || s.MayOverlap() {
		t.Errorf("after noon come %s and %s", s.Next(noon), s.Next(evening))
	}
	if s, _ = Parse([]string{"0 12 * * *", "0 * * * 1"}, time.UTC); !s.MayOverlap() {
		t.Error("Monday noon is in both lines")
	}
}
