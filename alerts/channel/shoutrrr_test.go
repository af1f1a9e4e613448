package channel

import (
	"io"
	"testing"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

func TestOnlyAServiceThatTakesATitleGetsOne(t *testing.T) {
	for address, want := range map[string]bool{
		"pagerduty://127.0.0.1/0123456789abcdef0123456789abcdef": false,
		"wecom://0123456789abcdef":                               false,
		"ntfy://127.0.0.1/alerts":                                true,
		"generic+http://127.0.0.1/hook":                          true,
		"matrix://user:password@127.0.0.1:1":                     true,
	} {
		testkit.Equal(t, []any{address, takesTitle(testkit.Must(inspectShoutrrr(address)))}, []any{address, want})
	}
}

func TestEachRecipientIsAnOutlet(t *testing.T) {
	for address, want := range map[string][]string{
		"smtp://127.0.0.1/?from=w@example.com&to=a@example.com":                          {"c"},
		"smtp://127.0.0.1/?from=w@example.com&ToAddresses=b+x@example.com,a@example.com": {"c/a@example.com", "c/b+x@example.com"},
		"telegram://12345:mock-token@telegram?chats=@ops,-1001,@ops":                     {"c/-1001", "c/@ops"},
		"matrix://:token@127.0.0.1/?rooms=ops,!id:example.com":                           {"c/!id:example.com", "c/#ops"},
		"signal://127.0.0.1:1/+15550000000/+15550000001/+15550000002":                    {"c/+15550000001", "c/+15550000002"},
		"pushbullet://tokentokentokentokentokentokentoke/phone/tablet":                   {"c/phone", "c/tablet"},
		"ifttt://key/?events=one,two":                                                    {"c/one", "c/two"},
		"ntfy://127.0.0.1/alerts?tags=a,b":                                               {"c"},
	} {
		cfg := &config.Config{Channels: []*config.Channel{{Name: "c", Type: "shoutrrr", URL: config.Literal(address)}}}
		testkit.Equal(t, testkit.Must(OpenAll(cfg, io.Discard)).Current("c"), want)
	}
}

func TestEveryServiceCanBeInspected(t *testing.T) {
	refused := 0
	for _, scheme := range append(new(router.ServiceRouter).ListServices(), "unknown") {
		if _, err := inspectShoutrrr(scheme + "://"); err != nil {
			refused++
		}
	}
	testkit.Equal(t, refused > 10, true)
}
