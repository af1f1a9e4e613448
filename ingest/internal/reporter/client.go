package reporter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
)

// refusals are the answers that no retry would change.
var refusals = []int{http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}

// post sends runs or heartbeats to crawl-ingest serve.
func post(ctx context.Context, server, route string, payload any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	header := http.Header{}
	token, _ := config.FromEnvironment(config.EnvToken).Secret()
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	reply, err := outbound.Do(ctx, http.MethodPost, server+"/api/v1/"+route, header, body)
	if err == nil && outbound.IsWebPage(reply) {
		err = errors.New("the answer was a web page, not crawl-ingest serve")
	}
	status, answered := errors.AsType[*outbound.StatusError](err)
	if answered && slices.Contains(refusals, status.Code) {
		err = fmt.Errorf("%w: %w", spool.ErrRefused, err)
	}
	if err != nil {
		return fmt.Errorf("server %s: %w", sqldb.Identity(server), err)
	}
	return nil
}
