package text_test

import (
	"testing"

	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

func TestAGistKeepsTheErrorAndLosesTheData(t *testing.T) {
	for line, want := range map[string]string{
		"KeyError: 'Ana Lopez'": "KeyError: '…'",
		"\x1b[31mERROR\x1b[39m: invalid value 'blocked artery' in 'price'": "ERROR: invalid value '…' in 'price'",
		"KeyError: 48213": "KeyError: …",
		"ValueError: no price for ana o'neill, 41, asthma":              "ValueError: no price for …",
		"ValueError: could not convert string to float: '12,50 €'":      "ValueError: could not convert string to float: '…'",
		"scrapy.exceptions.DropItem: Seen: {'name': 'Page', 'id': 404}": "scrapy.exceptions.DropItem: Seen: {…}",
		"Error: item 412 of 李雷 (ana@mail.example, 10.1.2.3) not found":  "Error: item … of … (…) not found",
		"OSError: cannot open /data/people/list":                        "OSError: cannot open …",
		"ProxyError: http://a1b2c3:@proxy.example:8011 refused":         "ProxyError: http://proxy.example:8011 refused",
		"failed: https://site.example/@ana and file:///home/ana":        "failed: https://site.example/… and …",

		"06:00:01 ERROR: Spider error processing <GET https://x.example/ana?key=k>": "… ERROR: Spider error processing <GET https://x.example/…>",
	} {
		testkit.Equal(t, []string{text.Gist(line), text.Gist(want)}, []string{want, want})
	}
	for _, line := range []string{
		"ProxyError: Cannot connect to proxy.",
		"AttributeError: 'NoneType' object has no attribute 'strip'",
		"ModuleNotFoundError: No module named 'selectolax'",
		"Gave up retrying (failed 3 times): 503 Service Unavailable",
		"locator.click: Timeout 300ms exceeded. (waiting for locator('.product')).",
		"OSError: [Errno 28] No space left on device",
		"page.goto: net::ERR_PROXY_CONNECTION_FAILED; Timeout 30000ms exceeded",
		"TypeError: fetch failed (Error: connect ECONNREFUSED 127.0.0.1:3128)",
		"the log tells of 1,200 items, but the feed /srv/shop/out.jl holds 40",
	} {
		testkit.Equal(t, text.Gist(line), line)
	}
}

func TestShape(t *testing.T) {
	for value, want := range map[string]string{"<b>Ana</b>, 41": "<a>Aa</a>, 9", "£1,051.77": "£9,9.9", "李雷 😀": "a *", "cafÃ©": "aA©"} {
		testkit.Equal(t, text.Shape(value), want)
	}
}
