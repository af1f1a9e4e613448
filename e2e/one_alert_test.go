package e2e

import (
	"fmt"
	"strings"
	"testing"

	"crawlwatch/internal/store"
)

// recordFields records a run of 60 items that have an id and these fields.
func (s *site) recordFields(fields ...string) {
	var feed strings.Builder
	run := len(s.runs(""))
	for n := range 60 {
		fmt.Fprintf(&feed, `{"id":"item-%d-%d"`, run, n)
		for _, field := range fields {
			fmt.Fprintf(&feed, `,%q:"%s %d"`, field, field, n)
		}
		feed.WriteString("}\n")
	}
	s.write("items.jsonl", feed.String())
	s.record(1, "shop --feed items.jsonl")
}

func TestFieldsThatVanishTogetherAreOneAlert(t *testing.T) {
	s := newSite(t)
	events := receiver(t, nil)
	s.config("channels.ops = { type = 'slack', url = %q }\nchannels.events = { type = 'webhook', url = %q }", s.slack.URL, events.URL)
	all := []string{"brand", "color", "price", "size", "stock"}
	for range 6 {
		s.recordFields(all...)
	}
	s.quiet(1)
	s.recordFields()
	s.recordFields()
	contains(t, s.ok("crawl-checker ack shop"), "Acknowledged 1 alert of shop.")
	s.tells("*shop: 5 fields are missing: brand, color, price, size, stock.* Each missing in 60 of 60 items", "!\n*shop")

	s.recordFields("brand", "color", "price")
	s.quiet(1)
	address := s.dashboard()
	contains(t, readPage(t, address+"/alerts"), "Open 1 ", "2 fields are missing: size, stock", "Acknowledged")
	alerts := decode[[]store.Alert](t, get(t, address+"/api/v1/alerts", "").body)
	equal(t, []int{len(alerts), len(alerts[0].Parts), len(alerts[0].Firing())}, []int{1, 5, 2})

	s.recordFields(all...)
	s.tells(`*shop: recovered from "5 fields are missing: brand, color, price, size, stock".*`)
	var heard []string
	for _, request := range events.Take() {
		event := decode[map[string]any](t, request.Body)
		heard = append(heard, fmt.Sprint(event["event"], " ", event["alert_id"], " ", len(event["findings"].([]any))))
	}
	equal(t, heard, []string{"fired " + alerts[0].ID + " 5", "closed " + alerts[0].ID + " 5"})
}
