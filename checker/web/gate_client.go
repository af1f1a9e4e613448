package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// GateClient asks crawl-checker serve for its gate.
type GateClient struct {
	Server *url.URL
	Token  string
	// StateDir may hold a spool, with runs that the server lacks.
	StateDir string
	Clock    func() time.Time
	Sleep    func(time.Duration)
}

// gatePauses are those between questions, while a run may be on its way.
var gatePauses = []time.Duration{time.Second / 2, time.Second / 2, time.Second, time.Second, 2 * time.Second}

// Gate is Fleet.GateAll from another host.
func (c *GateClient) Gate(ctx context.Context, name string, within time.Duration) (report.GateAnswer, error) {
	for asked := 0; ; asked++ {
		unsent, err := report.ReadUnsent(c.StateDir, name) // first, so that a run that is sent meanwhile is not missed
		if err != nil {
			return report.GateAnswer{}, err
		}
		answer, err := c.ask(ctx, http.MethodGet, name, within)
		if err != nil {
			return report.GateAnswer{}, fmt.Errorf("server %s: %w", c.Server.Host, err)
		}
		answer = unsent.Amend(answer, within, c.Clock())
		if asked == len(gatePauses) || !answer.AwaitsRun() {
			return answer, nil
		}
		c.Sleep(gatePauses[asked])
	}
}

// Note has the server store which runs it holds back. It comes after Gate, which may wait for a run.
func (c *GateClient) Note(ctx context.Context, name string, within time.Duration) error {
	_, err := c.ask(ctx, http.MethodPost, name, within)
	return err
}

// unredirected keeps the token from any address but the one that the user gave. It waits as long as the server may take.
var unredirected = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (c *GateClient) ask(ctx context.Context, method, name string, within time.Duration) (answer report.GateAnswer, err error) {
	const maxAnswerBytes = 256 << 20
	query := url.Values{"source": {name}}
	if within > 0 {
		query.Set("within", strconv.FormatFloat(within.Seconds(), 'f', -1, 64)+"s")
	}
	address := c.Server.JoinPath(gatePath)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return answer, secret.Error(err)
	}
	request.Header.Set("User-Agent", "crawlwatch")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := unredirected.Do(request)
	if err != nil {
		return answer, secret.Error(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	switch {
	case err != nil:
		return answer, secret.Error(err)
	case response.StatusCode != http.StatusOK:
		return answer, c.refusal(response.StatusCode, body)
	case json.Unmarshal(body, &answer) != nil || !answer.IsAnswerFor(name):
		return answer, errors.New("its answer is not a gate's; " + whichServer)
	}
	return answer, nil
}

const whichServer = "--server takes the address of an up-to-date crawl-checker serve (port 8471 by default), " +
	"not that of crawl-ingest serve (8470)"

func (c *GateClient) refusal(status int, body []byte) error {
	var reason struct{ Error string }
	_ = json.Unmarshal(body, &reason) // a proxy's page is not worth quoting
	refused := &outbound.StatusError{Code: status, Body: text.Line(reason.Error)}
	switch {
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: it has no gate; %s", refused, whichServer)
	case status/100 == 3:
		return fmt.Errorf("%w: it redirects, and the token is not sent on; give --server the final address", refused)
	case status == http.StatusUnauthorized && c.Token == "":
		return fmt.Errorf("%w; set %s", refused, config.EnvToken)
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w; %s must be the checker's own token, or one under [tokens] in its config "+
			"whose value is set in its environment", refused, config.EnvToken)
	}
	return refused
}
