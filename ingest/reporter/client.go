package reporter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
)

// refusals are the answers that no retry would change.
var refusals = []int{http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}

func authorization() http.Header {
	header := http.Header{}
	token, _ := config.FromEnvironment(config.EnvToken).Secret()
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header
}

func askProfiling(ctx context.Context, server, source string) (profiling crawl.Profiling, err error) {
	const limit = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := outbound.Do(ctx, http.MethodGet, server+"/api/v1/sources/"+url.PathEscape(source)+"/profiling", authorization(), nil)
	if err == nil {
		err = json.Unmarshal(reply, &profiling)
	}
	return profiling, err
}

func postRuns(ctx context.Context, server string, runs []crawl.Run) error {
	_, err := post(ctx, server, "runs", runs)
	return err
}

func postBeats(ctx context.Context, server string, beats []crawl.Heartbeat) (stop map[string]string, err error) {
	reply, err := post(ctx, server, "heartbeats", beats)
	var answer struct {
		Stop map[string]string `json:"stop"`
	}
	_ = json.Unmarshal(reply, &answer) // an answer that cannot be read stops nothing
	return answer.Stop, err
}

// post sends runs or heartbeats to crawl-ingest serve.
func post(ctx context.Context, server, route string, payload any) ([]byte, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	reply, err := outbound.Do(ctx, http.MethodPost, server+"/api/v1/"+route, authorization(), body)
	if err == nil && outbound.IsWebPage(reply) {
		err = errors.New("the answer was a web page, not crawl-ingest serve")
	}
	status, answered := errors.AsType[*outbound.StatusError](err)
	switch {
	case answered && strings.Contains(status.Error(), "server.max_sources"):
		err = fmt.Errorf("%w: %w", spool.ErrNoRoom, err)
	case answered && slices.Contains(refusals, status.Code):
		err = fmt.Errorf("%w: %w", spool.ErrRefused, err)
	}
	if err != nil {
		return nil, fmt.Errorf("server %s: %w", sqldb.Identity(server), err)
	}
	return reply, nil
}
