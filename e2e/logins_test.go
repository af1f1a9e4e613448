package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The tests are the user who started a dashboard, and so has its link. Those about anyone else use strangers.

var (
	// loginLinks holds the link that each dashboard has printed, by its host and port.
	loginLinks sync.Map
	strangers  = http.DefaultTransport

	listensAt   = regexp.MustCompile(`msg=listening address=(\S+)`)
	printedLink = regexp.MustCompile(`http\S+/login\?token=\w+`)
)

// noteLogin waits for the link of a dashboard that has begun to listen, unless it was given a token.
func (p *process) noteLogin() {
	p.t.Helper()
	listens := listensAt.FindStringSubmatch(p.err.String())
	if listens == nil {
		return
	}
	given := slices.ContainsFunc(p.Env, func(variable string) bool { return strings.HasPrefix(variable, "CRAWLWATCH_TOKEN=") })
	if given || !strings.HasSuffix(p.Path, "crawl-checker") || p.Stdout != &p.out {
		loginLinks.Delete(listens[1]) // an earlier server may have had the port
		return
	}
	await(p.t, "the link", func() bool { return printedLink.MatchString(p.out.String()) })
	loginLinks.Store(listens[1], printedLink.FindString(p.out.String()))
}

func loginLinkOf(address string) string {
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "http://"), "/")
	link, _ := loginLinks.Load(host)
	text, _ := link.(string)
	return text
}

func madeTokenOf(address string) string {
	_, token, _ := strings.Cut(loginLinkOf(address), "token=")
	return token
}

// withMadeToken gives a request that has no token the one that its dashboard has made.
type withMadeToken struct{}

func (withMadeToken) RoundTrip(request *http.Request) (*http.Response, error) {
	if token := madeTokenOf(request.URL.Host); token != "" && request.Header.Get("Authorization") == "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return strangers.RoundTrip(request)
}
