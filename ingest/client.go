package ingest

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

// post sends runs or heartbeats to crawl-ingest serve.
func post(ctx context.Context, server, route string, payload any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	header := http.Header{}
	if token, _ := config.FromEnvironment(config.EnvToken).Secret(); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	reply, err := outbound.Do(ctx, http.MethodPost, server+"/api/v1/"+route, header, body)
	if err == nil && outbound.IsWebPage(reply) {
		err = errors.New("the answer was a web page, not crawl-ingest serve")
	}
	if status, refused := errors.AsType[*outbound.StatusError](err); refused &&
		slices.Contains([]int{http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, status.Code) {
		err = fmt.Errorf("%w: %w", spool.ErrRefused, err)
	}
	if err != nil {
		return fmt.Errorf("server %s: %w", sqldb.Identity(server), err)
	}
	return nil
}
