package secret

import (
	"testing"

	"crawlwatch/internal/testkit"
)

func TestScrub(t *testing.T) {
	RegisterEnvironment([]string{"SHOP_API_KEY=from-the-env", "PROXY=http://user:proxy-pw@host", "KEYBOARD=colemak", "SSH_AUTH_SOCK=/run/agent", "AWS_SECRET_ACCESS_KEY=/starts/with+slash"})
	for text, want := range map[string]string{
		"using from-the-env and proxy-pw":                                  "using [redacted] and [redacted]",
		"signing with /starts/with+slash":                                  "signing with [redacted]",
		"one\n\"password\":\n\n  \"on a later line\"\ntwo\ntoken=a\nthree": "one\n\"password\":\n\n  \"[redacted]\"\ntwo\ntoken=[redacted]\nthree",
		"a ghp_0123456789abcdefghij0 b Bearer abcdefgh1 c /x?sig=abc":      "a [redacted] b Bearer [redacted] c /x?sig=[redacted]",
		"postgres://u:p@ss@db/x":                                           "postgres://u:[redacted]@db/x",
		"GET /a?api_key=abc&page=2":                                        "GET /a?api_key=[redacted]&page=2",
		`{"password": "two words", 'token': 'x'}`:                          `{"password": "[redacted]", 'token': '[redacted]'}`,
		"Authorization: Basic dXNlcjpwdw==":                                "Authorization: [redacted]",
		"{b'Cookie': [b'id=1; s=2']}":                                      "{b'Cookie': [[redacted]]}",
		"INFO: Telnet Password: 0a1b2c":                                    "INFO: Telnet Password: [redacted]",
		"https://hooks.slack.com/services/T0/B0/xyz fails":                 "https://hooks.slack.com/[redacted] fails",
		"colemak at /run/agent scraped 120 tokens":                         "colemak at /run/agent scraped 120 tokens",
	} {
		testkit.Equal(t, []string{Scrub(text), Scrub(want)}, []string{want, want})
	}
}
