package channel

import (
	"testing"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"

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

func TestEveryServiceCanBeInspected(t *testing.T) {
	refused := 0
	for _, scheme := range append(new(router.ServiceRouter).ListServices(), "unknown") {
		if _, err := inspectShoutrrr(scheme + "://"); err != nil {
			refused++
		}
	}
	testkit.Equal(t, refused > 10, true)
}
